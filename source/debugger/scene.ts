import type {Moment} from '../analysis/conditions.js';
import {finish} from '../base/work.js';
import type {Engine} from '../engine/engine.js';
import type {Outcomes} from '../engine/outcomes.js';
import type {ReasonTracker} from '../engine/reason-tracker.js';
import type {TraceLevel} from '../explain/trace.js';
import {inspectTurn, type Turn} from '../explain/turn.js';
import type {History} from './history.js';
import type {LogAndReasons} from './log-and-reasons.js';
import type {UsageSeries} from './usage-series.js';

/** One place in a replay, as panes and reports read it: the present of a `Timeline`, or a `FrozenScene`. */
export abstract class Scene {
	constructor(
		readonly engine: Engine,
		readonly outcomes: Outcomes,
		readonly history: History,
		readonly usage: UsageSeries,
		protected lastTurn?: {readonly key: string; readonly turn?: Turn},
	) {}

	/** The pending reasons, and the last `entries` of the round log. */
	abstract logAndReasons(entries?: number): LogAndReasons;

	/** An engine that stands just before a round that has been played; by default the last. */
	abstract before(round?: number): Engine;

	/** As `logAndReasons`, but soon enough for a key, so that with a long queue it may have fewer entries. */
	quickLog(entries: number): LogAndReasons {
		return this.logAndReasons(entries);
	}

	/** What a condition is evaluated against. */
	moment(): Moment {
		const {engine, outcomes} = this;
		let reasons: ReasonTracker | undefined;
		const reasonOf = (job: number) => {
			reasons ??= this.logAndReasons().reasons;
			return reasons.reasonOf(job);
		};
		return {engine, outcomes, time: engine.now, job: -1, reasonOf};
	}

	/** What became of a job in a round that has been played. Undefined if it was not pending then. */
	turnOf(job: number, level?: TraceLevel, round = this.engine.round): Turn | undefined {
		if (round === 0) return undefined;
		const key = `${job} ${level} ${round}`;
		if (this.lastTurn?.key !== key) this.lastTurn = {key, turn: inspectTurn(this.before(round), job, level)};
		return this.lastTurn.turn;
	}
}

/** Stays put while its timeline plays on. It borrows the engine of `log`, and is good until someone else moves that. */
export class FrozenScene extends Scene {
	constructor(
		{outcomes, history, usage}: Scene,
		private readonly log: LogAndReasons,
		private readonly mostRounds: number,
		private readonly engineBefore: (round: number) => Engine,
		lastTurn?: Scene['lastTurn'],
	) {
		super(log.engine, outcomes.asOf(log.engine), history, usage, lastTurn);
	}

	logAndReasons(entries?: number): LogAndReasons {
		finish(this.log.follow(this.engine, entries, this.mostRounds));
		return this.log;
	}

	before(round = this.engine.round): Engine {
		return this.engineBefore(round);
	}
}
