import type {JobTable} from '../model/jobs.js';
import {forEachHost, type Placement} from '../model/placement.js';
import type {PreemptMode} from '../model/site.js';
import {type Allocation, Run} from './cluster/allocation.js';
import type {Cluster} from './cluster/cluster.js';

/** A running job makes way. */
export interface Eviction {
	readonly run: Run;
	readonly mode: PreemptMode;
	readonly forJob: number;
	/** What it held that was given back. */
	readonly allocations: readonly Allocation[];
	/** What it keeps while suspended. */
	readonly remnant?: Run;
}

export interface Resumption {
	readonly remnant: Run;
	readonly run: Run;
}

const nothing: readonly never[] = [];

/** What a round does. The cluster changes at once, so that later turns see it; the engine applies the rest, or retracts. */
export class Moves {
	starts: readonly Run[] = nothing;
	evictions: readonly Eviction[] = nothing;
	resumptions: readonly Resumption[] = nothing;
	/** Set where the priority that a job starts with bears on who may preempt it. */
	scoreOf: ((job: number) => number) | undefined = undefined;
	private readonly cluster: Cluster;
	private readonly jobs: JobTable;

	constructor(cluster: Cluster, jobs: JobTable) {
		this.cluster = cluster;
		this.jobs = jobs;
	}

	/** Forgets moves that have been applied. */
	clear(): void {
		this.starts = this.evictions = this.resumptions = nothing;
	}

	start(job: number, placement: Placement, now: number): void {
		const run = new Run(job, placement, now, this.jobs.runtime[job], this.jobs.limit[job], this.scoreOf?.(job));
		this.restart(run);
	}

	/** Also for a start that has been retracted. */
	restart(run: Run): void {
		this.cluster.take(run);
		for (let index = 0; index < run.early.length; index++) this.cluster.take(run.early[index]);
		if (this.starts === nothing) this.starts = [run];
		else (this.starts as Run[]).push(run);
	}

	evict(run: Run, mode: PreemptMode, forJob: number, now: number): void {
		this.evictions = [...this.evictions, this.tryEviction(run, mode, forJob, now)];
	}

	/** Takes effect on the cluster, but is no move until `evict`: `undoEviction` it. */
	tryEviction(run: Run, mode: PreemptMode, forJob: number, now: number): Eviction {
		const allocations = [run, ...run.early].filter(allocation => this.cluster.give(allocation));
		const remnant = mode === 'suspend' ? run.suspended(now) : undefined;
		if (remnant) this.cluster.take(remnant);
		return {run, mode, forJob, allocations, remnant};
	}

	undoEviction({allocations, remnant}: Eviction): void {
		if (remnant) this.cluster.give(remnant);
		for (const allocation of allocations) this.cluster.take(allocation);
	}

	/** Resumes, in this order, each suspended job whose hosts have room for it again, and that `isClear` to go on. */
	resume(suspended: readonly Run[], now: number, isClear: (run: Run) => boolean): void {
		const {cluster} = this;
		const {resources} = cluster;
		for (const remnant of suspended) {
			let fits = true;
			forEachHost(remnant, (host, tasks) => (fits &&= resources.slots.free[host] >= tasks));
			if (!fits) continue;
			const run = remnant.resumed(now);
			if (!isClear(run)) continue;
			cluster.give(remnant);
			cluster.take(run);
			resources.forEachShare(run, (pool, host) => (fits &&= pool.free[host] >= 0));
			if (fits) this.resumptions = [...this.resumptions, {remnant, run}];
			else this.undoResumption({remnant, run});
		}
	}

	retract(): void {
		for (const run of this.starts) for (const allocation of [run, ...run.early]) this.cluster.give(allocation);
		for (const eviction of this.evictions.toReversed()) this.undoEviction(eviction);
		for (const resumption of this.resumptions) this.undoResumption(resumption);
		this.clear();
	}

	private undoResumption({remnant, run}: Resumption): void {
		this.cluster.give(run);
		this.cluster.take(remnant);
	}
}
