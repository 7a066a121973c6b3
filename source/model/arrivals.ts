import {JobBuilder} from './job-builder.js';
import {appendRow, rowsIn} from './job-ids.js';
import {type JobTable, profileOf} from './jobs.js';
import {Random} from './random.js';
import {MAX_SECONDS} from './units.js';
import type {Workload} from './workload.js';

const LONGEST_SHIFT = 59;

/** Jobs from before a window stay where they are, since they are the state in which it opens. */
const originOf = ({window, jobs}: Workload) => window?.from ?? jobs.submit[0];

/** The jobs by submit time, and the row that each has come to. Nothing is copied unless one overtakes another. */
function inOrder(jobs: JobTable): {table: JobTable; rowOf: (job: number) => number} {
	const {submit, count} = jobs;
	if (submit.every((time, job) => job === 0 || time >= submit[job - 1]))
		return {table: {...jobs, rowsInOrder: count}, rowOf: job => job};
	const order = Int32Array.from(submit.keys()).sort((a, b) => submit[a] - submit[b] || a - b);
	const newRows = new Int32Array(count);
	for (let row = 0; row < count; row++) newRows[order[row]] = row;
	const builder = JobBuilder.from(jobs);
	builder.keepRows(order);
	return {table: builder.table(), rowOf: job => newRows[job]};
}

/** With other submit times. What is timed for a job moves with it; what is timed for hosts stays. */
function withSubmits(workload: Workload, submit: Float64Array<ArrayBuffer>): Workload {
	const {jobs} = workload;
	const moveOf = (job: number) => submit[job] - jobs.submit[job];
	const moved = (times: Float64Array) => times.map((time, job) => time && Math.max(0, time + moveOf(job)));
	const {table, rowOf} = inOrder({...jobs, submit, begin: moved(jobs.begin), cancelledAt: moved(jobs.cancelledAt)});
	const changes = workload.changes.map(({at, change}) => {
		if (!('jobs' in change)) return {at, change};
		const rows = rowsIn(change.jobs);
		const ranges: [number, number][] = [];
		for (const row of Int32Array.from(rows, rowOf).sort()) appendRow(ranges, row);
		return {at: rows.reduce((latest, job) => Math.max(latest, at + moveOf(job)), 0), change: {...change, jobs: ranges}};
	});
	return {...workload, jobs: table, changes: changes.sort((a, b) => a.at - b.at)};
}

/** The same jobs arriving `load` times as fast. The window keeps its jobs, and the record no longer speaks of them. */
export function withLoad(workload: Workload, load: number): Workload {
	const {jobs, window} = workload;
	const origin = originOf(workload);
	const scaled = (time: number) =>
		time < origin || time >= MAX_SECONDS ? time : Math.min(origin + Math.round((time - origin) / load), MAX_SECONDS);
	const recordedStart = jobs.recordedStart.map((start, job) => (jobs.submit[job] < origin ? start : Number.NaN));
	return withSubmits(
		{...workload, jobs: {...jobs, recordedStart}, window: window && {from: window.from, to: scaled(window.to)}},
		jobs.submit.map(scaled),
	);
}

/**
 * Each job is submitted up to a minute later, by an amount that only the seed and its id decide. Jobs may overtake
 * each other, which is most of the noise; but none leaves the window, and one with dependencies overtakes none.
 */
export function withShifts(workload: Workload, seed: number): Workload {
	const {jobs, window} = workload;
	const origin = originOf(workload);
	const salt = new Random(seed).integer(0, 2 ** 31);
	let latest = -Infinity;
	const submit = jobs.submit.map((time, job) => {
		const shift = time < origin ? 0 : new Random(salt + jobs.id[job]).integer(0, LONGEST_SHIFT);
		const shifted = Math.min(time + shift, window && time <= window.to ? window.to : Infinity);
		latest = Math.max(latest, shifted);
		return profileOf(jobs, job).depends ? latest : shifted;
	});
	return withSubmits(workload, submit);
}
