import {type JobTable, profileOf} from '../../model/jobs.js';
import type {Placement} from '../../model/placement.js';
import type {PreemptMode, Queue, Site} from '../../model/site.js';
import type {Allocation, Run} from '../cluster/allocation.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import type {Eviction, Moves} from '../moves.js';

export function mayPreempt({queues}: Site): boolean {
	return queues.some(({preempts}) => preempts?.length);
}

/** Chooses which running jobs make way for one of a preempting queue. */
export class Preemption implements AllocationListener {
	private readonly cluster: Cluster;
	private readonly jobs: JobTable;
	private readonly moves: Moves;
	private readonly queues: Map<string, Queue>;
	/** Roughly in the order in which they started, which leaves a sort little to do. */
	private readonly running = new Map<number, Run>();
	private isTrying = false;

	constructor(cluster: Cluster, jobs: JobTable, moves: Moves) {
		this.queues = new Map(cluster.resources.site.queues.map(queue => [queue.name, queue]));
		this.cluster = cluster;
		this.jobs = jobs;
		this.moves = moves;
		if (mayPreempt(cluster.resources.site)) cluster.listeners.push(this);
	}

	taken(allocation: Allocation): void {
		if (allocation.serial === 0 && !this.isTrying) this.running.set(allocation.job, allocation as Run);
	}

	given(allocation: Allocation): void {
		if (allocation.serial === 0 && !this.isTrying) this.running.delete(allocation.job);
	}

	modeFor(victim: number, preemptor: number): PreemptMode {
		return this.queueOf(victim)?.preemptMode ?? this.queueOf(preemptor)?.preemptMode ?? 'requeue';
	}

	/**
	 * The lowest queue first, the most recently started first, until `place` finds room; then any that turn out not to be needed are
	 * put back. Undefined if even all would not do. It leaves the cluster as it was.
	 */
	victimsFor(job: number, tasks: number, now: number, place: () => Placement | undefined) {
		const {moves, cluster} = this;
		const candidates = this.candidatesFor(job);
		if (candidates.reduce((slots, run) => slots + cluster.openSlots(run), cluster.freeSlots) < tasks) return undefined;
		const evict = (run: Run) => moves.tryEviction(run, this.modeFor(run.job, job), job, now);
		const taken: Eviction[] = [];
		let placement: Placement | undefined;
		this.isTrying = true;
		for (let index = 0; index < candidates.length && !placement; index++) {
			taken.push(evict(candidates[index]));
			placement = place();
		}
		const needed = taken.splice(placement ? -1 : 0);
		for (const eviction of taken.reverse()) {
			moves.undoEviction(eviction);
			const without = place();
			if (without) placement = without;
			else needed.push(evict(eviction.run));
		}
		for (const eviction of needed) moves.undoEviction(eviction);
		this.isTrying = false;
		return placement && {placement, victims: needed.reverse().map(({run}) => run)};
	}

	private queueOf(job: number): Queue | undefined {
		return this.queues.get(profileOf(this.jobs, job).queue);
	}

	private candidatesFor(job: number): Run[] {
		const {preempts = []} = this.queueOf(job) ?? {};
		const priorityOf = (run: Run) => this.queueOf(run.job)?.priority ?? 0;
		const justStarted = new Set(this.moves.starts);
		const runs: Run[] = [];
		for (const run of this.running.values())
			if (!run.suspension && preempts.includes(profileOf(this.jobs, run.job).queue) && !justStarted.has(run))
				runs.push(run);
		return runs.reverse().sort((a, b) => priorityOf(a) - priorityOf(b) || b.start - a.start || b.job - a.job);
	}
}
