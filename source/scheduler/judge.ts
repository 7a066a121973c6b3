import type {JobClass} from './queue/job-class.js';
import type {Scheduler} from './scheduler.js';
import {delays, noVictims, type Refusal, refuse, type Start, type Verdict} from './verdict.js';

const noRoom = refuse('noRoom', 'NO_RESOURCE');
export const noHostsInService = refuse('noRoom', 'HOST_UNAVAILABLE');

/** Gives the verdict of one turn. It changes nothing: the round acts on what it says. */
export class Judge {
	constructor(private readonly scheduler: Scheduler) {}

	turn(jobClass: JobClass, job: number): Verdict {
		const {fitter} = this.scheduler;
		const skip = fitter.skip(jobClass);
		if (skip !== undefined) return skip;
		const placement = fitter.attempt(jobClass);
		if (placement !== undefined) return {kind: 'starts', placement, victims: noVictims};
		const preempting = jobClass.kind.preemptor === undefined ? undefined : this.preempting(jobClass, job);
		return preempting ?? this.lackOfRoom(jobClass) ?? delays;
	}

	/** The verdict on a job that is not to start. It is `withRoom` if neither a rule nor a lack of room keeps it. */
	refusal(jobClass: JobClass, withRoom = delays): Refusal {
		return this.scheduler.fitter.skip(jobClass) ?? this.lackOfRoom(jobClass) ?? withRoom;
	}

	private lackOfRoom(jobClass: JobClass): Refusal | undefined {
		const {fitter, round} = this.scheduler;
		// Whether it has room, reservations aside, takes another search, and no decision depends on it.
		if (round.audience === undefined) return noRoom;
		if (fitter.hasRoom(jobClass)) return undefined;
		return fitter.lacksOnlyHostsOutOfService(jobClass) ? noHostsInService : noRoom;
	}

	/** A job preempts only if it then starts. */
	private preempting(jobClass: JobClass, job: number): Start | undefined {
		const {preemption, plan, fitter, now} = this.scheduler;
		const place = () => {
			if (!fitter.hasRoom(jobClass)) return undefined;
			plan.replan();
			return fitter.attempt(jobClass);
		};
		const found = preemption.victimsFor(job, jobClass.tasks, now, place, jobClass.kind.queue?.name);
		plan.replan();
		return found && {kind: 'starts', ...found};
	}
}
