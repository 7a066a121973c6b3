import type {JobTable} from '../model/jobs.js';
import {sharesOf} from '../model/placement.js';
import type {MainReason} from '../model/reason.js';
import type {PolicyName} from '../model/site.js';
import type {Run} from './cluster/allocation.js';
import {hasBit} from './cluster/bitset.js';
import type {Cluster} from './cluster/cluster.js';
import {Fitter} from './fitter.js';
import {Moves} from './moves.js';
import type {Demands} from './place/demand.js';
import {Placer} from './place/placer.js';
import {Plan} from './plan/plan.js';
import {noPromises, Promises, type SavedPromises} from './plan/promises.js';
import type {JobClass} from './queue/job-class.js';
import {JobQueue} from './queue/job-queue.js';
import {Kinds} from './queue/kinds.js';
import {Walk} from './queue/walk.js';
import {Claims} from './record/claims.js';
import {RecordedStarts} from './record/recorded-starts.js';
import {Round, type WalkObserver} from './round.js';
import {Limits} from './rules/limits.js';
import {Order, type SavedOrder} from './rules/order/order.js';
import {mayPreempt, Preemption} from './rules/preemption.js';

const reservationsOf: Record<PolicyName, number> = {
	fcfs: 0,
	'first-fit': 0,
	easy: 1,
	conservative: Infinity,
	site: 0,
	recorded: 0,
};

/** What a scheduler carries from one state to the next. */
export interface SavedScheduler {
	readonly order?: SavedOrder;
	readonly promises?: SavedPromises;
}

/** The parts that decide a round, put together for one site: order, limits, planning, placement and preemption. */
export class Scheduler {
	readonly cluster: Cluster;
	readonly demands: Demands;
	readonly jobs: JobTable;
	readonly limits: Limits;
	readonly queue: JobQueue;
	readonly walk: Walk;
	readonly plan: Plan;
	readonly placer: Placer;
	readonly fitter: Fitter;
	readonly moves: Moves;
	readonly preemption?: Preemption;
	readonly promises?: Promises;
	/** Under `recorded`: the starts are given, and the walk only explains. */
	readonly record?: {readonly starts: RecordedStarts; readonly claims: Claims};
	/** How many jobs may reserve in a round. */
	readonly depth: number;
	/** Whether a job that cannot start or reserve holds up all behind it. */
	readonly blocks: boolean;
	/** Whether a round is one plain walk, with one reservation at most. */
	readonly isBrief: boolean;
	/** In the order in which they may resume. */
	suspended: readonly Run[] = [];
	readonly round: Round;

	constructor(cluster: Cluster, demands: Demands, jobs: JobTable, saved: SavedScheduler) {
		const {site, totalSlots} = cluster.resources;
		const isRecorded = site.policy === 'recorded';
		this.cluster = cluster;
		this.demands = demands;
		this.jobs = jobs;
		const {policy, reservations} = (site.policy === 'site' && site.scheduler) || site;
		this.depth = isRecorded ? 0 : (site.reservations ?? reservations ?? reservationsOf[policy]);
		this.blocks = policy === 'fcfs' && this.depth === 0;
		this.limits = new Limits(cluster, jobs);
		this.queue = new JobQueue(
			jobs,
			new Order(site, jobs, totalSlots, saved.order),
			new Kinds(site, demands, this.limits),
		);
		this.placer = new Placer(cluster.resources);
		const guarantees = !!site.guarantee && this.depth === Infinity;
		// A promised count of slots could be broken up by a job that cares which hosts it gets.
		const alwaysHoldsHosts = guarantees && (!!site.maintenance?.length || !this.queue.isAllPlain());
		this.plan = new Plan(cluster, this.placer, {alwaysHoldsHosts, recalls: this.depth > 1 && !guarantees});
		this.fitter = new Fitter(cluster, this.placer, this.plan, this.limits);
		this.moves = new Moves(cluster, jobs);
		this.walk = new Walk(this.queue, this.plan.profile, jobClass => this.mayStart(jobClass));
		this.preemption = mayPreempt(site) && !isRecorded ? new Preemption(cluster, jobs, this.moves) : undefined;
		this.promises = guarantees ? new Promises(this.plan, this.queue, saved.promises ?? noPromises) : undefined;
		this.record = !isRecorded
			? undefined
			: {
					starts: new RecordedStarts(cluster, this.fitter, this.queue, jobs),
					claims: new Claims(cluster, this.fitter, this.placer, this.walk),
				};
		this.isBrief = this.depth <= 1 && !isRecorded && !this.preemption && !this.queue.order.compareForBackfill;
		this.round = new Round(this);
	}

	/** The job at which the last walk stopped, with others still behind it; else −1. */
	get blocker(): number {
		return this.round.blocker;
	}

	/** The next time that needs a round although no event may fall on it. */
	nextDue(now: number): number {
		return this.record?.starts.nextStartAfter(now) ?? this.promises?.nextDue(now) ?? Infinity;
	}

	save(): SavedScheduler {
		return {order: this.queue.order.save(), promises: this.promises?.saved};
	}

	/** Decides a round. The starts have taken their resources but are still in the queue: apply `moves`, or `retract`. */
	decide(now: number, observer?: WalkObserver): readonly Run[] {
		this.moves.clear();
		if (this.suspended.length > 0) this.resume(now);
		if (this.queue.size > 0 || observer !== undefined || this.promises !== undefined) this.round.hold(now, observer);
		return this.moves.starts;
	}

	addSuspended(run: Run): void {
		this.suspended = [...this.suspended, run].sort((a, b) => a.start - b.start || a.job - b.job);
	}

	removeSuspended(run: Run): void {
		this.suspended = this.suspended.filter(other => other !== run);
	}

	resume(now: number): void {
		this.moves.resume(this.suspended, now, run => this.missesWindows(run, now));
	}

	retract(): void {
		this.moves.retract();
	}

	/** The main reason of a job that has its turn in the present state and does not start. */
	reasonOf(jobClass: JobClass, job = jobClass.head): MainReason {
		const {fitter, record} = this;
		const passedOver = fitter.passedOver(jobClass);
		if (passedOver !== undefined) return passedOver;
		if (record !== undefined && job <= record.claims.lastWithRoom(jobClass)) return 'UNEXPLAINED';
		if (fitter.hasRoom(jobClass)) return record || this.blocks || this.blocker >= 0 ? 'PRIORITY' : 'RESERVED';
		if (record !== undefined && fitter.isShutOut(jobClass)) return 'HOST_UNAVAILABLE';
		return fitter.lacksOnlyHostsOutOfService(jobClass) ? 'HOST_UNAVAILABLE' : 'NO_RESOURCE';
	}

	/** For a job whose reason is `PRIORITY`: those that come first. */
	jobsAheadOf(job: number): readonly number[] {
		return this.record
			? this.record.claims.claimants.filter(other => this.queue.order.before(other, job))
			: [this.blocker];
	}

	/** Whether such a job would fit at the present turn, or under `recorded`, at the present claim. */
	wouldFit(jobClass: JobClass): boolean {
		if (this.fitter.passedOver(jobClass)) return false;
		return this.record ? this.record.claims.leaveRoomFor(jobClass) : !!this.fitter.attempt(jobClass);
	}

	/** Until then, with no event, a round would find just what the last did. */
	steadyUntil(now: number): number {
		if (this.queue.order.variesWithTime) return now;
		if (!this.cluster.resources.site.maintenance) return Infinity;
		const contacts = this.queue.classes
			.toArray()
			.map(({kind, limit}) => kind.windows?.nextContact(now, limit) ?? Infinity);
		return contacts.reduce((soonest, time) => Math.min(soonest, time), Infinity);
	}

	/** A pause moves a job's limit, which may then run into a window that it was clear of. */
	private missesWindows(run: Run, now: number): boolean {
		const allowed = this.queue
			.classOf(run.job)
			.kind.windows?.allowed(this.cluster.resources.everyHost, now, run.plannedEnd);
		return !allowed || [...sharesOf(run).keys()].every(host => hasBit(allowed, host));
	}

	private mayStart(jobClass: JobClass): boolean {
		const {fitter} = this;
		if (fitter.passedOver(jobClass)) return false;
		if (jobClass.kind.preemptor) return true;
		return fitter.mayHaveRoom(jobClass) && (this.plan.holds.isEmpty || fitter.mayHaveRoomAroundReservations(jobClass));
	}
}
