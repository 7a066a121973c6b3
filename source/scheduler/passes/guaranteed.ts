import type {Reservation} from '../plan/plan.js';
import type {JobClass} from '../queue/job-class.js';
import {type Refusal, refuse, type Verdict} from '../verdict.js';
import {Next, Walker} from './pass.js';

/** Reservations that last from round to round, and only ever move earlier. */
export interface Promises {
	readonly byJob: ReadonlyMap<number, Reservation>;
	/** Whether anything but a submission has happened since they were made, so that some may move. */
	readonly mayMove: boolean;
}

export const noPromises: Promises = {byJob: new Map(), mayMove: false};

/** For `guarantee`: every job keeps the reservation that it has, and in its turn may give it up for a better one. */
export class GuaranteedPass extends Walker {
	/** The promises as this round leaves them. */
	kept = new Map<number, Reservation>();
	private classesWithPromises = new Set<JobClass>();
	/** That of the job whose turn it is, which is out of the plan meanwhile. */
	private lifted: Reservation | undefined = undefined;

	/** A promise that a limit has broken is in the past, and waits for an event. */
	nextDue(now: number): number {
		let soonest = Infinity;
		for (const {from} of this.scheduler.promises.byJob.values()) if (from > now) soonest = Math.min(soonest, from);
		return soonest;
	}

	override run(now: number): void {
		const {promises, queue} = this.scheduler;
		this.kept = new Map();
		this.classesWithPromises.clear();
		for (const [job, promise] of promises.byJob) {
			const jobClass = queue.classOf(job);
			// A job that has left the queue, or changed its limit, has lost it.
			if (!jobClass.members.has(job) || promise.from + jobClass.limit !== promise.until) continue;
			this.keep(promise);
			this.classesWithPromises.add(jobClass);
		}
		super.run(now);
	}

	override turn(jobClass: JobClass, job: number): Verdict {
		const {plan, judge} = this.scheduler;
		this.lifted = this.kept.get(job);
		if (this.lifted) plan.release(this.lifted);
		this.kept.delete(job);
		return this.stands
			? judge.refusal(jobClass, refuse('delays', 'RESERVED', {reservation: this.lifted}))
			: judge.turn(jobClass, job);
	}

	refused(jobClass: JobClass, job: number, {kind}: Refusal): Next {
		const {plan, now} = this.scheduler;
		const old = this.lifted && this.lifted.from > now ? this.lifted : undefined;
		if (old && this.stands) this.keep(old);
		else if (kind === 'skipped') return this.classesWithPromises.has(jobClass) ? Next.LikeJobToo : Next.OtherJobs;
		else {
			const found = plan.find(job, jobClass, now, old?.from);
			const best = found.from < (old?.from ?? Infinity) ? found : old;
			if (best) this.keep(best);
		}
		return Next.LikeJobToo;
	}

	/** Whether the lifted promise holds as it is, with no need to try the job. */
	private get stands(): boolean {
		const {promises, now} = this.scheduler;
		return !promises.mayMove && (this.lifted?.from ?? now) > now;
	}

	private keep(promise: Reservation): void {
		this.scheduler.plan.add(promise);
		this.kept.set(promise.job, promise);
	}
}
