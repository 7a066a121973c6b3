import type {Multifactor, Site} from '../../../model/site.js';
import {Entry} from './entry.js';
import type {Facts} from './facts.js';

const WEEK = 604_800;
const DEFAULT_BACKFILL_DEPTH = 500;

/** `SchedulerParameters`, as fields of their own. A switch has the value `yes`. */
export function schedulerParameters(settings: Entry): Entry {
	const place = settings.field('SchedulerParameters')?.place ?? {};
	const parameters = new Entry('settings', place);
	for (const item of settings.list('SchedulerParameters')) {
		const [key, value = 'yes'] = item.replace(/^=/, '').split('=');
		parameters.set({key, value, place});
	}
	return parameters;
}

/** Backfill plans a start for every job that it tests, so its depth is the number of reservations. */
export function schedulerOf({settings}: Facts): Site['scheduler'] {
	const type = settings.read('SchedulerType', 'sched/backfill or sched/builtin', text =>
		/^(?:sched\/)?(backfill|builtin)$/.exec(text.toLowerCase())?.at(1),
	);
	// Slurm gives a job as few nodes as it can, as balanced plans do.
	const placement = 'balanced';
	if (type === 'builtin') return {policy: 'fcfs', placement};
	const parameters = schedulerParameters(settings);
	const depth = parameters.count('bf_max_job_test') ?? parameters.count('max_job_bf');
	return {policy: 'conservative', reservations: depth || DEFAULT_BACKFILL_DEPTH, placement};
}

const weightKeys = {age: 'Age', fairshare: 'FairShare', size: 'JobSize', queue: 'Partition', qos: 'QOS'};

export function priorityOf({settings}: Facts): Multifactor | undefined {
	if (settings.says('PriorityType', /basic/)) return undefined;
	const weights = Object.entries(weightKeys)
		.map(([factor, key]) => [factor, settings.weight(`PriorityWeight${key}`) ?? 0] as const)
		// The size factor here favours large jobs, which is further from favouring small ones than no factor is.
		.filter(([factor, weight]) => weight > 0 && !(factor === 'size' && settings.says('PriorityFavorSmall', /^yes$/)));
	if (weights.length === 0) return undefined;
	return {
		weights: Object.fromEntries(weights),
		fairshare: settings.says('PriorityFlags', /no_fair_tree|depth_oblivious/) ? 'classic' : 'fair-tree',
		halfLife: settings.duration('PriorityDecayHalfLife') ?? WEEK,
		maxAge: settings.duration('PriorityMaxAge') || WEEK,
		period: settings.duration('PriorityCalcPeriod') || 300,
	};
}

/** Whether jobs take memory from their nodes, as they do unless the settings name only CPUs, cores or sockets. */
export function countsMemory({settings}: Facts): boolean {
	return (
		settings.says('SelectTypeParameters', /memory/) || !settings.says('SelectTypeParameters', /cr_(cpu|core|socket)\b/)
	);
}
