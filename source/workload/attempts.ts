import {getOrInsert} from '../base/maps.js';
import {JobBuilder} from '../model/job-builder.js';
import {attemptsOf} from '../model/job-ids.js';
import {endings} from '../model/jobs.js';
import type {Workload} from '../model/workload.js';

const PREEMPTED = endings.indexOf('CANCELLED');

/**
 * Where the site preempts, a simulation requeues jobs by itself. So a job's last attempt takes the place of the first one
 * that was preempted or requeued, and the others of those go. Attempts that ended before the window opens are history.
 */
export function withAttemptsMerged(workload: Workload): Workload {
	const {site, jobs, window, changes} = workload;
	if (![...site.queues, ...(site.qos ?? [])].some(({preempts}) => preempts?.length)) return workload;
	// Such a change names rows as they stand.
	if (changes.some(({change}) => 'jobs' in change)) return workload;
	const opens = window?.from ?? -Infinity;
	const cutShort = new Map<number, number[]>();
	for (const [row, last] of attemptsOf(jobs)) {
		const isPast = jobs.recordedStart[row] + jobs.runtime[row] <= opens;
		if (jobs.ending[row] === PREEMPTED && !jobs.neverRan[last] && !isPast)
			getOrInsert(cutShort, last, () => []).push(row);
	}
	if (cutShort.size === 0) return workload;
	const builder = JobBuilder.from(jobs);
	const {submit, begin, recordedStart, recordedHosts} = builder.columns;
	const rows = Int32Array.from(jobs.id.keys());
	for (const [last, [first, ...others]] of cutShort) {
		for (const column of [submit, begin]) column[last] = column[first];
		if (recordedStart[first] < opens) for (const column of [recordedStart, recordedHosts]) column[last] = column[first];
		for (const row of [last, ...others]) rows[row] = -1;
		rows[first] = last;
	}
	builder.keepRows(rows.filter(row => row >= 0));
	return {...workload, jobs: builder.table()};
}
