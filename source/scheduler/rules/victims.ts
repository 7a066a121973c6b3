import {firstPassing} from '../../base/search.js';
import {type JobTable, profileOf} from '../../model/jobs.js';
import {sharesOf} from '../../model/placement.js';
import {type Qos, type Queue, type Site, slurmSchedulerOf} from '../../model/site.js';
import type {Run} from '../cluster/allocation.js';

/** A running job that some other could preempt. */
export interface Victim {
	readonly run: Run;
	readonly queue: string;
	readonly qos: string;
	/** Lowest first, term by term. */
	readonly rank: readonly number[];
}

export const anyPreempts = (all: readonly (Queue | Qos)[] = []) => all.some(({preempts}) => preempts?.length);

function compare({rank: a}: Victim, {rank: b}: Victim): number {
	let at = 0;
	while (at < a.length - 1 && a[at] === b[at]) at++;
	return a[at] - b[at];
}

/** The running jobs of the queues and QOS that others preempt, in the order in which they make way. */
export class Victims {
	readonly inOrder: Victim[] = [];
	readonly byJob = new Map<number, Victim>();
	private readonly jobs: JobTable;
	private readonly preemptedQueues: ReadonlySet<string>;
	private readonly preemptedQos: ReadonlySet<string>;
	private readonly rankOf: (run: Run, queue: string, qos: string) => number[];

	constructor(site: Site, jobs: JobTable) {
		const {queues, qos: allQos = []} = site;
		const priorities = (all: readonly (Queue | Qos)[]) => {
			const byName = new Map(anyPreempts(all) ? all.map(({name, priority}) => [name, priority]) : []);
			return (name: string) => byName.get(name) ?? 0;
		};
		const [tierOf, priorityOf] = [priorities(queues), priorities(allQos)];
		const slurm = slurmSchedulerOf(site);
		this.jobs = jobs;
		this.preemptedQueues = new Set(queues.flatMap(({preempts = []}) => preempts));
		this.preemptedQos = new Set(allQos.flatMap(({preempts = []}) => preempts));
		if (!slurm) this.rankOf = ({start, job}, queue, qos) => [tierOf(queue), priorityOf(qos), -start, -job];
		else if (slurm.parameters?.preempt_youngest_first) this.rankOf = ({start, job}) => [-start, job];
		else this.rankOf = (run, queue, qos) => [tierOf(queue), priorityOf(qos), sharesOf(run).size, run.job];
	}

	add(run: Run): void {
		const {qos, queue: named} = profileOf(this.jobs, run.job);
		const queue = run.queue ?? named;
		if (!this.preemptedQueues.has(queue) && !this.preemptedQos.has(qos)) return;
		const victim = {run, queue, qos, rank: this.rankOf(run, queue, qos)};
		this.inOrder.splice(this.placeOf(victim), 0, victim);
		this.byJob.set(run.job, victim);
	}

	remove(job: number): void {
		const victim = this.byJob.get(job);
		if (!victim) return;
		this.inOrder.splice(this.placeOf(victim), 1);
		this.byJob.delete(job);
	}

	private placeOf(victim: Victim): number {
		const {inOrder} = this;
		return firstPassing(0, inOrder.length, at => compare(inOrder[at], victim) >= 0);
	}
}
