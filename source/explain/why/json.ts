import {jobName} from '../../model/job-ids.js';
import {type JobTable, profileOf} from '../../model/jobs.js';
import {usersOf} from '../wording.js';
import type {LongWait} from './longest.js';
import type {Suggestion} from './suggest.js';
import {leadSentence} from './text.js';
import {timeByReason, type Wait} from './wait.js';
import type {Stretch} from './wait-watcher.js';

function timelineOf(jobs: JobTable, stretches: readonly Stretch[]) {
	return stretches.map(({from, to, reason, blockers}) => ({
		from,
		to,
		reason,
		blockers: blockers.map(job => jobName(jobs, job)),
		users: usersOf(jobs, blockers).flatMap(({user}) => user || []),
	}));
}

/** What `why --json` prints. What has not happened is `null`. */
export function waitJson(wait: Wait, suggestions: readonly Suggestion[]) {
	const {jobs, job, submit, start = null, overtaking, diagnosis} = wait;
	return {
		job: jobName(jobs, job),
		user: profileOf(jobs, job).user,
		policy: wait.isRecorded ? 'recorded' : wait.beforeSubmission.state.site.policy,
		submit,
		start,
		wait: start === null ? null : start - submit,
		recordedStart: jobs.recordedStart[job] >= 0 ? jobs.recordedStart[job] : null,
		at: wait.at ?? null,
		reason: wait.reason ?? null,
		sentence: leadSentence(wait),
		hosts: diagnosis?.reason.hosts ?? [],
		resources: diagnosis?.reason.resources ?? [],
		nearMisses: diagnosis?.nearMisses ?? [],
		timeline: timelineOf(jobs, wait.stretches),
		overtaken: overtaking ? {...overtaking, first: jobName(jobs, overtaking.first)} : null,
		suggestions: suggestions.map(suggestion => ({...suggestion, start: suggestion.start ?? null})),
	};
}

export function longestJson(jobs: JobTable, waits: readonly LongWait[]) {
	return waits.map(({job, submit, start = null, wait, stretches}) => ({
		job: jobName(jobs, job),
		user: profileOf(jobs, job).user,
		submit,
		start,
		wait,
		reason: timeByReason(stretches)[0]?.[0] ?? null,
		timeline: timelineOf(jobs, stretches),
	}));
}
