import type {Work} from '../base/work.js';
import {type Checkpoint, Engine} from '../engine/engine.js';
import type {Observer} from '../engine/observer.js';
import {ReasonTracker} from '../engine/reason-tracker.js';
import {comparePositions, type Position, type ReplayEvent} from '../model/events.js';
import type {Workload} from '../model/workload.js';
import {type History, playTo} from './history.js';
import {eventText, moveTexts, noMoves, pendTexts, type RoundMoves} from './log-text.js';
import {type LogEntry, RoundLog} from './round-log.js';

/** How far the round log can be scrolled back. */
export const LOG_CAPACITY = 5000;
const DETAIL_SHOWN = 200;
/** When runs of identical rounds leave too few entries, it begins this many times as far back, and faster each time. */
const WIDENING = 4;

export interface DetailLine {
	readonly kind: 'event' | 'decision';
	readonly text: string;
}

/**
 * The round log and the pending reasons, worked out when someone looks: a second engine trails the replay, and skips
 * ahead by checkpoints, so the replay itself runs unobserved at full speed.
 */
export class Narrator {
	readonly reasons: ReasonTracker;
	readonly engine: Engine;
	private readonly history: History;
	private readonly log: RoundLog;
	private readonly observers: readonly Observer[];
	private stopsObserving: (() => void)[];
	private closed: LogEntry[] = [];
	/** Where the entries begin. */
	private origin: Position = {round: 0, events: 0};
	/** Events since the last round, and that round. Its `pends` cost a look at the whole queue, so they are kept. */
	private events: ReplayEvent[] = [];
	private last: {events: ReplayEvent[]; moves: RoundMoves; pends?: string[]} = {events: [], moves: noMoves};

	constructor(workload: Workload, history: History) {
		const engine = new Engine(workload);
		this.engine = engine;
		this.history = history;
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

	/** Catches up with the replay, holding the last `wanted` entries of its log, or as many as `mostRounds` make. */
	*follow({round, events}: Position, wanted = 1, mostRounds = Infinity): Work {
		const {engine, history} = this;
		const present = {round, events};
		// From before the last round's events, so that it has seen all of that round.
		const lastRoundBegan = {round: round - 1, events: 0};
		const nearest = history.latest(checkpoint => comparePositions(checkpoint, lastRoundBegan) <= 0);
		const previous = history.latest(checkpoint => comparePositions(checkpoint, nearest) < 0);
		if (comparePositions(engine, present) > 0 || comparePositions(engine, previous) < 0) this.restart(nearest);
		let rounds = Math.min(Math.ceil(1.5 * wanted) + 2, mostRounds);
		yield* this.tell(present, rounds);
		const mayWiden = () => round - this.origin.round < mostRounds || this.entries.length === 0;
		for (let factor = WIDENING; this.isShortOf(wanted) && mayWiden(); factor *= WIDENING) {
			rounds = Math.max(rounds, factor * (round - this.origin.round));
			const beginning = {round: round - rounds, events: 0};
			this.restart(history.latest(checkpoint => comparePositions(checkpoint, beginning) <= 0));
			yield* this.tell(present, rounds);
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
		// The first rounds told may be the tail of a run that began before them.
		const [first] = all;
		const isCut =
			first?.kind === 'rollup' && !first.started && first.round > 1 && first.round === this.origin.round + 1;
		return all.slice(Math.max(isCut ? 1 : 0, all.length - LOG_CAPACITY));
	}

	/** Every event and decision of the round just held; or, between its events, those of the next so far. */
	get detail(): DetailLine[] {
		const {state, events} = this.engine;
		const lines = (kind: DetailLine['kind'], texts: string[]) => texts.map(text => ({kind, text}));
		const bounded = <Item>(items: readonly Item[], textOf: (item: Item) => string) => [
			...items.slice(0, DETAIL_SHOWN).map(textOf),
			...(items.length > DETAIL_SHOWN ? [`… ${items.length - DETAIL_SHOWN} more`] : []),
		];
		const happened = lines(
			'event',
			bounded(events > 0 ? this.events : this.last.events, event => eventText(state.jobs, event)),
		);
		if (events > 0) return happened;
		this.last.pends ??= pendTexts(state, this.reasons);
		return [
			...happened,
			...lines('decision', [...moveTexts(state, this.last.moves, DETAIL_SHOWN), ...this.last.pends]),
		];
	}

	/** Observes only the last `rounds` on the way, since each costs a look at the whole queue. */
	private *tell(present: Position, rounds: number): Work {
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
