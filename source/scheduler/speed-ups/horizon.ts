import type {JobClass} from '../queue/job-class.js';
import {type ShapeFilter, SmallestShapes} from './smallest-shapes.js';
import {timesUsed} from './switches.js';

const FIRST_SPAN = 8;
const GROWTH = 1.5;
const DECAY = 0.99;

/**
 * Lets a round with unlimited reservations leave the far future unplanned. A job that cannot start before the horizon
 * is put off, not placed, so the plan is exact up to the horizon and has too much room beyond. A verdict that depends on
 * what lies beyond has the round repeated with a farther horizon, so none depends on where it lies.
 */
export class Horizon implements ShapeFilter {
	readonly mostSlots = Infinity;
	time = Infinity;
	hasPutOff = false;
	private span = FIRST_SPAN;
	private putOff = new SmallestShapes();

	/** `isOn` false plans everything. */
	reset(now: number, isOn: boolean): void {
		this.time = isOn ? now + Math.ceil(this.span) : Infinity;
		if (!this.hasPutOff) return;
		this.hasPutOff = false;
		this.putOff = new SmallestShapes();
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

	/** The job will not begin before `from`. If counting slots shows that, it shows it of every larger and longer job. */
	defer(jobClass: JobClass, from: number, isByCount: boolean): void {
		timesUsed.horizon++;
		this.hasPutOff = true;
		this.time = Math.min(this.time, from);
		if (isByCount) this.putOff.add(jobClass);
	}

	widen(length: number): void {
		this.span = Math.max(this.span * GROWTH, length);
	}
}
