import type {Option, Part} from './demand.js';

/** The job's own counts that an option allows: `least`, then every `step` up to `most`. None if `least > most`. */
export interface TaskCounts {
	readonly least: number;
	readonly most: number;
	readonly step: number;
}

/** One alternative of a request, and the counts that it allows. */
export interface Choice {
	readonly option: Option;
	readonly counts: TaskCounts;
}

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

export function allowedCounts({parts}: Option, min: number, max: number): TaskCounts {
	let least = min;
	let most = max;
	let step = 1;
	let isFixed = true;
	for (const {count, span, spanSize, minHosts, maxHosts} of parts) {
		if (count > 0) continue;
		isFixed = false;
		least = Math.max(
			least,
			span === 'hosts' ? spanSize : span === 'ptile' ? (minHosts - 1) * spanSize + 1 : minHosts * spanSize,
		);
		if (span === 'ptile') most = Math.min(most, maxHosts * spanSize);
		// A range that holds no whole number of tiles puts the remainder on its last host.
		const isTiled = span === 'ptile' && Math.floor(max / spanSize) * spanSize >= min;
		if (span === 'block' || isTiled) step *= spanSize / greatestDivisor(step, spanSize);
	}
	if (isFixed) return {least: min, most: min, step};
	return {least: Math.ceil(least / step) * step, most: Math.floor(most / step) * step, step};
}

/** All the tasks of an option, when the job's own count is `count`. */
export function totalTasks({parts}: Option, count: number): number {
	let total = 0;
	for (let index = 0; index < parts.length; index++) total += parts[index].count || count;
	return total;
}

/** The fewest of a part's `tasks` that a host must have room for to be of any use. */
export function smallestShare({span, spanSize, maxHosts, mostSlots}: Part, tasks: number): number {
	if (span === 'hosts') return Math.max(1, Math.floor(tasks / spanSize));
	if (span === 'ptile') return tasks % spanSize || spanSize;
	// Its other hosts can take only so many.
	return maxHosts === Infinity ? spanSize : Math.max(spanSize, tasks - (maxHosts - 1) * mostSlots);
}

/** The most of a part's `tasks` that one host can be given. */
export function largestShare({span, spanSize}: Part, tasks: number): number {
	if (span === 'hosts') return Math.ceil(tasks / spanSize);
	return span === 'ptile' ? Math.min(spanSize, tasks) : tasks;
}
