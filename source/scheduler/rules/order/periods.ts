import type {JobTable} from '../../../model/jobs.js';
import type {Multifactor} from '../../../model/site.js';

/** When priorities are worked out afresh. */
export class Periods {
	readonly length: number;
	/** Seconds after a multiple of the length. */
	readonly phase: number;

	/** Slurm counts from its controller's start, for which the first submission stands in. */
	constructor({period, phase, rules}: Multifactor, {submit, count}: JobTable) {
		this.length = period;
		this.phase = (phase ?? (rules === 'slurm' && count > 0 ? submit[0] : 0)) % period;
	}

	/** The beginning of the one that a time is in. */
	startAt(time: number): number {
		return Math.floor((time - this.phase) / this.length) * this.length + this.phase;
	}

	endAt(time: number): number {
		return this.startAt(time) + this.length;
	}
}
