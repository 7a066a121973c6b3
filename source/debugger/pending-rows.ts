import type {ReasonTracker} from '../engine/reason-tracker.js';
import type {State} from '../engine/state.js';
import type {JobRange} from '../model/events.js';
import {submissionEnd} from '../model/jobs.js';

export type JobTest = (job: number) => boolean;

/** The pending jobs in priority order. A row is one job, or neighbouring elements of an array that have one reason. */
export class PendingRows {
	/** The first job of each row. */
	readonly firsts: Int32Array;
	private readonly arrayEnds = new Map<number, number>();

	constructor({waiting, jobs, scheduler}: State, reasons: ReasonTracker, keeps?: JobTest) {
		const {order} = scheduler;
		const firsts: number[] = [];
		const add = (from: number, to: number) => {
			for (let job = from, end = from; job < to; job = ++end) {
				if (!keeps) end = to;
				else while (end < to && keeps(end)) end++;
				if (end > job) firsts.push(job);
				if (end > job + 1) this.arrayEnds.set(job, end);
			}
		};
		const split = (from: number, to: number) => {
			for (let job = from, alikeEnd = from, end = from; job < to; job = end) {
				if (job === alikeEnd) alikeEnd = submissionEnd(jobs, job, to);
				end = reasons.sameUntil(job, alikeEnd);
				add(job, end);
			}
		};
		waiting.forEachSet(set => set.visit(split));
		this.firsts = order.isRowOrder
			? Int32Array.from(firsts).sort()
			: Int32Array.from(firsts.sort((a, b) => order.compare(a, b)));
	}

	get count(): number {
		return this.firsts.length;
	}

	/** Whether any row is more than one job. */
	get hasArrays(): boolean {
		return this.arrayEnds.size > 0;
	}

	at(row: number): JobRange {
		return [this.firsts[row], this.endOf(this.firsts[row])];
	}

	/** The job after the last of the row that begins with `first`. */
	endOf(first: number): number {
		return this.arrayEnds.get(first) ?? first + 1;
	}
}
