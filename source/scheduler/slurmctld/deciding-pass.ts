import {inQueue} from '../../model/placement.js';
import type {Pass} from '../passes/pass.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import {queueOf, type SlurmPass, stretchEnd} from './slurm-pass.js';

/** The elements of one array, from `job` up to `end`, in one of their queues. */
interface Stretch {
	readonly listed: JobClass;
	readonly entry: JobClass;
	readonly job: number;
	readonly end: number;
}

/** How much of a pass is due. */
export type Due = 'none' | 'part' | 'full';

/** Holds one of Slurm's passes when it is due. A job is listed once, so its entries in several queues wait here for their turns. */
export class DecidingPass implements Pass {
	/** The next in turn is last. */
	private readonly waiting: Stretch[] = [];

	constructor(
		private readonly scheduler: Scheduler,
		private readonly rules: SlurmPass,
		private readonly dueAt: (now: number) => Due,
	) {}

	run(now: number): void {
		const {scheduler, rules, waiting} = this;
		const {walk, jobs} = scheduler;
		const due = this.dueAt(now);
		if (due === 'none') return;
		rules.begin(due === 'full');
		walk.begin();
		while (rules.end === undefined) {
			const listed = walk.next();
			if (waiting.length > 0) this.catchUp(listed);
			if (listed === undefined) break;
			const job = listed.cursor;
			const end = stretchEnd(jobs, listed, job);
			const entries = listed.inEachQueue;
			if (entries) for (const entry of entries) this.putOff({listed, entry, job, end});
			else if (!this.tryStretch(listed, listed, job, end)) continue;
			listed.cursor = end - 1;
			walk.follow(listed);
		}
		waiting.length = 0;
	}

	/** Returns whether the later jobs of its class need turns. */
	private tryStretch(listed: JobClass, entry: JobClass, first: number, end: number): boolean {
		const {rules} = this;
		const {round} = this.scheduler;
		for (let job = first; job < end && rules.end === undefined && !rules.hasLeft(entry, job); job++) {
			if (round.hasStarted(job)) continue;
			const bar = rules.bar(entry, job);
			const verdict = bar ?? rules.turn(entry, job);
			if (verdict.kind === 'starts') {
				const placement = entry === listed ? verdict.placement : inQueue(verdict.placement, queueOf(entry));
				round.startOutOfTurn(listed, job, {...verdict, placement});
				rules.parts.startOthers(job);
			}
			rules.note(entry, job, verdict, bar !== undefined);
			if (verdict.kind !== 'starts' && rules.passesLikeJobs(entry, job, verdict)) return false;
		}
		return true;
	}

	private putOff(stretch: Stretch): void {
		const {waiting} = this;
		const at = waiting.findLastIndex(other => this.compare(other, stretch.job, queueOf(stretch.entry)) > 0);
		waiting.splice(at + 1, 0, stretch);
	}

	/** Gives their turns to the entries that come before a class's next job; with none, to all. */
	private catchUp(next: JobClass | undefined): void {
		const {waiting} = this;
		const isAhead = (stretch: Stretch) =>
			!next || (next.inEachQueue ?? [next]).every(entry => this.compare(stretch, next.cursor, queueOf(entry)) < 0);
		while (waiting.length > 0 && isAhead(waiting[waiting.length - 1])) {
			const {listed, entry, job, end} = waiting.pop() as Stretch;
			this.tryStretch(listed, entry, job, end);
		}
	}

	private compare({job, entry}: Stretch, other: number, queue: string): number {
		return this.scheduler.queue.order.compareEntries(job, queueOf(entry), other, queue);
	}
}
