import {formatDuration} from '../../../base/units.js';
import type {Diagnosis} from '../../../model/diagnosis.js';
import type {JobTable} from '../../../model/jobs.js';
import {jobInProse} from '../../wording.js';
import type {Setting} from './definition.js';

/** When the job will start. */
export function outlookText({outlook, isRecorded, recordedStart, backfill}: Diagnosis, {jobs, clock}: Setting): string {
	if (isRecorded)
		return recordedStart >= 0 ? `The record starts it at ${clock(recordedStart)}.` : 'The record never starts it.';
	if (!outlook && backfill)
		return `Backfill finds no start for ${backfill.hasParts ? 'it and its other parts' : 'it'} within bf_window, ${formatDuration(backfill.window)}.`;
	if (!outlook) return 'No start can be planned: running jobs have no limit.';
	const when = `${clock(outlook.time)}${outlook.freedBy === undefined ? '' : `, when ${jobInProse(jobs, outlook.freedBy)} ends`}`;
	return outlook.isReserved ? `Starts by ${when}.` : `Can start by ${when}, unless others go first.`;
}

/** The first few by name. */
export function someJobs(jobs: JobTable, rows: readonly number[]): string {
	const named = rows.slice(0, 3).map(job => jobInProse(jobs, job));
	return rows.length > 3 ? `${named.join(', ')} and more` : named.join(' and ');
}
