import {getOrInsert} from '../base/maps.js';
import {firstPassing} from '../base/search.js';
import type {JobRange} from './events.js';
import {baseName, formatJobRanges} from './job-ids.js';
import type {JobTable} from './jobs.js';

const labelPattern = /^(.+?)(?:\[([\d,-]+)\])?(?:\((\d+)\))?$/s;
const slurmIndices = /_\[?([\d,-]+)\]?(?=(?:\(\d+\))?$)/;

/** `7[1-4,9](2)` taken apart; or `7_[1-4,9](2)` and `7_5`, where jobs are spelled so. */
export function parseLabel(label: string, usesUnderscores: boolean): {base: string; indices?: number[][]; use: number} {
	const [, base = '', indices, use = 1] =
		labelPattern.exec(usesUnderscores ? label.replace(slurmIndices, '[$1]') : label) ?? [];
	const runs = indices?.split(',').map(run => run.split('-').map(Number));
	return {base, indices: runs?.map(([low, high = low]) => [low, high]), use: Number(use)};
}

const byTable = new WeakMap<JobTable, JobLabels>();

/** Ids that name one job each, as a recording needs: where a log uses an id again, its second use is `7(2)`. */
export class JobLabels {
	/** By row: how many times its id had been used before. Absent if ids only go up. */
	private readonly earlierUses?: Int32Array;
	private firstRows?: Map<string, number[]>;

	static of(jobs: JobTable): JobLabels {
		return getOrInsert(byTable, jobs, () => new JobLabels(jobs));
	}

	private constructor(readonly jobs: JobTable) {
		if (jobs.id.every((id, row) => row === 0 || id > jobs.id[row - 1] || this.continuesArray(row))) return;
		const uses = new Map<number, number>();
		this.earlierUses = new Int32Array(jobs.count);
		for (let row = 0; row < jobs.count; row++) {
			const id = jobs.id[row];
			if (!this.continuesArray(row)) uses.set(id, (uses.get(id) ?? -1) + 1);
			this.earlierUses[row] = uses.get(id) as number;
		}
	}

	/** Whether the job's label is its `id` column and no more. */
	isNumber(job: number): boolean {
		return this.jobs.element[job] === 0 && this.jobs.id[job] >= 0 && !this.earlierUses?.[job];
	}

	/** Of one job, or of rows of one array. */
	label(from: number, to = from + 1): string {
		const earlier = this.earlierUses?.[from];
		return formatJobRanges(this.jobs, [[from, to]]) + (earlier ? `(${earlier + 1})` : '');
	}

	/** One label for each job or stretch of an array. */
	labels(ranges: readonly JobRange[]): string[] {
		const labels: string[] = [];
		for (const [from, to] of ranges) {
			for (let job = from, end = from; job < to; job = end) {
				end = this.arrayEnd(job, to);
				labels.push(this.label(job, end));
			}
		}
		return labels;
	}

	/** Undefined unless every job that it names is there. */
	find(label: string): JobRange[] | undefined {
		const {base, indices, use} = parseLabel(label, this.jobs.usesUnderscores);
		const first = this.index().get(base)?.[use - 1];
		if (first === undefined || !indices !== (this.jobs.element[first] === 0)) return undefined;
		if (!indices) return [[first, first + 1]];
		const ranges = indices.map(([low, high]): JobRange => [this.rowOf(first, low), this.rowOf(first, high) + 1]);
		const isWhole = ([from, to]: JobRange, at: number) =>
			from >= 0 && to > from && to - from === indices[at][1] - indices[at][0] + 1;
		return ranges.every(isWhole) ? ranges : undefined;
	}

	/** The row after the last, up to `to`, of the array that `job` is in. */
	arrayEnd(job: number, to: number): number {
		let end = job + 1;
		while (end < to && this.continuesArray(end)) end++;
		return end;
	}

	private continuesArray(row: number): boolean {
		const {id, element} = this.jobs;
		return row > 0 && element[row - 1] > 0 && element[row] > element[row - 1] && id[row] === id[row - 1];
	}

	/** The row with an index in the array that begins at `first`, or −1. */
	private rowOf(first: number, index: number): number {
		const {id, element, count} = this.jobs;
		const isInArray = (row: number) => id[row] === id[first] && this.earlierUses?.[row] === this.earlierUses?.[first];
		const row = firstPassing(first, count - 1, at => !isInArray(at) || element[at] > index);
		return isInArray(row) && element[row] === index + 1 ? row : -1;
	}

	private index(): Map<string, number[]> {
		if (this.firstRows) return this.firstRows;
		this.firstRows = new Map();
		for (let row = 0; row < this.jobs.count; row = this.arrayEnd(row, this.jobs.count))
			getOrInsert(this.firstRows, baseName(this.jobs, row), () => []).push(row);
		return this.firstRows;
	}
}
