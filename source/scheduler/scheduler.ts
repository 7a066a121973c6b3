import {type JobTable, profileOf} from '../model/jobs.js';
import {type Placement, withWholeHosts} from '../model/placement.js';
import type {Queue, Site} from '../model/site.js';
import {slurmSchedulerOf} from '../model/site.js';
import {parametersOf} from '../model/slurm-settings.js';
import {Audience, type Listeners} from './audience.js';
import type {Allocation, Run} from './cluster/allocation.js';
import {Cluster, HostStatus} from './cluster/cluster.js';
import {Resources} from './cluster/resources.js';
import {Fitter} from './fitter.js';
import {Judge} from './judge.js';
import {Moves} from './moves.js';
import {GuaranteedPass, noPromises, type Promises} from './passes/guaranteed.js';
import type {Pass} from './passes/pass.js';
import {depthOf, guarantees, passesOf} from './passes/policies.js';
import {ResumePass} from './passes/resume.js';
import {Demands} from './place/demand.js';
import {Placer} from './place/placer.js';
import {Plan} from './plan/plan.js';
import {JobQueue} from './queue/job-queue.js';
import {Kinds} from './queue/kinds.js';
import {Walk} from './queue/walk.js';
import {Round} from './round.js';
import {billingOf} from './rules/billing.js';
import {Limits} from './rules/limits.js';
import {Order, type SavedOrder} from './rules/order/order.js';
import {Preemption} from './rules/preemption.js';
import {Clocks, type ClockTimes} from './slurmctld/clocks.js';
import {NodePlan} from './slurmctld/node-plan.js';
import {featuresOfSite} from './speed-ups/features.js';
import {GapSearchingPlan} from './speed-ups/gap-search.js';
import {CachingPlan} from './speed-ups/reservation-cache.js';
import {type SpeedUps, supporting, switchedOn, timesUsed} from './speed-ups/switches.js';

/** What a scheduler is made from, besides its site and jobs. Never changed, so checkpoints share its parts. */
export interface SavedScheduler {
	/** Whether anyone will ask which hosts a job got. If not, they need not always be chosen. */
	readonly hostsMatter: boolean;
	/** The speed-ups that are switched off. */
	readonly without?: readonly string[];
	/** Whether every round holds all of a policy's passes, whatever their clocks say. */
	readonly holdsEveryPass?: boolean;
	readonly allocations: readonly Allocation[];
	readonly hostStatus: Uint8Array;
	readonly order?: SavedOrder;
	readonly promises?: Promises;
	readonly slurmClocks?: ClockTimes;
}

/** A round that is not decided here, but by a recording. */
export interface ImposedRound {
	readonly starts: readonly {readonly job: number; readonly placement: Placement}[];
	/** Each victim, and the job that it makes way for. */
	readonly victims: ReadonlyMap<number, number>;
}

/** The parts that decide a round, put together for one site, and what the engine tells them. */
export class Scheduler {
	readonly speedUps: SpeedUps;
	readonly cluster: Cluster;
	readonly demands: Demands;
	readonly limits: Limits;
	readonly queue: JobQueue;
	readonly walk: Walk;
	readonly placer: Placer;
	readonly plan: Plan;
	readonly fitter: Fitter;
	readonly moves: Moves;
	readonly preemption: Preemption;
	readonly judge = new Judge(this);
	readonly round = new Round(this);
	/** How many jobs may reserve in a round. */
	readonly depth: number;
	/** In a rehearsal: how many reservations to make, if the policy allows, although no decision depends on them. */
	leastReservations = 0;
	/** In the order in which they may resume. */
	suspended: readonly Run[] = [];
	promises: Promises;
	readonly slurmClocks: Clocks | undefined;
	readonly passes: readonly Pass[];
	private readonly billedQueues: ReadonlyMap<string, Queue>;
	private readonly usageFactors: ReadonlyMap<string, number | undefined>;
	private readonly exclusiveQueues: ReadonlySet<string>;
	private readonly clocks: readonly ((now: number) => number)[];
	private readonly guarantee: GuaranteedPass | undefined;

	/** `previous` is used up: its hosts and compiled requests are taken over where they are the same. */
	constructor(
		readonly site: Site,
		readonly jobs: JobTable,
		private readonly origin: SavedScheduler,
		previous?: Scheduler,
	) {
		const isAlike = previous?.site === site && previous.jobs.profiles === jobs.profiles;
		const reused = isAlike && previous.origin.hostsMatter === origin.hostsMatter ? previous : undefined;
		this.depth = depthOf(site);
		const features = featuresOfSite(site, jobs.profiles, this.depth);
		const speedUps = supporting(
			switchedOn(origin.without),
			origin.hostsMatter ? [...features, 'hostsMatter'] : features,
		);
		const resources = reused?.cluster.resources ?? new Resources(site, speedUps);
		const cluster = new Cluster(resources, origin.hostStatus);
		const order = new Order(site, jobs, resources, speedUps, origin.order);
		this.speedUps = speedUps;
		this.cluster = cluster;
		this.billedQueues = new Map(site.queues.filter(({billing}) => billing).map(queue => [queue.name, queue]));
		this.usageFactors = new Map(site.qos?.map(({name, usageFactor}) => [name, usageFactor]));
		this.exclusiveQueues = new Set(site.queues.filter(({exclusive}) => exclusive).map(({name}) => name));
		this.demands = reused?.demands ?? new Demands(resources);
		this.limits = new Limits(cluster, jobs);
		this.queue = new JobQueue(jobs, order, new Kinds(site, this.demands, this.limits, speedUps), speedUps);
		this.walk = new Walk(this.queue);
		this.placer = new Placer(resources);
		// A promised count of slots could be broken up by a job that cares which hosts it gets.
		const alwaysReservesHosts = guarantees(site) && (!!site.maintenance?.length || !this.queue.isAllPlain());
		const isCached = this.depth > 1 && speedUps.reservationCache;
		const slurm = slurmSchedulerOf(site);
		this.slurmClocks = slurm && new Clocks(parametersOf(slurm), this.depth > 0, origin.slurmClocks);
		this.plan = slurm
			? new (speedUps.gapSearch && speedUps.hostTimelines ? GapSearchingPlan : NodePlan)(cluster, this.placer, slurm)
			: new (isCached ? CachingPlan : Plan)(cluster, this.placer, alwaysReservesHosts);
		this.fitter = new Fitter(cluster, this.placer, this.plan, this.limits);
		this.moves = new Moves(cluster, jobs);
		this.preemption = new Preemption(this, order);
		for (const allocation of origin.allocations) {
			cluster.take(allocation);
			if (allocation.serial === 0) this.noteSuspension(allocation as Run);
		}
		this.passes = passesOf(site, this);
		this.clocks = this.passes.flatMap(pass => pass.nextDue?.bind(pass) ?? []);
		this.guarantee = this.passes.find(pass => pass instanceof GuaranteedPass);
		this.promises = (this.guarantee && origin.promises) ?? noPromises;
	}

	get holdsEveryPass(): boolean {
		return !!this.origin.holdsEveryPass;
	}

	get now(): number {
		return this.plan.now;
	}

	save(): SavedScheduler {
		const {cluster, queue, promises, origin} = this;
		// Latest first, the order in which they are cheapest to put back.
		const allocations = cluster.allocations.toArray().reverse();
		return {
			...origin,
			allocations,
			hostStatus: cluster.status,
			order: queue.order.save(),
			promises,
			slurmClocks: this.slurmClocks?.times,
		};
	}

	/** Called before each event and each round. */
	advance(now: number, isRound: boolean): void {
		this.plan.now = now;
		this.queue.advance(now, isRound);
	}

	/** Decides a round. Its starts have taken their resources but are still in the queue, until the engine applies `moves`. */
	decide(now: number, listeners?: Listeners): void {
		const isIdle = this.queue.size === 0 && this.suspended.length === 0 && this.guarantee === undefined;
		if (isIdle && listeners === undefined) this.moves.clear();
		else this.round.run(this.passes, now, listeners && new Audience(this, listeners));
	}

	/** Decides a round with a plan that explanations can read, and takes it back. `read` is called before that. */
	rehearse(now: number, listeners: Listeners, leastReservations: number, read?: () => void): void {
		this.leastReservations = leastReservations;
		this.plan.looksBeyondDepth(true);
		this.round.run(this.passes, now, new Audience(this, listeners, !read));
		read?.();
		this.moves.retract();
		this.leastReservations = 0;
		this.plan.looksBeyondDepth(false);
		this.plan.reset(now);
	}

	/** Puts a round in place of the one just decided, whether or not the hosts have room for it. */
	impose({starts, victims}: ImposedRound, runOf: (job: number) => Run | undefined): void {
		const {moves, cluster, jobs, now} = this;
		moves.retract();
		new ResumePass(this).run(now);
		for (const [victim, job] of victims) {
			const run = moves.resumptions.find(({remnant}) => remnant.job === victim)?.run ?? (runOf(victim) as Run);
			moves.evict(run, run.suspension ? 'requeue' : this.preemption.modeFor(victim, job), job, now);
		}
		for (const {job, placement} of starts) {
			const profile = profileOf(jobs, job);
			const queue = placement.queue ?? profile.queue;
			const isWhole = profile.exclusive || this.exclusiveQueues.has(queue);
			moves.start(job, isWhole ? withWholeHosts(placement, cluster.resources.slots.total) : placement, now);
		}
	}

	/** The round just decided is being applied. */
	commit(): void {
		this.slurmClocks?.noteRound(this.now, this.moves.starts.length > 0);
		if (this.guarantee) this.promises = {byJob: this.guarantee.kept, mayMove: this.moves.evictions.length > 0};
	}

	/** Called for each event. Any but a submission may have made room. */
	noteEvent(isSubmission: boolean, isTimer: boolean): void {
		this.slurmClocks?.noteEvent(this.now, isTimer);
		if (!isSubmission && this.guarantee && !this.promises.mayMove) this.promises = {...this.promises, mayMove: true};
	}

	setHostStatus(hosts: readonly number[], to: HostStatus): void {
		const status = this.cluster.status.slice();
		for (const host of hosts) status[host] = to;
		this.cluster.setStatus(status);
		if (to !== HostStatus.Open) this.promises = noPromises;
	}

	/** A job has started, resumed or been suspended. */
	noteRun(run: Run, now: number): void {
		this.queue.order.shares?.charge(run.job, this.usageRateOf(run), now);
		this.noteSuspension(run);
	}

	/** That run is over. */
	noteEnd(run: Run, now: number): void {
		this.queue.order.shares?.stopCharging(run.job, now);
		if (run.suspension !== undefined) this.suspended = this.suspended.filter(other => other !== run);
	}

	/** The next time that needs a round although no event may fall on it. */
	nextDue(now: number): number {
		const {clocks} = this;
		let soonest = this.slurmClocks && this.queue.size > 0 ? this.slurmClocks.nextDue(now) : Infinity;
		for (let index = 0; index < clocks.length; index++) soonest = Math.min(soonest, clocks[index](now));
		return soonest;
	}

	/** Until then, with no event, a round would find just what the last did. */
	steadyUntil(now: number): number {
		if (this.queue.order.variesWithTime || !this.speedUps.idleRounds) return now;
		timesUsed.idleRounds++;
		const classes = this.site.maintenance ? this.queue.classes.toArray() : [];
		return classes.reduce(
			(soonest, {kind, limit}) => Math.min(soonest, kind.windows?.nextContact(now, limit) ?? Infinity),
			Infinity,
		);
	}

	/** A suspended job costs nothing. */
	private usageRateOf(run: Run): number {
		if (run.suspension) return 0;
		const {queue, qos} = profileOf(this.jobs, run.job);
		const billing = billingOf(this.cluster.resources, this.billedQueues.get(run.queue ?? queue), run);
		return billing * (this.usageFactors.get(qos) ?? 1);
	}

	private noteSuspension(run: Run): void {
		if (run.suspension !== undefined)
			this.suspended = [...this.suspended, run].sort((a, b) => a.start - b.start || a.job - b.job);
	}
}
