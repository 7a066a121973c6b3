import {getOrInsert} from '../base/maps.js';
import {Random} from '../base/random.js';
import {MAX_SECONDS} from '../base/units.js';
import {JobBuilder} from '../model/job-builder.js';
import {appendRow, rowsIn} from '../model/job-ids.js';
import {type JobTable, profileOf} from '../model/jobs.js';
import type {Workload} from '../model/workload.js';
import {withoutReleaseTimes} from '../request/dependency-times.js';

const LONGEST_SHIFT = 59;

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

/** With other submit times. What is timed for a job, from `since` on, moves with it; what is timed for hosts stays. */
function withSubmits(workload: Workload, submit: Float64Array<ArrayBuffer>, since = 0): Workload {
	const {jobs} = workload;
	const moveOf = (job: number) => submit[job] - jobs.submit[job];
	const moved = (times: Float64Array) => times.map((time, job) => time && Math.max(0, time + moveOf(job)));
	// Once it has moved, the time at which a dependency held could not be told from a begin time.
	const begin = moved(withoutReleaseTimes(jobs).begin);
	const {table, rowOf} = inOrder({...jobs, submit, begin, cancelledAt: moved(jobs.cancelledAt)});
	const changes = workload.changes.map(({at, change}) => {
		if (!('jobs' in change)) return {at, change};
		const rows = rowsIn(change.jobs);
		const ranges: [number, number][] = [];
		for (const row of Int32Array.from(rows, rowOf).sort()) appendRow(ranges, row);
		const movedAt = at < since ? at : rows.reduce((latest, job) => Math.max(latest, at + moveOf(job)), 0);
		return {at: movedAt, change: {...change, jobs: ranges}};
	});
	return {...workload, jobs: table, changes: changes.sort((a, b) => a.at - b.at)};
}

/** The same jobs arriving `load` times as fast. The window keeps its jobs, and the record no longer speaks of them. */
export function withLoad(workload: Workload, load: number): Workload {
	const {window} = workload;
	const jobs = withoutReleaseTimes(workload.jobs);
	// Jobs from before a window stay where they are, since they are the state in which it opens.
	const origin = window?.from ?? jobs.submit[0];
	const scaled = (time: number) =>
		time < origin || time >= MAX_SECONDS ? time : Math.min(origin + Math.round((time - origin) / load), MAX_SECONDS);
	const recordedStart = jobs.recordedStart.map((start, job) => (jobs.submit[job] < origin ? start : Number.NaN));
	return withSubmits(
		{...workload, jobs: {...jobs, recordedStart}, window: window && {from: window.from, to: scaled(window.to)}},
		jobs.submit.map(scaled),
	);
}

/**
 * Each job from `since` on is submitted up to a minute later, by an amount that only the seed and its id decide. Jobs
 * may overtake each other, which is most of the noise; but none enters or leaves the window, and one with dependencies
 * overtakes none. Where no job moves, it is the same workload.
 */
export function withShifts(workload: Workload, seed: number, since = 0): Workload {
	const {jobs, window: {from, to} = {from: 0, to: Infinity}} = workload;
	const salt = new Random(seed).integer(0, 2 ** 31);
	let latest = -Infinity;
	// The parts of a heterogeneous job are one submission.
	const firstIds = new Map<string, number>();
	const idOf = (job: number, {together} = profileOf(jobs, job)) =>
		together ? getOrInsert(firstIds, together, () => jobs.id[job]) : jobs.id[job];
	const submit = jobs.submit.map((time, job) => {
		const shift = time < since ? 0 : new Random(salt + idOf(job)).integer(0, LONGEST_SHIFT);
		const shifted = Math.min(time + shift, time < from ? Math.max(time, from - 1) : time <= to ? to : Infinity);
		latest = Math.max(latest, shifted);
		return profileOf(jobs, job).depends ? latest : shifted;
	});
	return submit.some((time, job) => time !== jobs.submit[job]) ? withSubmits(workload, submit, since) : workload;
}
