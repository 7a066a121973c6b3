import type {JobRange} from '../model/events.js';
import {type MainReason, mainReasons} from '../model/reason.js';
import type {Run} from '../scheduler/cluster/allocation.js';
import type {JobClass} from '../scheduler/queue/job-class.js';
import type {Engine} from './engine.js';
import type {Observer} from './observer.js';
import {RowCodes} from './row-codes.js';
import type {State} from './state.js';

/**
 * Keeps the main reason that each pending job had at its turn in the last round. Reasons are worked out by class,
 * and a class's members are visited only when its reason changes. One to an engine.
 */
export class ReasonTracker implements Observer {
	readonly needsOnlyStarts = true;
	/** Counts the rounds that changed a reason. */
	version = 0;
	/** The jobs whose reason the last round gave or changed. */
	changed: JobRange[] = [];
	private readonly engine: Engine;
	/** By job: its index in `mainReasons` plus one, or 0. */
	private codes: RowCodes;
	private touched: [number, number][] = [];
	/** The last job to start in this walk: those up to it have had their turn. */
	private passed = -1;
	/** The last job to try for a reservation since then, or −1. */
	private reserver = -1;
	private state?: State;
	private parkedVersion = -1;

	constructor(engine: Engine) {
		this.engine = engine;
		this.codes = new RowCodes(engine.state.jobs.count);
	}

	/** Undefined if no round has seen the job pend. */
	reasonOf(job: number): MainReason | undefined {
		return mainReasons[this.codes.at(job) - 1];
	}

	/** The row after the last, up to `to`, with the same reason as `job` and all between. */
	sameUntil(job: number, to: number): number {
		return this.codes.sameUntil(job, to);
	}

	restored(): void {
		this.codes.clear();
	}

	requeued({job}: Run): void {
		this.codes.clear(job, job + 1);
	}

	beforeMove(job: number, starts: boolean): void {
		this.reserver = starts ? -1 : job;
		if (starts) {
			this.giveReasons(job);
			this.passed = job;
		}
		// After a preemption the walk is about to stop, which is a reason only for the jobs behind.
		else if (this.engine.state.scheduler.moves.evictions.length > 0) this.passReserver();
	}

	/** The jobs that reserve have had their turn before any is backfilled. */
	beforeStartOutOfTurn(): void {
		this.passReserver();
	}

	private passReserver(): void {
		const {reserver} = this;
		if (reserver < 0) return;
		const {scheduler} = this.engine.state;
		const jobClass = scheduler.queue.classOf(reserver);
		this.giveReasons(reserver);
		this.tell(jobClass, scheduler.reasonOf(jobClass), -1, reserver, reserver + 1);
		this.passed = reserver;
		this.reserver = -1;
	}

	afterWalk(): void {
		const {waiting} = this.engine.state;
		this.giveReasons(-1);
		this.passed = this.reserver = -1;
		if (this.parkedVersion !== waiting.parkedVersion) {
			this.parkedVersion = waiting.parkedVersion;
			for (const [gate, jobs] of waiting.parked) jobs.visit((from, to) => this.assign(from, to, gate));
		}
		if (this.touched.length > 0) this.version++;
		if (this.touched.length + this.changed.length === 0) return;
		this.changed = this.touched.length > 1 ? this.touched.sort((a, b) => a[0] - b[0]) : this.touched;
		this.touched = [];
	}

	/** To the jobs between the last start and `starter`, or the end of the queue if that is −1. */
	private giveReasons(starter: number): void {
		const {state} = this.engine;
		if (state !== this.state) this.follow(state);
		const {scheduler} = state;
		const {order, classes} = scheduler.queue;
		for (const block of classes.blocks) {
			for (const jobClass of block.classes) {
				if (starter >= 0 && !order.before(jobClass.head, starter)) return;
				const {last} = jobClass;
				if (this.passed >= 0 && !order.before(this.passed, last)) continue;
				const reason = scheduler.reasonOf(jobClass);
				if (reason === 'UNEXPLAINED') this.tellClaimed(jobClass, starter);
				else if (reason !== jobClass.told || last > jobClass.toldUpTo) this.tell(jobClass, reason, starter);
			}
		}
	}

	/** Under `recorded`, the members that found room unclaimed may be followed by some that did not. */
	private tellClaimed(jobClass: JobClass, starter: number): void {
		const {scheduler} = this.engine.state;
		const {last} = jobClass;
		const cut = (scheduler.record?.claims.lastWithRoom(jobClass) ?? last) + 1;
		if (jobClass.told !== 'UNEXPLAINED' || cut > jobClass.toldUpTo + 1)
			this.tell(jobClass, 'UNEXPLAINED', starter, 0, cut);
		if (cut <= last) this.tell(jobClass, scheduler.reasonOf(jobClass, last), starter, cut);
	}

	/** To the members that have had their turn since the last start, and are among rows `low` to `high`. */
	private tell(jobClass: JobClass, reason: MainReason, starter: number, low = 0, high = Infinity): void {
		const {members} = jobClass;
		const {order} = this.engine.state.scheduler.queue;
		const isAllAfter = this.passed < 0 || order.before(this.passed, jobClass.head);
		const isAllBefore = starter < 0 || order.before(jobClass.last, starter);
		const next = isAllAfter ? jobClass.head : members.firstWhere(job => order.before(this.passed, job));
		const end = isAllBefore ? -1 : members.firstWhere(job => !order.before(job, starter));
		const first = Math.max(next, low);
		const stop = Math.min(end < 0 ? jobClass.last + 1 : end, high);
		if (first >= stop) return;
		const isOnlyNews = reason === jobClass.told && members.after(jobClass.toldUpTo) >= first;
		members.visit(
			(from, to) => {
				this.assign(from, Math.min(to, stop), reason);
				return to < stop;
			},
			isOnlyNews ? Math.max(first, jobClass.toldUpTo + 1) : first,
		);
		if (isOnlyNews) jobClass.toldUpTo = Math.max(jobClass.toldUpTo, stop - 1);
		else if (first === jobClass.head) {
			jobClass.told = reason;
			jobClass.toldUpTo = stop - 1;
		} else if (reason !== jobClass.told) jobClass.toldUpTo = Math.min(jobClass.toldUpTo, first - 1);
	}

	private assign(from: number, to: number, reason: MainReason): void {
		this.codes.assign(from, to, mainReasons.indexOf(reason) + 1, this.touched);
	}

	/** New settings or jobs make a new state, in which the jobs keep their rows. */
	private follow(state: State): void {
		this.codes = new RowCodes(state.jobs.count, this.codes);
		this.state = state;
		this.parkedVersion = -1;
	}
}
