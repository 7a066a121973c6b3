import {
	type Eviction,
	type ImposedRound,
	type Listeners,
	MOST_RESERVATIONS,
	noPlan,
	overfill,
	placeAsLogged,
	type RoundPlan,
	type Run,
	readPlan,
	type Scheduler,
	type Tracker,
	type Watcher,
} from '../scheduler/index.js';
import {Phase} from './eligibility.js';
import type {Engine} from './engine.js';
import type {Guide} from './guide.js';
import {imposedAt} from './imposed-round.js';
import type {MutableState} from './state.js';

type Reviewer = (decided: readonly Run[], evictions: readonly Eviction[]) => ImposedRound | undefined;

/** Past this many, planning for the jobs ahead would take longer than anyone waits for a pane. */
const MOST_RESERVATIONS_AHEAD = 20_000;

export function listenersIn(
	{phases, waiting}: MutableState,
	trackers: readonly Tracker[],
	all: readonly Watcher[],
): Listeners {
	const watchers = all.length === 0 ? all : all.filter(({job}) => phases[job] === Phase.Pending);
	return {trackers, watchers, gates: waiting};
}

/** Rounds that are not simply decided and applied: those that are rehearsed, checked first, or imposed by a recording. */
export class Review {
	/** Sees each round once it is decided, while the engine still stands before it, and may give another in its place. */
	reviewer: Reviewer | undefined = undefined;
	/** For a workload that `isGuided`. */
	guide: Guide | undefined = undefined;
	/** Whether the reviewer is looking at a round now. */
	isUnderWay = false;
	private wasRehearsed = false;

	constructor(
		private readonly engine: Engine,
		private readonly state: () => MutableState,
	) {}

	/** Decides the round that is next as far as these jobs' turns, and takes it back. */
	rehearse(watchers: readonly Watcher[]): void {
		this.prepare().rehearse(this.engine.nextTime, listenersIn(this.state(), [], watchers), MOST_RESERVATIONS_AHEAD);
	}

	/** The reservations of the round that is next, also those that no decision depends on. */
	rehearsePlan(): RoundPlan {
		const control = this.prepare();
		let plan = noPlan;
		control.rehearse(this.engine.nextTime, listenersIn(this.state(), [], []), MOST_RESERVATIONS + 1, () => {
			plan = readPlan(control);
		});
		return plan;
	}

	/** Tells a tracker the reasons that the jobs would have in one more round at the present time. */
	rehearseAll(tracker: Tracker): void {
		this.state().control.rehearse(this.engine.now, listenersIn(this.state(), [tracker], []), 0, () => {});
	}

	/** Puts the recording's or the reviewer's moves, if there are any, in place of those just decided. */
	settle(): void {
		const {engine, reviewer} = this;
		const state = this.state();
		const {control, waiting} = state;
		const {recording, opensAt} = engine.workload;
		const {starts: decided, evictions} = control.moves;
		this.isUnderWay = true;
		const reviewed = reviewer?.(decided, evictions);
		this.isUnderWay = false;
		// A rehearsal has taken the round back.
		if (this.wasRehearsed) control.decide(engine.now);
		this.wasRehearsed = false;
		const isPast = recording && opensAt && engine.round < opensAt.round;
		const imposed = isPast ? imposedAt(state, recording, engine.nextMoment) : reviewed;
		if (!imposed) return;
		// Joining the queue anew has them given a reason again.
		for (const {job} of decided) {
			waiting.remove(job);
			waiting.addAlike(job, job + 1);
		}
		control.impose(imposed, job => state.runOf(job));
	}

	/** Lets the policy decide, if the guide asks, and puts the log's starts in place of its moves. */
	follow(guide: Guide): void {
		const state = this.state();
		const {control, jobs} = state;
		const {moves, plan, queue, cluster, fitter, now} = control;
		const watchers = guide.watchers();
		if (watchers) control.decide(now, watchers.length > 0 ? listenersIn(state, [], watchers) : undefined);
		else moves.clear();
		const starts = guide.starts(moves.starts);
		// Room that came from the policy's victims is not there.
		const keepsRuns = moves.evictions.length === 0;
		moves.retract();
		plan.reset(now);
		for (const {run} of starts) if (run && keepsRuns) moves.restart(run);
		for (const {job, run} of starts) {
			if (run && keepsRuns) continue;
			const tasks = jobs.recordedTasks[job];
			const sized = queue.classLike(job, {tasks: [tasks, tasks]});
			const logged = placeAsLogged(control, jobs.texts[jobs.recordedHosts[job]], tasks, sized.demand.options[0]);
			moves.start(job, logged ?? fitter.attempt(sized) ?? overfill(cluster, tasks), now);
		}
	}

	private prepare(): Scheduler {
		const {control} = this.state();
		this.wasRehearsed = this.isUnderWay;
		if (this.isUnderWay) control.moves.retract();
		else this.engine.peek();
		control.advance(this.engine.nextTime, true);
		return control;
	}
}
