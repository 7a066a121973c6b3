import {type Placement, slotsOnly} from '../../model/placement.js';

/** Resources that a running job holds until one time. Never changed, so checkpoints share them. */
export interface Allocation extends Placement {
	readonly job: number;
	/** 0 for the job itself; above that, what it gives back early. Those have `tasks` 0: they hold no slots. */
	readonly serial: number;
	readonly start: number;
	/** When it will really end, which no decision may read. */
	readonly end: number;
	/** When its limit ends. */
	readonly plannedEnd: number;
}

const none: readonly Allocation[] = [];

export class Run implements Allocation {
	readonly job: number;
	readonly serial = 0;
	readonly start: number;
	readonly end: number;
	readonly plannedEnd: number;
	readonly tasks: number;
	readonly ranges: Placement['ranges'];
	/** Those that it keeps to the end. */
	readonly needs: Placement['needs'];
	/** The whole placement, with the needs that `early` holds. */
	readonly placement: Placement = this;
	readonly early = none;
	readonly queue: string | undefined;
	/** Its priority when it started, if a QOS preempts its own jobs. */
	readonly score: number;
	/** Seconds that it spent suspended before it last resumed. */
	readonly paused: number = 0;
	/** While it is suspended: the run that it will go on with. It then holds no slots, and never ends by itself. */
	readonly suspension: {readonly run: Run; readonly since: number} | undefined = undefined;

	constructor(job: number, placement: Placement, start: number, runtime: number, limit: number, score = 0) {
		this.job = job;
		this.score = score;
		// Truncating changes nothing, but lets V8 keep these as small integers. A limit is too often huge for that.
		this.start = Math.trunc(start);
		this.end = Math.trunc(start + Math.min(runtime, limit));
		this.plannedEnd = start + limit;
		this.tasks = placement.tasks;
		this.ranges = placement.ranges;
		this.needs = placement.needs;
		this.queue = placement.queue;
		if (placement.asked !== undefined) this.placement = placement.asked;
		if (this.needs === slotsOnly || !endsEarly(this.needs, limit)) return;
		this.placement = placement.asked ?? placement;
		this.early = earlyAllocations(this, limit);
		this.needs = keptNeeds(this.needs, limit);
	}

	/** Those that it has while it runs. */
	get slots(): number {
		return this.suspension?.run.tasks ?? this.tasks;
	}

	/** Seconds of running, by `now`. */
	worked(now: number): number {
		return (this.suspension?.since ?? now) - this.start - this.paused;
	}

	/** It keeps its memory. */
	suspended(now: number): Run {
		const needs = this.needs.map(part => part.filter(need => need.resource === 'mem'));
		return this.with({
			tasks: 0,
			needs,
			early: none,
			end: Infinity,
			plannedEnd: Infinity,
			suspension: {run: this, since: now},
		});
	}

	resumed(now: number): Run {
		const {run, since} = this.suspension ?? {run: this, since: now};
		const pause = now - since;
		return run.with({
			early: none,
			end: run.end + pause,
			plannedEnd: run.plannedEnd + pause,
			paused: run.paused + pause,
		});
	}

	/** With another run time and limit, neither of which can end it in the past. */
	retimed(runtime: number, limit: number, now: number): Run {
		const {suspension} = this;
		if (suspension) return suspension.run.retimed(runtime, limit, suspension.since).suspended(suspension.since);
		const after = (length: number) => Math.max(now, this.start + this.paused + length);
		const [end, plannedEnd] = [after(Math.min(runtime, limit)), after(limit)];
		const early = this.early.map(allocation => ({
			...allocation,
			end: Math.min(allocation.plannedEnd, end),
			plannedEnd: Math.min(allocation.plannedEnd, plannedEnd),
		}));
		return this.with({end, plannedEnd, early: early.filter(allocation => allocation.end > now)});
	}

	private with(changes: Partial<Run>): Run {
		return Object.assign(new Run(this.job, this, this.start, 0, 0), this, changes);
	}
}

const endsEarly = (needs: Placement['needs'], limit: number) =>
	needs.some(part => part.some(need => need.duration < limit));
const keptNeeds = (needs: Placement['needs'], limit: number) =>
	needs.map(part => part.filter(need => need.duration >= limit));

function earlyAllocations({job, start, end, ranges, needs, queue}: Allocation, limit: number): Allocation[] {
	const durations = new Set(needs.flat().flatMap(({duration}) => (duration < limit ? duration : [])));
	return [...durations].map((duration, index) => ({
		job,
		serial: index + 1,
		start,
		end: Math.min(end, start + duration),
		plannedEnd: start + duration,
		tasks: 0,
		ranges,
		queue,
		needs: needs.map(part => part.filter(need => need.duration === duration)),
	}));
}
