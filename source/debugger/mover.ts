import type {Work} from '../base/work.js';
import {Next} from '../engine/engine.js';
import {stepsAfter} from '../engine/slices.js';
import {comparePositions, type Position} from '../model/events.js';
import type {Breakpoints, Hits} from './breakpoints/breakpoints.js';
import {hasReached} from './history.js';
import {paced} from './paced.js';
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

/** One move forward along a timeline, leaving checkpoints as it goes. */
class Move {
	private hits?: Hits;
	private stepsASlice = 1;
	private readonly timeline: Timeline;
	private readonly options: MoveOptions;
	private readonly breakpoints?: Breakpoints;
	private readonly position: Position;
	private readonly time: number;
	private readonly progress?: number;
	private eventsLeft: number;
	private isAtStop: boolean;

	constructor(timeline: Timeline, goal: Goal, options: MoveOptions) {
		this.timeline = timeline;
		this.options = options;
		this.breakpoints = options.breakpoints?.arm(timeline) ? options.breakpoints : undefined;
		timeline.keepLiveReasons(!!(options.needsReasons || this.breakpoints?.needLiveReasons));
		this.position = goal.position ?? theEnd;
		this.time = goal.time ?? Infinity;
		this.progress = goal.progress;
		this.eventsLeft = goal.events ?? Infinity;
		this.isAtStop = !!options.isAtStop;
	}

	*run(): Work<Hits | undefined> {
		while (this.slice()) yield;
		return this.hits;
	}

	/** Whether there is more to do. */
	private slice(): boolean {
		const {engine, history} = this.timeline;
		const {stepsASlice} = this;
		const began = performance.now();
		let steps = 0;
		while (steps < stepsASlice && this.step()) steps++;
		const elapsed = performance.now() - began;
		history.notePlay(engine, elapsed);
		this.stepsASlice = stepsAfter(stepsASlice, elapsed);
		return steps === stepsASlice;
	}

	private step(): boolean {
		const {timeline, breakpoints, options} = this;
		const {engine} = timeline;
		const next = engine.peek();
		if (hasReached(engine, next, this.position) || engine.nextTime > this.time || this.eventsLeft === 0) return false;
		if (this.progress !== undefined && engine.events === 0 && timeline.progress >= this.progress) return false;
		if (next === Next.Round || next === Next.IdleRound) {
			const afterRound = options.aroundRound?.();
			const lastRound = options.showsEachRound ? engine.round + 1 : (breakpoints?.idleLimit(engine.round) ?? Infinity);
			engine.perform(next, Math.min(lastRound, this.position.round), this.time);
			afterRound?.();
			this.hits = breakpoints?.afterRound(timeline, timeline.lastStarts);
		} else {
			this.hits = this.isAtStop ? undefined : breakpoints?.beforeEvent(timeline);
			if (!this.hits) engine.perform(next);
			this.eventsLeft--;
		}
		this.isAtStop = false;
		return !this.hits;
	}
}

/** Returns the breakpoints that ended it early, if any did. */
export function* moveForward(timeline: Timeline, goal: Goal, options: MoveOptions = {}): Work<Hits | undefined> {
	return yield* paced(new Move(timeline, goal, options).run());
}

export function* moveTo(timeline: Timeline, position: Position): Work {
	timeline.history.approach(timeline.engine, position);
	yield* moveForward(timeline, {position});
}

/** Goes to the last stop before the present, replaying one stretch between checkpoints at a time; else to the start. */
export function* moveBackToStop(timeline: Timeline, breakpoints: Breakpoints): Work<Hits | undefined> {
	const {engine, history} = timeline;
	const present = {round: engine.round, events: engine.events};
	for (let end: Position = present; end.round > 0 || end.events > 0; ) {
		const from = history.latest(checkpoint => comparePositions(checkpoint, end) < 0);
		let last: {hits: Hits; position: Position} | undefined;
		engine.restore(from);
		for (let hits: Hits | undefined; ; ) {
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
