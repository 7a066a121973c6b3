import type {Calendar} from '../base/clock.js';
import type {Intervention, Position, TimedChange} from './events.js';
import type {JobTable} from './jobs.js';
import type {Live} from './live.js';
import type {Recording} from './recording.js';
import type {Site} from './site.js';

/** Everything that a replay is a function of. */
export interface Workload {
	/** The file's base name, or `demo`. */
	readonly name: string;
	readonly site: Site;
	readonly jobs: JobTable;
	/** In order of time. */
	readonly changes: readonly TimedChange[];
	/** In the order made. */
	readonly interventions?: readonly Intervention[];
	/** The decisions that the file holds, if it is a recording. */
	readonly recording?: Recording;
	/** Where a snapshot opens. Up to there the recording's starts are given, not decided. */
	readonly opensAt?: Position;
	/** For a log that is cut from a longer history: the time in which it is complete, which the figures are for. */
	readonly window?: {readonly from: number; readonly to: number};
	/** Whether the hosts are only those that the log shows, at the most that it shows of each. */
	readonly isClusterInferred?: boolean;
	/** The one of `notes` that says so, which goes when real hosts are given. */
	readonly inferredNote?: string;
	/** For a log whose record does not fit on the hosts that it states: those on which it is shown. */
	readonly recordedMachine?: {readonly stated: Site['hosts']; readonly hosts: Site['hosts']; readonly note: string};
	/** Whether jobs become eligible and start as the log says, while the policy is only asked what it would do. */
	readonly isGuided?: boolean;
	readonly live?: Live;
	/** The scheduler's speed-ups that are switched off, or `all`. No result depends on it. */
	readonly without?: readonly string[];
	readonly calendar?: Calendar;
	/** Jobs of the file that are not replayed, counted by cause. */
	readonly skipped: Readonly<Record<string, number>>;
	/** Jobs that are replayed with something raised or filled in, counted by cause. */
	readonly adjusted: Readonly<Record<string, number>>;
	/** What was inferred, as sentences for the summary and the screen. */
	readonly notes: readonly string[];
}

/** With the jobs that a snapshot's branch submitted. */
export function allJobs({jobs, interventions = []}: Workload): JobTable {
	return interventions.reduce((table, {change}) => ('table' in change ? change.table : table), jobs);
}
