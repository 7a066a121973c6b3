import {InputError} from './errors.js';
import {quoted} from './text.js';

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;
export const WEEK = 7 * DAY;

const secondsIn = {w: 7 * DAY, d: DAY, h: HOUR, m: MINUTE, s: 1} as const;
const megabytesIn = {b: 2 ** -20, k: 2 ** -10, m: 1, g: 2 ** 10, t: 2 ** 20, p: 2 ** 30} as const;

/** About 30,000 years: sums of such times stay exact, and each is still a date. */
export const MAX_SECONDS = 1e12;
const MAX_MEGABYTES = Number.MAX_SAFE_INTEGER * megabytesIn.b;

const decimal = String.raw`(\d+(?:\.\d+)?|\.\d+)`;
const unitWords = ['w(?:eeks?)?', 'd(?:ays?)?', 'h(?:ours?|rs?)?', 'm(?:inutes?|ins?)?', 's(?:econds?|ecs?)?'];
const spokenDuration = new RegExp(`^${unitWords.map(unit => `(?:${decimal} ?${unit} ?)?`).join('')}$`, 'i');
const plainNumber = new RegExp(`^${decimal}$`);
const size = new RegExp(`^${decimal} ?(?:([kmgtp])(?:i?b)?|(b))?$`, 'i');

const durationForms: readonly (readonly [pattern: RegExp, units: readonly number[]])[] = [
	[plainNumber, [1]],
	[/^(\d+):([0-5]?\d)$/, [60, 1]],
	[/^(\d+):([0-5]?\d):([0-5]?\d)$/, [3600, 60, 1]],
	[/^(\d+)-(\d\d?)(?::([0-5]?\d)(?::([0-5]?\d))?)?$/, [86_400, 3600, 60, 1]],
	[spokenDuration, Object.values(secondsIn)],
];

function secondsOf(text: string): number | undefined {
	const trimmed = text.trim();
	if (trimmed === '') return undefined;
	if (/^\d{1,12}$/.test(trimmed)) return Number(trimmed);
	for (const [pattern, units] of durationForms) {
		const match = pattern.exec(trimmed);
		if (!match) continue;
		return Math.round(units.reduce((sum, unit, index) => sum + unit * Number(match[index + 1] ?? 0), 0));
	}
	return undefined;
}

function megabytesOf(text: string): number | undefined {
	const match = size.exec(text.trim());
	if (!match) return undefined;
	const unit = (match[2] ?? match[3] ?? 'm').toLowerCase() as keyof typeof megabytesIn;
	return Math.round((Number(match[1]) * megabytesIn[unit]) / megabytesIn.b) * megabytesIn.b;
}

/** Whole seconds from `90`, `1h30m`, `1.5h`, or Slurm's `MM:SS`, `HH:MM:SS` and `D-HH[:MM[:SS]]`. */
export function parseDuration(text: string): number | undefined {
	const seconds = secondsOf(text);
	return seconds !== undefined && seconds <= MAX_SECONDS ? seconds : undefined;
}

/** MB from `400KB`, `1.5G` or a bare number of MB. Units are binary, and the result is a whole number of bytes. */
export function parseSize(text: string): number | undefined {
	const megabytes = megabytesOf(text);
	return megabytes !== undefined && megabytes <= MAX_MEGABYTES ? megabytes : undefined;
}

export function pastLimit(text: string, limit: string): InputError {
	return new InputError(`${quoted(text)} goes past ${limit}, which is the limit`);
}

/** `parseDuration` for what a person wrote, who is told if it is only too long. */
export function typedDuration(text: string): number | undefined {
	const seconds = secondsOf(text);
	if (seconds !== undefined && seconds > MAX_SECONDS) throw pastLimit(text, `${formatCount(MAX_SECONDS)} s`);
	return seconds;
}

/** Likewise for `parseSize`. */
export function typedSize(text: string): number | undefined {
	const megabytes = megabytesOf(text);
	if (megabytes !== undefined && megabytes > MAX_MEGABYTES) throw pastLimit(text, formatSize(MAX_MEGABYTES));
	return megabytes;
}

/** As a person says it, in two units at most: `45s`, `3h 10m`, `2d 4h`. */
export function formatDuration(seconds: number): string {
	if (seconds === Number.POSITIVE_INFINITY) return 'no limit';
	const whole = Math.round(seconds);
	if (whole < 0) return `-${formatDuration(-whole)}`;
	if (whole < secondsIn.m) return `${whole}s`;
	const [large, small] =
		whole >= secondsIn.d ? (['d', 'h'] as const) : whole >= secondsIn.h ? (['h', 'm'] as const) : (['m', 's'] as const);
	const rest = Math.floor((whole % secondsIn[large]) / secondsIn[small]);
	return `${formatCount(Math.floor(whole / secondsIn[large]))}${large}${rest ? ` ${rest}${small}` : ''}`;
}

export function formatSize(megabytes: number): string {
	if (megabytes === 0) return '0';
	const unit = (['p', 't', 'g', 'm', 'k'] as const).find(name => Math.abs(megabytes) >= megabytesIn[name]) ?? 'b';
	return `${Number((megabytes / megabytesIn[unit]).toFixed(1))}${unit.toUpperCase()}`;
}

export function formatCount(count: number): string {
	return String(count).replace(/\d+/, digits => digits.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** A share from 0 to 1, as `82.5%`. */
export function formatShare(share: number): string {
	return `${(100 * share).toFixed(1)}%`;
}

export function plural(count: number, singular: string, pluralForm = `${singular}s`): string {
	return `${formatCount(count)} ${count === 1 ? singular : pluralForm}`;
}

/** Whether a resource is measured in MB rather than counted. */
export function isSized(resource: string): boolean {
	return resource === 'mem' || resource === 'swp' || resource === 'tmp';
}

export function formatAmount(resource: string, amount: number): string {
	return isSized(resource) ? formatSize(amount) : formatCount(amount);
}

/** For a field that will come to hold doubles: V8 throws compiled code away when one outgrows its small integer. */
export const DOUBLE_ZERO = -0;
