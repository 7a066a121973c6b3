import {type Ending, endings, type JobState} from '../model/jobs.js';
import {type Placement, slotsOnly} from '../model/placement.js';
import type {PreemptMode} from '../model/site.js';
import type {Eviction, Run} from '../scheduler/index.js';
import {Phase} from './eligibility.js';
import type {Engine} from './engine.js';
import type {Observer} from './observer.js';
import {PackedPlacement, PackedRanges} from './packed-ranges.js';

/** One stretch of a job on hosts. */
export interface Attempt {
	readonly job: number;
	readonly start: number;
	/** Absent while it runs. */
	readonly end?: number;
	readonly placement: Placement;
}

export interface JobStatus {
	/** Absent before its submission. */
	readonly state?: JobState;
	readonly attempt?: Attempt;
	readonly end?: number;
}

/** A job makes way for another, or resumes. */
export type Interruption = {readonly round: number; readonly time: number} & (
	| {readonly mode: PreemptMode; readonly forJob: number}
	| {readonly mode: 'resume'}
);

/**
 * What became of the jobs that have ended, which the engine itself forgets. A replay gives the same each time, so
 * going back erases nothing: the engine's state says which of these have happened yet.
 */
export class Outcomes implements Observer {
	/** By job: `NaN` if it never started. */
	starts = new Float64Array(0);
	ends = new Float64Array(0);
	/** By job: its index in `endings` plus one, or 0 if it has not ended. */
	private states = new Uint8Array(0);
	private tasks = new Int32Array(0);
	/** By job: where its ranges are. */
	private places = new Float64Array(0);
	private ranges = new PackedRanges();
	private needs = new Map<number, Placement['needs']>();
	/** Runs that were cut short, with the round before which it happened. */
	private cutShort = new Map<number, (Attempt & {round: number})[]>();
	private interruptions = new Map<number, readonly Interruption[]>();
	/** The last round whose interruptions have been kept. */
	private keptUpTo = 0;
	private readonly engine: Engine;

	/** With `shared`, it reads what that one has kept so far, and copies nothing. */
	constructor(engine: Engine, shared?: Outcomes) {
		Object.assign(this, shared);
		this.engine = engine;
		if (!shared) this.grow();
	}

	/** The same outcomes, only to be read, as of where another engine of this replay stands. */
	asOf(engine: Engine): Outcomes {
		return new Outcomes(engine, this);
	}

	ended(job: number, ending: Ending, run?: Run): void {
		if (job >= this.states.length) this.grow();
		if (this.states[job] > 0) return;
		this.states[job] = endings.indexOf(ending) + 1;
		this.ends[job] = this.engine.now;
		this.starts[job] = run ? run.start : Number.NaN;
		if (run) this.keep(job, run.placement);
	}

	requeued({job, start, placement}: Run): void {
		const {now, round} = this.engine;
		const earlier = this.cutShort.get(job) ?? [];
		if (earlier.every(attempt => attempt.round < round))
			this.cutShort.set(job, [...earlier, {job, start, end: now, placement, round}]);
	}

	round(_: readonly Run[], evictions: readonly Eviction[]): void {
		const {round, now: time, state} = this.engine;
		const {resumptions} = state.scheduler.moves;
		if (evictions.length + resumptions.length === 0 || round <= this.keptUpTo) return;
		this.keptUpTo = round;
		const add = ({job}: Run, interruption: Interruption) =>
			this.interruptions.set(job, [...this.interruptionsOf(job), interruption]);
		for (const {run} of resumptions) add(run, {round, time, mode: 'resume'});
		for (const {run, mode, forJob} of evictions) add(run, {round, time, mode, forJob});
	}

	/** Those so far, oldest first. */
	interruptionsOf(job: number): Interruption[] {
		return this.interruptions.get(job)?.filter(({round}) => round <= this.engine.round) ?? [];
	}

	/** Its state as people read it: to the engine, a suspended job still runs. */
	stateName(job: number): JobState | 'SUSPENDED' | undefined {
		return this.engine.state.runOf(job)?.suspension ? 'SUSPENDED' : this.statusOf(job).state;
	}

	/** As of where the engine stands. */
	statusOf(job: number): JobStatus {
		const {state} = this.engine;
		const run = state.runOf(job);
		if (run) return {state: 'RUN', attempt: {job, start: run.start, placement: run.placement}};
		if (state.phases[job] !== Phase.Ended) return {state: state.phases[job] === Phase.Pending ? 'PEND' : undefined};
		const [start, end] = [this.starts[job], this.ends[job]];
		const attempt = Number.isNaN(start) ? undefined : {job, start, end, placement: this.placementOf(job)};
		return {state: endings[this.states[job] - 1], attempt, end};
	}

	/** Every run of the job so far, the last one included. */
	attemptsOf(job: number): Attempt[] {
		const {attempt} = this.statusOf(job);
		return [...(this.cutShort.get(job) ?? []).filter(cut => this.hasHappened(cut)), ...(attempt ? [attempt] : [])];
	}

	/** A copy of the past of `engine`, which stands in this replay and may then go another way. */
	branchFor(engine: Engine): Outcomes {
		const copy = this.asOf(engine);
		const {phases} = engine.state;
		copy.grow();
		for (let job = 0; job < phases.length; job++) if (phases[job] !== Phase.Ended) copy.states[job] = 0;
		copy.ranges = new PackedRanges(this.ranges);
		copy.needs = new Map(this.needs);
		copy.keptUpTo = engine.round;
		copy.interruptions = new Map([...this.interruptions.keys()].map(job => [job, copy.interruptionsOf(job)]));
		copy.cutShort = new Map([...this.cutShort].map(([job, cuts]) => [job, cuts.filter(cut => copy.hasHappened(cut))]));
		return copy;
	}

	private hasHappened({job, round}: {job: number; round: number}): boolean {
		const {engine} = this;
		return round < engine.round || (round === engine.round && engine.state.phases[job] !== Phase.Running);
	}

	private placementOf(job: number): Placement {
		return new PackedPlacement(this.tasks[job], this.needs.get(job) ?? slotsOnly, this.ranges, this.places[job]);
	}

	private keep(job: number, {tasks, ranges, needs}: Placement): void {
		this.tasks[job] = tasks;
		this.places[job] = this.ranges.add(ranges);
		if (needs !== slotsOnly) this.needs.set(job, needs);
		else if (this.needs.size > 0) this.needs.delete(job);
	}

	/** Copies each column into one with a row for every job. */
	private grow(): void {
		const {count} = this.engine.state.jobs;
		const copy = <Column extends Float64Array | Int32Array | Uint8Array>(from: Column, to: Column) => {
			to.set(from.subarray(0, count));
			return to;
		};
		this.starts = copy(this.starts, new Float64Array(count));
		this.ends = copy(this.ends, new Float64Array(count));
		this.states = copy(this.states, new Uint8Array(count));
		this.tasks = copy(this.tasks, new Int32Array(count));
		this.places = copy(this.places, new Float64Array(count));
	}
}
