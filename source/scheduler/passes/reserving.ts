import type {JobClass} from '../queue/job-class.js';
import type {Refusal} from '../verdict.js';
import {Next, Walker} from './pass.js';

/** Starts the jobs that fit, and reserves the first time at which each other does, up to the policy's depth. */
export class ReservingPass extends Walker {
	refused(jobClass: JobClass, job: number, {kind}: Refusal): Next {
		const {plan, depth} = this.scheduler;
		if (kind === 'skipped' || !this.reserve(jobClass, job)) return Next.OtherJobs;
		return plan.reservations.length < depth ? Next.LikeJobToo : Next.NextPass;
	}

	/** Whether it did: a job that waits for one with no time limit has no time to reserve. */
	protected reserve(jobClass: JobClass, job: number): boolean {
		const {plan} = this.scheduler;
		const reservation = plan.find(job, jobClass);
		if (reservation.from !== Infinity) plan.add(reservation);
		return reservation.from !== Infinity;
	}
}
