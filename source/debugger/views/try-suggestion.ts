import {formatDuration, plural} from '../../base/units.js';
import type {Work} from '../../base/work.js';
import type {Suggestion} from '../../explain/why/suggest.js';
import type {Wait} from '../../explain/why/wait.js';
import {baseName, jobName} from '../../model/job-ids.js';
import type {Debugger} from '../debugger.js';

/** The record cannot be run again, so a change to it is tried under this. */
const POLICY_FOR_A_RECORD = 'easy';

/** Changes the job just before its submission, or the site at the beginning, and goes to where the job then starts. */
export function* tryOnABranch(debug: Debugger, wait: Wait, {change}: Suggestion): Work<string> {
	const {jobs, job, submit, beforeSubmission, isRecorded} = wait;
	const isSetting = 'set' in change;
	const fields = isSetting
		? [change.set]
		: Object.entries(change).map(
				([key, value]) => `${key}=${/^[\w.]+$/.test(String(value)) ? value : JSON.stringify(value)}`,
			);
	yield* debug.gotoRound(isSetting ? 0 : beforeSubmission.round);
	const dropped = debug.changesAhead > 0 ? ` It dropped ${plural(debug.changesAhead, 'later change')}.` : '';
	if (isRecorded) yield* debug.execute(`set policy=${POLICY_FOR_A_RECORD}`);
	// What the policy alone changes is not put down to the suggestion.
	const {start} = isRecorded ? yield* debug.timeline.waitOf(job) : wait;
	yield* debug.execute(`${isSetting ? 'set' : `update ${baseName(jobs, job)}`} ${fields.join(' ')}`);
	const tried = yield* debug.timeline.waitOf(job);
	yield* debug.gotoTime(tried.end);
	debug.select(job);
	const outcome = tried.start === undefined ? 'never starts' : `waits ${formatDuration(tried.start - submit)}`;
	const unchanged = start === undefined ? '' : `, not ${formatDuration(start - submit)}`;
	const before = start === tried.start ? ' either way' : unchanged;
	const lead = isRecorded ? `Simulated under ${POLICY_FOR_A_RECORD} with` : 'With';
	return `${lead} ${fields.join(' ')}, ${jobName(jobs, job)} ${outcome}${before}.${dropped}`;
}
