import type {ReplayEvent} from '../model/events.js';
import type {Ending} from '../model/jobs.js';
import type {Run} from '../scheduler/cluster/allocation.js';
import type {Eviction} from '../scheduler/moves.js';
import type {WalkObserver} from '../scheduler/round.js';

/** Watches a replay, and changes nothing in it. */
export interface Observer extends WalkObserver {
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

/** The observers as the one that a walk takes; undefined if none of them looks on. */
export function joinWalkObservers(observers: readonly Observer[]): WalkObserver | undefined {
	const watching = observers.filter(observer => observer.afterWalk);
	if (watching.length <= 1) return watching[0];
	const wanting = watching.filter(observer => observer.wantsReservation);
	return {
		beforeMove(job, starts) {
			for (const observer of watching) observer.beforeMove?.(job, starts);
		},
		beforeStartOutOfTurn(job) {
			for (const observer of watching) observer.beforeStartOutOfTurn?.(job);
		},
		beforeClaim(job) {
			for (const observer of watching) observer.beforeClaim?.(job);
		},
		afterWalk() {
			for (const observer of watching) observer.afterWalk?.();
		},
		wantsReservation:
			wanting.length > 0 ? job => wanting.some(observer => observer.wantsReservation?.(job)) : undefined,
	};
}
