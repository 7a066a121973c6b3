import type {JobClass} from '../queue/job-class.js';
import type {JobQueue} from '../queue/job-queue.js';
import type {Plan, Reservation} from './plan.js';

export interface SavedPromises {
	readonly byJob: ReadonlyMap<number, Reservation>;
	/** Whether anything but a submission has happened since they were made, so that some may move earlier. */
	readonly mayMove: boolean;
}

export const noPromises: SavedPromises = {byJob: new Map(), mayMove: false};

/** For `guarantee`: reservations that last from round to round, and only ever move earlier. */
export class Promises {
	saved: SavedPromises;
	private readonly plan: Plan;
	private readonly queue: JobQueue;
	/** As the round being decided leaves them. */
	private next = new Map<number, Reservation>();

	constructor(plan: Plan, queue: JobQueue, saved: SavedPromises) {
		this.plan = plan;
		this.queue = queue;
		this.saved = saved;
	}

	/** When the next falls due, which needs a round whatever the interval. One that a limit has broken waits for an event. */
	nextDue(now: number): number {
		let soonest = Infinity;
		for (const {from} of this.saved.byJob.values()) if (from > now) soonest = Math.min(soonest, from);
		return soonest;
	}

	loosen(): void {
		if (!this.saved.mayMove) this.saved = {byJob: this.saved.byJob, mayMove: true};
	}

	/** Puts them all in the plan, but those of jobs that have left the queue or changed their limit. */
	begin(): void {
		this.next = new Map();
		for (const [job, promise] of this.saved.byJob) {
			const {members, limit} = this.queue.classOf(job);
			if (members.has(job) && promise.from + limit === promise.until) this.keep(promise);
		}
	}

	/** Whether the job's promise stands in this round, with no need to try it. */
	stands(job: number, now: number): boolean {
		return !this.saved.mayMove && (this.next.get(job)?.from ?? now) > now;
	}

	/** Takes the job's promise out of the plan, for its turn. */
	lift(job: number): Reservation | undefined {
		const promise = this.next.get(job);
		if (promise) this.plan.release(promise);
		this.next.delete(job);
		return promise;
	}

	keep(promise: Reservation): void {
		this.plan.add(promise);
		this.next.set(promise.job, promise);
	}

	/** The earliest time at which the job fits around all other promises, and never later than it had. */
	renew(job: number, jobClass: JobClass, old: Reservation | undefined, now: number): void {
		const {plan} = this;
		const best = old && old.from > now ? (plan.findSooner(old, jobClass) ?? old) : plan.find(job, jobClass, now);
		if (best) this.keep(best);
	}

	commit(): void {
		this.saved = {byJob: this.next, mayMove: false};
	}
}
