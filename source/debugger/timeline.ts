import type {Moment} from '../analysis/conditions.js';
import {finish, type Work} from '../base/work.js';
import {Engine} from '../engine/engine.js';
import {Outcomes} from '../engine/outcomes.js';
import {ReasonTracker} from '../engine/reason-tracker.js';
import type {TraceLevel} from '../explain/trace.js';
import {inspectTurn, type Turn} from '../explain/turn.js';
import {explainWait, type Wait} from '../explain/why/wait.js';
import type {Position} from '../model/events.js';
import type {Workload} from '../model/workload.js';
import type {Run} from '../scheduler/cluster/allocation.js';
import {History, queueWeight} from './history.js';
import {Narrator} from './narrator.js';
import {Series} from './series.js';

/** From this many classes of pending jobs, it takes long to give a round its reasons. */
const MANY_CLASSES = 2000;
/** Classes times rounds. */
const REASONS_A_GLANCE = 150_000;

/** One course of events, the original or a branch: the engine that stands at the present, and the ways to look at it. */
export class Timeline {
	readonly engine: Engine;
	readonly history: History;
	readonly outcomes: Outcomes;
	readonly series: Series;
	/** What the last round that was played started. */
	lastStarts: readonly Run[] = [];
	private trailingNarrator?: Narrator;
	private inspectingEngine?: Engine;
	private tracker?: ReasonTracker;
	private stopKeepingReasons?: () => void;
	/** For a still: how many rounds were narrated. */
	private mostRounds?: number;
	private lastTurn?: {readonly key: string; readonly turn?: Turn};

	/** With `parent`, it shares that one's past and begins at its present. */
	constructor(workload: Workload, parent?: Timeline) {
		const engine = new Engine(workload);
		if (parent) engine.restore(parent.engine.save());
		this.engine = engine;
		this.history = parent?.history.branchAt(engine) ?? new History([engine.save()]);
		this.outcomes = new Outcomes(engine);
		if (parent) this.outcomes.adoptPast(parent.outcomes);
		this.series = new Series(engine, parent?.series);
		engine.observe(this.outcomes);
		engine.observe(this.series);
		const noteStarts = (starts: readonly Run[]) => {
			this.lastStarts = starts;
		};
		engine.observe({round: noteStarts, idleRounds: () => noteStarts([])});
	}

	/** From 0 to 1: half for the jobs submitted, half for those that have ended. */
	get progress(): number {
		const {nextJob, firstAdded, waiting, runningCount} = this.engine.state;
		return this.engine.isComplete ? 1 : Math.max(0, 2 * nextJob - waiting.size - runningCount) / (2 * firstAdded || 1);
	}

	/** The pending reasons and at least `entries` of the round log, as of the present. */
	narrate(entries?: number, mostRounds = this.mostRounds): Narrator {
		finish(this.narrator.follow(this.engine, entries, mostRounds));
		return this.narrator;
	}

	/** The same at once, so that with a long queue it may be short of entries. */
	glance(entries: number): Narrator {
		return this.narrate(entries, this.mostRounds ?? this.roundsAGlance);
	}

	/** Finds the entries that a glance is short of. The replay must not move meanwhile. */
	*narrateFully(entries: number): Work {
		this.trailingNarrator = yield* this.narrateApart(this.engine, entries);
	}

	/** A narrator of its own for a place that has been played. The replay may move meanwhile. */
	*narrateApart(place: Position, entries: number): Work<Narrator> {
		const narrator = new Narrator(this.engine.workload, this.history);
		yield* narrator.follow(place, entries);
		return narrator;
	}

	/** How many rounds can be narrated at once: all of them, unless the queue is long. */
	private get roundsAGlance(): number {
		const classes = queueWeight(this.engine);
		return classes < MANY_CLASSES ? Infinity : Math.max(2, Math.floor(REASONS_A_GLANCE / classes));
	}

	/**
	 * The present, only to be looked at, which stays while this timeline plays on: the narrator's engine stands in for
	 * its own, until something else is narrated. With a long queue it has fewer `entries` of the round log, and may lag.
	 * The still before it can be looked at until this work is done.
	 */
	*still(entries: number, isAtFullSpeed: boolean): Work<Timeline> {
		const mostRounds = this.roundsAGlance;
		const last = this.engine.round - 1;
		const checkpoint = this.history.latest(({round}) => round < last);
		const told = this.narrator.engine.round <= this.engine.round ? this.narrator.engine.round : -1;
		const isFarBehind = checkpoint.round > told;
		if (mostRounds === Infinity || told >= last || !(isFarBehind || isAtFullSpeed)) {
			this.narrate(entries, mostRounds);
			return this.narrated({mostRounds, inspectingEngine: this.inspector});
		}
		// Soon after a checkpoint, which saves playing from there again; and just before a round, which the same engine
		// can then rehearse.
		const place = {round: Math.min(Math.max(checkpoint.round, told) + mostRounds, last), events: Infinity};
		if (isFarBehind) {
			const fresh = new Narrator(this.engine.workload, this.history);
			fresh.restart(checkpoint);
			yield;
			finish(fresh.follow(place, entries, mostRounds));
			yield;
			this.trailingNarrator = fresh;
			this.inspectingEngine = undefined;
		} else finish(this.narrator.follow(place, entries, mostRounds));
		const {engine} = this.narrator;
		return this.narrated({mostRounds, before: () => engine, lastTurn: undefined});
	}

	/** The engine's own reasons, which are right after each round for which it keeps them. */
	get liveReasons(): ReasonTracker {
		this.tracker ??= new ReasonTracker(this.engine);
		return this.tracker;
	}

	/** For whoever needs reasons in every round. With a long queue they cost far more than the round. */
	keepLiveReasons(areWanted: boolean): void {
		if (areWanted) this.stopKeepingReasons ??= this.engine.observe(this.liveReasons);
		else {
			this.stopKeepingReasons?.();
			this.stopKeepingReasons = undefined;
		}
	}

	/** The present, for a condition. */
	moment(): Moment {
		let reasons: ReasonTracker | undefined;
		const reasonOf = (job: number) => {
			reasons ??= this.narrate().reasons;
			return reasons.reasonOf(job);
		};
		return {...this.liveMoment(), reasonOf};
	}

	/** The same in the middle of a move, when only the engine's own reasons are at hand. */
	liveMoment(time = this.engine.now): Moment {
		const {engine, outcomes, tracker} = this;
		return {engine, outcomes, time, job: -1, reasonOf: job => tracker?.reasonOf(job)};
	}

	/** An engine that stands just before a round that has been played; by default the last. */
	before(round = this.engine.round): Engine {
		this.history.seek(this.inspector, {round: round - 1, events: Infinity});
		return this.inspector;
	}

	/** The job's whole wait, past and to come, worked out from the nearest checkpoint. */
	waitOf(job: number, at?: number): Work<Wait> {
		const from = this.history.latest(({state}) => (job < state.firstAdded ? state.nextJob : state.jobs.count) <= job);
		return explainWait(this.engine.workload, job, {from, at});
	}

	/** The round in which a job started, given the time of that start. */
	roundThatStarted(job: number, start: number): number {
		const {inspector} = this;
		inspector.restore(this.history.latest(({now}) => now < start));
		while (inspector.state.runOf(job)?.start !== start && !inspector.isComplete) inspector.perform(inspector.peek());
		return inspector.round;
	}

	/** What became of a job in a round that has been played. Undefined if it was not pending then. */
	turnOf(job: number, level?: TraceLevel, round = this.engine.round): Turn | undefined {
		if (round === 0) return undefined;
		const key = `${job} ${level} ${round}`;
		if (this.lastTurn?.key !== key) this.lastTurn = {key, turn: inspectTurn(this.before(round), job, level)};
		return this.lastTurn.turn;
	}

	/** This timeline as of where its narrator stands. */
	private narrated(differences: object): Timeline {
		const {narrator} = this;
		const {engine} = narrator;
		const outcomes = Object.assign(Object.create(this.outcomes), {engine});
		return Object.assign(Object.create(this), {engine, outcomes, trailingNarrator: narrator}, differences);
	}

	private get narrator(): Narrator {
		this.trailingNarrator ??= new Narrator(this.engine.workload, this.history);
		return this.trailingNarrator;
	}

	private get inspector(): Engine {
		this.inspectingEngine ??= new Engine(this.engine.workload);
		return this.inspectingEngine;
	}
}
