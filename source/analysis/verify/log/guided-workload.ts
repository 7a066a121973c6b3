import type {TimedChange} from '../../../model/events.js';
import type {JobTable} from '../../../model/jobs.js';
import {isOnRecord} from '../../../model/record.js';
import type {Workload} from '../../../model/workload.js';
import {forEachRelease} from '../../../request/dependency-times.js';
import {keeping} from '../../../workload/fit-to-policy.js';

/** Where a log does not say when a dependent job became eligible, that is when the record has its dependency hold. */
function withReleaseTimes(jobs: JobTable): JobTable {
	let begin: JobTable['begin'] | undefined;
	forEachRelease(jobs, (job, time) => {
		if (jobs.begin[job] > 0 || !(time > jobs.submit[job])) return;
		begin ??= jobs.begin.slice();
		begin[job] = Math.min(time, jobs.recordedStart[job]);
	});
	return begin ? {...jobs, begin} : jobs;
}

/** Jobs end as the log says, so a host that fails only closes. */
const sparingJobs = ({at, change}: TimedChange): TimedChange => ({
	at,
	change: change.type === 'HOST_FAIL' ? {...change, type: 'HOST_CLOSE'} : change,
});

export function guidedWorkload(whole: Workload): Workload {
	const workload = keeping(whole, job => isOnRecord(whole.jobs, job), 'no recorded start');
	return {
		...workload,
		jobs: withReleaseTimes(workload.jobs),
		changes: workload.changes.map(sparingJobs),
		isGuided: true,
		interventions: undefined,
		opensAt: undefined,
		live: undefined,
	};
}
