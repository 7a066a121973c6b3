import FlatQueue from 'flatqueue';
import {overfill, placeAsLogged} from '../place/as-logged.js';
import type {Scheduler} from '../scheduler.js';
import {noVictims} from '../verdict.js';
import type {Pass} from './pass.js';

/** Starts each job when its log says, and where, even if that overfills the machine. */
export class RecordedStartsPass implements Pass {
	private readonly upcoming = new FlatQueue<number>();
	/** Taken from `upcoming`, and kept until they have left the queue, since a round may only be rehearsed. */
	private due: number[] = [];

	constructor(private readonly scheduler: Scheduler) {
		const {recordedStart} = scheduler.jobs;
		scheduler.queue.onAdd = (from, to) => {
			for (let job = from; job < to; job++) if (recordedStart[job] >= 0) this.upcoming.push(job, recordedStart[job]);
		};
	}

	nextDue(now: number): number {
		for (;;) {
			const next = this.upcoming.peekValue() ?? Infinity;
			if (next > now) return next;
			this.due.push(this.upcoming.pop() as number);
		}
	}

	run(now: number): void {
		const {queue, cluster, fitter, jobs, round} = this.scheduler;
		this.nextDue(now);
		if (this.due.length === 0) return;
		if (this.due.length > 1) this.due.sort((a, b) => queue.order.compare(a, b));
		this.due = this.due.filter((job, at, all) => job !== all[at - 1] && queue.classOf(job).members.has(job));
		for (const job of this.due) {
			const jobClass = queue.classOf(job);
			const placement =
				placeAsLogged(
					this.scheduler,
					jobs.texts[jobs.recordedHosts[job]],
					jobClass.minTasks,
					jobClass.demand.options[0],
				) ??
				fitter.attempt(jobClass) ??
				overfill(cluster, jobClass.minTasks);
			round.startOutOfTurn(jobClass, job, {kind: 'starts', placement, victims: noVictims});
		}
	}
}
