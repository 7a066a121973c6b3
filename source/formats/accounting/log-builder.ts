import {InputError} from '../../base/errors.js';
import {DAY, MAX_SECONDS, plural} from '../../base/units.js';
import {countIndices, type IndexRun} from '../../model/index-runs.js';
import {checkJobCount, JobBuilder, MAX_TASKS} from '../../model/job-builder.js';
import {attemptName} from '../../model/job-ids.js';
import {endings, type JobProfile, type JobTable} from '../../model/jobs.js';
import {countRecordedStarts, gateOfLoggedReason} from '../../model/record.js';
import type {HostGroup} from '../../model/site.js';
import {type Input, type Reading, siteOfLog} from '../reader.js';
import {expandArrays} from './arrays.js';
import {attemptsIn} from './attempts.js';
import {Causes, NO_LINE} from './causes.js';
import {completeWindow} from './complete-window.js';
import {withSoundDependencies} from './dependencies.js';
import {inferCluster} from './infer.js';
import type {JobRecord} from './job-record.js';
import {withKnownNames} from './known-names.js';
import {NodeLists} from './node-lists.js';
import {Shapes, withoutResource} from './requests.js';
import {joinResized} from './resizes.js';

/** Each different command costs a profile. */
const MAX_COMMANDS = 20_000;

/** What is done to a job to replay it. A row keeps these as bits, so that only the attempts that count are counted. */
const adjustments = [
	'no limit, given its run time',
	'limit raised to run time',
	'still running, ended where the log does',
	'started before its submit time, which was moved',
	'requeued, and its next attempt is not in the log',
	'request not understood, left out',
	'node list not understood, left out',
	"heterogeneous component, which only Slurm's scheduler starts with the others",
	`command left out, past ${plural(MAX_COMMANDS, 'different one')}`,
	'said to be running long past its limit, ended at the limit',
	'part of the request not understood, left out',
	'--time-min not modelled, given its logged limit',
];

enum Mark {
	NoLimit = 1,
	LowLimit = 2,
	Running = 4,
	EarlyStart = 8,
	Requeued = 16,
	BadRequest = 32,
	BadNodeList = 64,
	Component = 128,
	NoCommand = 256,
	Runaway = 512,
	PartialRequest = 1024,
	LeastLimit = 2048,
	/** No adjustment. */
	Resized = 4096,
}

function runtimeOf({elapsed, start, end, suspended = 0}: JobRecord): number | undefined {
	return elapsed ?? (start === undefined || end === undefined ? undefined : Math.max(end - start - suspended, 0));
}

/** Those of which a host has too much to count, such as scratch space in bytes. Its count would run out too soon. */
function endlessResources(hosts: readonly HostGroup[] = []): Set<string> {
	const amounts = hosts.flatMap(({resources = {}}) => Object.entries(resources));
	return new Set(amounts.flatMap(([name, amount]) => (amount === MAX_TASKS && /^\w+$/.test(name) ? name : [])));
}

/** The table with each profile replaced, and those that have become alike merged, as a builder expects. */
function withProfiles(jobs: JobTable, profiles: readonly JobProfile[]): JobTable {
	if (profiles.every((profile, at) => profile === jobs.profiles[at])) return jobs;
	const merged = new JobBuilder();
	const indices = profiles.map(profile => merged.profile(profile));
	return {...jobs, profile: jobs.profile.map(profile => indices[profile]), profiles: merged.profiles};
}

/** Makes a workload of the records of any accounting log. */
export class LogBuilder {
	private readonly builder: JobBuilder;
	private readonly shapes = new Shapes();
	private readonly nodeLists = new NodeLists();
	private readonly skipped = new Causes();
	private readonly adjusted = new Causes();
	private readonly soundRequests = new Map<string, boolean>();
	private readonly commands = new Set<string>();
	private readonly licences = new Set<string>();
	private readonly lines: number[] = [];
	private readonly marks: number[] = [];
	/** By row. An array is one row until the log has been read, and is known to be within the limit. */
	private readonly arrays = new Map<number, readonly IndexRun[]>();
	/** By row, once arrays have been expanded: its place in `lines` and `marks`. */
	private recordOfRow?: Int32Array;
	private jobCount = 0;
	private steps = 0;
	/** The last moment that the log tells of. */
	private latest = 0;

	/** `usesUnderscores`: whether array elements are spelled as Slurm does. */
	constructor(options: {usesUnderscores?: boolean; expectedJobs?: number} = {}) {
		this.builder = new JobBuilder(options.expectedJobs);
		this.builder.usesUnderscores = options.usesUnderscores ?? false;
	}

	/** Counts a job that cannot be replayed. The cause is a plain phrase, the same for all such jobs. */
	skip(cause: string, line: number, count = 1): void {
		this.skipped.add(cause, line, count);
	}

	skipEarlierAttempt(): void {
		this.skip('earlier attempt of a requeued job', NO_LINE);
	}

	/** Counts a job that is replayed with something changed. */
	adjust(cause: string, line: number): void {
		this.adjusted.add(cause, line);
	}

	/** Counts a record of a job step, which is no job. */
	step(): void {
		this.steps++;
	}

	/** What a record may hold in place of this name, for a reader that knows when it meets one again. */
	name(text: string): number {
		return this.builder.text(text);
	}

	/** The same for a node list: 0 if it is empty, −1 if it is no host list. */
	nodeList(text: string): number {
		const index = this.builder.text(text);
		return index === 0 || this.nodeLists.add(index, text) ? index : -1;
	}

	/** Keeps nothing of the record itself, so a reader may fill the same one again. */
	add(record: JobRecord): void {
		const {indices, line, state} = record;
		const neverRan = record.neverStarted || (state === 'PEND' && !record.elapsed);
		const start = neverRan ? undefined : record.start;
		const isRunning = start !== undefined && state === 'RUN';
		const runtime = neverRan ? 0 : (runtimeOf(record) ?? (isRunning ? Number.NaN : undefined));
		const asked = record.requestedTasks || record.allocatedTasks || 0;
		const tasks = asked && Math.max(asked, record.minHosts ?? 0);
		const count = typeof indices === 'object' ? countIndices(indices) : 1;
		if (record.submit === undefined || !(record.submit >= 0)) this.skip('no submit time', line, count);
		else if (runtime === undefined || runtime < 0) this.skip('no run time', line, count);
		else if (!(tasks >= 1)) this.skip('no size', line, count);
		else if (Math.max(tasks, record.allocatedTasks ?? 0, record.maxTasks ?? 0) > MAX_TASKS)
			this.skip('size out of range', line, count);
		else if (Math.max(record.submit, start ?? 0, runtime || 0) > MAX_SECONDS)
			this.skip('time out of range', line, count);
		else if (count > 0) {
			this.jobCount += count;
			checkJobCount(this.jobCount, line);
			// Accounting goes on counting for a job whose end it missed.
			const {limit = 0} = record;
			const isRunaway = isRunning && limit > 0 && runtime > limit + DAY;
			const submit = Math.min(record.submit, start ?? record.submit);
			const row = this.addRow(record, tasks, submit, isRunaway ? limit : runtime);
			if (isRunaway) this.marks[row] |= Mark.Runaway;
			if (neverRan) this.noteNeverRan(row, record);
			else this.noteRun(row, record);
			if (typeof indices === 'number') this.builder.columns.element[row] = indices + 1;
			else if (indices) this.arrays.set(row, indices);
			this.lines.push(line);
		}
	}

	finish(input: Pick<Input, 'cluster' | 'timeZone'>): Reading {
		const {builder, skipped} = this;
		if (builder.count === 0) {
			const causes = [skipped.describe(), this.steps > 0 && plural(this.steps, 'job step')].filter(Boolean);
			throw new InputError(`no jobs to replay${causes.length > 0 ? `: skipped ${causes.join(', ')}` : ''}`);
		}
		this.closeOpenEnds();
		if (this.arrays.size > 0) this.recordOfRow = expandArrays(builder, this.arrays, this.jobCount);
		const rows = this.rowsThatCount();
		if (rows.length < builder.count || rows.some((row, at) => row !== at)) builder.keepRows(rows);
		const logged = withSoundDependencies(builder.table(), (job, cause) => this.adjust(cause, this.lineOf(rows[job])));
		const {hosts} = input.cluster ?? {};
		const inferred = hosts ? undefined : inferCluster(logged, this.nodeLists, this.licences);
		const notes = inferred ? [inferred.note] : [];
		const asked = inferred?.profiles ?? logged.profiles;
		let profiles = withKnownNames(asked, input.cluster);
		if (profiles !== asked)
			for (const [job, at] of logged.profile.entries())
				if (profiles[at].reservation !== asked[at].reservation)
					this.adjust('reservation not in the cluster, left out', this.lineOf(rows[job]));
		if (hosts?.every(({mem}) => mem === undefined) && hosts[0]?.name !== 'pool') {
			profiles = profiles.map(profile => ({...profile, request: withoutResource(profile.request, 'mem')}));
			if (profiles.some(({request}, at) => request !== logged.profiles[at].request))
				notes.push('The cluster gives no memory sizes, so requests for memory are left out.');
		}
		for (const name of endlessResources(hosts))
			profiles = profiles.map(profile => ({...profile, request: withoutResource(profile.request, name)}));
		const faults = skipped.describe(true);
		if (faults) notes.push(`Skipped: ${faults}.`);
		if (this.steps > 0) notes.push(`Passed over ${plural(this.steps, 'row')} of job steps, which are not jobs.`);
		const jobs = withProfiles(logged, profiles);
		const window = completeWindow(jobs);
		const hasStarts = countRecordedStarts(jobs) * 2 > jobs.count - jobs.neverRan.reduce((sum, one) => sum + one, 0);
		return {
			site: {...siteOfLog(hasStarts, hosts ?? []), ...inferred?.site},
			jobs,
			changes: [],
			...(window && {window}),
			...(inferred && {isClusterInferred: true, inferredNote: inferred.note}),
			calendar: {epoch: 0, timeZone: input.timeZone ?? 'UTC'},
			skipped: skipped.counts(),
			adjusted: this.adjusted.counts(),
			notes,
		};
	}

	private addRow(record: JobRecord, tasks: number, submit: number, runtime: number): number {
		const {builder} = this;
		const {id, name, limit = 0, command = ''} = record;
		const shape = this.shapes.of(record, tasks);
		const hasLimit = limit > 0 && limit <= MAX_SECONDS;
		let marks = hasLimit ? (limit < runtime ? Mark.LowLimit : 0) : Mark.NoLimit;
		if (!this.isSound(shape.request, record)) marks |= Mark.BadRequest;
		else if (shape.isPartial) marks |= Mark.PartialRequest;
		if (command && this.commands.size < MAX_COMMANDS) this.commands.add(command);
		else if (command && !this.commands.has(command)) marks |= Mark.NoCommand;
		if (record.together) marks |= Mark.Component;
		if (record.hasLeastLimit) marks |= Mark.LeastLimit;
		const {user, account, queue, priority, qos, depends, throttle, exclusive, reason: loggedReason} = record;
		const profile = builder.profile({
			user,
			account,
			queue,
			priority,
			qos,
			depends,
			throttle,
			exclusive,
			loggedReason,
			queues: record.queues,
			nice: record.nice,
			reservation: record.reservation,
			requiredHosts: record.requiredHosts,
			exclusiveUser: record.exclusiveUser,
			noRequeue: record.noRequeue,
			together: record.together,
			// A replay of the record gives a job the size that it got.
			askedTasks: record.askedTasks === tasks && (record.allocatedTasks || tasks) === tasks ? 0 : record.askedTasks,
			askedHosts: record.askedHosts === Math.max(1, shape.minHosts) ? 0 : record.askedHosts,
			request: marks & Mark.BadRequest ? '' : shape.request,
			minHosts: shape.minHosts,
			maxHosts: shape.maxHosts,
			command: marks & Mark.NoCommand ? '' : command,
		});
		const longest = Math.max(hasLimit ? limit : 0, runtime || 0, 1);
		const number = typeof id === 'number' ? id : builder.id(id);
		const row = builder.add(number, profile, submit, runtime, longest, tasks, record.maxTasks ?? tasks);
		builder.columns.title[row] = name ? this.name(name) : (record.nameIndex ?? 0);
		builder.columns.recordedTasks[row] = record.allocatedTasks || tasks;
		this.marks.push(marks);
		this.latest = Math.max(this.latest, submit);
		return row;
	}

	private lineOf(row: number): number {
		return this.lines[this.recordOfRow?.[row] ?? row];
	}

	private marksOf(row: number): number {
		return this.marks[this.recordOfRow?.[row] ?? row];
	}

	private isSound(request: string, {needs}: JobRecord): boolean {
		let isSound = this.soundRequests.get(request);
		if (isSound === undefined) {
			isSound = this.shapes.isReadable(request);
			this.soundRequests.set(request, isSound);
			for (const name of Object.keys(needs?.licences ?? {})) this.licences.add(name);
		}
		return isSound;
	}

	private noteNeverRan(row: number, {state, end, eligible = 0, reason = ''}: JobRecord): void {
		const {neverRan, cancelledAt, ending, begin, submit} = this.builder.columns;
		neverRan[row] = 1;
		if (state !== 'PEND' && (end !== undefined || state === 'CANCELLED')) {
			cancelledAt[row] = Math.max(end ?? 0, submit[row]);
			ending[row] = endings.indexOf('CANCELLED');
			this.latest = Math.max(this.latest, cancelledAt[row]);
		}
		// With no begin time, the log's own reason keeps it out for good.
		if (eligible === Infinity && !cancelledAt[row] && gateOfLoggedReason(reason)) return;
		if (eligible > submit[row]) begin[row] = Math.min(eligible, cancelledAt[row] || eligible);
	}

	private noteRun(row: number, record: JobRecord): void {
		const {state = 'DONE', start, eligible = 0, nodeList} = record;
		const {builder, marks} = this;
		const {columns} = builder;
		columns.ending[row] = Math.max((endings as readonly string[]).indexOf(state === 'REQUEUED' ? 'FAILED' : state), 0);
		if (state === 'REQUEUED') marks[row] |= Mark.Requeued;
		if (state === 'RESIZED') marks[row] |= Mark.Resized;
		if (state === 'RUN') marks[row] |= Mark.Running;
		const begin = Math.min(eligible, start ?? eligible);
		if (begin > columns.submit[row] && eligible <= MAX_SECONDS) columns.begin[row] = begin;
		const hosts = nodeList ? this.nodeList(nodeList) : (record.nodeListIndex ?? 0);
		if (hosts < 0) marks[row] |= Mark.BadNodeList;
		else columns.recordedHosts[row] = hosts;
		if (record.tasksByHost) this.nodeLists.split(hosts, record.tasksByHost);
		if (start === undefined) return;
		columns.recordedStart[row] = start;
		if (start < (record.submit ?? 0)) marks[row] |= Mark.EarlyStart;
		this.latest = Math.max(this.latest, start + (columns.runtime[row] || 0));
	}

	/** What was still going on when the log was written lasts until then, or until its limit. */
	private closeOpenEnds(): void {
		const {runtime, limit, begin, recordedStart} = this.builder.columns;
		for (let row = 0; row < this.builder.count; row++) {
			if (begin[row] > MAX_SECONDS) begin[row] = this.latest;
			if (!Number.isNaN(runtime[row])) continue;
			runtime[row] = Math.min(this.latest - recordedStart[row], this.marks[row] & Mark.NoLimit ? Infinity : limit[row]);
			limit[row] = Math.max(limit[row], runtime[row]);
		}
	}

	/** Makes each row of a job but its last an earlier attempt. Returns, by row, the marks that then need no word. */
	private nameAttempts(histories: readonly number[][]): Map<number, number> {
		const explained = new Map<number, number>();
		if (histories.length === 0) return explained;
		const {builder} = this;
		const {names, texts} = builder.table();
		const {id, ending, submit, recordedStart, runtime} = builder.columns;
		const lists = {textOf: (index: number) => texts[index], indexOf: (text: string) => this.nodeList(text)};
		for (const history of histories) {
			let run = [history[0]];
			for (const next of history.slice(1)) {
				const row = run.at(-1) as number;
				const marks = this.marksOf(row);
				if (marks & Mark.Resized && recordedStart[next] >= 0) {
					run.push(next);
					explained.set(next, Mark.EarlyStart);
					continue;
				}
				// It was over by the time that it was submitted again, whatever an older dump says.
				if (marks & Mark.Running && submit[next] > recordedStart[row])
					runtime[row] = Math.min(runtime[row], submit[next] - recordedStart[row]);
				if (marks & (Mark.Requeued | Mark.Running)) ending[row] = endings.indexOf('CANCELLED');
				if (run.length > 1) joinResized(builder, run, lists);
				run = [next];
			}
			if (run.length > 1) joinResized(builder, run, lists);
			for (const [at, row] of history.slice(0, -1).entries()) {
				id[row] = builder.id(attemptName(id[row] < 0 ? names[-1 - id[row]] : String(id[row]), at + 1));
				explained.set(row, ~0);
			}
		}
		return explained;
	}

	/** In order of submission and then of id, whichever order the log has them in. */
	private rowsThatCount(): Int32Array {
		const {columns, count} = this.builder;
		const {submit, id, element, title, ending, profile} = columns;
		const isRunning = (row: number) => (this.marksOf(row) & Mark.Running) > 0;
		const detail = (row: number) =>
			[title[row], ending[row], ~this.marksOf(row) & Mark.NoLimit]
				.concat(Object.values(this.builder.profiles[profile[row]]))
				.filter(Boolean).length;
		const isResized = (row: number) => (this.marksOf(row) & Mark.Resized) > 0;
		const isRemainder = (row: number) => (this.marksOf(row) & Mark.EarlyStart) > 0;
		const {rows, histories} = attemptsIn(columns, count, {isRunning, isResized, isRemainder, detail}, (row, isCopy) =>
			isCopy ? this.skip('duplicate record', this.lineOf(row)) : this.skipEarlierAttempt(),
		);
		const explained = this.nameAttempts(histories);
		for (const row of rows) {
			const all = this.marksOf(row) & ~(Mark.Resized | (explained.get(row) ?? 0));
			for (let marks = all & Mark.Runaway ? all & ~Mark.Running : all, bit = 0; marks > 0; marks >>= 1, bit++)
				if (marks & 1) this.adjusted.add(adjustments[bit], this.lineOf(row));
		}
		const numbers = this.builder.table().names.map(name => Number.parseFloat(name.replace('+', '.')) || 0);
		const rank = (row: number) => (id[row] < 0 ? numbers[-1 - id[row]] : id[row]);
		const compare = (a: number, b: number) =>
			submit[a] - submit[b] ||
			rank(a) - rank(b) ||
			+(id[b] < 0) - +(id[a] < 0) ||
			id[b] - id[a] ||
			element[a] - element[b] ||
			a - b;
		if (rows.every((row, at) => at === 0 || compare(rows[at - 1], row) < 0)) return rows;
		// An array's sort, unlike a typed array's, is quick on rows that are nearly in order.
		return Int32Array.from(Array.from(rows).sort(compare));
	}
}
