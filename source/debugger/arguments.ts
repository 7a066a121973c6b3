import {requireJobs} from '../analysis/find-job.js';
import {parseMoment, parseTime} from '../base/clock.js';
import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import {Phase} from '../engine/state.js';
import type {JobRange} from '../model/events.js';
import {unquoted} from './command-line.js';
import type {Debugger} from './debugger.js';

export function wholeNumber(typed: string, what: string, fallback?: number): number {
	const text = unquoted(typed);
	if (!text && fallback !== undefined) return fallback;
	if (/^\d[\d,]{0,18}$/.test(text)) return Number(text.replaceAll(',', ''));
	throw new InputError(`expected ${what}${text && `, not ${quoted(text)}`}`);
}

/** `+45m` counts from the time last run to, so that repeating it crosses a stretch in which nothing happens. */
export function timeOf({engine, timeline}: Debugger, text: string): number {
	const isRelative = /^[+-]/.test(text);
	const time = isRelative ? parseTime(text.slice(1)) : parseMoment(text, engine.workload, engine.now);
	if (time === undefined)
		throw new InputError(`expected a time such as 600, 2h, +30m or "day 2 09:00"${text && `, not ${quoted(text)}`}`);
	if (!isRelative) return time;
	return text.startsWith('-') ? engine.now - time : Math.max(engine.now, timeline.ranTo ?? -Infinity) + time;
}

/** From `40%`, or from `+5%` and `-5%`, which count from here. */
export function shareOf({timeline}: Debugger, text: string): number {
	const [, sign, digits] = /^([+-]?)(\d{1,3}(?:\.\d+)?) ?%$/.exec(text) ?? [];
	if (!(Number(digits) <= 100)) throw new InputError(`expected a share from 0% to 100%, not ${quoted(text)}`);
	return (sign ? timeline.progress : 0) + Number(sign + digits) / 100;
}

export function jobsOf({engine}: Debugger, text: string): JobRange[] {
	return text.split(/\s+/).flatMap(spelling => requireJobs(engine.state.jobs, unquoted(spelling)));
}

/** Of several, the first that pends; else the first. */
export function jobOf(debug: Debugger, text: string): number {
	const ranges = requireJobs(debug.engine.state.jobs, text);
	for (const [from, to] of ranges) {
		for (let job = from; job < to; job++) if (debug.engine.state.phases[job] === Phase.Pending) return job;
	}
	return ranges[0][0];
}

export function hostOf({engine}: Debugger, name: string): number {
	const {hosts} = engine.state.cluster.resources;
	const host = hosts.indexOf(name);
	if (host !== undefined) return host;
	throw new InputError(name ? `no host ${quoted(name)}${didYouMean(name, hosts.names)}` : 'expected a host');
}

export function nothing(rest: string): void {
	if (rest) throw new InputError(`expected nothing more, not ${quoted(rest)}`);
}
