import {formatCount} from '../../base/units.js';
import {type JobTable, profileOf} from '../../model/jobs.js';
import type {Pair} from './pair.js';
import {type GroupChange, type Grouping, groupings} from './types.js';

/** 0 for one task, then 2–4, 5–16, 17–64 and so on. */
const sizeClassOf = (tasks: number) => Math.ceil((32 - Math.clz32(Math.max(1, tasks) - 1)) / 2);

function sizeName(sizeClass: number): string {
	return sizeClass === 0 ? '1' : `${formatCount(4 ** (sizeClass - 1) + 1)}–${formatCount(4 ** sizeClass)}`;
}

function keyOf(jobs: JobTable, job: number, grouping: Grouping): string | number {
	return grouping === 'size' ? sizeClassOf(jobs.minTasks[job]) : profileOf(jobs, job)[grouping];
}

function changesBy(pair: Pair, grouping: Grouping): GroupChange[] {
	const sums = new Map<string | number, {jobs: number; base: number; other: number; sooner: number; later: number}>();
	pair.forEachWait((job, base, other) => {
		const key = keyOf(pair.base.jobs, job, grouping);
		let sum = sums.get(key);
		if (!sum) {
			sum = {jobs: 0, base: 0, other: 0, sooner: 0, later: 0};
			sums.set(key, sum);
		}
		if (other < base) sum.sooner++;
		else if (other > base) sum.later++;
		if (base + other === Infinity) return;
		sum.jobs++;
		sum.base += base;
		sum.other += other;
	});
	return [...sums]
		.sort(([keyA, a], [keyB, b]) =>
			grouping === 'size' ? Number(keyA) - Number(keyB) : a.other - a.base - (b.other - b.base),
		)
		.map(([key, sum]) => ({
			name: typeof key === 'number' ? sizeName(key) : key,
			...sum,
			base: sum.base / (sum.jobs || 1),
			other: sum.other / (sum.jobs || 1),
		}));
}

export function byGrouping<Value>(make: (grouping: Grouping) => Value): Record<Grouping, Value> {
	return Object.fromEntries(groupings.map(grouping => [grouping, make(grouping)])) as Record<Grouping, Value>;
}

export function groupChanges(pair: Pair): Record<Grouping, GroupChange[]> {
	return byGrouping(grouping => changesBy(pair, grouping));
}
