import {stretchFinder} from '../base/stretches.js';

export const endings = ['DONE', 'FAILED', 'TIMEOUT', 'CANCELLED'] as const;
export type Ending = (typeof endings)[number];
export type JobState = Ending | 'PEND' | 'RUN';

/** What many jobs have in common, stored once. */
export interface JobProfile {
	readonly user: string;
	readonly account: string;
	readonly queue: string;
	readonly priority: number;
	/** In the request language, already known to parse; empty for slots only. */
	readonly request: string;
	readonly launch: 'default' | 'mpi';
	readonly command: string;
	readonly qos: string;
	/** A dependency expression, already known to parse and to name jobs that exist. */
	readonly depends: string;
	/** How many elements of its array may run at once; 0 for any number. */
	readonly throttle: number;
	/** Whether it is submitted on hold. */
	readonly hold: boolean;
	/** Whether it takes its hosts whole. */
	readonly exclusive: boolean;
	/** Bounds on its number of hosts; 0 for none. */
	readonly minHosts: number;
	readonly maxHosts: number;
	/** The last reason for pending that its log gives, in the log's own words. */
	readonly loggedReason: string;
	/** If it may start in any of several queues: all of them, parted by commas. `queue` is one of them. */
	readonly queues: string;
	/** Taken off its multifactor priority. */
	readonly nice: number;
	/** The window that it runs in, by name. */
	readonly reservation: string;
	/** A host list. Slurm's scheduler gives it all of these, and others if it needs more. */
	readonly requiredHosts: string;
	/** Whether it shares its hosts only with jobs of its own user. */
	readonly exclusiveUser: boolean;
	/** Whether it is cancelled where another job would be requeued. */
	readonly noRequeue: boolean;
	/** The same for the parts of a heterogeneous job, which Slurm's scheduler starts together. */
	readonly together: string;
	/** What it asked for, if that is not its least tasks and hosts; else 0. Slurm's size factor reads these. */
	readonly askedTasks: number;
	readonly askedHosts: number;
}

export const defaultProfile: JobProfile = {
	user: '',
	account: '',
	queue: '',
	priority: 0,
	request: '',
	launch: 'default',
	command: '',
	qos: '',
	depends: '',
	throttle: 0,
	hold: false,
	exclusive: false,
	minHosts: 0,
	maxHosts: 0,
	loggedReason: '',
	queues: '',
	nice: 0,
	reservation: '',
	requiredHosts: '',
	exclusiveUser: false,
	noRequeue: false,
	together: '',
	askedTasks: 0,
	askedHosts: 0,
};

export const jobColumns = {
	/** The id if it is a number; else −1 − its index in `names`. An array's elements share it. */
	id: Float64Array,
	/** The array index plus one; 0 for a plain job. */
	element: Int32Array,
	profile: Int32Array,
	submit: Float64Array,
	/** It is not eligible before this; 0 for at once. */
	begin: Float64Array,
	runtime: Float64Array,
	/** `Infinity` for none. */
	limit: Float64Array,
	minTasks: Int32Array,
	maxTasks: Int32Array,
	/** Index in `endings`: how the job ends if it runs its course. */
	ending: Uint8Array,
	/** When the log says that it started; `NaN` if it does not say. */
	recordedStart: Float64Array,
	/** How many tasks the log says that it got. */
	recordedTasks: Int32Array,
	/** The hosts that the log says it ran on: the index of a host list in `texts`; 0 if it does not say. */
	recordedHosts: Int32Array,
	/** 1 if the log shows it never starting, so that its run time is unknown. */
	neverRan: Uint8Array,
	/** When a job that never ran was cancelled; 0 if it was not. */
	cancelledAt: Float64Array,
	/** Its name, as an index in `texts`. */
	title: Int32Array,
};

export type JobColumns = {[Name in keyof typeof jobColumns]: InstanceType<(typeof jobColumns)[Name]>};

/** Jobs as rows in typed columns, named by index, in order of submission. An array element is a job. Never changed. */
export interface JobTable extends Readonly<JobColumns> {
	readonly count: number;
	/** How many rows, from the first, are in that order: jobs submitted in the debugger are added at the end. */
	readonly rowsInOrder: number;
	readonly names: readonly string[];
	/** The first is empty. */
	readonly texts: readonly string[];
	/** Whether an element is spelled as Slurm does, `7_5`, and not `7[5]`. */
	readonly usesUnderscores: boolean;
	readonly profiles: readonly JobProfile[];
}

export function profileOf(jobs: JobTable, job: number): JobProfile {
	return jobs.profiles[jobs.profile[job]];
}

export const queuesOf = ({queue, queues}: JobProfile) => (queues ? queues.split(',') : [queue]);

const alikeRowsEnd = stretchFinder<JobTable>(
	({id, submit, begin, neverRan, profile, limit, minTasks, maxTasks}, row) =>
		id[row] === id[row - 1] &&
		limit[row] === limit[row - 1] &&
		minTasks[row] === minTasks[row - 1] &&
		maxTasks[row] === maxTasks[row - 1] &&
		submit[row] === submit[row - 1] &&
		begin[row] === begin[row - 1] &&
		neverRan[row] === neverRan[row - 1] &&
		profile[row] === profile[row - 1],
);

/** The row after the last, up to `to`, that was submitted along with `job` as an alike element of its array. */
export function submissionEnd(jobs: JobTable, job: number, to: number): number {
	return jobs.element[job] > 0 ? alikeRowsEnd(jobs, job, to) : job + 1;
}

const sharedColumns = (Object.keys(jobColumns) as (keyof JobColumns)[]).filter(name => name !== 'element');

/** The row after the last, up to `to`, that differs from `job` only by a higher array index. */
export function alikeEnd(jobs: JobTable, job: number, to: number): number {
	if (jobs.element[job] === 0) return job + 1;
	const isLikeLast = (row: number) =>
		jobs.element[row] > jobs.element[row - 1] &&
		sharedColumns.every(name => Object.is(jobs[name][row], jobs[name][job]));
	let end = job + 1;
	while (end < to && isLikeLast(end)) end++;
	return end;
}
