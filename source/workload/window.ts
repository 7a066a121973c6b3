import {formatTime} from '../base/clock.js';
import {InputError} from '../base/errors.js';
import {MAX_SECONDS} from '../base/units.js';
import type {Workload} from '../model/workload.js';
import {momentOf} from './moment.js';
import type {WorkloadSettings} from './settings.js';

/** Waits of 0s would otherwise pass for good news. */
function emptyWindowNotes({jobs: {submit}, calendar}: Workload, from: number, to: number): string[] {
	if (submit.some(time => time >= from && time < to)) return [];
	const [opens, closes, first, last] = [from, to, submit[0], submit[submit.length - 1]].map(time =>
		formatTime(time, calendar),
	);
	const span = to === MAX_SECONDS ? `from ${opens} on` : `from ${opens} to ${closes}`;
	return [`No job was submitted ${span}; the first came at ${first} and the last at ${last}.`];
}

/** The workload with `--from` and `--to` in place of the window that its reader found. */
export function withWindow(workload: Workload, {from: fromText, to: toText}: WorkloadSettings): Workload {
	if (fromText === undefined && toText === undefined) return workload;
	const {jobs, window, notes} = workload;
	const from = fromText === undefined ? (window?.from ?? jobs.submit[0]) : momentOf('--from', fromText, workload);
	const ownEnd = window && window.to > from ? window.to : MAX_SECONDS;
	const to = toText === undefined ? ownEnd : momentOf('--to', toText, workload);
	if (to <= from)
		throw new InputError(`--to must be later than ${fromText === undefined ? 'the beginning of the log' : '--from'}`);
	return {...workload, window: {from, to}, notes: [...notes, ...emptyWindowNotes(workload, from, to)]};
}
