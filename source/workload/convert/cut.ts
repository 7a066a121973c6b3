import {InputError} from '../../base/errors.js';
import {findJobs} from '../../model/job-ids.js';
import {type JobTable, profileOf} from '../../model/jobs.js';
import type {Workload} from '../../model/workload.js';
import {conditionsOf, parseDependency} from '../../request/dependency.js';
import {keeping} from '../fit-to-policy.js';

/** Keeps too whatever the kept jobs depend on, since a dependency must name a job that is there. */
function keepAwaited(jobs: JobTable, isKept: Uint8Array): void {
	const profiles = new Set(jobs.profile.filter((_, job) => isKept[job] && profileOf(jobs, job).depends));
	for (const profile of profiles) {
		const {depends} = jobs.profiles[profile];
		if (!depends) continue;
		for (const [from, to] of conditionsOf(parseDependency(depends)).flatMap(({job}) => findJobs(jobs, job))) {
			isKept.fill(1, from, to);
			for (let job = from; job < to; job++) profiles.add(jobs.profile[job]);
		}
	}
}

/** The parts of a heterogeneous job wait for each other. */
function keepPartners(jobs: JobTable, isKept: Uint8Array): void {
	if (!jobs.profiles.some(({together}) => together)) return;
	const groupOf = (job: number) => profileOf(jobs, job).together;
	const kept = new Set(
		isKept
			.keys()
			.filter(job => isKept[job] && groupOf(job))
			.map(groupOf),
	);
	for (const job of isKept.keys()) if (kept.has(groupOf(job))) isKept[job] = 1;
}

/** When the log says that a job left; `NaN` if it does not say. */
export function recordedEnd(jobs: JobTable, job: number): number {
	return jobs.neverRan[job] ? jobs.cancelledAt[job] || Infinity : jobs.recordedStart[job] + jobs.runtime[job];
}

/** The workload with only the jobs that wait or run in its window. `endOf` says when each leaves. */
export function cutToWindow(workload: Workload, endOf: (job: number) => number): Workload {
	const {jobs, window: {from = 0, to = Infinity} = {}} = workload;
	const isKept = Uint8Array.from(jobs.submit, (submit, job) =>
		Number(submit < to && (submit >= from || endOf(job) > from)),
	);
	if (!isKept.includes(1)) throw new InputError('no job waits or runs between --from and --to', {file: workload.name});
	keepPartners(jobs, isKept);
	keepAwaited(jobs, isKept);
	const cut = keeping(workload, job => isKept[job] > 0, 'outside the window');
	const changes = cut.changes.filter(({change}) => !('jobs' in change) || change.jobs.length > 0);
	// Its counts were of the whole log.
	return {...cut, changes, skipped: {}, adjusted: {}};
}
