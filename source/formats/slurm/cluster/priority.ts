import {WEEK} from '../../../base/units.js';
import {type Multifactor, priorityFlags} from '../../../model/site.js';
import type {Facts} from './facts.js';
import {hasDefaultsBefore} from './release.js';
import {weightsOf} from './resources.js';

const weightKeys = {
	age: 'Age',
	fairshare: 'FairShare',
	size: 'JobSize',
	queue: 'Partition',
	qos: 'QOS',
	association: 'Assoc',
};

function isMultifactor(facts: Facts): boolean {
	if (facts.settings.text('PriorityType')) return !facts.settings.says('PriorityType', /basic/);
	return facts.hasSettings && !hasDefaultsBefore(facts, 23.11);
}

/** Periods count from the controller's start. Zones differ by quarters of an hour, so for most periods any will do. */
function phaseOf({settings}: Facts, period: number): number | undefined {
	const boot = Date.parse(`${settings.text('BOOT_TIME')}Z`) / 1000;
	return boot >= 0 && 900 % period === 0 ? Math.floor(boot) % period : undefined;
}

export function priorityOf(facts: Facts): Multifactor | undefined {
	if (!isMultifactor(facts)) return undefined;
	const {settings} = facts;
	const weights = Object.entries(weightKeys)
		.map(([factor, key]) => [factor, settings.weight(`PriorityWeight${key}`) ?? 0] as const)
		.filter(([, weight]) => weight > 0);
	const given = new Set(settings.list('PriorityFlags').map(flag => flag.toUpperCase()));
	if (settings.says('PriorityFavorSmall', /^(yes|true|1)$/)) given.add('FAVOR_SMALL');
	const flags = priorityFlags.filter(
		flag => given.has(flag) || (given.has('NO_NORMAL_ALL') && flag.startsWith('NO_NORMAL')),
	);
	const isClassic =
		given.has('NO_FAIR_TREE') ||
		given.has('DEPTH_OBLIVIOUS') ||
		(!given.has('FAIR_TREE') && hasDefaultsBefore(facts, 19.05));
	const resourceWeights = weightsOf(settings, 'PriorityWeightTRES');
	const dampening = settings.count('FairShareDampeningFactor') ?? 1;
	const period = settings.duration('PriorityCalcPeriod') || 300;
	const phase = phaseOf(facts, period);
	return {
		weights: Object.fromEntries(weights),
		fairshare: isClassic ? 'classic' : 'fair-tree',
		halfLife: settings.duration('PriorityDecayHalfLife') ?? WEEK,
		maxAge: settings.duration('PriorityMaxAge') || WEEK,
		period,
		...(phase !== undefined && {phase}),
		rules: 'slurm',
		...(resourceWeights && {resourceWeights}),
		...(dampening > 1 && {dampening}),
		...(flags.length > 0 && {flags}),
	};
}
