import type {Moment} from '../analysis/conditions.js';
import {finish, type Work} from '../base/work.js';
import {Engine} from '../engine/engine.js';
import {Outcomes} from '../engine/outcomes.js';
import {ReasonTracker} from '../engine/reason-tracker.js';
import {explainWait, type Wait} from '../explain/why/wait.js';
import type {Workload} from '../model/workload.js';
import type {Run} from '../scheduler/index.js';
import {History, queueWeight} from './history.js';
import {LogAndReasons, replayLog} from './log-and-reasons.js';
import {FrozenScene, Scene} from './scene.js';
import {UsageSeries} from './usage-series.js';

/** From this `queueWeight` on, giving reasons to every round of the log would keep a key waiting. */
const LONG_QUEUE = 2000;
/** How much of that work a key can wait for: the queue's weight times the number of rounds. */
const QUICK_BUDGET = 150_000;

/** One course of events, the original or a branch: the engine that stands at the present, and its past. */
export class Timeline extends Scene {
	/** What the last round that was played started. */
	lastStarts: readonly Run[] = [];
	/** The time that `until` or `goto` has just run to. The engine's clock stays at the last event or round before it. */
	ranTo?: number;
	private trailingLog?: LogAndReasons;
	private scratchEngine?: Engine;
	private tracker?: ReasonTracker;
	private stopKeepingReasons?: () => void;

	/** With `parent`, it shares that one's past and begins at its present. */
	constructor(workload: Workload, parent?: Timeline) {
		const engine = new Engine(workload);
		if (parent) engine.restore(parent.engine.save());
		const history = parent?.history.branchAt(engine) ?? new History([engine.save()]);
		const outcomes = parent?.outcomes.branchFor(engine) ?? new Outcomes(engine);
		super(engine, outcomes, history, new UsageSeries(engine, parent?.usage));
		engine.observe(outcomes);
		engine.observe(this.usage);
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

	logAndReasons(entries?: number, mostRounds?: number): LogAndReasons {
		finish(this.log.follow(this.engine, entries, mostRounds));
		return this.log;
	}

	override quickLog(entries: number): LogAndReasons {
		return this.logAndReasons(entries, this.quickRounds);
	}

	/** Finds the entries that `quickLog` left out. The replay must not move meanwhile. */
	*fillLog(entries: number): Work {
		this.trailingLog = yield* replayLog(this, this.engine, entries);
	}

	/**
	 * A scene of the present that stays put while the replay runs on. With a long queue it has fewer `entries` of the
	 * round log, and may lag behind. The last frozen scene stays good until this work is done.
	 */
	*freeze(entries: number, isAtFullSpeed: boolean): Work<Scene> {
		const mostRounds = this.quickRounds;
		const last = this.engine.round - 1;
		const checkpoint = this.history.latest(({round}) => round < last);
		const logged = this.log.engine.round <= this.engine.round ? this.log.engine.round : -1;
		const isFarBehind = checkpoint.round > logged;
		if (mostRounds === Infinity || logged >= last || !(isFarBehind || isAtFullSpeed))
			return new FrozenScene(this, this.quickLog(entries), mostRounds, round => this.before(round), this.lastTurn);
		// A long queue is slow to restore and to play. So the scene stands soon after a checkpoint, and just before a
		// round, where its own engine can say what that round does with a job.
		const place = {round: Math.min(Math.max(checkpoint.round, logged) + mostRounds, last), events: Infinity};
		const log = isFarBehind ? new LogAndReasons(this.engine.workload, this.history) : this.log;
		if (isFarBehind) {
			log.restart(checkpoint);
			yield;
		}
		finish(log.follow(place, entries, mostRounds));
		if (isFarBehind) {
			yield;
			this.trailingLog = log;
			this.scratchEngine = undefined;
		}
		return new FrozenScene(this, log, mostRounds, () => log.engine);
	}

	/** The reasons of the main engine, which are up to date only while `keepLiveReasons` is on. */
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

	/** As `moment`, for the middle of a move: it reads the live reasons, and so replays nothing. */
	liveMoment(): Moment {
		const {engine, outcomes, tracker} = this;
		return {engine, outcomes, time: engine.now, job: -1, reasonOf: job => tracker?.reasonOf(job)};
	}

	before(round = this.engine.round): Engine {
		this.history.seek(this.scratch, {round: round - 1, events: Infinity});
		return this.scratch;
	}

	/** The job's whole wait, past and to come, worked out from the nearest checkpoint. */
	waitOf(job: number, at?: number): Work<Wait> {
		const from = this.history.latest(({state}) => (job < state.firstAdded ? state.nextJob : state.jobs.count) <= job);
		return explainWait(this.engine.workload, job, {from, at});
	}

	/** The round in which a job started, given the time of that start. */
	roundThatStarted(job: number, start: number): number {
		const {scratch} = this;
		scratch.restore(this.history.latest(({now}) => now < start));
		while (scratch.state.runOf(job)?.start !== start && !scratch.isComplete) scratch.perform(scratch.peek());
		return scratch.round;
	}

	/** How many rounds can be given reasons while a key waits: all of them, unless the queue is long. */
	private get quickRounds(): number {
		const weight = queueWeight(this.engine);
		return weight < LONG_QUEUE ? Infinity : Math.max(2, Math.floor(QUICK_BUDGET / weight));
	}

	private get log(): LogAndReasons {
		this.trailingLog ??= new LogAndReasons(this.engine.workload, this.history);
		return this.trailingLog;
	}

	/** An engine that can be taken anywhere in the past without disturbing the present. */
	private get scratch(): Engine {
		this.scratchEngine ??= new Engine(this.engine.workload);
		return this.scratchEngine;
	}
}
