import type {Excess} from './caps.js';
import type {Need} from './placement.js';
import type {Closure} from './queue-access.js';
import type {PendingReason} from './reason.js';
import type {Window} from './site.js';

/** What a job asks for and cannot have. */
export interface Shortfall {
	readonly resource: string;
	/**
	 * - `shared`: `asked` and `available` are amounts of a shared resource;
	 * - `host`: amounts on one host, and on the best;
	 * - `slots`: slots on all the hosts that it can use, which may be enough but for its span;
	 * - `hosts`: hosts with `each` slots;
	 * - `tasks`: tasks that get `each` of the resource, `per` task or host;
	 * - `select`: no host is eligible;
	 * - `parts`: each part of a compound request fits, but not all at once.
	 */
	readonly scope: 'shared' | 'host' | 'slots' | 'hosts' | 'tasks' | 'select' | 'parts';
	/** Which part of the request it is in, from 0. Absent for `parts`. */
	readonly part?: number;
	readonly asked: number;
	readonly available: number;
	readonly each?: number;
	readonly per?: Need['per'];
	/** The section of the request that keeps it from room that is enough in all. */
	readonly shape?: 'same' | 'span';
	/** Whether some hosts were left out of `available`, since the job cannot use them. */
	readonly isNarrowed: boolean;
}

/** What a site's policies put in a job's way, beyond room. */
export interface Obstacles {
	/** For `LIMIT`, and for `NEVER_FITS` where a limit is the cause. */
	readonly excess?: Excess;
	/** Maintenance windows that its limit would run into. */
	readonly windows: readonly Window[];
	/** The first few jobs that it waits for: those it depends on, or that use up its limit or its array's throttle. */
	readonly awaited: readonly number[];
	/** The advance reservation that it must run in, if that has not begun or is over. */
	readonly closedWindow?: Window;
	/** For `QUEUE_CLOSED`. */
	readonly closure?: Closure;
	readonly begin: number;
	/** Whether that is so because Slurm has requeued it. */
	readonly isRequeued: boolean;
	readonly depends: string;
	readonly throttle: number;
	/** In the log's own words. */
	readonly loggedReason: string;
	/** Whether the reason is only the log's label for the time before the job was eligible. */
	readonly isFromLog: boolean;
}

export interface NearMiss {
	readonly hosts: string;
	readonly count: number;
	readonly resource: string;
	readonly asked: number;
	readonly available: number;
	readonly isReserved: boolean;
}

/** When there will be room, if running jobs last to their limits. */
export interface Outlook {
	readonly time: number;
	/** Whether the job has reserved that time, so that only jobs ahead of it can take it. */
	readonly isReserved: boolean;
	/** A job whose limit ends then. */
	readonly freedBy?: number;
}

/** Why a job did not start at its turn, with the numbers. */
export interface Diagnosis {
	readonly job: number;
	readonly reason: PendingReason;
	readonly shortfall?: Shortfall;
	readonly obstacles: Obstacles;
	/** Whether the walk stopped at a preemption, and another round follows at once. */
	readonly awaitsNextRound: boolean;
	/** Which alternative, and which part of a compound request, the shortfall is in, from 1; 0 if there is only one. */
	readonly alternative: number;
	readonly part: number;
	/** For `HOST_UNAVAILABLE`: whether the open hosts would be too few even if they were idle. */
	readonly needsClosedHosts: boolean;
	readonly nearMisses: readonly NearMiss[];
	/** Names in its request that no host has, each with the nearest that one does. */
	readonly unknownNames: readonly {readonly name: string; readonly nearest?: string}[];
	/** For `RESERVED`. It is the job's own if that is a promise which stands. */
	readonly reservation?: {readonly job: number; readonly from: number; readonly tasks: number};
	/** Under Slurm's backfill: the hosts that it keeps whole, and from when, which is its start rounded down. */
	readonly kept?: {readonly hosts: string; readonly from: number};
	/** For `PRIORITY`; for `OTHER_PART`, its other parts. */
	readonly ahead: readonly number[];
	/** Also: the setting of Slurm's backfill that was used up at the job ahead. */
	readonly setting?: string;
	/** For a job that names several queues: the one in which it is nearest to starting, and that all this is about. */
	readonly queue?: string;
	/** Under Slurm's backfill: how far ahead it plans, and whether other jobs must start together with this one. */
	readonly backfill?: {readonly window: number; readonly hasParts: boolean};
	readonly outlook?: Outlook;
	/** For `NEXT_PASS`: when each of Slurm's passes is due; `Infinity` if it waits for something to change. */
	readonly nextPasses: {readonly main: number; readonly backfill: number};
	readonly isRecorded: boolean;
	/** `NaN` if the log gives none. */
	readonly recordedStart: number;
}
