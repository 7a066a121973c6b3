import {hash} from 'node:crypto';
import {getOrInsert} from '../../base/maps.js';
import {forEachLine} from '../../io/lines.js';
import {LogBuilder} from '../accounting/log-builder.js';
import type {Input, Reading} from '../reader.js';
import {DamagedRecord, Fields} from './fields.js';
import {OpenJobs} from './open-jobs.js';
import {endingOf, type LsfJob, readFinish, readNew, readStart, readStatus, Status} from './records.js';
import {plainRequest} from './request.js';

const noRun = {start: undefined, end: undefined, nodeList: undefined, allocatedTasks: undefined, neverStarted: false};

/** What a record does to the jobs. */
type Effect = () => void;

class LsfParser {
	private readonly log = new LogBuilder();
	private readonly jobs = new OpenJobs(job => this.add(job));
	private readonly requests = new Map<string, ReturnType<typeof plainRequest>>();
	/** Jobs that start in the log but were submitted before it: the line of each one's start. */
	private readonly strangers = new Map<string, number>();
	/** By the hash of their text, since files overlap. They wait until all are read, since files come in any order. */
	private readonly events = new Map<string, {time: number; after: number; apply: Effect}>();
	/** The last event's second, and the one before it. Of files that share a second, the one that leads up to it is first. */
	private clock = {time: 0, after: 0};
	private line = 0;

	/** The records that bear on jobs. `JOB_FINISH2` is not one, as it repeats `JOB_FINISH`. */
	private readonly readers: Readonly<Record<string, (fields: Fields, time: number, line: number) => Effect>> = {
		JOB_FINISH: (fields, time, line) => {
			const job = readFinish(fields, time, line);
			return () => {
				const index = job.indices as number | undefined;
				// `lsb.stream` has a job's events too. An element's name ends in its index.
				const known = this.jobs.take(job.id, index);
				this.strangers.delete(`${job.id} ${index}`);
				const name = index ? job.name?.replace(/\[[^[\]]*\](%\d+)?$/, '') : job.name;
				this.add({...job, name, limit: job.limit ?? known?.limit, throttle: known?.throttle});
			};
		},
		JOB_NEW: (fields, _, line) => {
			const job = readNew(fields, line);
			return () => this.jobs.open(job);
		},
		JOB_START: (fields, start, line) => {
			const {id, index, hosts, request} = readStart(fields);
			return () => {
				const job = this.jobs.find(id, index);
				if (!job) return void this.strangers.set(`${id} ${index}`, line);
				this.requeue(job);
				Object.assign(job, hosts, {start, state: 'RUN', request: request || job.request});
			};
		},
		JOB_STATUS: (fields, time) => {
			const {id, index, status, end = time, cause} = readStatus(fields);
			return () => {
				const job = this.jobs.find(id, index) ?? (index ? undefined : this.jobs.whole(id));
				if (!job) return;
				if (status & Status.Pending) this.requeue(job);
				// It is told again when the post-execution ends.
				else if (status & (Status.Done | Status.Exited) && job.end === undefined)
					Object.assign(job, {end, state: endingOf(status, cause), neverStarted: job.start === undefined});
			};
		},
		JOB_REQUEUE: fields => {
			const [id, index] = [fields.number(), fields.positive()];
			return () => {
				const job = this.jobs.find(id, index);
				if (job) this.requeue(job);
			};
		},
		JOB_SWITCH: fields => {
			const [id, queue, index] = [fields.skip(1).number(), fields.kept(), fields.positive()];
			return () => {
				const job = this.jobs.find(id, index) ?? this.jobs.whole(id);
				if (job && queue) job.queue = queue;
			};
		},
	};

	readLine(text: string): void {
		this.line++;
		const fields = new Fields(text);
		const type = fields.text();
		if (!Object.hasOwn(this.readers, type)) return;
		try {
			const time = fields.skip(1).number();
			const apply = this.readers[type](fields, time, this.line);
			// `lsb.acct` by itself has nothing to wait for.
			if (type === 'JOB_FINISH' && this.events.size === 0) return void apply();
			const key = hash('sha1', text.trim(), 'base64');
			if (time !== this.clock.time) this.clock = {time, after: this.clock.time < time ? this.clock.time : 0};
			const after = type === 'JOB_NEW' ? time : this.clock.after;
			if ((this.events.get(key)?.after ?? -1) >= after) return;
			this.events.delete(key);
			this.events.set(key, {time, after, apply});
		} catch (error) {
			if (!(error instanceof DamagedRecord)) throw error;
			if (type === 'JOB_FINISH' || type === 'JOB_NEW') this.log.skip('damaged record', this.line);
			else this.log.adjust('damaged event, passed over', this.line);
		}
	}

	finish(input: Input): Reading {
		for (const {apply} of [...this.events.values()].sort((a, b) => a.time - b.time || b.after - a.after)) apply();
		this.events.clear();
		this.jobs.closeAll();
		for (const line of this.strangers.values()) this.log.skip('submitted before the log begins', line);
		return this.log.finish(input);
	}

	private requeue(job: LsfJob): void {
		if (job.start !== undefined) this.log.skipEarlierAttempt();
		Object.assign(job, noRun, {state: 'PEND'});
	}

	private add(job: LsfJob): void {
		const {request: logged = '', line} = job;
		const plain = getOrInsert(this.requests, logged, plainRequest);
		if (!plain.isWhole) this.log.adjust('affinity[] or cu[] left out of its request', line);
		if (job.asksHosts) this.log.adjust('list of hosts asked for, left out', line);
		this.log.add({...job, request: plain.request});
	}
}

export async function readLsf(input: Input): Promise<Reading> {
	const parser = new LsfParser();
	await forEachLine(input.chunks, text => parser.readLine(text));
	return parser.finish(input);
}
