import type {Engine} from '../engine/engine.js';
import type {Outcomes} from '../engine/outcomes.js';
import {isEarlierAttempt, jobName} from '../model/job-ids.js';
import {type JobState, profileOf} from '../model/jobs.js';
import {formatPlacement} from '../model/placement-text.js';

/** A row of `run --jobs`. What has not happened is undefined. */
export interface JobRow {
	readonly job_id: string;
	readonly user: string;
	readonly queue: string;
	readonly submit: number;
	readonly start?: number;
	readonly end?: number;
	readonly wait?: number;
	readonly tasks?: number;
	readonly hosts?: string;
	readonly state?: JobState;
}

export const jobRowColumns = [
	'job_id',
	'user',
	'queue',
	'submit',
	'start',
	'end',
	'wait',
	'tasks',
	'hosts',
	'state',
] as const;

export function* jobRows({state}: Engine, outcomes: Outcomes): Generator<JobRow> {
	const {jobs} = state;
	for (let job = 0; job < jobs.count; job++) {
		if (isEarlierAttempt(jobs, job)) continue;
		const {user, queue} = profileOf(jobs, job);
		const {state: jobState, attempt, end} = outcomes.statusOf(job);
		const submit = jobs.submit[job];
		yield {
			job_id: jobName(jobs, job),
			user,
			queue,
			submit,
			start: attempt?.start,
			end,
			wait: attempt && attempt.start - submit,
			tasks: attempt?.placement.tasks,
			hosts: attempt && formatPlacement(attempt.placement, state.cluster.resources.hosts),
			state: jobState,
		};
	}
}
