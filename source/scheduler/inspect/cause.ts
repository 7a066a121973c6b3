import type {Scheduler} from '../scheduler.js';
import {type Refusal, refuse} from '../verdict.js';
import {choiceToExplain, findShortfall} from './shortfall.js';

/** A verdict with what takes a search to say. Call it at the job's turn. */
export function withCause(scheduler: Scheduler, job: number, refusal: Refusal): Refusal {
	const jobClass = scheduler.queue.classIn(job, refusal.queue);
	const {plan, fitter, passes, cluster, now} = scheduler;
	const {kind, reason, excess, by} = refusal;
	if (kind === 'delays') {
		if (refusal.reservation || passes.some(pass => pass.hasPlannedFor?.(jobClass) === false)) return refusal;
		// The first that, with those before it, leaves the job no room: later ones do not change the answer.
		return refuse(kind, reason, {
			...refusal,
			reservation: plan.replan(({from}) => plan.heldFrom(from) <= now + jobClass.limit && !fitter.attempt(jobClass)),
		});
	}
	const isShort = (reason === 'NEVER_FITS' && !excess) || reason === 'NO_RESOURCE' || reason === 'HOST_UNAVAILABLE';
	const choice = isShort ? choiceToExplain(scheduler, jobClass) : undefined;
	const view =
		reason === 'NEVER_FITS' ? fitter.viewEmpty(cluster.resources.everyHost) : fitter.viewNow(jobClass, false);
	return refuse(kind, reason, {
		...refusal,
		by: by?.slice(),
		shortfall: choice && findShortfall(scheduler, choice, view),
	});
}
