import type {Work} from '../base/work.js';
import {Next} from '../engine/engine.js';
import {stepsAfter} from '../engine/slices.js';
import {comparePositions, type Position} from '../model/events.js';
import type {Breakpoints, Hits} from './breakpoints/breakpoints.js';
import {hasReached} from './history.js';
import {inSlices} from './in-slices.js';
import type {Timeline} from './timeline.js';

/** Where a move ends: at whichever comes first. */
export interface Goal {
	readonly position?: Position;
	/** After everything at this time. */
	readonly time?: number;
	/** After this many more events. */
	readonly events?: number;
	/** At the end of the first round that has come this far along the timeline. */
	readonly progress?: number;
}

export interface MoveOptions {
	readonly breakpoints?: Breakpoints;
	/** Whether the move begins at a stop before an event, which must not stop it again. */
	readonly isAtStop?: boolean;
	/** Whether idle rounds pass one by one. */
	readonly showsEachRound?: boolean;
	/** Whether an observer reads the timeline's live reasons. */
	readonly needsReasons?: boolean;
	/** Called before each round. What it returns is called after it. */
	readonly aroundRound?: () => () => void;
}

const theEnd = {round: Infinity, events: 0};

/** Plays forward, leaving checkpoints as it goes. Returns the breakpoints that ended it early, if any did. */
export function* moveForward(timeline: Timeline, goal: Goal, options: MoveOptions = {}): Work<Hits | undefined> {
	const {engine, history} = timeline;
	const {position = theEnd, time = Infinity, progress} = goal;
	const breakpoints = options.breakpoints?.arm(timeline) ? options.breakpoints : undefined;
	let eventsLeft = goal.events ?? Infinity;
	let {isAtStop} = options;
	let hits: Hits | undefined;
	timeline.keepLiveReasons(!!(options.needsReasons || breakpoints?.needLiveReasons));
	timeline.ranTo = undefined;

	/** Takes one event or round, and says whether to go on. */
	function step(): boolean {
		const next = engine.peek();
		if (hasReached(engine, next, position) || engine.nextTime > time || eventsLeft === 0) return false;
		if (progress !== undefined && engine.events === 0 && timeline.progress >= progress) return false;
		if (next === Next.Round || next === Next.IdleRound) {
			const afterRound = options.aroundRound?.();
			const lastRound = options.showsEachRound ? engine.round + 1 : (breakpoints?.idleLimit(engine.round) ?? Infinity);
			engine.perform(next, Math.min(lastRound, position.round), time);
			afterRound?.();
			hits = breakpoints?.afterRound(timeline, timeline.lastStarts);
		} else {
			hits = isAtStop ? undefined : breakpoints?.beforeEvent(timeline);
			if (!hits) engine.perform(next);
			eventsLeft--;
		}
		isAtStop = false;
		return !hits;
	}

	yield* inSlices(repeat(step, milliseconds => history.notePlay(engine, milliseconds)));
	return hits;
}

/** Calls `step` until it says no, in batches, so that the clock is seldom read. */
function* repeat(step: () => boolean, afterBatch: (milliseconds: number) => void): Work {
	for (let batch = 1; ; yield) {
		const began = performance.now();
		let steps = 0;
		while (steps < batch && step()) steps++;
		const elapsed = performance.now() - began;
		afterBatch(elapsed);
		if (steps < batch) return;
		batch = stepsAfter(batch, elapsed);
	}
}

export function* moveTo(timeline: Timeline, position: Position): Work {
	timeline.history.approach(timeline.engine, position);
	yield* moveForward(timeline, {position});
}

/** Goes to the last stop before the present, replaying one stretch between checkpoints at a time; else to the start. */
export function* moveBackToStop(timeline: Timeline, breakpoints: Breakpoints): Work<Hits | undefined> {
	const {engine, history} = timeline;
	const present = {round: engine.round, events: engine.events};
	for (let end: Position = present; end.round > 0 || end.events > 0;) {
		const from = history.latest(checkpoint => comparePositions(checkpoint, end) < 0);
		let last: {hits: Hits; position: Position} | undefined;
		engine.restore(from);
		for (let hits: Hits | undefined; ;) {
			hits = yield* moveForward(timeline, {position: end}, {breakpoints, isAtStop: !!hits?.[0].event});
			if (!hits || comparePositions(engine, present) >= 0) break;
			last = {hits, position: {round: engine.round, events: engine.events}};
		}
		if (last) {
			yield* moveTo(timeline, last.position);
			return last.hits;
		}
		end = from;
	}
	yield* moveTo(timeline, {round: 0, events: 0});
	return undefined;
}
