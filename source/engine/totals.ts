import {DOUBLE_ZERO} from '../base/units.js';

/** A simulated start this near the recorded one counts as the same. */
export const CLOSE_SECONDS = 60;

/** The figures so far, over the jobs that have ended. Plain numbers, so a checkpoint is a copy. */
export class Totals {
	/** Waits are of the jobs submitted in this window, and use is what falls in it. */
	readonly from: number;
	readonly to: number;
	started = 0;
	counted = 0;
	wait = DOUBLE_ZERO;
	/** Counted as jobs start. */
	maxWait = DOUBLE_ZERO;
	boundedSlowdown = DOUBLE_ZERO;
	slotSeconds = DOUBLE_ZERO;
	/** Slot-seconds of runs that were preempted or lost their hosts. */
	workLost = 0;
	preemptions = 0;
	firstSubmit = Infinity;
	lastEnd = -Infinity;
	/** Over the counted jobs that also have a start on record. */
	onRecord = 0;
	waitOfThose = DOUBLE_ZERO;
	recordedWait = DOUBLE_ZERO;
	maxRecordedWait = DOUBLE_ZERO;
	startError = DOUBLE_ZERO;
	closeToRecord = 0;

	constructor({from = -Infinity, to = Infinity} = {}) {
		this.from = from;
		this.to = to;
	}

	addStart(submit: number, start: number): void {
		if (start - submit > this.maxWait && submit >= this.from && submit <= this.to) this.maxWait = start - submit;
	}

	addWork(slots: number, seconds: number, end: number): void {
		// As a double from the start, since the product can outgrow a small integer.
		this.slotSeconds += (slots + DOUBLE_ZERO) * this.inWindow(seconds, end);
	}

	addLost(slots: number, seconds: number, end: number): void {
		this.workLost += slots * this.inWindow(seconds, end);
	}

	private inWindow(seconds: number, end: number): number {
		return Math.max(0, Math.min(end, this.to) - Math.max(end - seconds, this.from));
	}

	addSpan(submit: number, end: number): void {
		if (submit < this.firstSubmit) this.firstSubmit = submit;
		if (end > this.lastEnd) this.lastEnd = end;
	}

	addJob(submit: number, start: number, end: number, recordedStart: number): void {
		this.started++;
		this.addSpan(submit, end);
		if (submit < this.from || submit > this.to) return;
		this.counted++;
		this.wait += start - submit;
		this.boundedSlowdown += boundedSlowdown(start - submit, end - start);
		if (!(recordedStart >= 0)) return;
		const error = Math.abs(start - recordedStart);
		this.onRecord++;
		this.waitOfThose += start - submit;
		this.recordedWait += recordedStart - submit;
		this.maxRecordedWait = Math.max(this.maxRecordedWait, recordedStart - submit);
		this.startError += error;
		this.closeToRecord += error <= CLOSE_SECONDS ? 1 : 0;
	}

	copy(): Totals {
		return Object.assign(new Totals(), this);
	}
}

function boundedSlowdown(wait: number, runtime: number): number {
	return Math.max(1, (wait + runtime) / Math.max(runtime, 10));
}
