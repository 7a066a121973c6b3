import {parseTime} from '../model/clock.js';
import {InputError} from '../model/errors.js';
import {quoted} from '../model/text.js';
import type {Workload} from '../model/workload.js';
import {EARLIEST_UNIX_TIME} from './time-zone.js';

type Timed = Pick<Workload, 'calendar' | 'jobs'>;

/** `parseTime` for a workload. A log in Unix time did not begin in 1970, so `2h` and `day 2` count from its first job. */
export function parseMoment(text: string, {calendar, jobs}: Timed, now = jobs.submit[0]): number | undefined {
	const [first] = jobs.submit;
	const time = parseTime(text, calendar, now);
	if (time === undefined || time >= EARLIEST_UNIX_TIME || !calendar || !(first >= EARLIEST_UNIX_TIME)) return time;
	return first + (parseTime(text, {...calendar, epoch: calendar.epoch + first}) as number);
}

/** The same for the value of a flag, which must be a time. */
export function momentOf(flag: string, text: string, workload: Timed, now?: number): number {
	const time = parseMoment(text, workload, now);
	if (time !== undefined) return time;
	const examples = workload.calendar ? '2h, 09:00, 2025-03-01 or "2025-03-01 09:00"' : '600, 2h or "day 2 09:00"';
	throw new InputError(`${flag} must be a time such as ${examples}, not ${quoted(text)}`);
}
