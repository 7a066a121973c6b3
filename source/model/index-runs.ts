import {checkJobCount, MAX_TASKS} from './job-builder.js';

/** Evenly spaced indices of an array. They stay runs until they have been counted. */
export interface IndexRun {
	readonly first: number;
	readonly count: number;
	readonly step: number;
}

export function indexRun(first: number, last = first, step = 1): IndexRun {
	return {first, step, count: Math.floor((last - first) / step) + 1};
}

/** `1-9:2,12`. An index may be larger than any job can have: see `areInRange`. */
export function parseIndexRuns(text: string): IndexRun[] | undefined {
	const runs: IndexRun[] = [];
	for (const run of text.split(',')) {
		const [, first, last = first, step = 1] = /^(\d+)(?:-(\d+)(?::(\d+))?)?$/.exec(run.trim()) ?? [];
		if (!(Number(last) >= Number(first) && Number(step) >= 1 && Number(step) < MAX_TASKS)) return undefined;
		runs.push(indexRun(Number(first), Number(last), Number(step)));
	}
	return runs;
}

export function areInRange(runs: readonly IndexRun[]): boolean {
	return runs.every(({first, count, step}) => first + (count - 1) * step < MAX_TASKS);
}

export function countIndices(runs: readonly IndexRun[]): number {
	return runs.reduce((sum, run) => sum + run.count, 0);
}

/** In order. Refused if they would be too many together with `otherJobs`. */
export function expandIndices(runs: readonly IndexRun[], otherJobs = 0): Int32Array {
	const total = countIndices(runs);
	checkJobCount(otherJobs + total);
	const indices = new Int32Array(total);
	let length = 0;
	for (const {first, count, step} of runs) for (let nth = 0; nth < count; nth++) indices[length++] = first + nth * step;
	return runs.length > 1 ? indices.sort() : indices;
}

export function hasIndex({first, count, step}: IndexRun, index: number): boolean {
	return index >= first && (index - first) % step === 0 && (index - first) / step < count;
}

export function withoutIndices(runs: readonly IndexRun[], indices: Iterable<number>): IndexRun[] {
	const rising = Float64Array.from(indices).sort();
	return runs.flatMap(run => {
		const {first, count, step} = run;
		const gaps = [first - step, ...rising.filter(index => hasIndex(run, index)), first + count * step];
		return gaps
			.slice(1)
			.map((gap, at) => indexRun(gaps[at] + step, gap - step, step))
			.filter(piece => piece.count > 0);
	});
}
