import {formatAmount, formatCount, plural} from '../base/units.js';
import {jobName} from '../model/job-ids.js';
import {type JobTable, profileOf} from '../model/jobs.js';

const BRIEF_LENGTH = 100;

/** A list of hosts or shares, cut at a separator if it is long. */
export function briefly(text: string): string {
	if (text.length <= BRIEF_LENGTH) return text;
	const head = text.slice(0, BRIEF_LENGTH);
	return `${head.slice(0, Math.max(head.lastIndexOf(' '), head.lastIndexOf(',')) + 1 || BRIEF_LENGTH)}…`;
}

/** A list of `count` hosts, which says how many they are if it is cut. */
export function countedBriefly(text: string, count: number): string {
	return text.length <= BRIEF_LENGTH ? text : `${briefly(text)} ${formatCount(count)} in all`;
}

/** `4 slots`, `8G of memory`, `2 GPUs`, `3 matlab`. */
export function quantity(resource: string, amount: number): string {
	if (resource === 'slots') return plural(amount, 'slot');
	if (resource === 'gpu') return plural(amount, 'GPU');
	return `${formatAmount(resource, amount)} ${resource === 'mem' ? 'of memory' : resource}`;
}

/** `812 (bo)`. */
export function jobAndUser(jobs: JobTable, job: number): string {
	const {user} = profileOf(jobs, job);
	return user ? `${jobName(jobs, job)} (${userInProse(user)})` : jobName(jobs, job);
}

/** For the middle of a sentence, where a bare number would read as a count: `812 (bo)`, or `job 812`. */
export function jobInProse(jobs: JobTable, job: number): string {
	return `${profileOf(jobs, job).user ? '' : 'job '}${jobAndUser(jobs, job)}`;
}

export function taskRange(min: number, max: number): string {
	return min === max ? String(min) : `${min}..${max}`;
}

/** The same to be read, and not typed back. */
export function taskCounts(min: number, max: number): string {
	return min === max ? formatCount(min) : `${formatCount(min)}..${formatCount(max)}`;
}

/** The users with the most of these jobs first. */
export function usersOf(jobs: JobTable, rows: readonly number[]): {user: string; jobs: number}[] {
	const counts = new Map<string, number>();
	for (const job of rows) counts.set(profileOf(jobs, job).user, (counts.get(profileOf(jobs, job).user) ?? 0) + 1);
	return [...counts].map(([user, count]) => ({user, jobs: count})).sort((a, b) => b.jobs - a.jobs);
}

/** A log's users are often numbers. */
export function userInProse(user: string): string {
	return /^\d+$/.test(user) ? `user ${user}` : user;
}
