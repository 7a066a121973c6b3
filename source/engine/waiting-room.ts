import {RangeSet, type ReadonlyRangeSet} from '../base/range-set.js';
import type {JobRange} from '../model/events.js';
import {type JobTable, submissionEnd} from '../model/jobs.js';
import type {Scheduler} from '../scheduler/index.js';
import type {Eligibility, Gate} from './eligibility.js';

/** Every pending job: the eligible ones in the scheduler's queue, the rest parked by what keeps them out. */
export class WaitingRoom {
	private readonly queue: Scheduler['queue'];
	readonly parked = new Map<Gate, RangeSet>();
	/** Counts changes to the set of pending jobs, and to who is parked. */
	version = 0;
	parkedVersion = 0;
	private parkedCount = 0;
	private readonly jobs: JobTable;
	private readonly eligibility: Eligibility;
	private readonly onBeginTime: (from: number, to: number) => void;

	constructor(
		queue: Scheduler['queue'],
		jobs: JobTable,
		eligibility: Eligibility,
		onBeginTime: (from: number, to: number) => void,
	) {
		this.queue = queue;
		this.jobs = jobs;
		this.eligibility = eligibility;
		this.onBeginTime = onBeginTime;
	}

	get size(): number {
		return this.queue.size + this.parkedCount;
	}

	/** Takes any rows. */
	add(from: number, to: number): void {
		for (let first = from; first < to;) {
			const end = submissionEnd(this.jobs, first, to);
			this.addAlike(first, end);
			first = end;
		}
	}

	/** Takes rows of one submission. */
	addAlike(from: number, to: number): void {
		this.version++;
		for (let first = from, end = from + 1; first < to; first = end++) {
			const gate = this.eligibility.gateOf(first);
			if (end < to) end = this.eligibility.gateEnd(first, to);
			if (gate !== undefined) this.park(gate, first, end);
			else this.queue.add(first, end);
		}
	}

	remove(job: number): void {
		const gate = this.parkedCount > 0 ? this.parkedAt(job) : undefined;
		this.version++;
		if (gate === undefined) this.queue.remove(job);
		else this.unpark(gate, job);
	}

	/** Moves pending rows to where they now belong. */
	review([from, to]: JobRange, now: number): void {
		const {version, eligibility, jobs} = this;
		for (let first = from, end = from, alikeEnd = from; first < to; first = end) {
			if (first === alikeEnd) alikeEnd = submissionEnd(jobs, first, to);
			const [was, gate] = [this.parkedAt(first), eligibility.gateOf(first)];
			const isLike = (job: number) =>
				this.parkedAt(job) === was &&
				eligibility.gateOf(job) === gate &&
				eligibility.beginOf(job) === eligibility.beginOf(first);
			for (end = first + 1; end < alikeEnd && isLike(end);) end++;
			if (was === gate) {
				// A log may call the time before its begin time a hold, too.
				if (gate && eligibility.awaitsBegin(first)) this.onBeginTime(first, end);
				continue;
			}
			for (let job = first; job < end; job++) this.remove(job);
			if (!gate) this.queue.order.becameEligible(first, end, now);
			this.addAlike(first, end);
		}
		this.version = version;
	}

	parkedAt(job: number): Gate | undefined {
		for (const [gate, jobs] of this.parked) if (jobs.has(job)) return gate;
		return undefined;
	}

	/** Visits the pending jobs by class, and by what keeps them out. */
	forEachSet(visit: (set: ReadonlyRangeSet) => void): void {
		for (const block of this.queue.classes.blocks) for (const jobClass of block.classes) visit(jobClass.members);
		for (const set of this.parked.values()) visit(set);
	}

	/** The pending jobs, in no particular order. */
	get ranges(): JobRange[] {
		const ranges: JobRange[] = [];
		this.forEachSet(set => set.visit((from, to) => void ranges.push([from, to])));
		return ranges;
	}

	private unpark(gate: Gate, job: number): void {
		this.parked.get(gate)?.remove(job, job + 1);
		this.parkedCount--;
		this.parkedVersion++;
	}

	private park(gate: Gate, from: number, to: number): void {
		if (!this.parked.has(gate)) this.parked.set(gate, new RangeSet());
		this.parked.get(gate)?.add(from, to);
		this.parkedCount += to - from;
		if (this.eligibility.awaitsBegin(from)) this.onBeginTime(from, to);
		this.parkedVersion++;
	}
}
