import {finish, type Work} from '../base/work.js';
import {type Checkpoint, type Engine, Next} from '../engine/engine.js';
import {comparePositions, type Position} from '../model/events.js';

const MOST_CHECKPOINTS = 720;
const MOST_BYTES = 160 * 2 ** 20;
/** However large they are. */
const FEWEST_CHECKPOINTS = 16;
/** With its ranges. Neighbouring checkpoints share some allocations, so this errs on the high side. */
const BYTES_AN_ALLOCATION = 200;
/** A restore makes every class of pending jobs anew. Playing from an earlier checkpoint for this long is no slower. */
const MILLISECONDS_A_CLASS = 0.002;
const JOBS_A_CLASS = 40;
/** Checkpoints take at most this share of the time spent playing. */
const OVERHEAD = 1 / 16;

const bytesOf = ({state}: Checkpoint) => BYTES_AN_ALLOCATION * state.allocations.length + 4 * state.pending.length;

/** What a restore and a round's reasons cost: the classes of jobs in the queue, with many alike jobs counting as one more. */
export function queueWeight({state: {waiting}}: Engine): number {
	return waiting.queue.classes.blocks.reduce((count, {classes}) => count + classes.length, waiting.size / JOBS_A_CLASS);
}

/** Checkpoints of what has been played. Any moment is the nearest one, run forward. */
export class History {
	private checkpoints: Checkpoint[];
	/** In milliseconds of play, since that is what going back has to repeat. */
	private spacing = 2;
	private sinceLast = 0;
	private lastCost = 0;
	private restoreCost = 0;

	constructor(checkpoints: Checkpoint[]) {
		this.checkpoints = checkpoints;
	}

	/** The engine has played for this many milliseconds. */
	notePlay(engine: Engine, milliseconds: number): void {
		if (comparePositions(engine, this.checkpoints[this.checkpoints.length - 1]) <= 0) return;
		this.sinceLast += milliseconds;
		if (this.sinceLast < Math.max(this.spacing, this.lastCost / OVERHEAD, this.restoreCost)) return;
		const began = performance.now();
		this.checkpoints.push(engine.save());
		this.lastCost = Math.min(performance.now() - began, 2 * this.lastCost + 0.1);
		this.restoreCost = MILLISECONDS_A_CLASS * queueWeight(engine);
		this.sinceLast = 0;
		if (!this.isFull) return;
		this.checkpoints = this.checkpoints.filter((_, index) => index % 2 === 0);
		this.spacing *= 2;
	}

	/** The last checkpoint that passes a test which all earlier ones pass too; else the first. */
	latest(passes: (checkpoint: Checkpoint) => boolean): Checkpoint {
		return this.checkpoints.findLast(passes) ?? this.checkpoints[0];
	}

	/** The history of a replay that goes another way from here. */
	branchAt(position: Position): History {
		return new History(this.checkpoints.filter(checkpoint => comparePositions(checkpoint, position) <= 0));
	}

	/** Restores the nearest checkpoint, unless the engine is nearer. */
	approach(engine: Engine, target: Position): void {
		const checkpoint = this.latest(candidate => comparePositions(candidate, target) <= 0);
		if (comparePositions(engine, target) > 0 || comparePositions(engine, checkpoint) < 0) engine.restore(checkpoint);
	}

	/** Takes an engine to a place that has been played. */
	seek(engine: Engine, target: Position): void {
		this.approach(engine, target);
		finish(playTo(engine, target));
	}

	private get isFull(): boolean {
		const {checkpoints} = this;
		if (checkpoints.length > MOST_CHECKPOINTS) return true;
		return (
			checkpoints.length > FEWEST_CHECKPOINTS &&
			checkpoints.reduce((bytes, each) => bytes + bytesOf(each), 0) > MOST_BYTES
		);
	}
}

/** Whether an engine has come to `target`. With more events than there are, that is just before the next round. */
export function hasReached(engine: Engine, next: Next, {round, events}: Position): boolean {
	if (next === Next.End || engine.round !== round) return next === Next.End || engine.round > round;
	return engine.events >= events || next === Next.Round || next === Next.IdleRound;
}

export function* playTo(engine: Engine, target: Position): Work {
	for (let next = engine.peek(); !hasReached(engine, next, target); next = engine.peek()) {
		engine.perform(next, target.round);
		if (next === Next.Round) yield;
	}
}
