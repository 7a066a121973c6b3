import {runMinutesPeriod} from '../model/caps.js';
import type {JobRange} from '../model/events.js';
import {appendRow, isEarlierAttempt} from '../model/job-ids.js';
import {type Ending, endings, type JobTable, profileOf} from '../model/jobs.js';
import {withRecordedSizes} from '../model/record.js';
import {followsRecord, type Site, slurmSchedulerOf} from '../model/site.js';
import {parametersOf} from '../model/slurm-settings.js';
import {withoutReleaseTimes} from '../request/dependency-times.js';
import {
	type Allocation,
	AllocationList,
	type ClusterView,
	type Eviction,
	mayPreempt,
	type Run,
	Scheduler,
	SchedulerView,
} from '../scheduler/index.js';
import {Eligibility, Phase} from './eligibility.js';
import type {Observer} from './observer.js';
import type {SavedState} from './saved-state.js';
import {Timers} from './timers.js';
import type {Totals} from './totals.js';
import {WaitingRoom} from './waiting-room.js';

export {Phase};

/** What the engine shows of its state. */
export type State = Readonly<
	Pick<
		MutableState,
		| 'site'
		| 'jobs'
		| 'interval'
		| 'cluster'
		| 'scheduler'
		| 'eligibility'
		| 'totals'
		| 'firstAdded'
		| 'nextJob'
		| 'phases'
		| 'runningCount'
		| 'usedSlots'
		| 'runs'
		| 'runOf'
		| 'pendingAmong'
	>
> & {readonly waiting: Readonly<Omit<WaitingRoom, 'add' | 'addAlike' | 'remove' | 'review'>>};

/** Reading this many rows takes about as long as visiting one block of classes. */
const ROWS_A_BLOCK = 4096;

/** The running and the pending, and the moves of a job between them. The engine says when each happens. */
export class MutableState {
	readonly site: Site;
	readonly jobs: JobTable;
	/** 0 for a round whenever something happens. */
	readonly interval: number;
	readonly control: Scheduler;
	readonly scheduler: SchedulerView;
	readonly cluster: ClusterView;
	readonly waiting: WaitingRoom;
	/** By when they really end. */
	readonly endings = new AllocationList();
	readonly eligibility: Eligibility;
	/** Absent until one is needed. */
	timers: Timers | undefined = undefined;
	readonly totals: Totals;
	readonly firstAdded: number;
	readonly phases: Uint8Array;
	nextJob: number;
	runningCount = 0;
	usedSlots = 0;
	/** Whether the last round's own moves have changed who can start, so that another must follow. */
	needsRound = false;
	private readonly observers: readonly Observer[];
	private readonly isGuided: boolean | undefined;
	private readonly jobsAsAsked: JobTable;
	private readonly hasExemptions: boolean;
	private runsByJob: Map<number, Run> | undefined = undefined;

	/** `previous` is used up. */
	constructor(saved: SavedState, observers: readonly Observer[], previous?: MutableState) {
		const {site} = saved;
		const isRecorded = followsRecord(site) || !!saved.isGuided;
		const jobs = saved.isGuided ? saved.jobs : (isRecorded ? withRecordedSizes : withoutReleaseTimes)(saved.jobs);
		this.isGuided = saved.isGuided;
		this.site = site;
		this.jobs = jobs;
		this.jobsAsAsked = saved.jobs;
		this.interval = isRecorded ? 0 : (site.interval ?? 0);
		this.hasExemptions = mayPreempt(site) && !!site.qos?.some(({preemptExemptTime}) => preemptExemptTime);
		this.observers = observers;
		this.control = new Scheduler(site, jobs, saved.scheduler, previous?.control);
		this.scheduler = new SchedulerView(this.control);
		this.cluster = this.scheduler.cluster;
		this.phases = new Uint8Array(jobs.count).fill(Phase.Ended, 0, saved.nextJob).fill(Phase.Ended, saved.firstAdded);
		this.eligibility = new Eligibility(jobs, this.phases, saved.eligibility, isRecorded);
		this.waiting = new WaitingRoom(this.control.queue, jobs, this.eligibility, (from, to) =>
			this.startTimers().addBegin([from, to], this.eligibility.beginOf(from)),
		);
		if (site.maintenance?.length || runMinutesPeriod(site) > 0) this.startTimers();
		this.totals = saved.totals.copy();
		this.nextJob = saved.nextJob;
		this.firstAdded = saved.firstAdded;
		for (const allocation of saved.scheduler.allocations) {
			this.phases[allocation.job] = Phase.Running;
			if (allocation.serial === 0) this.track(allocation as Run);
			else this.endings.add(allocation.end, allocation);
		}
		const {pending} = saved;
		for (let at = 0; at < pending.length; at += 2) this.phases.fill(Phase.Pending, pending[at], pending[at + 1]);
		for (let at = 0; at < pending.length; at += 2) {
			this.waiting.add(pending[at], pending[at + 1]);
			this.expectCancellations(pending[at], pending[at + 1]);
		}
	}

	save(): SavedState {
		const {site, jobsAsAsked: jobs, nextJob, firstAdded} = this;
		return {
			site,
			jobs,
			nextJob,
			firstAdded,
			pending: Int32Array.from(this.pendingBounds()),
			eligibility: this.eligibility.save(),
			scheduler: this.control.save(),
			totals: this.totals.copy(),
			isGuided: this.isGuided,
		};
	}

	/** Soonest to end first. */
	get runs(): Run[] {
		return this.endings.toArray().filter((allocation): allocation is Run => allocation.serial === 0);
	}

	/** The index is made when first wanted, so a replay that never asks never keeps it. */
	runOf(job: number): Run | undefined {
		if (this.phases[job] !== Phase.Running) return undefined;
		this.runsByJob ??= new Map(this.runs.map(run => [run.job, run]));
		return this.runsByJob.get(job);
	}

	/** When priorities are next worked out afresh. With nothing in the queue, that can wait for the next event. */
	nextPeriod(now: number): number {
		const {order, size} = this.control.queue;
		return size === 0 ? Infinity : order.periods.endAt(Math.max(this.eligibility.clock, now - 1));
	}

	pendingAmong(ranges: readonly JobRange[]): JobRange[] {
		const pending: [number, number][] = [];
		for (const [from, to] of ranges) {
			for (let job = from; job < to; job++) if (this.phases[job] === Phase.Pending) appendRow(pending, job);
		}
		return pending;
	}

	/** Takes rows of one submission. */
	submit(from: number, to: number, now: number): void {
		const {held, dropped} = this.eligibility;
		for (let job = from; job < to; job++) this.phases[job] = Phase.Pending;
		if (profileOf(this.jobs, from).hold) held.include(from, to);
		this.waiting.addAlike(from, to);
		if (this.jobs.neverRan[from] > 0) this.expectCancellations(from, to);
		if (dropped.size > 0) this.cancelDropped(from, to, now);
	}

	/** Applies the moves of a round, which have taken their resources. */
	applyMoves(now: number): void {
		const {starts, evictions, resumptions} = this.control.moves;
		this.needsRound = evictions.length > 0;
		this.control.commit();
		if (evictions.length + resumptions.length > 0) this.applyPreemptions(now);
		for (let index = 0; index < starts.length; index++) this.start(starts[index], now);
	}

	/** The soonest of `endings` has come. */
	expire(allocation: Allocation): void {
		if (allocation.serial === 0) {
			const run = allocation as Run;
			const {job, end} = run;
			this.end(run, end, run.worked(end) < this.jobs.runtime[job] ? 'TIMEOUT' : endings[this.jobs.ending[job]]);
		} else this.release(allocation);
	}

	fireTimers(now: number): void {
		const {rows = [], cancelled = []} = this.timers?.fire(now) ?? {};
		for (const job of cancelled) this.cancel(job, now);
		this.review(rows, now);
	}

	/** Moves those of these rows that pend to where they now belong. */
	review(ranges: readonly JobRange[], now: number): void {
		for (const rows of this.pendingAmong(ranges)) this.waiting.review(rows, now);
	}

	end(run: Run, now: number, ending: Ending): void {
		this.stop(run, now);
		if (isEarlierAttempt(this.jobs, run.job)) this.totals.addSpan(this.jobs.submit[run.job], now);
		else this.totals.addJob(this.jobs.submit[run.job], run.start, now, this.jobs.recordedStart[run.job]);
		this.move(run.job, Phase.Ended, now, ending);
		for (let index = 0; index < this.observers.length; index++) this.observers[index].ended?.(run.job, ending, run);
	}

	/** A job that may not be requeued fails. */
	requeue(run: Run, now: number): void {
		const {job} = run;
		if (profileOf(this.jobs, job).noRequeue) {
			this.lose(run, now, 'FAILED');
			return;
		}
		this.stop(run, now);
		this.totals.addLost(run.slots, run.worked(now), run.suspension?.since ?? now);
		const slurm = slurmSchedulerOf(this.site);
		if (slurm) this.eligibility.requeued.set(job, now + parametersOf(slurm).requeue_delay + 1);
		const touched = this.eligibility.move(job, Phase.Pending);
		this.waiting.addAlike(job, job + 1);
		if (touched) this.review(touched, now);
		for (const observer of this.observers) observer.requeued?.(run);
	}

	/** Ends a pending job. */
	cancel(job: number, now: number): void {
		this.leaveQueue(job);
		this.move(job, Phase.Ended, now, 'CANCELLED');
		for (const observer of this.observers) observer.ended?.(job, 'CANCELLED');
	}

	/** In the order in which they are cheapest to put back. Reading every row is quicker than visiting many classes. */
	private pendingBounds(): number[] {
		const {phases, waiting} = this;
		const {order, classes} = this.control.queue;
		const bounds: number[] = [];
		if (order.isRowOrder && classes.blocks.length * ROWS_A_BLOCK > phases.length) {
			for (let job = phases.indexOf(Phase.Pending); job >= 0; job = phases.indexOf(Phase.Pending, job)) {
				bounds.push(job);
				while (phases[job] === Phase.Pending) job++;
				bounds.push(job);
			}
		} else waiting.forEachSet(set => set.visit((from, to) => void bounds.push(from, to)));
		return bounds;
	}

	private cancelDropped(from: number, to: number, now: number): void {
		for (let job = from; job < to; job++) if (this.eligibility.dropped.has(job)) this.cancel(job, now);
	}

	private start(run: Run, now: number): void {
		this.leaveQueue(run.job);
		this.track(run);
		this.control.noteRun(run, now);
		for (let index = 0; index < run.early.length; index++) this.endings.add(run.early[index].end, run.early[index]);
		if (!isEarlierAttempt(this.jobs, run.job)) this.totals.addStart(this.jobs.submit[run.job], now);
		const {parkedVersion} = this.waiting;
		this.move(run.job, Phase.Running, now);
		if (this.waiting.parkedVersion !== parkedVersion) this.needsRound = true;
	}

	private applyPreemptions(now: number): void {
		const {moves} = this.control;
		for (const {remnant, run} of moves.resumptions) this.replace(remnant, run, now);
		for (const eviction of moves.evictions) this.evict(eviction, now);
	}

	private evict({run, mode, remnant}: Eviction, now: number): void {
		this.totals.preemptions++;
		if (remnant) this.replace(run, remnant, now);
		else if (mode === 'requeue') this.requeue(run, now);
		else this.lose(run, now, 'CANCELLED');
	}

	private lose(run: Run, now: number, ending: Ending): void {
		this.totals.addLost(run.slots, run.worked(now), run.suspension?.since ?? now);
		this.end(run, now, ending);
	}

	/** A job is suspended, or resumes. The cluster knows already. */
	private replace(old: Run, run: Run, now: number): void {
		for (const allocation of [old, ...old.early]) this.endings.remove(allocation.end, allocation);
		this.untrack(old, now);
		this.track(run);
		this.control.noteRun(run, now);
	}

	private move(job: number, phase: Phase, now: number, ending?: Ending): void {
		const touched = this.eligibility.move(job, phase, ending);
		if (touched !== undefined) this.review(touched, now);
	}

	private leaveQueue(job: number): void {
		this.waiting.remove(job);
		this.control.queue.order.forget(job);
	}

	/** A log says when its jobs that never ran were cancelled. */
	private expectCancellations(from: number, to: number): void {
		const {cancelledAt, submit} = this.jobs;
		for (let job = from; job < to; job++)
			if (cancelledAt[job] > 0) this.startTimers().addCancellation(job, Math.max(cancelledAt[job], submit[job]));
	}

	private startTimers(): Timers {
		this.timers ??= new Timers(
			this.site,
			this.eligibility,
			this.phases,
			() => this.waiting.size > 0 && this.endings.soonestTime < Infinity,
		);
		return this.timers;
	}

	private track(run: Run): void {
		this.runningCount++;
		this.usedSlots += run.tasks;
		this.runsByJob?.set(run.job, run);
		this.endings.add(run.end, run);
		if (this.hasExemptions) this.expectExemptionEnd(run);
	}

	private expectExemptionEnd(run: Run): void {
		const until = this.control.preemption.exemptUntil(run);
		if (until > Math.max(run.start, this.eligibility.clock) && until < run.end)
			this.startTimers().addExemptionEnd(until, () => this.runOf(run.job) === run);
	}

	private untrack(run: Run, now: number): void {
		this.runningCount--;
		this.usedSlots -= run.tasks;
		this.runsByJob?.delete(run.job);
		this.control.noteEnd(run, now);
	}

	private stop(run: Run, now: number): void {
		this.release(run);
		for (let index = 0; index < run.early.length; index++) this.release(run.early[index]);
		this.untrack(run, now);
		this.totals.addWork(run.slots, run.worked(now), run.suspension?.since ?? now);
	}

	private release(allocation: Allocation): void {
		this.endings.remove(allocation.end, allocation);
		this.control.cluster.give(allocation);
	}
}
