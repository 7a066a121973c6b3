import {sharesOf} from '../../model/placement.js';
import type {Run} from '../cluster/allocation.js';
import {hasBit} from '../cluster/bitset.js';
import type {Scheduler} from '../scheduler.js';
import type {Pass} from './pass.js';

/** Lets each suspended job go on whose hosts have room for it again, the first to have started first. */
export class ResumePass implements Pass {
	constructor(private readonly scheduler: Scheduler) {}

	run(now: number): void {
		const {suspended, moves} = this.scheduler;
		if (suspended.length > 0) moves.resume(suspended, now, run => this.missesWindows(run, now));
	}

	/** A pause moves a job's limit, which may then run into a window that it was clear of. */
	private missesWindows(run: Run, now: number): boolean {
		const {queue, cluster} = this.scheduler;
		const allowed = queue.classOf(run.job).kind.windows?.allowed(cluster.resources.everyHost, now, run.plannedEnd);
		return !allowed || [...sharesOf(run).keys()].every(host => hasBit(allowed, host));
	}
}
