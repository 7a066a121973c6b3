import type {Work} from '../../base/work.js';
import {Engine} from '../../engine/engine.js';
import {runWhile} from '../../engine/slices.js';
import type {Excess} from '../../model/caps.js';
import type {JobRange} from '../../model/events.js';
import {edited, type JobEdit} from '../../model/job-edit.js';
import {baseName, findJobs} from '../../model/job-ids.js';
import {type JobTable, profileOf} from '../../model/jobs.js';
import type {Limit} from '../../model/site.js';
import {capQuantity} from '../cap-text.js';
import type {Gauge} from './gauge.js';
import type {Wait} from './wait.js';

/** A change to a job that has been tried. */
export interface Suggestion {
	/** Job fields, as a scenario spells them. For an array they apply to every element. Or `set`: a site setting. */
	readonly change: Readonly<Record<string, string | number>>;
	readonly text: string;
	/** The start that the replay gives with it. Absent for the record, which cannot be run again. */
	readonly start?: number;
	/** For the record: when it would have fitted. */
	readonly fittedAt?: number;
	/** Where the least change saves under half of the wait: one of the same kind that saves more. */
	readonly further?: Suggestion;
}

const MOST_QUEUES = 8;

/** Runs the replay again from the job's submission with an edit. Returns the job's start, if that is sooner. */
function* trial(
	{workload, jobs, job, beforeSubmission, start: original = Infinity}: Wait,
	edit: JobEdit,
): Work<number | undefined> {
	const rows = findJobs(jobs, baseName(jobs, job)).find(([from, to]) => from <= job && job < to) as JobRange;
	const range: JobRange = jobs.element[job] > 0 ? rows : [job, job + 1];
	const apply = (table: JobTable) => edited(table, range, edit);
	const interventions = workload.interventions?.map(({change, ...position}) => ({
		...position,
		change: 'table' in change ? {...change, table: apply(change.table)} : change,
	}));
	const engine = new Engine({...workload, interventions, opensAt: undefined});
	engine.restore({...beforeSubmission, state: {...beforeSubmission.state, jobs: apply(beforeSubmission.state.jobs)}});
	return yield* startBefore(engine, job, original);
}

function* startBefore(engine: Engine, job: number, original: number): Work<number | undefined> {
	let start: number | undefined;
	let isOver = false;
	engine.observe({
		round(starts) {
			if (!starts.some(run => run.job === job)) return;
			start = engine.now;
			isOver = !engine.mayRequeue;
		},
		requeued(run) {
			if (run.job === job) start = undefined;
		},
		ended(ended) {
			isOver ||= ended === job;
		},
	});
	yield* runWhile(engine, () => !isOver && (start !== undefined || engine.nextTime < original));
	return start;
}

/** The largest value that works. The gauge's reading is nearly always it, which two trials confirm. */
function* tune(wait: Wait, {knob, best}: Gauge): Work<Suggestion | undefined> {
	let found: {value: number; start: number} | undefined;
	let low = knob.least;
	let high = knob.most;
	for (let guesses = best >= low ? [best, best + 1] : [low]; low <= high;) {
		const value = guesses.shift() ?? Math.ceil((low + high) / 2);
		const start = yield* trial(wait, knob.edit(value));
		if (start !== undefined) found = {value, start};
		if (start !== undefined) low = value + 1;
		else high = value - 1;
		if (!found) guesses = [low];
	}
	return found && {change: knob.change(found.value), text: knob.text(found.value), start: found.start};
}

const timeOf = ({start, fittedAt}: Suggestion) => (start ?? fittedAt) as number;

/** The largest value that would have fitted by a time. */
function* fromReading(wait: Wait, {knob, readings}: Gauge, by: number): Work<Suggestion | undefined> {
	const reading = readings.findLast(({time}) => time <= by);
	if (!reading) return undefined;
	const asked = {change: knob.change(reading.value), text: knob.text(reading.value)};
	if (wait.isRecorded) return {...asked, fittedAt: reading.time};
	const start = yield* trial(wait, knob.edit(reading.value));
	return start === undefined ? undefined : {...asked, start};
}

/** A site's limit bears on every job, so this trial runs the replay from its beginning. */
function* higherLimit(
	{workload, job, start: original = Infinity}: Wait,
	{cap, asked, used}: Excess,
): Work<Suggestion | undefined> {
	const {
		limit: {name},
		resource,
	} = cap;
	const {site, interventions, opensAt} = workload;
	const isOwnKey = !cap.isRunMinutes && ['slots', 'jobs', 'hosts', 'billing', 'mem', 'time'].includes(resource);
	const table = cap.isRunMinutes ? 'runMinutes' : 'resources';
	if (interventions || opensAt || asked === Infinity) return undefined;
	// Others may take what the first rise frees, so a few larger ones follow.
	for (const most of new Set([asked + used, asked + cap.most, 2 * (asked + cap.most)])) {
		const raised = (limit: Limit) =>
			isOwnKey ? {...limit, [resource]: most} : {...limit, [table]: {...limit[table], [resource]: most}};
		const limits = site.limits?.map(limit => (limit.name === name ? raised(limit) : limit));
		const start = yield* startBefore(new Engine({...workload, site: {...site, limits}}), job, original);
		const change = {set: `limits.${name}.${isOwnKey ? '' : `${table}.`}${resource}=${most}`};
		if (start !== undefined) return {change, text: `Limit "${name}" raised to ${capQuantity(cap, most)}`, start};
	}
	return undefined;
}

function* otherQueues(wait: Wait): Work<Suggestion[]> {
	const {queue: own} = profileOf(wait.jobs, wait.job);
	const others = wait.beforeSubmission.state.site.queues
		.filter(({name}) => name !== own)
		.toSorted((a, b) => b.priority - a.priority);
	const found: (Suggestion & {start: number})[] = [];
	for (const {name: queue} of others.slice(0, MOST_QUEUES)) {
		const start = yield* trial(wait, {profile: {queue}});
		if (start !== undefined) found.push({change: {queue}, text: `Queue ${queue} in place of ${own}`, start});
	}
	return found.sort((a, b) => a.start - b.start).slice(0, 2);
}

/** The least changes that would have started the job sooner, each confirmed by running it. */
export function* suggest(wait: Wait): Work<Suggestion[]> {
	if (wait.start === wait.submit) return [];
	const suggestions: Suggestion[] = [];
	// On the record, asking for less is no help from when the job had room as it was.
	const hadRoom = wait.stretches.find(({reason}) => reason === 'UNEXPLAINED')?.from ?? wait.end;
	const halfway = (wait.submit + hadRoom) / 2;
	for (const gauge of wait.gauges) {
		const least = wait.isRecorded ? yield* fromReading(wait, gauge, hadRoom - 1) : yield* tune(wait, gauge);
		if (!least) continue;
		const further = timeOf(least) > halfway ? yield* fromReading(wait, gauge, halfway) : undefined;
		suggestions.push(further && timeOf(further) < timeOf(least) ? {...least, further} : least);
	}
	if (wait.isRecorded) return suggestions;
	for (const excess of wait.excesses) {
		const higher = yield* higherLimit(wait, excess);
		if (higher) suggestions.push(higher);
	}
	return [...suggestions, ...(yield* otherQueues(wait))];
}
