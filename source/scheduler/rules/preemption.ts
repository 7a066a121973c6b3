import {getOrInsert} from '../../base/maps.js';
import {firstPassing} from '../../base/search.js';
import {type JobTable, profileOf} from '../../model/jobs.js';
import {type Placement, RANGE, shareAHost} from '../../model/placement.js';
import {type PreemptMode, type Qos, type Queue, type Site, slurmSchedulerOf} from '../../model/site.js';
import type {Allocation, Run} from '../cluster/allocation.js';
import {type Bitset, hasBit} from '../cluster/bitset.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import type {Eviction, Moves} from '../moves.js';
import type {Demands} from '../place/demand.js';
import type {Limits} from './limits.js';
import type {Order} from './order/order.js';
import {anyPreempts, type Victim, Victims} from './victims.js';

export function mayPreempt({queues, qos}: Site): boolean {
	return anyPreempts(queues) || anyPreempts(qos);
}

interface Parts {
	readonly cluster: Cluster;
	readonly jobs: JobTable;
	readonly moves: Moves;
	readonly limits: Limits;
	readonly demands: Demands;
}

type Place = () => Placement | undefined;
type Room = {placement: Placement; victims: Run[]};

function isOnAny({ranges}: Placement, hosts: Bitset): boolean {
	for (let at = 0; at < ranges.length; at += RANGE)
		for (let host = ranges[at]; host < ranges[at] + ranges[at + 1]; host++) if (hasBit(hosts, host)) return true;
	return false;
}

/** Chooses which running jobs make way for one of a preempting queue or QOS. */
export class Preemption implements AllocationListener {
	private readonly parts: Parts;
	private readonly queues: Map<string, Queue>;
	private readonly qos: Map<string, Qos>;
	private readonly victims: Victims;
	private readonly isSlurm: boolean;
	private readonly doQueuesPreempt: boolean;
	/** By queue and QOS of the preemptor, while no job starts or ends. */
	private readonly known = new Map<string, Run[]>();
	private knownAt = -1;
	private knownStarts: readonly Run[] = [];
	private isTrying = false;

	constructor(parts: Parts, order: Order) {
		const {cluster, jobs, moves} = parts;
		const {site} = cluster.resources;
		this.parts = parts;
		this.queues = new Map(site.queues.map(queue => [queue.name, queue]));
		this.qos = new Map(site.qos?.map(qos => [qos.name, qos]));
		this.victims = new Victims(site, jobs);
		this.isSlurm = !!slurmSchedulerOf(site);
		this.doQueuesPreempt = anyPreempts(site.queues);
		if (mayPreempt(site)) cluster.listeners.push(this);
		if (site.qos?.some(({name, preempts}) => preempts?.includes(name)))
			moves.scoreOf = job => order.scorer?.score(job) ?? 0;
	}

	taken(allocation: Allocation): void {
		if (allocation.serial !== 0 || this.isTrying) return;
		this.victims.add(allocation as Run);
		this.known.clear();
	}

	given(allocation: Allocation): void {
		if (allocation.serial !== 0 || this.isTrying) return;
		this.victims.remove(allocation.job);
		this.known.clear();
	}

	modeFor(victim: number, preemptor: number): PreemptMode {
		const {jobs} = this.parts;
		const {queue, qos, noRequeue} = profileOf(jobs, victim);
		const mode =
			this.qos.get(qos)?.preemptMode ??
			this.queues.get(this.victims.byJob.get(victim)?.queue ?? queue)?.preemptMode ??
			this.queues.get(profileOf(jobs, preemptor).queue)?.preemptMode ??
			'requeue';
		return mode === 'requeue' && noRequeue ? 'cancel' : mode;
	}

	/** Until when a run may not be requeued or cancelled for another job. */
	exemptUntil({job, start}: Run): number {
		return start + (this.qos.get(profileOf(this.parts.jobs, job).qos)?.preemptExemptTime ?? 0);
	}

	/** The runs that a job could preempt to start in a queue, in the order in which they make way. Not to be changed. */
	candidatesFor(job: number, now: number, queue = profileOf(this.parts.jobs, job).queue): Run[] {
		const {jobs, moves} = this.parts;
		const {qos, priority} = profileOf(jobs, job);
		if (now !== this.knownAt || moves.starts !== this.knownStarts) this.known.clear();
		this.knownAt = now;
		this.knownStarts = moves.starts;
		const all = getOrInsert(this.known, `${queue} ${qos}`, () => this.findCandidates(job, now, queue, qos));
		if (!this.qos.get(qos)?.preempts?.includes(qos)) return all;
		const score = moves.scoreOf?.(job) ?? 0;
		return all.filter(run => {
			const other = profileOf(jobs, run.job);
			if (other.qos !== qos || this.queues.get(queue)?.preempts?.includes(run.queue ?? other.queue)) return true;
			return (other.priority - priority || run.score - score) < 0;
		});
	}

	/** The runs that must go for `place` to find room. Undefined if even all would not do. It leaves the cluster as it was. */
	victimsFor(job: number, tasks: number, now: number, place: Place, queue?: string): Room | undefined {
		const {moves, cluster, limits} = this.parts;
		const candidates = this.candidatesFor(job, now, queue);
		const slots = candidates.reduce((sum, run) => sum + cluster.openSlots(run), cluster.freeSlots);
		if (slots < tasks || candidates.length === 0) return undefined;
		const evict = (run: Run) => moves.tryEviction(run, this.modeFor(run.job, job), job, now);
		this.isTrying = true;
		limits.isFrozen = this.isSlurm;
		const room = this.isSlurm ? this.asSlurmDoes(candidates, evict, place) : this.fewest(candidates, evict, place);
		this.isTrying = limits.isFrozen = false;
		return room;
	}

	/** Reads the cluster as if all that a job could preempt had made way. */
	withoutVictims<Reading>(job: number, now: number, queue: string, read: () => Reading): Reading {
		const {moves, limits} = this.parts;
		const candidates = this.candidatesFor(job, now, queue);
		this.isTrying = limits.isFrozen = true;
		const evictions = candidates.map(run => moves.tryEviction(run, this.modeFor(run.job, job), job, now));
		const reading = read();
		for (const eviction of evictions) moves.undoEviction(eviction);
		this.isTrying = limits.isFrozen = false;
		return reading;
	}

	/** One by one until there is room; then any that turn out not to be needed are put back. */
	private fewest(candidates: readonly Run[], evict: (run: Run) => Eviction, place: Place): Room | undefined {
		const {moves} = this.parts;
		const taken: Eviction[] = [];
		let placement: Placement | undefined;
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
		return placement && {placement, victims: needed.reverse().map(({run}) => run)};
	}

	/** In order until there is room; then again with the last of those first. Only those on the chosen hosts are hit. */
	private asSlurmDoes(candidates: readonly Run[], evict: (run: Run) => Eviction, place: Place): Room | undefined {
		const first = this.shortestPrefix(candidates, evict, place);
		if (!first) return undefined;
		const again = [...first.victims.slice(-1), ...first.victims.slice(0, -1)];
		const {placement, victims} = (again.length > 1 && this.shortestPrefix(again, evict, place)) || first;
		// A run elsewhere may yet have the shared resource that the job needs.
		const shared = placement.needs.flat().flatMap(need => (need.shared ? need.resource : []));
		const hasShared = ({placement: {needs}}: Run) => needs.flat().some(({resource}) => shared.includes(resource));
		return {placement, victims: victims.filter(run => shareAHost(run, placement) || hasShared(run))};
	}

	/** By doubling and then halving, so that thousands of candidates take a few tries. */
	private shortestPrefix(runs: readonly Run[], evict: (run: Run) => Eviction, place: Place): Room | undefined {
		const taken: Eviction[] = [];
		let room: Room | undefined;
		const keepOut = (count: number) => {
			while (taken.length < count) taken.push(evict(runs[taken.length]));
			while (taken.length > count) this.parts.moves.undoEviction(taken.pop() as Eviction);
		};
		const fitsWithout = (count: number) => {
			keepOut(count);
			const placement = place();
			if (placement) room = {placement, victims: runs.slice(0, count)};
			return !!placement;
		};
		let [fails, next] = [0, 1];
		while (fails < runs.length && !fitsWithout(next)) [fails, next] = [next, Math.min(2 * next, runs.length)];
		firstPassing(fails + 1, next, fitsWithout);
		keepOut(0);
		return room;
	}

	private findCandidates(job: number, now: number, queue: string, qos: string): Run[] {
		const {moves, demands} = this.parts;
		const {preempts: queues = [], hosts} = this.queues.get(queue) ?? {};
		const {preempts: allQos = []} = this.qos.get(qos) ?? {};
		const own = this.isSlurm && hosts ? demands.hostsIn(hosts) : undefined;
		const justStarted = new Set(moves.starts);
		// Where queues preempt too, a QOS does so only within a queue, or two jobs could preempt each other for ever.
		const yields = (victim: Victim) =>
			queues.includes(victim.queue) ||
			(allQos.includes(victim.qos) && (!this.doQueuesPreempt || victim.queue === queue));
		const isExempt = (run: Run) => now < this.exemptUntil(run) && this.modeFor(run.job, job) !== 'suspend';
		return this.victims.inOrder
			.filter(yields)
			.map(({run}) => run)
			.filter(run => !run.suspension && !justStarted.has(run) && !isExempt(run) && (!own || isOnAny(run, own)));
	}
}
