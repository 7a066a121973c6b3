import {dump} from 'js-yaml';
import {InputError} from '../../base/errors.js';
import {printableJson} from '../../base/text.js';
import {formatCount, MAX_SECONDS} from '../../base/units.js';
import {inPieces} from '../../io/pieces.js';
import {MAX_TEXT_MB} from '../../io/text-file.js';
import type {Change} from '../../model/events.js';
import {MAX_TASKS} from '../../model/job-builder.js';
import {baseName, formatJobRanges} from '../../model/job-ids.js';
import {alikeEnd, endings, type JobProfile, type JobTable} from '../../model/jobs.js';
import type {Workload} from '../../model/workload.js';
import {checkNames} from './job.js';
import {withoutIdleSettings} from './scheduler.js';

export const SCENARIO_MARK = '# Written by xce-sim, which may replace a file that begins with this line.';

function isEmpty(value: unknown): boolean {
	return value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
}

function pairs(fields: object): string[] {
	return Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : `${flow(key)}: ${flow(value)}`));
}

/** A value on one line. */
function flow(value: unknown): string {
	if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
	if (typeof value === 'object') return `{${pairs(value ?? {}).join(', ')}}`;
	if (typeof value !== 'string') return String(value === Infinity ? MAX_SECONDS : value);
	if (/^(?!null$)\w[\w./+-]*$/i.test(value)) return value;
	// The reader takes a replacement character for a sign of the wrong encoding.
	const text = dump(value.replaceAll('\ufffd', '?'), {forceQuotes: true, quotingType: '"', lineWidth: -1});
	return printableJson(text.trimEnd());
}

/** A line for each key, and for each item of a list. */
function block(fields: object, indent = ''): string[] {
	return Object.entries(fields).flatMap(([key, value]) => {
		if (isEmpty(value)) return [];
		if (!Array.isArray(value)) return `${indent}${key}: ${flow(value)}`;
		return [`${indent}${key}:`, ...value.map(item => `${indent}  - ${flow(item)}`)];
	});
}

const countRange = (min: number, max: number) => (max > min ? `${min}..${max}` : min);

function profileText({minHosts, maxHosts, loggedReason, launch, ...rest}: JobProfile): string {
	const hosts = (minHosts || maxHosts) && countRange(minHosts || 1, maxHosts || MAX_TASKS);
	const fields = Object.entries({...rest, hosts, launch: launch !== 'default' && launch});
	return pairs(Object.fromEntries(fields.filter(([, value]) => value))).join(', ');
}

function indicesOf({element}: JobTable, from: number, to: number): string {
	const runs: string[] = [];
	for (let first = from, last = from; first < to; first = ++last) {
		while (last + 1 < to && element[last + 1] === element[last] + 1) last++;
		runs.push(last > first ? `${element[first] - 1}-${element[last] - 1}` : `${element[first] - 1}`);
	}
	return runs.join();
}

function recordedOf(jobs: JobTable, job: number): object | undefined {
	const start = jobs.recordedStart[job] >= 0 ? jobs.recordedStart[job] : undefined;
	const recorded = {
		start,
		hosts: jobs.texts[jobs.recordedHosts[job]] || undefined,
		reason: jobs.profiles[jobs.profile[job]].loggedReason || undefined,
		ran: jobs.neverRan[job] ? false : undefined,
		cancelled: jobs.cancelledAt[job] || undefined,
	};
	const isImplied = Object.values(recorded).some(value => value !== undefined);
	if (jobs.recordedTasks[job] !== (isImplied ? jobs.minTasks[job] : 0))
		return {...recorded, tasks: jobs.recordedTasks[job]};
	return isImplied ? recorded : undefined;
}

function* jobLines(jobs: JobTable): Generator<string> {
	const profiles = jobs.profiles.map(profileText);
	for (let job = 0, end = 0; job < jobs.count; job = end) {
		end = alikeEnd(jobs, job, jobs.count);
		const profile = profiles[jobs.profile[job]];
		const own = pairs({
			id: baseName(jobs, job),
			array: jobs.element[job] > 0 ? indicesOf(jobs, job, end) : undefined,
			name: jobs.texts[jobs.title[job]] || undefined,
			submit: jobs.submit[job],
			begin: jobs.begin[job] || undefined,
			tasks: countRange(jobs.minTasks[job], jobs.maxTasks[job]),
			runtime: jobs.runtime[job],
			limit: jobs.limit[job] === Infinity ? undefined : jobs.limit[job],
			ending: jobs.ending[job] ? endings[jobs.ending[job]] : undefined,
		});
		yield `  - {${[...own, ...(profile ? [profile] : []), ...pairs({recorded: recordedOf(jobs, job)})].join(', ')}}`;
	}
}

/** Nothing for a new or changed job, which only the debugger makes. */
function actionOf(change: Change, jobs: JobTable): object | undefined {
	if ('table' in change) return undefined;
	const action = change.type.replace(/^.*_/, '').toLowerCase();
	if ('jobs' in change) return {[action]: formatJobRanges(jobs, change.jobs)};
	if ('hosts' in change) return {[action]: change.hosts};
	return change.origin === 'cluster' ? {add: change.settings.hosts?.at(-1)} : {set: change.text};
}

/** Whether its jobs keep the rules that only a log is excused from: each id once, each name declared. */
function isTidy({jobs, site}: Workload): boolean {
	const ids = new Set<number>();
	for (let job = 0; job < jobs.count; job = alikeEnd(jobs, job, jobs.count))
		if (ids.size === ids.add(jobs.id[job]).size) return false;
	try {
		for (const profile of jobs.profiles) checkNames({...profile, qos: profile.qos || undefined}, site);
	} catch (error) {
		if (error instanceof InputError) return false;
		throw error;
	}
	return jobs.profiles.every(({queue}) => queue);
}

function logLines(workload: Workload): string[] {
	const {calendar, window, isClusterInferred, jobs, skipped, adjusted, notes} = workload;
	const about = {
		...calendar,
		from: window && Math.max(window.from, 0),
		to: window?.to === Infinity ? undefined : window?.to,
		inferred: isClusterInferred || undefined,
		underscores: jobs.usesUnderscores || undefined,
	};
	const lines = block({...about, skipped, adjusted, notes}, '  ');
	if (lines.length > 0) return ['log:', ...lines];
	return isTidy(workload) ? [] : ['log: {}'];
}

function* linesOf(workload: Workload): Generator<string> {
	const {site, jobs, changes} = workload;
	yield SCENARIO_MARK;
	if (workload.isClusterInferred)
		yield '# The hosts are inferred from the log, and have at least this much. Correct them, then remove "inferred".';
	yield* block({...site, scheduler: withoutIdleSettings(site.scheduler)});
	yield* logLines(workload);
	const events = changes.flatMap(({at, change}) => {
		const action = actionOf(change, jobs);
		return action ? {at, ...action} : [];
	});
	yield* block({events});
	if (jobs.count === 0) return;
	yield 'jobs:';
	yield* jobLines(jobs);
}

/** A workload as a scenario that replays alike, in pieces of text. It refuses one that is too large to open again. */
export function* scenarioOf(workload: Workload): Generator<string> {
	let bytes = 0;
	for (const piece of inPieces(linesOf(workload))) {
		bytes += Buffer.byteLength(piece);
		if (bytes > MAX_TEXT_MB * 2 ** 20) {
			const problem = `${formatCount(workload.jobs.count)} jobs make more than ${MAX_TEXT_MB} MB of YAML, which is the limit for a scenario`;
			throw new InputError(`${problem}: write a .replay instead, or cut it with --from and --to`);
		}
		yield piece;
	}
}
