import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import type {ShapeFilter} from '../speed-ups/smallest-shapes.js';
import type {Refusal, Verdict} from '../verdict.js';

/** One step of a policy's round. */
export interface Pass {
	/** Its clock: the next time at which it needs a round, although no event may fall on it. */
	nextDue?(now: number): number;
	run(now: number): void;
	/** Whether it has made every reservation that bears on such a job. If not, it asks for the round to be repeated. */
	hasPlannedFor?(jobClass: JobClass): boolean;
}

/** Whose turn it is after a job that has not started. */
export enum Next {
	/** The next job's. */
	LikeJobToo,
	/** The same, but the jobs of its class would fare as it did, and change nothing, so they can go without. */
	OtherJobs,
	/** The jobs of other classes are left to the next pass. */
	NextPass,
	/** Nobody's: no job behind it may start. */
	Stop,
}

/** A pass that walks the queue. By default it does so in priority order, and starts each job that fits. */
export abstract class Walker implements Pass {
	/** A speed-up: the jobs that it rules out are given no turn. */
	protected filter: ShapeFilter | undefined = undefined;

	constructor(protected readonly scheduler: Scheduler) {}

	run(_now: number): void {
		this.scheduler.round.walk(this, this.filter);
	}

	/** Undefined for a job that an earlier pass has started. */
	turn(jobClass: JobClass, job: number): Verdict | undefined {
		return this.scheduler.judge.turn(jobClass, job);
	}

	/** Its planner and its stop rule. */
	abstract refused(jobClass: JobClass, job: number, refusal: Refusal): Next;

	/** The verdict that `turn` would give a job which is known not to start. */
	refusalOf(jobClass: JobClass): Refusal {
		return this.scheduler.judge.refusal(jobClass);
	}

	/** Whether such a job would find room at this turn. */
	hasRoomFor(jobClass: JobClass): boolean {
		return this.scheduler.fitter.attempt(jobClass) !== undefined;
	}

	get startsJobs(): boolean {
		return true;
	}

	/** Whether a job that it refuses is sure of the first time at which it fits. */
	get keepsRoom(): boolean {
		return true;
	}
}
