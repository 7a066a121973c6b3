import type {IndexRun} from '../../model/index-runs.js';
import type {Ending} from '../../model/jobs.js';

export interface Memory {
	readonly megabytes: number;
	readonly per: 'task' | 'host' | 'job';
}

/** What a job asks for besides slots. Give alike jobs the same object, and its request is worked out once. */
export interface Needs {
	readonly memory?: Memory;
	/** Host resources such as `gpu`, for the whole job. */
	readonly gres?: Readonly<Record<string, number>>;
	/** The same, where the log gives them for each host. */
	readonly gresPerHost?: Readonly<Record<string, number>>;
	/** And for each task. */
	readonly gresPerTask?: Readonly<Record<string, number>>;
	readonly licences?: Readonly<Record<string, number>>;
	/** The inside of a `select[]`. */
	readonly select?: string;
	/** More of it: a condition on the hosts' names. */
	readonly hosts?: string;
}

/** One attempt of a job, as any accounting log tells it. Times are Unix seconds. What the log lacks is undefined. */
export interface JobRecord {
	line: number;
	/** Without an array index. A component of a heterogeneous job is `123+0`. */
	id: string | number;
	/** Its index in an array, or all the indices that the record stands for. */
	indices?: number | readonly IndexRun[];
	throttle?: number;
	name?: string;
	/** In place of `name`: what `LogBuilder.name` makes of it. */
	nameIndex?: number;
	user?: string;
	account?: string;
	queue?: string;
	qos?: string;
	priority?: number;
	submit?: number;
	/** `Infinity` if the log says that it never became eligible. */
	eligible?: number;
	start?: number;
	/** For a job that never started, when it was cancelled. */
	end?: number;
	elapsed?: number;
	suspended?: number;
	/** `Infinity` counts as missing. */
	limit?: number;
	/** `REQUEUED` is an attempt that was cut short, and `RESIZED` a run until its size changed. Default: `DONE`. */
	state?: Ending | 'PEND' | 'RUN' | 'REQUEUED' | 'RESIZED';
	/** Whether the log says that it never started. Without this, a job with a run time but no start is simulated. */
	neverStarted?: boolean;
	requestedTasks?: number;
	/** What Slurm counts as asked for, however many it needs. */
	askedTasks?: number;
	askedHosts?: number;
	/** Whether it would have taken a shorter limit to start sooner. */
	hasLeastLimit?: boolean;
	/** The top of a task range. */
	maxTasks?: number;
	allocatedTasks?: number;
	/** The hosts asked for. Without `maxHosts`, 1 says nothing, since Slurm writes it for a job that may span several. */
	minHosts?: number;
	maxHosts?: number;
	allocatedHosts?: number;
	/** A host list. */
	nodeList?: string;
	/** In place of `nodeList`: what `LogBuilder.nodeList` makes of it. */
	nodeListIndex?: number;
	/** The tasks on each host of `nodeList`, where the log gives them; else they are split evenly. */
	tasksByHost?: readonly number[];
	needs?: Needs;
	/** The inside of a `span[]`, which goes with `needs`. */
	span?: string;
	/** In the request language, in place of `needs`. One that does not parse is left out, and counted. */
	request?: string;
	exclusive?: boolean;
	/** These seven are as in a profile. */
	queues?: string;
	nice?: number;
	reservation?: string;
	requiredHosts?: string;
	exclusiveUser?: boolean;
	noRequeue?: boolean;
	together?: string;
	/** In LSF's or Slurm's syntax. One that does not parse, or names no earlier job, is left out, and counted. */
	depends?: string;
	command?: string;
	/** Why it last pended, in the log's words. */
	reason?: string;
}
