import {InputError} from '../../../base/errors.js';
import {didYouMean} from '../../../base/nearest.js';
import {quoted} from '../../../base/text.js';
import {type Multifactor, priorityFlags, type Site} from '../../../model/site.js';
import {priorityOf} from '../cluster/priority.js';
import {entryOf, factsOf, isYes, itemsOf, slurmTime, tresName, type Word} from './word.js';

const parse = (fields: Record<string, string> = {}) =>
	priorityOf(factsOf(entryOf('settings', {PriorityType: 'priority/multifactor', ...fields}))) as Multifactor;

/** `take` picks what the word sets from the priority that it would give alone. */
function priorityWord(
	name: string,
	take: (parsed: Multifactor, own: Multifactor, value: string) => Partial<Multifactor>,
	read: (priority: Multifactor, site: Site) => string | undefined,
): Word {
	return {
		name,
		write(site, value) {
			if (site.order) throw new InputError('order replaces all other priority, so it would have no effect');
			const own = site.priority ?? parse();
			return {priority: {...own, ...take(parse({[name]: value}), own, value)}};
		},
		read: site => read(site.priority ?? parse(), site),
	};
}

const whole = (value: number) => (Number.isInteger(value) ? String(value) : undefined);

const weights = [
	['Age', 'age'],
	['Assoc', 'association'],
	['Fairshare', 'fairshare'],
	['JobSize', 'size'],
	['Partition', 'queue'],
	['QOS', 'qos'],
] as const;

const times = [
	['PriorityDecayHalfLife', 'halfLife'],
	['PriorityMaxAge', 'maxAge'],
	['PriorityCalcPeriod', 'period'],
] as const;

const isSmall = (flag: string) => flag === 'FAVOR_SMALL';
const listed = (flags: Multifactor['flags'] = []) => flags.filter(flag => !isSmall(flag));
const simulatedFlags = [...listed(priorityFlags), 'NO_NORMAL_ALL', 'NO_FAIR_TREE', 'FAIR_TREE', 'DEPTH_OBLIVIOUS'];
const knownFlags = [...simulatedFlags, 'CALCULATE_RUNNING', 'INCR_ONLY'];

const flagsWord = priorityWord(
	'PriorityFlags',
	({fairshare, flags}, own, value) => {
		const unknown = itemsOf(value).find(flag => !knownFlags.includes(flag.toUpperCase()));
		if (unknown) throw new InputError(`unknown flag ${quoted(unknown)}${didYouMean(unknown, knownFlags)}`);
		return {fairshare, flags: [...listed(flags), ...(own.flags ?? []).filter(isSmall)]};
	},
	({fairshare, flags}) => [...listed(flags), ...(fairshare === 'classic' ? ['NO_FAIR_TREE'] : [])].join(),
);

export const priorityWords: readonly Word[] = [
	{
		name: 'PriorityType',
		write(site, value) {
			const type = /^(?:priority\/)?(basic|multifactor)$/.exec(value.toLowerCase())?.[1];
			if (type) return {priority: type === 'basic' ? undefined : (site.priority ?? parse())};
			throw new InputError(`PriorityType must be priority/basic or priority/multifactor, not ${quoted(value)}`);
		},
		read: ({priority}) => (priority ? 'priority/multifactor' : 'priority/basic'),
	},
	...weights.map(([key, factor]) =>
		priorityWord(
			`PriorityWeight${key}`,
			(parsed, own) => ({weights: {...own.weights, [factor]: parsed.weights[factor]}}),
			priority => whole(priority.weights[factor] ?? 0),
		),
	),
	priorityWord(
		'PriorityWeightTRES',
		({resourceWeights}) => ({resourceWeights}),
		({resourceWeights = {}}, site) =>
			Object.entries(resourceWeights)
				.map(([resource, weight]) => `${tresName(site, resource)}=${weight}`)
				.join(),
	),
	...times.map(([name, key]) =>
		priorityWord(
			name,
			parsed => ({[key]: parsed[key]}),
			// Slurm keeps these in minutes.
			priority => (priority[key] % 60 === 0 ? slurmTime(priority[key]) : undefined),
		),
	),
	{
		...flagsWord,
		items: {
			isSimulated: flag => simulatedFlags.includes(flag.toUpperCase()),
			stays: (flag, {priority}) =>
				flag.toUpperCase() === (priority?.fairshare === 'classic' ? 'DEPTH_OBLIVIOUS' : 'FAIR_TREE'),
		},
	},
	priorityWord(
		'PriorityFavorSmall',
		(_, {flags}, value) => ({
			flags: isYes('PriorityFavorSmall', value) ? [...listed(flags), 'FAVOR_SMALL'] : listed(flags),
		}),
		({flags}) => (flags?.some(isSmall) ? 'YES' : 'NO'),
	),
	priorityWord(
		'FairShareDampeningFactor',
		({dampening}) => ({dampening}),
		({dampening = 1}) => whole(dampening),
	),
];
