import type {JobTable} from './jobs.js';
import type {Site} from './site.js';

export const structuralEvents = [
	'JOB_PUSH',
	'JOB_UPDATE',
	'JOB_KILL',
	'JOB_HOLD',
	'JOB_RELEASE',
	'HOST_ADD',
	'HOST_CLOSE',
	'HOST_OPEN',
	'HOST_FAIL',
	'CONFIG',
] as const;
export const eventTypes = [...structuralEvents, 'JOB_FINISH', 'TIMER'] as const;
export type EventType = (typeof eventTypes)[number];

export function isStructural(type: EventType): boolean {
	return type !== 'JOB_FINISH' && type !== 'TIMER';
}

/** Rows `[from, to)` of the job table. */
export type JobRange = readonly [from: number, to: number];

/** Something done to the cluster or its jobs from outside: by a scenario's `events`, or in the debugger. */
export type Change =
	| {readonly type: 'JOB_KILL' | 'JOB_HOLD' | 'JOB_RELEASE'; readonly jobs: readonly JobRange[]}
	/** `table` is the job table with the change made; `jobs` are the rows that are new or differ. */
	| {readonly type: 'JOB_PUSH' | 'JOB_UPDATE'; readonly jobs: readonly JobRange[]; readonly table: JobTable}
	/** `hosts` is a host list. */
	| {readonly type: 'HOST_CLOSE' | 'HOST_OPEN' | 'HOST_FAIL'; readonly hosts: string}
	/** `settings` replaces those keys of the site; `text` is how it was asked for, such as `policy=easy`. */
	| {
			readonly type: 'CONFIG' | 'HOST_ADD';
			readonly settings: Partial<Site>;
			readonly text: string;
			readonly origin?: Origin;
	  };

/** What changed the settings, if no assignment did: added hosts or a cluster file, or the opening of a log's window. */
type Origin = 'cluster' | 'window';

export interface TimedChange {
	readonly at: number;
	readonly change: Change;
}

/** A place in a replay: after `round` rounds, and `events` events since the last of them. */
export interface Position {
	readonly round: number;
	readonly events: number;
}

export function comparePositions(a: Position, b: Position): number {
	return a.round - b.round || a.events - b.events;
}

/** A change made in the debugger. It takes effect where it was made, in a round of its own. */
export interface Intervention extends Position {
	readonly change: Change;
}

/** An event as observers see it. */
export interface ReplayEvent {
	readonly type: EventType;
	readonly time: number;
	readonly jobs: readonly JobRange[];
	/** The hosts, the setting or the timer. */
	readonly detail: string;
}
