import {RangeSet} from '../base/range-set.js';
import type {JobRange} from '../model/events.js';
import {type Ending, endings, type JobProfile, type JobTable, profileOf} from '../model/jobs.js';
import type {MainReason} from '../model/reason.js';
import {gateOfLoggedReason, isOnRecord} from '../model/record.js';
import {Dependencies, Fate} from './dependencies.js';

export enum Phase {
	Unsubmitted,
	Pending,
	Running,
	Ended,
}

/** A reason that keeps a job out of the queue, so that it has no turn. */
export type Gate = MainReason;

/** What a log's own reason says of the time before a job was eligible. */
function gateInLog({loggedReason, depends, throttle}: JobProfile): Gate | undefined {
	const gate = gateOfLoggedReason(loggedReason);
	if (gate && gate !== 'ARRAY_THROTTLE') return gate;
	return depends ? 'DEPENDENCY' : throttle > 0 ? 'ARRAY_THROTTLE' : gate;
}

/** The sets as the bounds of their ranges. */
export interface SavedEligibility {
	readonly clock: number;
	readonly held: readonly number[];
	readonly dropped: readonly number[];
	readonly cutShort: readonly number[];
	readonly requeued: readonly (readonly [job: number, begin: number])[];
}

export const initialEligibility: SavedEligibility = {clock: -1, held: [], dropped: [], cutShort: [], requeued: []};

/** What keeps pending jobs out of the queue: holds, begin times and dependencies. */
export class Eligibility {
	/** Begin times up to this have come. */
	clock: number;
	/** Jobs on hold, submitted or not. */
	readonly held: RangeSet;
	/** Jobs killed before they started, or before their submission. */
	readonly dropped: RangeSet;
	/** Pending jobs that Slurm has requeued, and when each may begin again. */
	readonly requeued: Map<number, number>;
	readonly dependencies: Dependencies | undefined;
	/** Jobs that ended otherwise than the table says. With these, no outcome need be kept for dependencies. */
	private readonly cutShort: RangeSet;
	private readonly jobs: JobTable;
	private readonly phases: Uint8Array;
	private readonly isRecorded: boolean;

	constructor(jobs: JobTable, phases: Uint8Array, saved: SavedEligibility, isRecorded: boolean) {
		this.isRecorded = isRecorded;
		this.jobs = jobs;
		this.phases = phases;
		this.clock = saved.clock;
		this.held = RangeSet.of(saved.held);
		this.dropped = RangeSet.of(saved.dropped);
		this.cutShort = RangeSet.of(saved.cutShort);
		this.requeued = new Map(saved.requeued);
		const hasAny = jobs.profiles.some(({depends}) => depends);
		this.dependencies = hasAny ? new Dependencies(jobs, job => this.fateOf(job)) : undefined;
	}

	save(): SavedEligibility {
		return {
			clock: this.clock,
			held: this.held.toBounds(),
			dropped: this.dropped.toBounds(),
			cutShort: this.cutShort.toBounds(),
			requeued: [...this.requeued],
		};
	}

	beginOf(job: number): number {
		return this.requeued.size > 0 ? (this.requeued.get(job) ?? this.jobs.begin[job]) : this.jobs.begin[job];
	}

	gateOf(job: number): Gate | undefined {
		const mayHaveOne = this.held.size > 0 || this.beginOf(job) > this.clock || this.isRecorded;
		return mayHaveOne ? this.findGate(job) : this.dependencies?.gateOf(job);
	}

	private findGate(job: number): Gate | undefined {
		if (this.held.has(job)) return 'HELD';
		const {jobs} = this;
		if (jobs.begin[job] > this.clock)
			return isOnRecord(jobs, job) ? (gateInLog(profileOf(jobs, job)) ?? 'BEGIN_TIME') : 'BEGIN_TIME';
		if (this.beginOf(job) > this.clock) return 'BEGIN_TIME';
		if (!this.isRecorded) return this.dependencies?.gateOf(job);
		// On the record, only a job that never ran can be kept out past its begin time, and only if that is unknown.
		if (!jobs.neverRan[job] || jobs.begin[job] > 0) return undefined;
		const profile = profileOf(jobs, job);
		return this.dependencies?.gateOf(job) ?? gateOfLoggedReason(profile.loggedReason);
	}

	/** The row after the last, of those up to `to` in one submission, that has the gate and begin time of `first`. */
	gateEnd(first: number, to: number): number {
		if (!profileOf(this.jobs, first).depends && this.requeued.size === 0)
			return Math.min(to, this.held.edgeAfter(first));
		const gate = this.gateOf(first);
		let end = first + 1;
		while (end < to && this.gateOf(end) === gate && this.beginOf(end) === this.beginOf(first)) end++;
		return end;
	}

	awaitsBegin(job: number): boolean {
		return this.beginOf(job) > this.clock && !this.held.has(job);
	}

	/** Moves a job to another phase. Returns the rows whose dependencies that may have changed. */
	move(job: number, phase: Phase, ending?: Ending): readonly JobRange[] | undefined {
		const was = this.dependencies === undefined ? Fate.Waiting : this.fateOf(job);
		if (ending !== undefined && this.phases[job] !== Phase.Running) this.dropped.set(job, true);
		else if (ending !== undefined && ending !== 'DONE' && this.ranItsCourse(job)) this.cutShort.set(job, true);
		if (phase !== Phase.Pending && this.requeued.size > 0) this.requeued.delete(job);
		this.phases[job] = phase;
		return this.dependencies?.note(job, was);
	}

	private ranItsCourse(job: number): boolean {
		const {ending, runtime, limit} = this.jobs;
		return endings[ending[job]] === 'DONE' && runtime[job] <= limit[job] && !this.cutShort.has(job);
	}

	private fateOf(job: number): Fate {
		if (this.phases[job] !== Phase.Ended) return this.phases[job] === Phase.Running ? Fate.Running : Fate.Waiting;
		return this.dropped.has(job) ? Fate.Dropped : this.ranItsCourse(job) ? Fate.Done : Fate.Failed;
	}
}
