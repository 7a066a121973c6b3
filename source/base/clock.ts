import {DAY, MAX_SECONDS, typedDuration} from './units.js';
import {parseOffset, zoneNamed} from './zone.js';

/** Dates a replay's clock, for display only. */
export interface Calendar {
	/** The Unix time of second 0. */
	readonly epoch: number;
	/** An IANA zone that `Intl` knows. */
	readonly timeZone: string;
}

/** The reading of a wall clock, as seconds from a midnight. */
export function toWall(time: number, calendar?: Calendar): number {
	return calendar ? calendar.epoch + time + zoneNamed(calendar.timeZone).offsetAt(calendar.epoch + time) : time;
}

function fromWall(wall: number, calendar?: Calendar): number {
	return calendar ? zoneNamed(calendar.timeZone).toUnix(wall) - calendar.epoch : wall;
}

/** Times mostly come in order, so one date is enough to keep. */
let lastDate = {day: Number.NaN, text: ''};

function dateOf(day: number): string {
	if (day !== lastDate.day) lastDate = {day, text: new Date(day * DAY * 1000).toISOString().split('T')[0]};
	return lastDate.text;
}

const twoDigits = (value: number) => String(Math.floor(value)).padStart(2, '0');

function split(time: number, calendar?: Calendar): {day: string; clock: string} {
	const wall = Math.floor(toWall(time, calendar));
	const day = Math.floor(wall / DAY);
	const seconds = wall - day * DAY;
	return {
		day: calendar ? dateOf(day) : `day ${day + 1}`,
		clock: `${twoDigits(seconds / 3600)}:${twoDigits((seconds / 60) % 60)}:${twoDigits(seconds % 60)}`,
	};
}

function isDated(time: number): boolean {
	return Math.abs(time) <= 4 * MAX_SECONDS;
}

/** `09:12:40`, then `day 3 09:12:40`; with a calendar, `2011-02-01 09:12:40` in its zone. */
export function formatTime(time: number, calendar?: Calendar): string {
	if (!isDated(time)) return Number.isFinite(time) ? String(time) : 'never';
	const {day, clock} = split(time, calendar);
	return day === 'day 1' ? clock : `${day} ${clock}`;
}

/** The shortest form that is clear to someone at `now`: no day if it is the same, no seconds if they are 0. */
export function formatTimeNear(time: number, now: number, calendar?: Calendar): string {
	if (!isDated(time) || !isDated(now)) return formatTime(time, calendar);
	const {day, clock} = split(time, calendar);
	const short = clock.replace(/:00$/, '');
	return day === split(now, calendar).day ? short : `${day} ${short}`;
}

const timeOfDay = String.raw`([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?`;
const clockOnly = new RegExp(`^${timeOfDay}$`);
const dayAndClock = new RegExp(String.raw`^day ?([1-9]\d{0,6})(?: ${timeOfDay})?$`, 'i');
const dateAndClock = new RegExp(String.raw`^(\d{4}-\d\d-\d\d)(?:[T ]${timeOfDay} ?(Z|[+-]\d\d(?::?\d\d)?)?)?$`, 'i');

function secondsOfDay([hours = '0', minutes = '0', seconds = '0']: string[]): number {
	return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}

function startOfDay(time: number, calendar?: Calendar): number {
	return Math.floor(toWall(time, calendar) / DAY) * DAY;
}

/**
 * Seconds on the log's clock, a duration from its start, an ISO date, or anything that this file prints.
 * `10:40` is therefore a time of day, not minutes and seconds: on the day of `now`, by default the first.
 */
export function parseTime(text: string, calendar?: Calendar, now = 0): number | undefined {
	const words = text.trim().replace(/\s+/g, ' ');
	const clock = clockOnly.exec(words);
	if (clock) return fromWall(startOfDay(now, calendar) + secondsOfDay(clock.slice(1)), calendar);
	const day = dayAndClock.exec(words);
	if (day) return fromWall(startOfDay(0, calendar) + (Number(day[1]) - 1) * DAY + secondsOfDay(day.slice(2)), calendar);
	const date = dateAndClock.exec(words);
	if (!date) return typedDuration(words);
	const midnight = new Date(date[1]);
	if (!calendar || midnight.toJSON()?.slice(0, 10) !== date[1]) return undefined;
	const wall = midnight.getTime() / 1000 + secondsOfDay(date.slice(2));
	return date[5] ? wall - parseOffset(date[5]) - calendar.epoch : fromWall(wall, calendar);
}

/** No log waits 15 years for its first job, so a later first submit is a Unix time. */
export const EARLIEST_UNIX_TIME = 5e8;

export interface Timed {
	readonly calendar?: Calendar;
	readonly jobs: {readonly submit: Float64Array};
}

/** `parseTime` for a workload. A log in Unix time did not begin in 1970, so `2h` and `day 2` count from its first job. */
export function parseMoment(text: string, {calendar, jobs}: Timed, now = jobs.submit[0]): number | undefined {
	const [first] = jobs.submit;
	const time = parseTime(text, calendar, now);
	if (time === undefined || time >= EARLIEST_UNIX_TIME || !calendar || !(first >= EARLIEST_UNIX_TIME)) return time;
	return first + (parseTime(text, {...calendar, epoch: calendar.epoch + first}) as number);
}
