import * as z from 'zod';
import {InputError} from '../../base/errors.js';
import {expandHostList} from '../../base/hostlist.js';
import {getOrInsert} from '../../base/maps.js';
import {didYouMean} from '../../base/nearest.js';
import {quoted} from '../../base/text.js';
import {formatCount, pastLimit, typedDuration} from '../../base/units.js';
import {areInRange, expandIndices, type IndexRun, parseIndexRuns} from '../../model/index-runs.js';
import {type JobBuilder, MAX_TASKS} from '../../model/job-builder.js';
import {endings, type JobProfile} from '../../model/jobs.js';
import type {Site} from '../../model/site.js';
import {parseDependency} from '../../request/dependency.js';
import {parseRequest} from '../../request/request.js';
import type {RequestPart} from '../../request/syntax.js';
import {requireDeclared} from './check-policies.js';
import {EntryError, within} from './entry-error.js';
import {recordedSchema} from './log.js';
import {
	choice,
	commaList,
	duration,
	flag,
	hostList,
	mapping,
	name,
	names,
	parseWhole,
	priority,
	scalar,
	text,
	whole,
} from './values.js';

export interface Counts {
	readonly min: number;
	readonly max: number;
}

function parseCounts(value: string): Counts | undefined {
	const counts = value.split('..').map(part => parseWhole(part, 1));
	if (value.split('..').some(part => Number(part) > MAX_TASKS)) throw pastLimit(value, formatCount(MAX_TASKS));
	const [min, max] = [counts[0], counts.at(-1)];
	return min && max && counts.length <= 2 ? {min, max} : undefined;
}

function parseArray(value: string): {runs: IndexRun[]; throttle?: number} | undefined {
	const [indices, ...after] = value.split('%');
	const runs = parseIndexRuns(indices);
	if (runs && !areInRange(runs)) throw pastLimit(value, formatCount(MAX_TASKS - 1));
	const throttle = after.length === 1 ? parseWhole(after[0], 0) : undefined;
	return runs && (after.length === 0 || throttle !== undefined) ? {runs, throttle} : undefined;
}

/** A list of conditions means all of them. */
function allOf(conditions: unknown): unknown {
	if (!Array.isArray(conditions) || conditions.some(item => typeof item === 'object')) return conditions;
	const areExpressions = conditions.some(item => /[(&|!]/.test(item));
	return areExpressions ? conditions.map(item => `(${item})`).join(' && ') : conditions.join(',');
}

function indicesOf(runs: readonly IndexRun[], otherJobs: number): Int32Array {
	const indices = expandIndices(runs, otherJobs);
	const repeated = runs.length > 1 ? indices.find((index, at) => index === indices[at + 1]) : undefined;
	if (repeated !== undefined) throw new InputError(`the array has index ${repeated} twice`);
	return indices;
}

function parseId(value: string): string {
	if (/^[^\s,[\]()\p{C}]+$/u.test(value)) return value;
	throw new InputError(`${quoted(value)} is empty or holds a space, a comma or a bracket`);
}

function parseLimit(value: string): number | undefined {
	return /^(none|unlimited|infinite)$/i.test(value) ? Number.POSITIVE_INFINITY : typedDuration(value) || undefined;
}

/** The keys of a job, each with its own schema, so that an update can read one alone. */
export const jobKeys = {
	id: scalar('a number or a name', parseId).optional().describe('Default: the next free number.'),
	name: text.optional().describe('What its owner calls it.'),
	submit: duration.default(0).describe('When it is submitted.'),
	user: text.optional().describe('Who submits it.'),
	account: text.optional().describe('Who pays for it.'),
	queue: name.optional().describe('Default: the first queue declared, or "normal".'),
	queues: names
		.transform(listed => [...new Set(listed)].join())
		.optional()
		.describe("Under Slurm's scheduler it starts in whichever of these it can. Elsewhere, in its queue: the first."),
	nice: priority.optional().describe('Taken off its multifactor priority.'),
	reservation: name.optional().describe('The window that it runs in.'),
	priority: priority.optional().describe('Within a queue, a higher job goes first.'),
	array: commaList(scalar('indices such as 1-20, 1-10:2%3 or "1,3,5-7"', parseArray))
		.optional()
		.describe('Makes it one job for each of these indices; with %5, at most five run at once.'),
	throttle: whole(0).optional().describe('The same as % in array; 0 for any number.'),
	depends: z
		.preprocess(
			allOf,
			scalar('a condition such as "done(7)"', value => value.trim() && parseDependency(value) && value.trim()),
		)
		.optional()
		.describe('It waits for this, such as "done(7) && ended(8)" or afterok:7.'),
	hold: flag.optional().describe('It is submitted on hold, until an event releases it.'),
	begin: duration.optional().describe('It does not start before this time.'),
	qos: name.optional().describe('Its quality of service.'),
	tasks: scalar('a count such as 4, or a range such as 2..5', parseCounts)
		.optional()
		.describe('How many slots it takes: 4, or 2..5 for as many as fit. Default: 1.'),
	hosts: scalar('a count such as 2, or a range such as 2..4', parseCounts)
		.optional()
		.describe('How many hosts it runs on. Without tasks, it has one task on each.'),
	exclusive: flag.optional().describe('It shares its hosts with no other job.'),
	exclusiveUser: flag.optional().describe('It shares its hosts only with jobs of its own user.'),
	requiredHosts: commaList(hostList).optional().describe("Slurm's scheduler gives it all of these hosts."),
	noRequeue: flag.optional().describe('It is cancelled where another job would be requeued.'),
	together: name.optional().describe("Slurm's scheduler starts the jobs with the same value here together."),
	askedTasks: whole(0).optional().describe("For Slurm's size factor: the tasks that it asked for, if not its least."),
	askedHosts: whole(0).optional().describe('The same for hosts.'),
	request: scalar('a request such as "rusage[mem=4G]"', value => parseRequest(value) && value.trim())
		.optional()
		.describe('What it needs besides slots, in the request language.'),
	runtime: duration.describe('How long it runs.'),
	limit: scalar('a duration of at least 1s, or none', parseLimit)
		.optional()
		.describe('The time that the scheduler plans with, after which it is killed. Default: none.'),
	launch: choice(['default', 'mpi']).optional().describe('With mpi, one mpirun starts on the first host.'),
	command: text.optional().describe('Shown in launch logs, and never executed.'),
	exit: whole(0).optional().describe('Its exit status; any but 0 makes it end as FAILED.'),
	ending: choice(endings).optional().describe('How it ends if it runs its course. Default: by its exit status.'),
	recorded: recordedSchema.optional().describe('What a log says of it, which the recorded policy replays.'),
};

export const jobSchema = mapping(jobKeys);
export type JobEntry = z.output<typeof jobSchema>;

/** The parts of a site that a job may name. */
export type Declarations = Pick<Site, 'queues' | 'qos' | 'maintenance' | 'hosts'>;

type Naming = Pick<JobEntry, 'queue' | 'queues' | 'qos' | 'reservation' | 'requiredHosts'>;

const hostNames = new WeakMap<object, Set<string>>();

function checkRequiredHosts(required: string, {hosts}: Declarations): void {
	const known = getOrInsert(hostNames, hosts, () => new Set(hosts.flatMap(group => expandHostList(group.name))));
	const unknown = expandHostList(required).find(host => !known.has(host));
	if (unknown !== undefined)
		throw new EntryError(`unknown host ${quoted(unknown)}${didYouMean(unknown, known)}`, ['requiredHosts']);
}

function checkReservation(wanted: string, {maintenance = []}: Declarations): void {
	if (maintenance.some(({name}) => name === wanted)) return;
	const known = maintenance.flatMap(({name}) => name ?? []);
	const hint = didYouMean(wanted, known) || '; declare it under maintenance';
	throw new EntryError(`unknown reservation ${quoted(wanted)}${hint}`, ['reservation']);
}

/** A request that says how to choose its hosts is placed as it says, which could leave the required ones out. */
function checkLeavesHostsOpen(request: string): void {
	const chooses = ({order, same, span}: RequestPart) =>
		order.length + same.length > 0 || span?.kind === 'balanced' || (span?.kind === 'hosts' && span.size > 1);
	if (!parseRequest(request).options.flat().some(chooses)) return;
	const message = 'requiredHosts cannot go with order[], same[], span[balanced] or span[hosts=] above 1 in the request';
	throw new EntryError(message, ['requiredHosts']);
}

/** The queue of a job that lists several. */
export function queueAmong(queues: string, queue?: string): string {
	const listed = queues.split(',');
	if (queue === undefined || listed.includes(queue)) return queue ?? listed[0];
	throw new EntryError(`queue ${quoted(queue)} is not one of its queues, ${quoted(queues)}`, ['queue']);
}

export function checkNames({queue, queues, qos, reservation, requiredHosts}: Naming, site: Declarations): void {
	if (queues) for (const each of queues.split(',')) requireDeclared('queue', each, site.queues, ['queues']);
	if (reservation) checkReservation(reservation, site);
	if (requiredHosts) checkRequiredHosts(requiredHosts, site);
	if (queue !== undefined) requireDeclared('queue', queue, site.queues, ['queue']);
	if (qos !== undefined) requireDeclared('QOS', qos, site.qos, ['qos']);
}

export function hostBounds(hosts?: Counts): {minHosts: number; maxHosts: number} {
	return {minHosts: hosts?.min ?? 0, maxHosts: Math.max(hosts?.min ?? 0, hosts?.max ?? 0)};
}

/** The tasks of a job that gives only a number of hosts: one on each, or a tile. */
export function tasksFor(hosts: Counts, request = ''): Counts {
	const [[{span}]] = parseRequest(request).options;
	const each = span?.kind === 'ptile' ? span.size : 1;
	return {min: Math.min(hosts.min * each, MAX_TASKS), max: Math.min(hosts.max * each, MAX_TASKS)};
}

/**
 * Adds the rows of one entry, as `validate(jobSchema, …)` gives it. The caller sees that its id is free.
 * Without a site it is a job of a log, which may name any queue or none.
 */
export function addJob(builder: JobBuilder, entry: JobEntry & {id: string}, site?: Declarations): void {
	const {request, hosts, array, recorded, queues} = entry;
	const {min, max} = entry.tasks ?? (hosts ? tasksFor(hosts, request) : {min: 1, max: 1});
	if (site) checkNames(entry, site);
	if (entry.requiredHosts && request) checkLeavesHostsOpen(request);
	const queue = queues
		? queueAmong(queues, entry.queue)
		: (entry.queue ?? (site && (site.queues[0]?.name ?? 'normal')));
	const indices = array && within(['array'], () => indicesOf(array.runs, builder.count));
	const throttle = array && (entry.throttle ?? array.throttle);
	// Field by field: spreading the entry would double the time that a long scenario takes to read.
	const {user, account, priority, launch, command, qos, depends, hold, exclusive} = entry;
	const {nice, reservation, requiredHosts, exclusiveUser, noRequeue, together, askedTasks, askedHosts} = entry;
	const {minHosts, maxHosts} = hostBounds(hosts);
	const profile = builder.profile({
		user,
		account,
		queue,
		priority,
		request,
		launch,
		command,
		qos,
		depends,
		throttle,
		hold,
		exclusive,
		minHosts,
		maxHosts,
		loggedReason: recorded?.reason,
		queues: queues === queue ? undefined : queues,
		nice,
		reservation,
		requiredHosts,
		exclusiveUser,
		noRequeue,
		together,
		askedTasks,
		askedHosts,
	} satisfies Record<keyof JobProfile, unknown>);
	const {id, submit, runtime, limit = Infinity} = entry;
	const row = builder.add(builder.id(id), profile, submit, runtime, limit, min, max);
	const {columns} = builder;
	columns.begin[row] = entry.begin ?? 0;
	columns.ending[row] = endings.indexOf(entry.ending ?? (entry.exit ? 'FAILED' : 'DONE'));
	columns.title[row] = builder.text(entry.name ?? '');
	if (recorded) {
		if ((recorded.start ?? Infinity) < entry.submit)
			throw new EntryError('it cannot start before it is submitted', ['recorded', 'start']);
		columns.recordedStart[row] = recorded.start ?? Number.NaN;
		columns.recordedTasks[row] = recorded.tasks || min;
		columns.recordedHosts[row] = builder.text(recorded.hosts ?? '');
		columns.neverRan[row] = recorded.ran === false ? 1 : 0;
		columns.cancelledAt[row] = recorded.cancelled ?? 0;
	}
	if (indices) builder.makeArray(indices);
}
