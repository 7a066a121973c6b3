import type {Run} from '../scheduler/cluster/allocation.js';
import type {Eviction} from '../scheduler/moves.js';
import type {WalkObserver} from '../scheduler/round.js';
import type {Engine} from './engine.js';
import {type ImposedRound, impose, imposedAt} from './imposed-round.js';

type Reviewer = (decided: readonly Run[], evictions: readonly Eviction[]) => ImposedRound | undefined;

/** Rounds that are not simply decided and applied: those that are rehearsed, checked first, or given by a recording. */
export class Review {
	/** Sees each round once it is decided, while the engine still stands before it, and may give another in its place. */
	reviewer: Reviewer | undefined = undefined;
	/** Whether the reviewer is looking at a round now. */
	isUnderWay = false;
	private wasRehearsed = false;

	constructor(private readonly engine: Engine) {}

	/** Decides the round that is next, for an observer to see, and takes it back. */
	rehearse(observer: WalkObserver): void {
		const {engine} = this;
		const {scheduler} = engine.state;
		this.wasRehearsed = this.isUnderWay;
		if (this.isUnderWay) scheduler.retract();
		else engine.peek();
		scheduler.queue.advance(engine.nextTime, true);
		scheduler.decide(engine.nextTime, observer);
		scheduler.retract();
	}

	/** Makes the moves of the round that is being held: the recording's, the reviewer's, or else the scheduler's. */
	settle(observer: WalkObserver | undefined): void {
		const {engine, reviewer} = this;
		const {state, now} = engine;
		const {recording, opensAt} = engine.workload;
		const isPast = recording && opensAt && engine.round < opensAt.round;
		const decided = state.scheduler.decide(now, observer);
		this.isUnderWay = true;
		const reviewed = reviewer?.(decided, state.scheduler.moves.evictions);
		this.isUnderWay = false;
		const imposed = isPast ? imposedAt(state, recording, engine.nextMoment) : reviewed;
		if (imposed) impose(state, imposed, decided, now);
		// A reviewer that rehearsed has taken the round back.
		else if (this.wasRehearsed) state.scheduler.decide(now);
		this.wasRehearsed = false;
	}
}
