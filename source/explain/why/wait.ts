import type {Work} from '../../base/work.js';
import {type Checkpoint, Engine, Next} from '../../engine/engine.js';
import {runWhile} from '../../engine/slices.js';
import {SparseCheckpoints} from '../../engine/sparse-checkpoints.js';
import type {Excess} from '../../model/caps.js';
import type {Diagnosis} from '../../model/diagnosis.js';
import type {JobTable} from '../../model/jobs.js';
import {followsRecord} from '../../model/site.js';
import type {Workload} from '../../model/workload.js';
import {inspectTurn} from '../turn.js';
import {Gauge} from './gauge.js';
import {knobsOf} from './knobs.js';
import {type Overtaking, type Stretch, type WaitReason, WaitWatcher} from './wait-watcher.js';

/** One job's whole wait. */
export interface Wait {
	readonly workload: Workload;
	readonly jobs: JobTable;
	readonly job: number;
	/** Whether it is the record that is explained, not a simulation. */
	readonly isRecorded: boolean;
	readonly submit: number;
	/** Absent if it never starts. */
	readonly start?: number;
	readonly cancelledAt?: number;
	/** When the wait ends: its start, its cancellation, or the end of the replay. */
	readonly end: number;
	/** From `submit` to `end`, with no gap. */
	readonly stretches: readonly Stretch[];
	readonly overtaking?: Overtaking;
	/** At `at`; else the one that lasted longest. Absent if it was not waiting. */
	readonly reason?: WaitReason;
	/** The moment that `reason`, `sentence` and `diagnosis` are about. */
	readonly at?: number;
	readonly sentence?: string;
	readonly diagnosis?: Diagnosis;
	/** For `suggest`: just before its submission, and what it would have fitted with. */
	readonly beforeSubmission: Checkpoint;
	readonly gauges: readonly Gauge[];
	/** For each site limit that stopped it: the least cap that would have let it through at some turn. */
	readonly excesses: readonly Excess[];
}

export interface WaitOptions {
	/** Any checkpoint before the job's submission. */
	readonly from?: Checkpoint;
	readonly at?: number;
}

const MOST_CHECKPOINTS = 32;

/** How long each reason lasted in all, longest first. */
export function timeByReason(stretches: readonly Stretch[]): [WaitReason, number][] {
	const totals = new Map<WaitReason, number>();
	for (const {reason, from, to} of stretches) totals.set(reason, (totals.get(reason) ?? 0) + to - from);
	return [...totals].sort((a, b) => b[1] - a[1]);
}

export function longestStretch(stretches: readonly Stretch[]): Stretch | undefined {
	const [reason] = timeByReason(stretches)[0] ?? [];
	const ofReason = stretches.filter(stretch => stretch.reason === reason);
	return ofReason.reduce<Stretch | undefined>(
		(best, next) => (best && best.to - best.from >= next.to - next.from ? best : next),
		undefined,
	);
}

function isSubmittedNext(engine: Engine, next: Next, job: number): boolean {
	if (next !== Next.Intervention && (next !== Next.Submission || engine.nextTime !== engine.state.jobs.submit[job]))
		return false;
	const event = engine.peekEvent();
	return event?.type === 'JOB_PUSH' && event.jobs.some(([from, to]) => from <= job && job < to);
}

function noteExcess(excesses: Map<string, Excess>, excess: Excess): void {
	const key = `${excess.cap.limit.name} ${excess.cap.resource} ${excess.cap.isRunMinutes}`;
	const known = excesses.get(key);
	if (!known || excess.asked + excess.used < known.asked + known.used) excesses.set(key, excess);
}

/** Plays the wait, leaving a few checkpoints in it. */
function* watch(engine: Engine, watcher: WaitWatcher, first: Checkpoint): Work<Checkpoint[]> {
	const checkpoints = new SparseCheckpoints(MOST_CHECKPOINTS);
	checkpoints.add(first);
	let due = engine.round + checkpoints.spacing;
	const stop = engine.observe(watcher);
	yield* runWhile(engine, () => {
		if (engine.round >= due) {
			checkpoints.add(engine.save());
			due = engine.round + checkpoints.spacing;
		}
		return !watcher.isOver;
	});
	stop();
	return checkpoints.all;
}

/** Runs until a round is over or a time has passed, even in the middle of a run of idle rounds. */
function* runUpTo(engine: Engine, round: number, time: number): Work {
	const isEarly = () => engine.round < round && engine.nextTime <= time;
	while (!engine.isComplete && isEarly()) {
		yield* runWhile(engine, next => isEarly() && next !== Next.IdleRound);
		if (engine.peek() === Next.IdleRound && isEarly()) engine.perform(Next.IdleRound, round, time);
	}
}

/** Takes the engine to just before a round, or before the last round by a time. */
function* seekRound(engine: Engine, checkpoints: Checkpoint[], round: number, time = -Infinity): Work {
	let last = round;
	if (time > -Infinity) {
		engine.restore(checkpoints.findLast(({now}) => now <= time) ?? checkpoints[0]);
		yield* runUpTo(engine, Infinity, time);
		last = Math.max(round, engine.round);
	}
	engine.restore(checkpoints.findLast(checkpoint => checkpoint.round < last) ?? checkpoints[0]);
	yield* runUpTo(engine, last - 1, Infinity);
	yield* runWhile(engine, next => next !== Next.Round && next !== Next.IdleRound);
}

/** One pass that watches one job, and a short one more for the moment that is put into words. */
export function* explainWait(workload: Workload, job: number, {from, at}: WaitOptions = {}): Work<Wait> {
	const engine = new Engine(workload);
	if (from) engine.restore(from);
	yield* runWhile(engine, next => !isSubmittedNext(engine, next, job));
	const beforeSubmission = engine.save();
	const watcher = new WaitWatcher(engine, job);
	let gauges: Gauge[] | undefined;
	let hasFitted = false;
	const excesses = new Map<string, Excess>();
	watcher.onPend = ({reason, excess}) => {
		if (!engine.state.waiting.parkedAt(job) && !hasFitted) {
			gauges ??= knobsOf(engine.state, job).map(knob => new Gauge(knob));
			for (const gauge of gauges) gauge.read(engine, job);
		}
		if (excess) noteExcess(excesses, excess);
		// From then on the job fitted as it was, and asking for less is no answer.
		hasFitted ||= reason === 'UNEXPLAINED';
	};
	const checkpoints = yield* watch(engine, watcher, beforeSubmission);
	const {stretches, overtaking, start, cancelledAt} = watcher;
	const {jobs} = engine.state;
	const end = start ?? cancelledAt ?? engine.now;
	if (start === undefined && cancelledAt === undefined) watcher.close(end);
	const submit = jobs.submit[job];
	const wait = {
		workload,
		jobs,
		job,
		isRecorded: followsRecord(engine.state.site),
		submit,
		start,
		cancelledAt,
		end,
		stretches,
		overtaking,
		beforeSubmission,
		gauges: gauges ?? [],
		excesses: [...excesses.values()],
	};
	const stillPends = start === undefined && cancelledAt === undefined;
	const stretch =
		at === undefined
			? longestStretch(stretches)
			: at < end || stillPends
				? stretches.findLast(({from}) => from <= at)
				: undefined;
	if (!stretch) return {...wait, at};
	if (stretch.reason === 'INTERVAL' || stretch.reason === 'REQUEUED')
		return {...wait, reason: stretch.reason, at: at ?? stretch.from};
	yield* seekRound(engine, checkpoints, stretch.round, at);
	const turn = inspectTurn(engine, job, 'summary');
	return {
		...wait,
		reason: stretch.reason,
		at: at ?? stretch.from,
		sentence: turn?.sentence,
		diagnosis: turn?.diagnosis,
	};
}
