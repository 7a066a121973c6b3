import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import {formatCount} from '../base/units.js';
import {type Assignment, assignmentOf} from '../formats/scenario/assignment.js';
import {MAX_TASKS} from '../model/job-builder.js';
import {followsRecord} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {withLoad} from './arrivals.js';

/** What `KEY=VALUE` may say besides a scenario's settings. Each has a flag too. */
export interface WorkloadSettings {
	/** How many times as fast jobs arrive. */
	readonly load?: number;
	/** Whether each job's limit is its run time. */
	readonly exactLimits?: boolean;
	/** The window that the figures are for, as times that `parseTime` reads. */
	readonly from?: string;
	readonly to?: string;
	readonly slots?: number;
	/** From `cluster=FILE`: files that each take the place of the cluster file of their kind. */
	readonly standIns?: readonly string[];
}

const [LEAST_LOAD, MOST_LOAD] = [0.01, 100];

export function parseLoad(text: string, name: string): number {
	if (/^\d*\.?\d+$/.test(text) && Number(text) >= LEAST_LOAD && Number(text) <= MOST_LOAD) return Number(text);
	throw new InputError(`${name} must be a factor from ${LEAST_LOAD} to ${MOST_LOAD}, such as 1.2, not ${quoted(text)}`);
}

/** As typed, or as this program prints it: `1024` or `1,024`. */
export function parseWholeNumber(text: string, name: string, least: number, most: number): number {
	const value = /^(\d+|\d{1,3}(,\d{3})+)$/.test(text) ? Number(text.replaceAll(',', '')) : Number.NaN;
	if (value >= least && value <= most) return value;
	throw new InputError(`${name} must be a whole number from ${least} to ${formatCount(most)}, not ${quoted(text)}`);
}

export const parseSlots = (text: string, name: string) => parseWholeNumber(text, name, 1, MAX_TASKS);

function parseSwitch(text: string, name: string): boolean {
	if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
	throw new InputError(`${name} must be true or false, not ${quoted(text)}`);
}

const parsers = {load: parseLoad, exactLimits: parseSwitch, from: String, to: String, slots: parseSlots};

/** Parses `--set`: the workload's own settings into their fields, and the rest, which are the site's, into a list. */
export function parseSettings(texts: readonly string[] = []): WorkloadSettings & {assignments: Assignment[]} {
	const own: Record<string, unknown> = {};
	const standIns: string[] = [];
	const assignments: Assignment[] = [];
	for (const assignment of texts.map(assignmentOf)) {
		const {path = '', value, text} = assignment;
		if (path === 'cluster') standIns.push(value);
		else if (Object.hasOwn(parsers, path)) own[path] = parsers[path as keyof typeof parsers](value.trim(), path);
		else {
			const hint = /^\w+$/.test(path) && didYouMean(path, Object.keys(parsers));
			if (hint) throw new InputError(`cannot set ${quoted(text)}: unknown key ${quoted(path)}${hint}`);
			assignments.push(assignment);
		}
	}
	return {...own, ...(standIns.length > 0 && {standIns}), assignments};
}

export function changesJobs({load = 1, exactLimits = false}: WorkloadSettings): boolean {
	return load !== 1 || exactLimits;
}

function withExactLimits(workload: Workload): Workload {
	const {jobs} = workload;
	const limit = jobs.limit.map((asked, job) =>
		jobs.neverRan[job] ? asked : Math.min(asked, Math.max(1, jobs.runtime[job])),
	);
	return {...workload, jobs: {...jobs, limit}, notes: [...workload.notes, "Each job's limit is its run time."]};
}

/** Applies `load` and `exactLimits`. */
export function withChangedJobs(workload: Workload, settings: WorkloadSettings): Workload {
	if (!changesJobs(settings)) return workload;
	const {load = 1, exactLimits} = settings;
	const name = load === 1 ? 'exactLimits' : 'load';
	if (workload.opensAt || workload.interventions?.length)
		throw new InputError(`${name} would change a snapshot's past: convert it to .yaml first`);
	if (followsRecord(workload.site))
		throw new InputError(`${name} needs a simulation, and the recorded policy only follows the log; try --policy easy`);
	const changed = exactLimits ? withExactLimits(workload) : workload;
	if (load === 1) return changed;
	return {...withLoad(changed, load), notes: [...changed.notes, `Jobs arrive at ${load} times their rate.`]};
}
