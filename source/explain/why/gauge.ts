import {largestPassing} from '../../base/search.js';
import type {Engine} from '../../engine/engine.js';
import type {SchedulerView} from '../../scheduler/index.js';
import type {Knob} from './knobs.js';

/** Finds the largest value of a knob at which a job would have fitted at any of its turns. One probe a turn. */
export class Gauge {
	readonly knob: Knob;
	/** Below the knob's least until something fits. */
	best: number;
	/** Each time at which a larger value fitted than had before. */
	readonly readings: {readonly value: number; readonly time: number}[] = [];
	private next?: {scheduler: SchedulerView; fits: () => boolean};

	constructor(knob: Knob) {
		this.knob = knob;
		this.best = knob.least - 1;
	}

	/** Call it in the state in which the job has its turn. */
	read({state: {scheduler}, now}: Engine, job: number): void {
		const {knob} = this;
		if (this.best === knob.most) return;
		const fitsAt = (value: number) => scheduler.wouldFit(job, knob.edit(value));
		if (this.next?.scheduler !== scheduler) this.next = {scheduler, fits: fitsAt(this.best + 1)};
		if (!this.next.fits()) return;
		this.best = largestPassing(this.best + 1, knob.most, value => fitsAt(value)());
		this.readings.push({value: this.best, time: now});
		this.next = undefined;
	}
}
