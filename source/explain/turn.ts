import {formatTimeNear} from '../base/clock.js';
import type {Engine} from '../engine/engine.js';
import {joinWalkObservers} from '../engine/observer.js';
import {Phase} from '../engine/state.js';
import type {Diagnosis} from '../model/diagnosis.js';
import {jobName} from '../model/job-ids.js';
import {profileOf} from '../model/jobs.js';
import type {Placement} from '../model/placement.js';
import {formatPlacement} from '../model/placement-text.js';
import {choiceToExplain, findShortfall} from '../scheduler/inspect/shortfall.js';
import {tasksAsked} from '../scheduler/queue/job-class.js';
import type {WalkObserver} from '../scheduler/round.js';
import type {Scheduler} from '../scheduler/scheduler.js';
import {diagnose} from './diagnosis.js';
import {forEachAhead, priorityTrace} from './priority.js';
import {reasonSentence} from './reason-sentence.js';
import {Trace, type TraceLevel} from './trace.js';
import {briefly, countedBriefly, taskRange} from './wording.js';

/** What became of one job in one round. */
export interface Turn {
	readonly trace: readonly string[];
	/** If it started. */
	readonly placement?: Placement;
	/** If it did not. */
	readonly diagnosis?: Diagnosis;
	readonly sentence?: string;
}

/** Calls `onTurn` in each walk, in the state in which a job has its turn. */
export class TurnWatcher implements WalkObserver {
	protected hasHadTurn = false;
	/** Under `recorded`: called in the state in which the job would claim room. */
	onClaim?: () => void;
	protected readonly engine: Engine;
	protected readonly job: number;
	private hasClaimed = false;
	private readonly onTurn: (starts: boolean) => void;

	constructor(engine: Engine, job: number, onTurn: (starts: boolean) => void) {
		this.engine = engine;
		this.job = job;
		this.onTurn = onTurn;
	}

	beforeMove(mover: number, starts: boolean): void {
		if (this.hasHadTurn || this.isAhead(mover)) return;
		this.hasHadTurn = true;
		this.onTurn(starts && mover === this.job);
	}

	beforeStartOutOfTurn(starter: number): void {
		if (starter === this.job) this.beforeMove(starter, true);
	}

	beforeClaim(claimant: number): void {
		if (this.hasClaimed || (claimant >= 0 && this.isAhead(claimant))) return;
		this.hasClaimed = true;
		this.onClaim?.();
	}

	afterWalk(): void {
		this.hasClaimed = false;
		if (!this.hasHadTurn) this.onTurn(false);
		this.hasHadTurn = false;
	}

	/** A job that is submitted in the debugger has no row, and so no priority, until then. */
	private isAhead(other: number): boolean {
		const {jobs, scheduler} = this.engine.state;
		return this.job >= jobs.count || scheduler.queue.order.before(other, this.job);
	}
}

/** Past this many, planning for the jobs ahead would take longer than anyone waits for a pane. */
const MOST_EXTRA_RESERVATIONS = 20_000;

/** Also has the reservations ahead of the job made, which say when it will start though they change no decision. */
class PlanningWatcher extends TurnWatcher {
	asked = 0;

	wantsReservation(): boolean {
		return !this.hasHadTurn && this.asked++ < MOST_EXTRA_RESERVATIONS;
	}
}

function positionOf({queue}: Scheduler, job: number): number {
	let position = 1;
	forEachAhead(queue, job, (from, to) => {
		position += to - from;
	});
	return position;
}

/** Rehearses the round that the engine stands before, for one job. Undefined unless the job pends. */
export function inspectTurn(engine: Engine, job: number, level: TraceLevel = 'full'): Turn | undefined {
	const {scheduler, waiting, jobs, phases} = engine.state;
	if (phases[job] !== Phase.Pending) return undefined;
	const gate = waiting.parkedAt(job);
	const jobClass = scheduler.queue.classOf(job);
	const {request} = profileOf(jobs, job);
	const trace = [
		`[trace] job ${jobName(jobs, job)}  round ${engine.round + 1}  position ${gate ? '-' : positionOf(scheduler, job)}  level ${level}`,
		`  requirement ${jobClass.demand.request.kind}  tasks ${taskRange(...tasksAsked(jobClass))}${request && `  request ${request}`}`,
	];
	let placement: Placement | undefined;
	let diagnosis: Diagnosis | undefined;
	const watcher: PlanningWatcher = new PlanningWatcher(engine, job, starts => {
		const {blocker} = scheduler;
		trace.push(...priorityTrace(scheduler.queue.order, job));
		if (gate) trace.push(`  not eligible (${gate}), so not tried`);
		else if (scheduler.record && starts) {
			trace.push('  started by the record, not decided');
		} else if (blocker >= 0 && blocker !== job && scheduler.queue.order.before(blocker, job)) {
			trace.push(`  not tried: the walk stopped at ${jobName(jobs, blocker)}`);
		} else if (scheduler.fitter.passedOver(jobClass) === 'ARRAY_THROTTLE')
			trace.push(`  not tried: ${jobClass.kind.throttle} of its array are running`);
		else if (jobClass.choices.length === 0) trace.push('  not tried: span[] allows none of its task counts');
		else {
			const tracer = new Trace(scheduler, level);
			placement = scheduler.fitter.attempt(jobClass, tracer);
			trace.push(...tracer.finish(placement));
		}
		const {victims} = scheduler.round;
		if (starts && victims) trace.push(`  preempting ${victims.map(run => jobName(jobs, run.job)).join(' ')}`);
		if (starts) return;
		if (scheduler.record && placement) trace.push('  the record does not start it');
		diagnosis = diagnose(engine.state, job);
		if (diagnosis.outlook && watcher.asked > MOST_EXTRA_RESERVATIONS)
			diagnosis = {...diagnosis, outlook: {...diagnosis.outlook, isReserved: false}};
	});
	const afterWalk = () => {
		placement = scheduler.moves.starts.find(run => run.job === job)?.placement;
	};
	engine.review.rehearse(joinWalkObservers([watcher, {afterWalk}]) as WalkObserver);
	const {hosts} = scheduler.cluster.resources;
	if (!diagnosis)
		return {
			trace: [...trace, `  outcome: DISPATCH  ${briefly(formatPlacement(placement as Placement, hosts))}`],
			placement,
		};
	const clock = (time: number) => formatTimeNear(time, engine.nextTime, engine.workload.calendar);
	trace.push(`  outcome: PEND  ${diagnosis.reason.main}`);
	for (const {resource, host, count, reason} of diagnosis.reason.resources) {
		trace.push(`    ${host ? `host ${countedBriefly(host, count)}: ` : 'shared '}resource ${resource}: ${reason}`);
	}
	return {trace, diagnosis, sentence: reasonSentence(diagnosis, {jobs, clock})};
}

/** The resource that each of these jobs, which have no room, is short of at its turn. One rehearsal serves them all. */
export function shortResources(engine: Engine, jobs: readonly number[]): Map<number, string> {
	const {scheduler} = engine.state;
	const resources = new Map<number, string>();
	const watch = (job: number) =>
		new TurnWatcher(engine, job, () => {
			const jobClass = scheduler.queue.classOf(job);
			const choice = choiceToExplain(scheduler, jobClass);
			const found = choice && findShortfall(scheduler, choice, scheduler.fitter.viewNow(jobClass, false));
			if (found) resources.set(job, found.shortfall.resource);
		});
	const watchers = joinWalkObservers(jobs.map(watch));
	if (watchers) engine.review.rehearse(watchers);
	return resources;
}
