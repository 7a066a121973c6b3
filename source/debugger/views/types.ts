// What a screen shows of a replay: plain data that is cheap to clone, with only the rows in view.

import type {TraceLine} from '../../explain/trace.js';
import type {LogLine} from '../log-text.js';
import type {HostsView} from './hosts.js';

export interface StatusView {
	readonly name: string;
	readonly policy: string;
	readonly time: string;
	/** 0 before the first round. */
	readonly round: number;
	/** From 0 to 1. */
	readonly progress: number;
	readonly complete: boolean;
	/** Whether jobs start as the input says they did, or as a policy decides. */
	readonly isRecord: boolean;
	/** How many changes the branch has; 0 on the original. */
	readonly changes: number;
	/** How many events of the next round have been taken. */
	readonly events: number;
}

export type ListName = 'hosts' | 'pending' | 'rounds';

/** How many rows of each list are in view. */
export interface Viewport {
	readonly pending: number;
	readonly rounds: number;
	readonly hostCursor?: boolean;
}

/** Which jobs the Pending pane lists. */
export type Scope = 'pending' | 'running' | 'ended' | 'all' | 'longest';
export type Grouping = 'reason' | 'user' | 'queue' | 'request';

export type JobColumn = 'job' | 'name' | 'user' | 'queue' | 'tasks' | 'limit' | 'waited' | 'reason';
export type GroupColumn = 'group' | 'jobs' | 'slots' | 'oldest';
/** `status` is a job's main reason or else its state, and `reason` that with a detail. `slurm` is Slurm's own reason. */
export type JobRow = Readonly<Record<JobColumn | 'status' | 'slurm', string>>;
export type GroupRow = Readonly<Record<GroupColumn | 'mostly', string>>;

export interface Sort<Column> {
	readonly column: Column;
	readonly descending: boolean;
}

/** Between the groups and the preview: a blank row, and headings. */
export const ROWS_ABOVE_PREVIEW = 2;

export interface PendingView {
	readonly scope: Scope;
	readonly table:
		| {readonly by?: undefined; readonly rows: readonly JobRow[]; readonly sort?: Sort<JobColumn>}
		| {
				readonly by: Grouping;
				readonly rows: readonly GroupRow[];
				/** The first jobs from the selected group on, in the room that the groups leave. */
				readonly preview: readonly JobRow[];
				readonly sort?: Sort<GroupColumn>;
		  };
	/** The group that has been opened. */
	readonly opened?: string;
	readonly filter?: string;
	/** Whether the list is still being worked out. */
	readonly isWorking?: boolean;
	/** The line above the table, which may begin with a reason. */
	readonly headline: readonly [reason: string, rest: string];
	/** The place of the first row in the whole list. */
	readonly first: number;
	readonly total: number;
	/** The place of the selected row in the whole list, or −1. */
	readonly selected: number;
	/** More than `total` when jobs share rows. */
	readonly jobs: number;
}

export interface RoundRow {
	/** `18139` or `18140–18204`. Empty in the detail beneath a round's own line. */
	readonly rounds: string;
	/** The first of them. */
	readonly round: number;
	readonly line: LogLine;
	/** How many identical rounds the row stands for. */
	readonly repeats: number;
}

export interface RoundsView {
	readonly rows: readonly RoundRow[];
	/** Where it stands, once it has been scrolled and no longer follows the replay. */
	readonly scrolled?: {readonly first: number; readonly total: number; readonly selected: number};
	/** Rows of the last round's detail that do not fit. */
	readonly below: number;
}

export interface StretchView {
	readonly from: number;
	readonly lasted: string;
	readonly reason: string;
	readonly began: string;
	readonly inTheWay: string;
}

export interface WaitView {
	/** For a job that does not pend now: what held it longest. */
	readonly cause: readonly string[];
	readonly summary: string;
	/** The reason in each of many equal parts of it. */
	readonly bar: readonly string[];
	/** The longest few, in the order of time. */
	readonly stretches: readonly StretchView[];
	readonly unlisted: number;
	/** Where the replay stands in it, from 0 to 1. */
	readonly nowAt?: number;
	readonly overtaking: string;
	/** Absent while they are being tried. */
	readonly suggestions?: readonly string[];
	readonly nothingHelps: string;
}

export interface JobView {
	readonly id: string;
	readonly state: string;
	readonly reason?: string;
	readonly sentence: string;
	/** The hosts by the first check that each fails, then the nearest misses. */
	readonly hosts: readonly string[];
	/** The whole wait, past and future. Absent for a job that has none. */
	readonly wait?: WaitView | 'working' | 'when paused';
	readonly facts: readonly (readonly [label: string, value: string])[];
	readonly trace: readonly TraceLine[];
}

export interface Views {
	readonly status: StatusView;
	readonly hosts: HostsView;
	readonly pending: PendingView;
	readonly rounds: RoundsView;
	readonly job?: JobView;
}
