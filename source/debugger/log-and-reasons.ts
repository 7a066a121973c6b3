import type {Work} from '../base/work.js';
import {type Checkpoint, Engine} from '../engine/engine.js';
import type {Observer} from '../engine/observer.js';
import {ReasonTracker} from '../engine/reason-tracker.js';
import {comparePositions, type Position, type ReplayEvent} from '../model/events.js';
import type {Workload} from '../model/workload.js';
import type {RoundMoves} from '../scheduler/index.js';
import {type History, playTo} from './history.js';
import {eventLine, type LogLine, moveLines, noMoves, pendLines} from './log-text.js';
import {type LogEntry, RoundLog} from './round-log.js';

/** How far the round log can be scrolled back. */
export const LOG_CAPACITY = 5000;
const DETAIL_SHOWN = 200;
/** Identical rounds share an entry. If that leaves too few, it replays from this many times as far back, then farther. */
const WIDENING = 4;

/** A line about the last round, with the event that it tells of, if any. */
interface DetailLine {
	readonly line: LogLine;
	readonly event?: ReplayEvent;
}

/**
 * The round log and the pending reasons, worked out when someone looks: a second engine trails the replay, and skips
 * ahead by checkpoints, so the replay itself runs unobserved at full speed.
 */
export class LogAndReasons {
	readonly reasons: ReasonTracker;
	readonly engine: Engine;
	private readonly log: RoundLog;
	private readonly observers: readonly Observer[];
	private stopsObserving: (() => void)[];
	private closed: LogEntry[] = [];
	/** Where the entries begin. */
	private origin: Position = {round: 0, events: 0};
	/** Those since the last round. */
	private events: ReplayEvent[] = [];
	/** The last round. Its PEND lines cost a pass over the whole queue, so they are kept once made. */
	private last: {events: ReplayEvent[]; moves: RoundMoves; pends?: LogLine[]} = {events: [], moves: noMoves};

	constructor(
		workload: Workload,
		private readonly history: History,
	) {
		const engine = new Engine(workload);
		this.engine = engine;
		this.reasons = new ReasonTracker(engine);
		this.log = new RoundLog(engine, this.reasons, entry => this.keep(entry));
		const endRound = ({resumptions, evictions, starts}: RoundMoves) => {
			this.last = {events: this.events, moves: {resumptions, evictions, starts}};
			this.events = [];
		};
		const detail: Observer = {
			event: event => void this.events.push(event),
			round: () => endRound(engine.state.scheduler.moves),
			idleRounds: () => endRound(noMoves),
		};
		this.observers = [this.reasons, this.log, detail];
		this.stopsObserving = this.observers.map(observer => engine.observe(observer));
	}

	/** Goes to a place, and collects the last `wanted` entries before it, from no more than about `mostRounds` rounds. */
	*follow({round, events}: Position, wanted = 1, mostRounds = Infinity): Work {
		const {engine, history} = this;
		const present = {round, events};
		// From before the last round's events, so that it has seen all of that round.
		const lastRoundBegan = {round: round - 1, events: 0};
		const nearest = history.latest(checkpoint => comparePositions(checkpoint, lastRoundBegan) <= 0);
		const previous = history.latest(checkpoint => comparePositions(checkpoint, nearest) < 0);
		if (comparePositions(engine, present) > 0 || comparePositions(engine, previous) < 0) this.restart(nearest);
		let rounds = Math.min(Math.ceil(1.5 * wanted) + 2, mostRounds);
		yield* this.playLogging(present, rounds);
		const mayWiden = () => round - this.origin.round < mostRounds || this.entries.length === 0;
		for (let factor = WIDENING; this.isShortOf(wanted) && mayWiden(); factor *= WIDENING) {
			rounds = Math.max(rounds, factor * (round - this.origin.round));
			const beginning = {round: round - rounds, events: 0};
			this.restart(history.latest(checkpoint => comparePositions(checkpoint, beginning) <= 0));
			yield* this.playLogging(present, rounds);
		}
	}

	isShortOf(entries: number): boolean {
		return !this.isFromTheStart && this.entries.length < Math.min(entries, LOG_CAPACITY);
	}

	restart(checkpoint: Checkpoint): void {
		this.engine.restore(checkpoint);
		this.beginHere();
	}

	/** Whether the entries reach back to the first round. */
	get isFromTheStart(): boolean {
		return this.origin.round === 0 && this.origin.events === 0 && this.closed.length < LOG_CAPACITY;
	}

	/** Oldest first. The last may be a run that is still open. */
	get entries(): LogEntry[] {
		const all = this.log.open ? [...this.closed, this.log.open] : this.closed;
		// The first rounds logged may be the tail of a run that began before them.
		const [first] = all;
		const isCut =
			first?.kind === 'rollup' && !first.started && first.round > 1 && first.round === this.origin.round + 1;
		return all.slice(Math.max(isCut ? 1 : 0, all.length - LOG_CAPACITY));
	}

	/** Every event and decision of the round just held; or, between its events, those of the next so far. */
	get detail(): DetailLine[] {
		const {state, events} = this.engine;
		const happened = events > 0 ? this.events : this.last.events;
		const lines: DetailLine[] = happened
			.slice(0, DETAIL_SHOWN)
			.map(event => ({line: eventLine(state.jobs, event), event}));
		if (happened.length > DETAIL_SHOWN) lines.push({line: [[`… ${happened.length - DETAIL_SHOWN} more`]]});
		if (events > 0) return lines;
		this.last.pends ??= pendLines(state, this.reasons);
		return [
			...lines,
			...[...moveLines(state, this.last.moves, DETAIL_SHOWN), ...this.last.pends].map(line => ({line})),
		];
	}

	/** Logs only the last `rounds` on the way to `present`, since each costs a pass over the whole queue. */
	private *playLogging(present: Position, rounds: number): Work {
		const {engine} = this;
		if (engine.round < present.round - rounds) {
			for (const stop of this.stopsObserving) stop();
			yield* playTo(engine, {round: present.round - rounds, events: 0});
			this.stopsObserving = this.observers.map(observer => engine.observe(observer));
			this.log.restored();
			this.beginHere();
		}
		yield* playTo(engine, present);
	}

	private beginHere(): void {
		this.origin = {round: this.engine.round, events: this.engine.events};
		this.closed = [];
		this.events = [];
		this.last = {events: [], moves: noMoves};
	}

	private keep(entry: LogEntry): void {
		if (this.closed.push(entry) > 2 * LOG_CAPACITY) this.closed = this.closed.slice(-LOG_CAPACITY - 1);
	}
}

/** The log up to a place that has been played, from an engine of its own, so that the replay may move meanwhile. */
export function* replayLog(
	{engine, history}: {engine: Engine; history: History},
	place: Position,
	entries: number,
): Work<LogAndReasons> {
	const log = new LogAndReasons(engine.workload, history);
	yield* log.follow(place, entries);
	return log;
}
