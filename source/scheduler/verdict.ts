import type {Excess} from '../model/caps.js';
import type {Shortfall} from '../model/diagnosis.js';
import type {Placement} from '../model/placement.js';
import type {Closure} from '../model/queue-access.js';
import type {MainReason} from '../model/reason.js';
import type {Run} from './cluster/allocation.js';
import type {Reservation} from './plan/plan.js';

/** What becomes of a job at its turn. */
export type Verdict = Start | Refusal;

export interface Start {
	readonly kind: 'starts';
	readonly placement: Placement;
	/** The running jobs that make way for it. */
	readonly victims: readonly Run[];
}

export interface Refusal {
	/**
	 * - `skipped`: a rule keeps it out, so it neither blocks others nor reserves;
	 * - `noRoom`: it does not fit now;
	 * - `delays`: it has room, but would delay a reservation;
	 * - `notReached`: the pass stopped before it, or on the record, jobs ahead claimed its room;
	 * - `unexplained`: it has room, but the record starts it later.
	 */
	readonly kind: 'skipped' | 'noRoom' | 'delays' | 'notReached' | 'unexplained';
	readonly reason: MainReason;
	/** For `notReached`: the jobs that are the cause. */
	readonly by?: readonly number[];
	/** With `by`: the setting of Slurm's backfill that was used up there, such as `bf_max_job_user=2`. */
	readonly setting?: string;
	/** For a job that names several queues: the one that this is said of. */
	readonly queue?: string;
	/** For a job that a limit stops. */
	readonly excess?: Excess;
	/** For a job whose queue does not start it. */
	readonly closure?: Closure;
	/** What it has too little of. This and `reservation` take a search, so only a watcher that asks is given them. */
	readonly shortfall?: Shortfall;
	/** For `delays`. Under `guarantee` it is the job's own, if that stands and so the job is not tried. */
	readonly reservation?: Reservation;
}

/** All have one shape, which keeps the code that reads them quick. */
export function refuse(kind: Refusal['kind'], reason: MainReason, causes?: Omit<Refusal, 'kind' | 'reason'>): Refusal {
	return {
		kind,
		reason,
		by: causes?.by,
		setting: causes?.setting,
		queue: causes?.queue,
		excess: causes?.excess,
		closure: causes?.closure,
		shortfall: causes?.shortfall,
		reservation: causes?.reservation,
	};
}

export const noVictims: readonly Run[] = [];
export const delays = refuse('delays', 'RESERVED');
