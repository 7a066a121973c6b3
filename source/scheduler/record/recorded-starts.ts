import FlatQueue from 'flatqueue';
import type {JobTable} from '../../model/jobs.js';
import {appendHost, type Placement, slotsOnly, withWholeHosts} from '../../model/placement.js';
import type {Cluster} from '../cluster/cluster.js';
import type {Fitter} from '../fitter.js';
import type {JobClass} from '../queue/job-class.js';
import type {JobQueue} from '../queue/job-queue.js';

/** The starts that a log gives, for the `recorded` policy. */
export class RecordedStarts {
	private readonly cluster: Cluster;
	private readonly fitter: Fitter;
	private readonly queue: JobQueue;
	private readonly jobs: JobTable;
	private readonly upcoming = new FlatQueue<number>();
	/** Taken from `upcoming`, and kept until they have left the queue, since a round may only be rehearsed. */
	private due: number[] = [];

	constructor(cluster: Cluster, fitter: Fitter, queue: JobQueue, jobs: JobTable) {
		this.cluster = cluster;
		this.fitter = fitter;
		this.queue = queue;
		this.jobs = jobs;
		queue.onAdd = (from, to) => {
			for (let job = from; job < to; job++)
				if (jobs.recordedStart[job] >= 0) this.upcoming.push(job, jobs.recordedStart[job]);
		};
	}

	/** The first start after `now` of a job that has joined the queue; `Infinity` if there is none. */
	nextStartAfter(now: number): number {
		for (;;) {
			const next = this.upcoming.peekValue() ?? Infinity;
			if (next > now) return next;
			this.due.push(this.upcoming.pop() as number);
		}
	}

	/** The jobs that start by `now`, in priority order. */
	dueBy(now: number): readonly number[] {
		const {queue} = this;
		this.nextStartAfter(now);
		if (this.due.length === 0) return this.due;
		if (this.due.length > 1) this.due.sort((a, b) => queue.order.compare(a, b));
		this.due = this.due.filter((job, at, all) => job !== all[at - 1] && queue.classOf(job).members.has(job));
		return this.due;
	}

	/** On the hosts that the log names; else where placement would put it; or if the machine is full, wherever it must go. */
	place(job: number): Placement {
		const jobClass = this.queue.classOf(job);
		return this.placeAsLogged(job, jobClass) ?? this.fitter.attempt(jobClass) ?? this.overfill(jobClass.minTasks);
	}

	private placeAsLogged(job: number, {minTasks, demand}: JobClass): Placement | undefined {
		const {hosts, slots, countsOnly} = this.cluster.resources;
		const hostList = this.jobs.texts[this.jobs.recordedHosts[job]];
		if (!hostList || countsOnly) return undefined;
		const only = hosts.indexOf(hostList);
		const named = only === undefined ? hosts.find(hostList) : [only];
		if (named.length === 0) return undefined;
		const shares = splitEvenly(Math.max(minTasks, named.length), named, [slots.free, slots.total]);
		const ranges: number[] = [];
		for (const [index, host] of named.entries()) appendHost(ranges, host, shares[index], 0);
		const [{parts, needs}] = demand.options;
		const placement = {tasks: Math.max(minTasks, named.length), ranges, needs: parts.length === 1 ? needs : slotsOnly};
		return parts[0].isExclusive ? withWholeHosts(placement, slots.total) : placement;
	}

	private overfill(tasks: number): Placement {
		const {slots, countsOnly, totalSlots} = this.cluster.resources;
		const ranges: number[] = [];
		const free = slots.free.subarray(0, countsOnly ? 0 : undefined);
		let left = tasks;
		let excess = Math.max(0, tasks - free.reduce((sum, room) => sum + Math.max(0, room), 0));
		const overflow = Math.ceil(excess / totalSlots);
		for (let host = 0; host < free.length && left > 0; host++) {
			const extra = Math.min(excess, overflow * slots.total[host]);
			const share = Math.min(left, Math.max(0, free[host]) + extra);
			if (share > 0) appendHost(ranges, host, share, 0);
			excess -= extra;
			left -= share;
		}
		return {tasks, ranges, needs: slotsOnly};
	}
}

/** A task each, then as evenly as the first of the `bounds` allows, then the next, and what is left over evenly too. */
function splitEvenly(tasks: number, hosts: readonly number[], bounds: readonly Float64Array[]): number[] {
	const shares = hosts.map(() => 1);
	let left = tasks - hosts.length;
	for (let level = 0; left > 0; level++) {
		const roomAt = (index: number) => (bounds[level]?.[hosts[index]] ?? Infinity) - shares[index];
		for (let open = [...hosts.keys()]; left > 0 && open.length > 0; open = open.filter(index => roomAt(index) > 0)) {
			const each = Math.max(1, Math.floor(left / open.length));
			for (const index of open) {
				const more = Math.max(0, Math.min(each, left, roomAt(index)));
				shares[index] += more;
				left -= more;
			}
		}
	}
	return shares;
}
