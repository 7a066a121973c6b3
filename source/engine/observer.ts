import type {ReplayEvent} from '../model/events.js';
import type {Ending} from '../model/jobs.js';
import type {Eviction, Run, Tracker, Watcher} from '../scheduler/index.js';

/** Watches a replay, and changes nothing in it. */
export interface Observer {
	/** These two hear the verdicts of each round, as it is decided. */
	readonly tracker?: Tracker;
	readonly watcher?: Watcher;
	/** A round has been decided, and is yet to be applied. */
	decided?(): void;
	/** The engine has been put back or forward to a checkpoint. */
	restored?(): void;
	/** After it has been applied. */
	event?(event: ReplayEvent): void;
	/** A job has ended; with no `run`, it was cancelled while it pended. */
	ended?(job: number, ending: Ending, run?: Run): void;
	/** A run has been cut short, and its job pends again. */
	requeued?(run: Run): void;
	/** A round has been decided and applied. */
	round?(starts: readonly Run[], evictions: readonly Eviction[]): void;
	/** This many rounds have passed in which nothing could change. */
	idleRounds?(count: number): void;
}
