import {parseTime} from '../../base/clock.js';
import {InputError} from '../../base/errors.js';
import {quoted} from '../../base/text.js';
import {parseDuration} from '../../base/units.js';
import type {Period} from './queries.js';

export const unixNow = () => Math.floor(Date.now() / 1000);

/** A date or a time of today in `timeZone`, or a length of time before now: `2d`, or Slurm's `now-2d`. */
function timeOf(flag: string, text: string, timeZone: string, now: number): number {
	const ago = /^(?:now\s*-\s*)?((?:[\d.]+\s*[a-z]\s*)+)$/i.exec(text.trim())?.[1];
	const isDated = /^\s*(\d{4}-|\d\d?:\d\d(:\d\d)?\s*$)/.test(text);
	const dated = isDated ? parseTime(text, {epoch: 0, timeZone}, now) : undefined;
	const time = text.trim() === 'now' ? now : ago ? now - (parseDuration(ago) ?? Number.NaN) : dated;
	if (time !== undefined && time > 0) return time;
	throw new InputError(
		`--${flag} must be a time such as 2025-03-01, "2025-03-01 09:00" or 09:00, or how long ago, such as 2d; not ${quoted(text)}`,
	);
}

/** What `--from` and `--to` ask for. It ends now at the latest, and by default lasts `length` seconds. */
export function periodOf(asked: {from?: string; to?: string}, length: number, timeZone: string): Period {
	const now = unixNow();
	const to = asked.to === undefined ? now : Math.min(now, timeOf('to', asked.to, timeZone, now));
	const from = asked.from === undefined ? Math.max(1, to - length) : timeOf('from', asked.from, timeZone, now);
	if (from > now) throw new InputError('--from is in the future');
	if (from >= to && asked.to !== undefined) throw new InputError('--to must be later than --from');
	return {from, to};
}
