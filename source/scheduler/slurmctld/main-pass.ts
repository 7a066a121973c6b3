import {profileOf} from '../../model/jobs.js';
import {type Bitset, countCommon} from '../cluster/bitset.js';
import type {JobClass} from '../queue/job-class.js';
import {type Refusal, refuse, type Verdict} from '../verdict.js';
import {fitsOn} from './fits-on.js';
import {queueOf, SlurmPass} from './slurm-pass.js';

const tooDeep = refuse('notReached', 'NEXT_PASS');
const leftToBackfill = refuse('notReached', 'NEXT_PASS');

/** Starts jobs in order. One that finds its hosts busy blocks its queue, and has those hosts withdrawn from all others. */
export class MainPass extends SlurmPass {
	/** The verdict on the jobs behind a blocked one: by queue, and for jobs in a reservation by that. */
	private readonly blocked = new Map<string, Refusal>();
	private readonly blockedReservations = new Map<string, Refusal>();
	private withdrawals: {job: number; hosts: Bitset}[] = [];
	private readonly turnsByQueue = new Map<string, number>();
	/** The hosts that are not withdrawn; undefined while that is all. */
	private left: Bitset | undefined = undefined;
	/** Whether it is followed beside backfill, whose the plan then is. */
	private isAlongside = false;
	private turnsLeft = 0;
	private startsLeft = 0;

	override begin(isFull: boolean): void {
		const {default_queue_depth: depth, sched_max_job_start: starts} = this.parameters;
		super.begin(isFull);
		for (const map of [this.blocked, this.blockedReservations, this.turnsByQueue]) if (map.size > 0) map.clear();
		this.withdrawals = [];
		this.left = undefined;
		this.isAlongside = false;
		this.turnsLeft = isFull ? Infinity : depth + 1;
		this.startsLeft = starts || Infinity;
	}

	beginAlongside(): void {
		this.begin(true);
		this.isAlongside = true;
	}

	/** Whether it would start an entry at this turn, once the job's `earlier` entries have had their hosts withdrawn. */
	wouldStart(entry: JobClass, job: number, earlier: readonly JobClass[] = []): boolean {
		const {fitter, cluster} = this.scheduler;
		if (this.bar(entry, job) || fitter.skip(entry)) return false;
		let {left} = this;
		for (const other of earlier) {
			if (this.bar(other, job) || !this.blocks(other, job, leftToBackfill)) continue;
			const [{inQueue}] = other.demand.options[0].parts;
			left = (left ?? cluster.resources.everyHost).map((word, at) => word & ~inQueue[at]);
		}
		return fitsOn(this.scheduler, entry, job, left);
	}

	/** Alongside: gives an entry its turn, in which it starts nothing. */
	follow(entry: JobClass, job: number): void {
		if (this.hasLeft(entry, job) || (this.bar(entry, job) ?? leftToBackfill) !== leftToBackfill) return;
		if (this.wouldStart(entry, job)) this.leaveArray(entry, job);
		else this.note(entry, job, leftToBackfill, false);
	}

	bar(entry: JobClass, job: number): Refusal | undefined {
		const {reservation} = entry.kind.profile;
		const behind = reservation ? this.blockedReservations.get(reservation) : this.blocked.get(queueOf(entry));
		return behind ?? this.end ?? (this.isTooDeep(entry) ? tooDeep : this.barOnPart(entry, job));
	}

	note(entry: JobClass, job: number, verdict: Verdict, wasBarred: boolean): void {
		const queue = queueOf(entry);
		const counts = !this.isTooDeep(entry);
		if (this.parameters.partition_job_depth > 0) this.turnsByQueue.set(queue, (this.turnsByQueue.get(queue) ?? 0) + 1);
		if (verdict.kind === 'starts') this.startsLeft--;
		else {
			this.leaveArray(entry, job);
			const refusal = verdict === leftToBackfill ? (this.scheduler.fitter.skip(entry) ?? verdict) : verdict;
			if ((!wasBarred || verdict === leftToBackfill) && this.blocks(entry, job, refusal)) this.block(entry, job);
		}
		if (counts) this.turnsLeft--;
		if (this.turnsLeft === 0 || this.startsLeft === 0) this.end = tooDeep;
	}

	keptOut({choices}: JobClass): Refusal {
		const isUseful = (hosts: Bitset) =>
			choices.some(({option}) => option.parts.some(({eligible}) => countCommon(eligible, hosts) > 0));
		return refuse('notReached', 'PRIORITY', {
			by: this.withdrawals.filter(({hosts}) => isUseful(hosts)).map(({job}) => job),
		});
	}

	passesLikeJobs(entry: JobClass, job: number, {kind}: Refusal): boolean {
		const isCounted = this.turnsLeft !== Infinity || this.parameters.partition_job_depth > 0;
		return !isCounted && (kind === 'skipped' || (this.bar(entry, job) ?? leftToBackfill) !== leftToBackfill);
	}

	/** Where there is no backfill, nothing else would start a heterogeneous job. */
	private barOnPart({kind}: JobClass, job: number): Refusal | undefined {
		return kind.profile.together && this.scheduler.depth > 0 && this.parts.partsOf(job) ? leftToBackfill : undefined;
	}

	private isTooDeep(entry: JobClass): boolean {
		const {partition_job_depth: depth} = this.parameters;
		return depth > 0 && this.turnsLeft !== Infinity && (this.turnsByQueue.get(queueOf(entry)) ?? 0) >= depth;
	}

	/** It does if it only waits for running jobs, or if its queue has too few hosts left. */
	private blocks(entry: JobClass, job: number, {kind, reason}: Refusal): boolean {
		const {fitter, cluster, now} = this.scheduler;
		if ((kind === 'skipped' && reason !== 'HOST_UNAVAILABLE') || !this.mayKeepHosts(entry, job)) return false;
		if (this.lacksSharedResource(entry)) return false;
		const left = this.left ?? cluster.resources.everyHost;
		const [{inQueue, minHosts}] = entry.demand.options[0].parts;
		if (countCommon(inQueue, left, cluster.open) < minHosts) return true;
		const hasAll = countCommon(inQueue, left) === countCommon(inQueue, inQueue);
		if (hasAll && !entry.kind.windows && fitter.skipWhenIdle(entry) === undefined) return true;
		const idle = fitter.viewEmpty(entry.kind.windows?.allowed(cluster.open, now, now + entry.limit) ?? cluster.open);
		idle.unfilled = left;
		const fits = !!fitter.placeMinimum(entry, idle);
		idle.unfilled = undefined;
		return fits;
	}

	private block(entry: JobClass, job: number): void {
		const {jobs, demands, cluster} = this.scheduler;
		const {reservation, requiredHosts} = profileOf(jobs, job);
		const [{inQueue, required = [], minHosts}] = entry.demand.options[0].parts;
		const behind = refuse('notReached', 'PRIORITY', {by: [job]});
		if (reservation) return void this.blockedReservations.set(reservation, behind);
		const namesItsHosts = required.length >= minHosts;
		const hosts = namesItsHosts ? demands.hostsIn(requiredHosts) : inQueue;
		if (!namesItsHosts) this.blocked.set(queueOf(entry), behind);
		this.withdrawals.push({job, hosts});
		this.left = (this.left ?? cluster.resources.everyHost).map((word, at) => word & ~hosts[at]);
		if (!this.isAlongside) this.plan.withdraw(hosts);
	}
}
