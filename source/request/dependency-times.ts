import {getOrInsert} from '../base/maps.js';
import {findJobs} from '../model/job-ids.js';
import type {JobTable} from '../model/jobs.js';
import {type Dependency, type JobCondition, parseDependency} from './dependency.js';

/** A scheduler notices that a dependency holds in its next pass. */
const MOST_SECONDS_TO_NOTICE = 120;
/** A log rounds its times. */
const MOST_SECONDS_EARLY = 2;

/** When one test came true on the record: for all its jobs, and for each element. NaN where the log does not say. */
function timesOf(jobs: JobTable, {kind, job: name, isPaired}: JobCondition) {
	const byElement = new Map<number, number>();
	let all = -Infinity;
	for (const [from, to] of findJobs(jobs, name)) {
		for (let job = from; job < to; job++) {
			const start = jobs.recordedStart[job];
			const time =
				start < 0 ? jobs.cancelledAt[job] || Number.NaN : start + (kind === 'started' ? 0 : jobs.runtime[job]);
			all = Math.max(all, time);
			if (isPaired && jobs.element[job] > 0) byElement.set(jobs.element[job], time);
		}
	}
	return {all, byElement};
}

/** Calls back with each job that has a dependency and a recorded start, and the time from which the record has it hold. */
export function forEachRelease(jobs: JobTable, visit: (job: number, time: number) => void): void {
	const dependencies = jobs.profiles.map(({depends}) => (depends ? parseDependency(depends) : undefined));
	if (!dependencies.some(Boolean)) return;
	const known = new Map<string, ReturnType<typeof timesOf>>();
	function heldFrom(dependency: Dependency, job: number): number {
		if (dependency.kind === 'not') return Number.NaN;
		if ('job' in dependency) {
			const key = `${dependency.kind} ${dependency.isPaired} ${dependency.job}`;
			const {all, byElement} = getOrInsert(known, key, () => timesOf(jobs, dependency));
			return byElement.get(jobs.element[job]) ?? all;
		}
		return Math[dependency.kind === 'and' ? 'max' : 'min'](
			heldFrom(dependency.left, job),
			heldFrom(dependency.right, job),
		);
	}
	for (let job = 0; job < jobs.count; job++) {
		const dependency = dependencies[jobs.profile[job]];
		if (dependency && jobs.recordedStart[job] >= 0) visit(job, heldFrom(dependency, job));
	}
}

const simulated = new WeakMap<JobTable, JobTable>();

/** The jobs without begin times that only tell when their dependencies held. In a simulation those hold at other times. */
export function withoutReleaseTimes(jobs: JobTable): JobTable {
	return getOrInsert(simulated, jobs, () => {
		let begin: JobTable['begin'] | undefined;
		forEachRelease(jobs, (job, time) => {
			const lag = jobs.begin[job] - time;
			if (!(lag >= -MOST_SECONDS_EARLY && lag <= MOST_SECONDS_TO_NOTICE)) return;
			begin ??= jobs.begin.slice();
			begin[job] = 0;
		});
		return begin ? {...jobs, begin} : jobs;
	});
}
