import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import type {JobRange} from '../model/events.js';
import {baseName, findJobs, formatJobRanges} from '../model/job-ids.js';
import type {JobTable} from '../model/jobs.js';

function nearestId(jobs: JobTable, spelling: string): string {
	const base = spelling.replace(/(?:_?\[.*|_\d+)$/, '');
	const array = findJobs(jobs, base);
	if (array.length > 0) return `; there is ${formatJobRanges(jobs, array, 1)}`;
	if (!/^\d+$/.test(base)) return didYouMean(base, jobs.names);
	const distance = (job: number) => (jobs.id[job] < 0 ? Infinity : Math.abs(jobs.id[job] - Number(base)));
	let best = 0;
	for (let job = 1; job < jobs.count; job++) if (distance(job) < distance(best)) best = job;
	return jobs.id[best] >= 0 ? `; the nearest is ${baseName(jobs, best)}` : didYouMean(base, jobs.names);
}

/** As `findJobs`, but an id that is not there is an error, which names the nearest. */
export function requireJobs(jobs: JobTable, spelling: string): JobRange[] {
	if (!spelling) throw new InputError('expected a job');
	const ranges = findJobs(jobs, spelling);
	if (ranges.length === 0) throw new InputError(`no job ${quoted(spelling)}${nearestId(jobs, spelling)}`);
	return ranges;
}

/** The one job to explain for an id: of an array, the last element, which waits longest. */
export function lastOfJobs(jobs: JobTable, spelling: string): number {
	return (requireJobs(jobs, spelling).at(-1) as JobRange)[1] - 1;
}
