import type {Opening} from '../queue/class-list.js';
import {Front} from '../queue/front.js';
import type {JobClass} from '../queue/job-class.js';

const FIRST_SPAN = 8;
const GROWTH = 1.5;
const DECAY = 0.99;

/**
 * Lets a round with unlimited reservations leave the far future unplanned. A job that cannot start before the horizon
 * is put off, not placed, so the plan is exact up to the horizon and has too much room beyond. A start that depends on
 * what lies beyond makes the round begin again with a farther horizon. No decision depends on where it lies.
 */
export class Horizon implements Opening {
	readonly mostSlots = Infinity;
	time = Infinity;
	private span = FIRST_SPAN;
	private hasPutOff = false;
	private putOff = new Front();

	/** `isOn` false plans everything. */
	reset(now: number, isOn: boolean): void {
		this.time = isOn ? now + Math.ceil(this.span) : Infinity;
		if (!this.hasPutOff) return;
		this.hasPutOff = false;
		this.putOff = new Front();
		this.span = Math.max(FIRST_SPAN, this.span * DECAY);
	}

	/** Whether a job of this shape might still be planned before the horizon. */
	admits(tasks: number, limit: number): boolean {
		return !this.putOff.covers(tasks, limit);
	}

	/** Whether the plan so far can be trusted about a job that would begin at `from`. */
	isExactFor({limit}: JobClass, from: number): boolean {
		return from < this.time && (!this.hasPutOff || from + limit <= this.time);
	}

	/** Whether a job that `fits` now in the plan so far, or fails, would do the same in the whole one. */
	canJudge(jobClass: JobClass, fits: boolean, now: number): boolean {
		return (!this.hasPutOff || jobClass.demand.monotone) && (!fits || this.isExactFor(jobClass, now));
	}

	/** The job will not begin before `from`; `isByCount` if the count of slots alone shows that. */
	defer(jobClass: JobClass, from: number, isByCount: boolean): void {
		this.hasPutOff = true;
		this.time = Math.min(this.time, from);
		if (isByCount) this.putOff.add(jobClass);
	}

	/** The horizon was too near for this job. Returns whether a farther one can do, or everything must be planned. */
	widen({limit, demand}: JobClass): boolean {
		if (!demand.monotone || limit === Infinity) return false;
		this.span = Math.max(this.span * GROWTH, limit);
		return true;
	}
}
