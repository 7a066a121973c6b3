import {MAX_TASKS} from '../../model/job-builder.js';
import type {JobTable} from '../../model/jobs.js';

const RADIX = 2048;

/** The rows and their times, which are whole, in order of time. A radix sort: several times quicker than comparing. */
function sortedBy(given: Int32Array, timeOf: (row: number) => number): [rows: Int32Array, times: Float64Array] {
	const {length} = given;
	let [rows, nextRows] = [given.slice(), new Int32Array(length)];
	let [times, nextTimes] = [new Float64Array(length), new Float64Array(length)];
	let [least, most] = [Number.POSITIVE_INFINITY, 0];
	for (let at = 0; at < length; at++) {
		times[at] = timeOf(rows[at]);
		least = Math.min(least, times[at]);
		most = Math.max(most, times[at]);
	}
	for (let scale = 1; (most - least) * scale >= 1; scale /= RADIX) {
		sortByDigit(rows, times, nextRows, nextTimes, least, scale);
		[rows, nextRows, times, nextTimes] = [nextRows, rows, nextTimes, times];
	}
	return [rows, times];
}

function sortByDigit(
	rows: Int32Array,
	times: Float64Array,
	toRows: Int32Array,
	toTimes: Float64Array,
	least: number,
	scale: number,
): void {
	const starts = new Int32Array(RADIX + 1);
	for (let at = 0; at < rows.length; at++) starts[(((times[at] - least) * scale) & (RADIX - 1)) + 1]++;
	for (let digit = 1; digit < RADIX; digit++) starts[digit] += starts[digit - 1];
	for (let at = 0; at < rows.length; at++) {
		const to = starts[((times[at] - least) * scale) & (RADIX - 1)]++;
		toRows[to] = rows[at];
		toTimes[to] = times[at];
	}
}

/** Goes through the recorded starts (+1) and ends (−1) in order of time, ends first. */
export function sweepRecord({recordedStart, runtime, count}: JobTable, visit: (job: number, sign: number) => void) {
	const all = new Int32Array(count);
	let length = 0;
	for (let job = 0; job < count; job++) if (recordedStart[job] >= 0 && runtime[job] > 0) all[length++] = job;
	const [starters, starts] = sortedBy(all.subarray(0, length), job => recordedStart[job]);
	const [enders, ends] = sortedBy(all.subarray(0, length), job => recordedStart[job] + runtime[job]);
	for (let started = 0, ended = 0; started < length; started++) {
		while (ends[ended] <= starts[started]) visit(enders[ended++], -1);
		visit(starters[started], 1);
	}
}

/** The most slots that the record shows in use at once, or that one job needs. */
export function peakSlots(jobs: JobTable): number {
	let [used, most] = [0, 0];
	sweepRecord(jobs, (job, sign) => {
		used += sign * jobs.recordedTasks[job];
		most = Math.max(most, used);
	});
	for (let job = 0; job < jobs.count; job++) most = Math.max(most, jobs.minTasks[job], jobs.recordedTasks[job]);
	return Math.min(most, MAX_TASKS);
}

const SAMPLES = 4096;
/** Real logs overlap a little, by rounding and by jobs that were suspended. */
const MOST_EXCESS = 0.05;

/** Whether much of the recorded work cannot have run on so many slots. It samples, since sorting would slow every log. */
export function isOverfull({count, submit, recordedStart, runtime, recordedTasks}: JobTable, slots: number): boolean {
	const [first] = submit;
	let last = first + 1;
	for (let job = 0; job < count; job++) last = Math.max(last, recordedStart[job] + runtime[job] || 0);
	const steps = new Float64Array(SAMPLES + 1);
	const sampleAt = (time: number) => Math.ceil(((time - first) / (last - first)) * SAMPLES);
	for (let job = 0; job < count; job++) {
		if (!(recordedStart[job] >= 0)) continue;
		steps[sampleAt(recordedStart[job])] += recordedTasks[job];
		steps[sampleAt(recordedStart[job] + runtime[job])] -= recordedTasks[job];
	}
	let [used, work, excess] = [0, 0, 0];
	for (const step of steps) {
		used += step;
		work += used;
		excess += Math.max(used - slots, 0);
	}
	return excess > work * MOST_EXCESS || work > slots * SAMPLES;
}

/** The most that was ever in use at once, at each of some places. */
export class Peaks {
	readonly most: Float64Array;
	private readonly used: Float64Array;

	constructor(places: number) {
		this.most = new Float64Array(places);
		this.used = new Float64Array(places);
	}

	use(place: number, amount: number): void {
		this.used[place] += amount;
		this.atLeast(place, this.used[place]);
	}

	atLeast(place: number, amount: number): void {
		if (amount > this.most[place]) this.most[place] = amount;
	}
}
