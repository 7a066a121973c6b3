import {formatTimeNear} from '../base/clock.js';
import type {Engine} from '../engine/engine.js';
import type {State} from '../engine/state.js';
import type {Diagnosis} from '../model/diagnosis.js';
import {jobName} from '../model/job-ids.js';
import {profileOf} from '../model/jobs.js';
import type {Placement} from '../model/placement.js';
import {formatPlacement} from '../model/placement-text.js';
import {followsRecord, slurmSchedulerOf} from '../model/site.js';
import type {SchedulerView, Verdict, Watcher} from '../scheduler/index.js';
import {obstaclesOf} from './obstacles.js';
import {forEachAhead, priorityTrace} from './priority.js';
import {reasonSentence} from './reason-sentence.js';
import {Trace, type TraceLevel, type TraceLine} from './trace.js';
import {briefly, countedBriefly, taskRange} from './wording.js';

/** What became of one job in one round. */
export interface Turn {
	readonly trace: readonly TraceLine[];
	/** If it started. */
	readonly placement?: Placement;
	/** If it did not. */
	readonly diagnosis?: Diagnosis;
	readonly sentence?: string;
}

function positionOf(scheduler: SchedulerView, job: number): number {
	let position = 1;
	forEachAhead(scheduler, job, (from, to) => {
		position += to - from;
	});
	return position;
}

function whyNotTried({scheduler, waiting, jobs, site}: State, job: number, verdict: Verdict): string | undefined {
	if (verdict.kind === 'starts') return followsRecord(site) ? 'started by the record, not decided' : undefined;
	const {reason, by, setting, reservation} = verdict;
	if (waiting.parkedAt(job)) return `not eligible (${reason}), so not tried`;
	if (by && reason !== 'OTHER_PART' && !followsRecord(site)) {
		const ahead = jobName(jobs, by[0]);
		if (setting) return `not tried by backfill: ${setting} is used up at ${ahead}`;
		return slurmSchedulerOf(site) && scheduler.moves.evictions.length === 0
			? `kept out by ${ahead}, which blocks its queue or has the hosts withdrawn`
			: `not tried: the walk stopped at ${ahead}`;
	}
	if (reservation?.job === job) return 'not tried: its promise stands';
	if (reason === 'ARRAY_THROTTLE') return `not tried: ${profileOf(jobs, job).throttle} of its array are running`;
	return scheduler.requestOf(job).fewestSlots === Infinity
		? 'not tried: span[] allows none of its task counts'
		: undefined;
}

function passLines({scheduler}: State, verdict: Verdict): TraceLine[] {
	const due = scheduler.passesDue();
	if (due === undefined) return [];
	const held = due.length > 0 ? `passes held: ${due.join(', ')}` : 'no pass is due in this round';
	return [
		[`  ${held}${verdict.kind === 'starts' ? '' : `; below is what ${due.length > 0 ? 'another' : 'one'} would find`}`],
	];
}

function attemptLines(state: State, job: number, verdict: Verdict, level: TraceLevel): TraceLine[] {
	const {scheduler, jobs, site} = state;
	const excuse = whyNotTried(state, job, verdict);
	if (excuse) return [[`  ${excuse}`]];
	const tracer = new Trace(scheduler, level);
	const queue = verdict.kind === 'starts' ? verdict.placement.queue : verdict.queue;
	const placement = scheduler.tracePlacing(job, tracer, queue);
	const lines = tracer.finish(placement);
	if (queue) lines.unshift([`  in queue ${queue}`]);
	if (verdict.kind === 'starts' && verdict.victims.length > 0)
		lines.push([`  preempting ${verdict.victims.map(run => jobName(jobs, run.job)).join(' ')}`]);
	if (followsRecord(site) && placement) lines.push(['  the record does not start it']);
	return lines;
}

/** Call it at the job's turn. */
function describeTurn(engine: Engine, job: number, verdict: Verdict, level: TraceLevel): Turn {
	const {state} = engine;
	const {scheduler, waiting, jobs, cluster} = state;
	const {request} = profileOf(jobs, job);
	const {kind, tasks} = scheduler.requestOf(job);
	const position = waiting.parkedAt(job) ? '-' : positionOf(scheduler, job);
	const trace: TraceLine[] = [
		[`[trace] job ${jobName(jobs, job)}  round ${engine.round + 1}  position ${position}  level ${level}`, 'heading'],
		[`  requirement ${kind}  tasks ${taskRange(...tasks)}${request && `  request ${request}`}`],
		...priorityTrace(scheduler.order, job).map(text => [text] as const),
		...passLines(state, verdict),
		...attemptLines(state, job, verdict, level),
	];
	if (verdict.kind === 'starts') {
		const placement = verdict.placement.asked ?? verdict.placement;
		trace.push([`  outcome: DISPATCH  ${briefly(formatPlacement(placement, cluster.resources.hosts))}`, 'success']);
		return {trace, placement};
	}
	const diagnosis = {...scheduler.diagnose(job, verdict), obstacles: obstaclesOf(state, job, verdict)};
	const clock = (time: number) => formatTimeNear(time, engine.nextTime, engine.workload.calendar);
	trace.push([`  outcome: PEND  ${verdict.reason}`, 'refusal']);
	for (const {resource, host, count, reason} of diagnosis.reason.resources) {
		trace.push([`    ${host ? `host ${countedBriefly(host, count)}: ` : 'shared '}resource ${resource}: ${reason}`]);
	}
	return {trace, diagnosis, sentence: reasonSentence(diagnosis, {jobs, clock})};
}

/** Rehearses the round that the engine stands before, and reads the verdicts on those of these jobs that pend. */
function readVerdicts<Reading>(
	engine: Engine,
	jobs: readonly number[],
	read: (job: number, verdict: Verdict) => Reading,
) {
	const readings = new Map<number, Reading>();
	const watch = (job: number): Watcher => ({
		job,
		wantsCause: () => true,
		turn: verdict => readings.set(job, read(job, verdict)),
	});
	engine.review.rehearse(jobs.map(watch));
	return readings;
}

/** For the round that the engine stands before. Undefined unless the job pends. */
export function inspectTurn(engine: Engine, job: number, level: TraceLevel = 'full'): Turn | undefined {
	return readVerdicts(engine, [job], (_, verdict) => describeTurn(engine, job, verdict, level)).get(job);
}

/** The resource that each of these jobs is short of at its turn. */
export function shortResources(engine: Engine, jobs: readonly number[]): Map<number, string | undefined> {
	return readVerdicts(engine, jobs, (_, verdict) =>
		verdict.kind === 'starts' ? undefined : verdict.shortfall?.resource,
	);
}
