import {finish, type Work} from '../base/work.js';
import {type Checkpoint, type Engine, Next} from '../engine/engine.js';
import {SparseCheckpoints} from '../engine/sparse-checkpoints.js';
import {comparePositions, type Position} from '../model/events.js';

const MOST_CHECKPOINTS = 720;
const FIRST_SPACING_MILLISECONDS = 2;
const MOST_BYTES = 160 * 2 ** 20;
/** So many are kept however large they are. */
const FEWEST_CHECKPOINTS = 16;
/** A running job with its hosts. Neighbouring checkpoints share some, so this errs on the high side. */
const BYTES_AN_ALLOCATION = 200;
/** What a restore spends on each class of pending jobs. Checkpoints closer than a restore takes would save nothing. */
const MILLISECONDS_A_CLASS = 0.002;
const JOBS_A_CLASS = 40;
/** Checkpoints take at most this share of the time spent playing. */
const OVERHEAD = 1 / 16;

const bytesOf = ({state}: Checkpoint) =>
	BYTES_AN_ALLOCATION * state.scheduler.allocations.length + 4 * state.pending.length;
const areTooLarge = (all: readonly Checkpoint[]) =>
	all.length > FEWEST_CHECKPOINTS && all.reduce((bytes, each) => bytes + bytesOf(each), 0) > MOST_BYTES;

/** What a restore and a round's reasons cost: the classes of jobs in the queue, with many alike jobs counting as one more. */
export function queueWeight({state: {waiting, scheduler}}: Engine): number {
	return scheduler.classCount + waiting.size / JOBS_A_CLASS;
}

/** Checkpoints of what has been played. Any moment is the nearest one, run forward. */
export class History {
	/** Spaced in milliseconds of play, since that is what going back has to repeat. */
	private readonly checkpoints: SparseCheckpoints;
	private sinceLast = 0;
	private lastCost = 0;
	private restoreCost = 0;

	constructor(checkpoints: Checkpoint[]) {
		this.checkpoints = new SparseCheckpoints(MOST_CHECKPOINTS, FIRST_SPACING_MILLISECONDS, checkpoints);
	}

	/** Counts some time spent playing, and takes a checkpoint if one is due. */
	notePlay(engine: Engine, milliseconds: number): void {
		const {all, spacing} = this.checkpoints;
		if (comparePositions(engine, all[all.length - 1]) <= 0) return;
		this.sinceLast += milliseconds;
		if (this.sinceLast < Math.max(spacing, this.lastCost / OVERHEAD, this.restoreCost)) return;
		const began = performance.now();
		const checkpoint = engine.save();
		this.lastCost = Math.min(performance.now() - began, 2 * this.lastCost + 0.1);
		this.restoreCost = MILLISECONDS_A_CLASS * queueWeight(engine);
		this.sinceLast = 0;
		this.checkpoints.add(checkpoint, areTooLarge);
	}

	/** The last checkpoint that passes a test which all earlier ones pass too; else the first. */
	latest(passes: (checkpoint: Checkpoint) => boolean): Checkpoint {
		return this.checkpoints.all.findLast(passes) ?? this.checkpoints.all[0];
	}

	/** The history of a replay that goes another way from here. */
	branchAt(position: Position): History {
		return new History(this.checkpoints.all.filter(checkpoint => comparePositions(checkpoint, position) <= 0));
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
}

/** Whether an engine has come to `target`. A target with `events: Infinity` is just before the next round. */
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
