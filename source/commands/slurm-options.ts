import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';
import {isTimeZone} from '../base/time-zone.js';
import {parseDuration} from '../base/units.js';
import type {Flags} from './flags.js';
import {parseTimeZone} from './input.js';

const LONGEST_SECONDS = 86_400;

export function secondsOf(flags: Flags, name: 'every' | 'timeout', otherwise: number): number {
	const text = flags[name];
	const seconds = text === undefined ? otherwise : parseDuration(text);
	if (seconds !== undefined && seconds >= 1 && seconds <= LONGEST_SECONDS) return seconds;
	throw new InputError(`--${name} must be from 1s to 1d, such as 30s or 2m, not ${quoted(text as string)}`);
}

/** People at a cluster think in its local time. */
export function timeZoneOf({timezone}: Flags): string {
	if (timezone !== undefined) return parseTimeZone(timezone);
	const local = Intl.DateTimeFormat().resolvedOptions().timeZone;
	return local && isTimeZone(local) ? local : 'UTC';
}
