import {parseMoment, type Timed} from '../base/clock.js';
import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';

/** `parseMoment` for the value of a flag, which must be a time. */
export function momentOf(flag: string, text: string, workload: Timed, now?: number): number {
	const time = parseMoment(text, workload, now);
	if (time !== undefined) return time;
	const examples = workload.calendar ? '2h, 09:00, 2025-03-01 or "2025-03-01 09:00"' : '600, 2h or "day 2 09:00"';
	throw new InputError(`${flag} must be a time such as ${examples}, not ${quoted(text)}`);
}
