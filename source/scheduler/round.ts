import type {Placement} from '../model/placement.js';
import {Bookmark} from './bookmark.js';
import type {Run} from './cluster/allocation.js';
import type {Promises} from './plan/promises.js';
import {type JobClass, restsOnItsHosts} from './queue/job-class.js';
import type {Scheduler} from './scheduler.js';

/** Looks on during a walk. Every job that the walk has passed since the last call had its turn in the present state. */
export interface WalkObserver {
	/** Whether, in a brief round, it can do without hearing of the reservation. The round may then take short cuts. */
	readonly needsOnlyStarts?: boolean;
	/** `job` is about to start or to reserve. */
	beforeMove?(job: number, starts: boolean): void;
	afterWalk?(): void;
	/** `job` is about to start out of priority order. Its `beforeMove` follows when all such jobs have. */
	beforeStartOutOfTurn?(job: number): void;
	/** Under `recorded`, before any move: `job` is about to claim room, or with −1, no more will. */
	beforeClaim?(job: number): void;
	/** Whether to make the reservation of `job` although no decision can depend on it. */
	wantsReservation?(job: number): boolean;
}

const nobody: ReadonlySet<number> = new Set();

/** The one algorithm behind every policy: walk the queue, start what fits, and reserve for the first few that do not. */
export class Round {
	blocker = -1;
	/** While an observer hears of a start that needs them: the jobs about to make way. */
	victims: readonly Run[] | undefined = undefined;
	private readonly scheduler: Scheduler;
	private readonly bookmark: Bookmark;
	private observer: WalkObserver | undefined = undefined;
	private now = 0;
	private isBrief = false;
	private hasFailure = false;
	private isOutOfTurn = false;
	/** A walk that begins again repeats its first starts, which the observer hears of once. */
	private startsTold = 0;

	constructor(scheduler: Scheduler) {
		this.scheduler = scheduler;
		this.bookmark = new Bookmark(scheduler.cluster, scheduler.queue);
	}

	hold(now: number, observer: WalkObserver | undefined): void {
		const {scheduler} = this;
		this.now = scheduler.fitter.now = now;
		this.blocker = -1;
		this.observer = observer;
		this.startsTold = 0;
		this.isBrief = scheduler.isBrief && (observer === undefined || observer.needsOnlyStarts === true);
		if (this.isBrief) this.holdBriefly();
		else this.holdInFull(observer);
		observer?.afterWalk?.();
		this.observer = undefined;
	}

	private holdBriefly(): void {
		const {bookmark, now} = this;
		const {plan, walk, depth} = this.scheduler;
		const goesOn = bookmark.holds;
		if (goesOn) plan.carryTo(now);
		else plan.reset(now);
		walk.begin(goesOn ? bookmark.firstNew : 0);
		this.walkQueue(goesOn ? bookmark.reservationsLeft : depth);
	}

	private holdInFull(observer: WalkObserver | undefined): void {
		const {now} = this;
		const {plan, walk, record, promises, preemption, moves, suspended, queue} = this.scheduler;
		// A bound that the queue is too short to reach is none, and then the far future need not be planned.
		const depth = this.scheduler.depth > 1 && queue.size < this.scheduler.depth ? Infinity : this.scheduler.depth;
		this.hasFailure = false;
		plan.reset(
			now,
			depth === Infinity && !promises && !preemption && suspended.length === 0 && !observer?.wantsReservation,
		);
		if (record) this.followRecord(record);
		else if (promises) this.walkWithPromises(promises);
		else {
			for (walk.begin(); ; walk.begin()) {
				const unsure = this.walkQueue(depth);
				if (!unsure) break;
				moves.retract();
				plan.reset(now, plan.horizon.widen(unsure));
			}
		}
		this.noteStopForVictims();
		this.bookmark.drop();
	}

	/** Returns the class that the plan did not reach far enough to decide on, if there was one. */
	private walkQueue(reservations: number): JobClass | undefined {
		const {observer, scheduler} = this;
		const {walk, plan, fitter, cluster, blocks, preemption, queue} = scheduler;
		const {horizon, profile} = plan;
		let left = reservations;
		while (cluster.freeSlots > 0 || preemption !== undefined || observer?.wantsReservation !== undefined) {
			const isBackfill = left === 0 && !blocks;
			if (isBackfill && queue.order.compareForBackfill !== undefined)
				return void this.backfillInOrder(queue.order.compareForBackfill);
			const jobClass = walk.next(isBackfill ? profile : left === Infinity ? horizon : undefined);
			if (jobClass === undefined || (preemption !== undefined && this.mustWaitForVictims(jobClass.cursor))) break;
			if (fitter.passedOver(jobClass) !== undefined) continue;
			const isHopeless = jobClass.failedInWalk === walk.number;
			const placement = isHopeless ? undefined : fitter.attempt(jobClass);
			if (left === Infinity && !horizon.canJudge(jobClass, placement !== undefined, this.now)) return jobClass;
			if (placement !== undefined) this.start(jobClass, placement);
			else if (isHopeless || jobClass.kind.preemptor === undefined || !this.preempt(jobClass)) {
				const job = jobClass.cursor;
				jobClass.failedInWalk = walk.number;
				this.hasFailure = true;
				if (isBackfill) continue;
				if (blocks) this.blocker = job;
				// A lone count takes less time to reserve than it takes to find that nothing behind it could start.
				if (this.isBrief && scheduler.depth === 1 && jobClass.kind.isMereCount) {
					if (profile.reserveEarliest(jobClass.tasks, jobClass.limit)) left--;
					continue;
				}
				const isWanted = scheduler.moves.evictions.length > 0 || observer?.wantsReservation?.(job);
				if (blocks || !(isWanted || walk.anyMayStart())) return void this.bookmark.drop();
				observer?.beforeMove?.(job, false);
				if (!plan.reserve(job, jobClass) || --left === 0) continue;
			}
			walk.follow(jobClass);
		}
		if (left < 2 && plan.stands) this.bookmark.set(left, scheduler.moves.starts.length);
		else this.bookmark.drop();
		return undefined;
	}

	/** The jobs behind the reservations, in an order of their own. */
	private backfillInOrder(compare: (a: number, b: number) => number): void {
		const {walk, plan, fitter, moves, queue} = this.scheduler;
		const waiting: JobClass[] = [];
		for (let next = walk.next(plan.profile); next; next = walk.next(plan.profile))
			if (next.failedInWalk !== walk.number) waiting.push(next);
		waiting.sort((a, b) => compare(b.cursor, a.cursor));
		const inTurn = moves.starts.length;
		this.isOutOfTurn = true;
		for (let jobClass = waiting.pop(); jobClass; jobClass = waiting.pop()) {
			if (moves.evictions.length > 0) {
				this.blocker = moves.evictions[0].forJob;
				break;
			}
			if (fitter.passedOver(jobClass) || !this.tryStart(jobClass)) continue;
			const job = jobClass.members.after(jobClass.cursor);
			jobClass.cursor = job;
			if (job >= 0) waiting.splice(waiting.findLastIndex(other => compare(other.cursor, job) > 0) + 1, 0, jobClass);
		}
		this.isOutOfTurn = false;
		this.noteStopForVictims();
		const started = moves.starts.slice(inTurn).map(run => run.job);
		for (const job of started.sort((a, b) => queue.order.compare(a, b))) this.observer?.beforeMove?.(job, true);
	}

	/** Every job has a reservation from earlier rounds, and in its turn may give it up for a better one. */
	private walkWithPromises(promises: Promises): void {
		const {observer, now} = this;
		const {walk, fitter} = this.scheduler;
		promises.begin();
		walk.begin();
		for (let jobClass = walk.next(); jobClass && !this.mustWaitForVictims(jobClass.cursor); jobClass = walk.next()) {
			const job = jobClass.cursor;
			const stands = promises.stands(job, now);
			this.hasFailure ||= stands;
			if (!stands || observer) {
				const old = promises.lift(job);
				if (!stands && fitter.passedOver(jobClass)) {
					if (!old) continue;
				} else if (stands || !this.tryStart(jobClass)) {
					this.hasFailure = true;
					observer?.beforeMove?.(job, false);
					if (stands && old) promises.keep(old);
					else promises.renew(job, jobClass, old, now);
				}
			}
			walk.follow(jobClass);
		}
	}

	private followRecord({starts, claims}: NonNullable<Scheduler['record']>): void {
		const {observer, now} = this;
		const {moves} = this.scheduler;
		const due = starts.dueBy(now);
		for (const job of due) moves.start(job, starts.place(job), now);
		if (!observer) return;
		claims.make(due.length > 0 ? new Set(due) : nobody, observer);
		for (const job of due) observer.beforeMove?.(job, true);
	}

	private tryStart(jobClass: JobClass): boolean {
		const placement = this.scheduler.fitter.attempt(jobClass);
		return placement ? this.start(jobClass, placement) : !!jobClass.kind.preemptor && this.preempt(jobClass);
	}

	private start(jobClass: JobClass, placement: Placement): true {
		const {moves, plan, queue} = this.scheduler;
		queue.recent = jobClass;
		if (this.observer !== undefined) this.announce(jobClass.cursor);
		moves.start(jobClass.cursor, placement, this.now);
		plan.start(placement, jobClass);
		return true;
	}

	private announce(job: number): void {
		if (this.scheduler.moves.starts.length < this.startsTold) return;
		this.startsTold++;
		if (this.isOutOfTurn) this.observer?.beforeStartOutOfTurn?.(job);
		else this.observer?.beforeMove?.(job, true);
	}

	/** Only if the job then starts. */
	private preempt(jobClass: JobClass): boolean {
		const {preemption, plan, fitter, moves} = this.scheduler;
		const job = jobClass.cursor;
		const fits = () => {
			if (!fitter.hasRoom(jobClass)) return false;
			plan.replan();
			return !!fitter.attempt(jobClass);
		};
		const place =
			plan.reservations.length === 0 && restsOnItsHosts(jobClass)
				? () => fitter.placeMinimum(jobClass, fitter.viewNow(jobClass, false))
				: undefined;
		const victims = preemption?.victimsFor(job, {tasks: jobClass.tasks, fits, place}, this.now);
		plan.replan();
		if (!preemption || !victims) return false;
		this.victims = victims;
		this.announce(job);
		this.victims = undefined;
		for (const run of victims) moves.evict(run, preemption.modeFor(run.job, job), job, this.now);
		plan.replan();
		return this.start(jobClass, fitter.attempt(jobClass) as Placement);
	}

	/** The walk has stopped for them even if it had skipped all the jobs behind, as it may when no one watches. */
	private noteStopForVictims(): void {
		const {evictions} = this.scheduler.moves;
		if (evictions.length > 0 && this.hasFailure && this.blocker < 0)
			this.blocker = evictions[evictions.length - 1].forJob;
	}

	/** Room that victims leave over belongs first to the jobs ahead, and to the victims. The next round sees to that. */
	private mustWaitForVictims(job: number): boolean {
		const {moves, queue} = this.scheduler;
		const {evictions} = moves;
		if (evictions.length === 0 || (!this.hasFailure && evictions.every(({run}) => queue.order.before(job, run.job))))
			return false;
		this.blocker = evictions[evictions.length - 1].forJob;
		return true;
	}
}
