import type {ReadonlyRangeSet} from '../../base/range-set.js';
import type {Cap, Excess} from '../../model/caps.js';
import type {Diagnosis} from '../../model/diagnosis.js';
import type {JobEdit} from '../../model/job-edit.js';
import type {JobProfile} from '../../model/jobs.js';
import type {Placement} from '../../model/placement.js';
import type {Window} from '../../model/site.js';
import type {Run} from '../cluster/allocation.js';
import {hasBit} from '../cluster/bitset.js';
import {askedBy} from '../place/caps.js';
import type {Part} from '../place/demand.js';
import {smallestShare, totalTasks} from '../place/task-counts.js';
import type {Tracer} from '../place/tracer.js';
import type {View} from '../place/view.js';
import type {Scheduler} from '../scheduler.js';
import type {Refusal} from '../verdict.js';
import {type HostsAlike, takeCensus} from './census.js';
import {diagnose} from './diagnosis.js';
import {roomMakers} from './room-makers.js';
import type {ClusterView, OrderView, PoolView, RoundMoves} from './views.js';
import {type Want, wantsOf} from './wants.js';

/** All that the rest of the program may ask of the scheduler. No question changes what it holds or will decide. */
export class SchedulerView {
	readonly cluster: ClusterView;
	readonly order: OrderView;
	/** Of the last round. */
	readonly moves: RoundMoves;
	/** How many jobs may reserve in a round. */
	readonly depth: number;

	constructor(private readonly scheduler: Scheduler) {
		this.cluster = scheduler.cluster;
		this.order = scheduler.queue.order;
		this.moves = scheduler.moves;
		this.depth = scheduler.depth;
	}

	get suspendedCount(): number {
		return this.scheduler.suspended.length;
	}

	/** The eligible jobs. */
	get queueSize(): number {
		return this.scheduler.queue.size;
	}

	get classCount(): number {
		return this.scheduler.queue.classes.blocks.reduce((count, {classes}) => count + classes.length, 0);
	}

	/** Visits the eligible jobs by class of like jobs, in the order of each class's first, until `visit` returns false. */
	forEachClass(visit: (members: ReadonlyRangeSet) => unknown): void {
		for (const block of this.scheduler.queue.classes.blocks)
			for (const {members} of block.classes) if (visit(members) === false) return;
	}

	/** What a job asks for. `fewestSlots` is infinite if `span[]` allows none of its task counts. */
	requestOf(job: number) {
		const {demand, tasks: fewestSlots, minTasks, maxTasks} = this.classOf(job);
		const totals = (count: number) => demand.options.map(option => totalTasks(option, count));
		// The parts of a request may have counts of their own.
		const tasks = [Math.min(...totals(minTasks)), Math.max(...totals(maxTasks))] as const;
		return {kind: demand.request.kind, isPlain: demand.plain, fewestSlots, tasks};
	}

	/** A test of whether a host, if it were idle, could take some of the job. */
	suitsHost(job: number): (host: number) => boolean {
		const {fitter, cluster} = this.scheduler;
		const shares = this.classOf(job).choices.flatMap(({option, counts}) =>
			option.parts.map(part => {
				const tasks = part.count || counts.least;
				return {part, share: Math.min(tasks, smallestShare(part, tasks))};
			}),
		);
		return host => {
			const idle = fitter.viewEmpty(cluster.resources.everyHost);
			return shares.some(({part, share}) => hasBit(part.eligible, host) && idle.room(part, host) >= share);
		};
	}

	/** A test of whether a host is in a host list; the empty list is all of them. */
	isIn(hostList: string): (host: number) => boolean {
		const hosts = this.scheduler.demands.hostsIn(hostList);
		return host => hasBit(hosts, host);
	}

	/** The rule that keeps an eligible job out as things stand, if one does. */
	skipOf(job: number): Refusal | undefined {
		return this.scheduler.fitter.skip(this.classOf(job));
	}

	/** As things stand, reservations aside. */
	hasRoom(job: number): boolean {
		return this.scheduler.fitter.hasRoom(this.classOf(job));
	}

	wantsOf(pool: PoolView): Want[] {
		return wantsOf(this.scheduler, pool);
	}

	capsOn(profile: JobProfile): readonly Cap[] {
		const {limits, now} = this.scheduler;
		limits.moveTo(now);
		return limits.on(profile);
	}

	/** Of these runs, the first that count against a cap, as many as must end to make room under it. */
	runsUnder(runs: readonly Run[], {cap, asked, used}: Excess): Run[] {
		let over = asked + used - cap.most;
		return runs.filter(run => {
			const own = over > 0 && this.scheduler.limits.countedBy(run).find(({index}) => index === cap.index);
			const amount = own ? askedBy(this.scheduler.cluster.resources, own, run.placement) : 0;
			over -= amount;
			return amount > 0;
		});
	}

	/** Those that the job would run into if it started now. */
	windowsInTheWay(job: number): Window[] {
		const {kind, limit} = this.classOf(job);
		return kind.windows?.during(this.scheduler.now, this.scheduler.now + limit) ?? [];
	}

	/** The advance reservation that it must run in, if it is not open now: the next of that name, else the last. */
	closedWindowOf(job: number): Window | undefined {
		const {now} = this.scheduler;
		const own = this.classOf(job).kind.ownWindows ?? [];
		const window = own.find(({to}) => to > now) ?? own.at(-1);
		return window && (window.from > now || window.to <= now) ? window : undefined;
	}

	// The rest are for a watcher to ask, at its job's turn.

	roomMakers(job: number, queue?: string): number[] {
		return roomMakers(this.scheduler, this.scheduler.queue.classIn(job, queue));
	}

	diagnose(job: number, refusal: Refusal): Omit<Diagnosis, 'obstacles'> {
		return diagnose(this.scheduler, job, refusal);
	}

	/** A test, for this turn or later ones, of whether the job would have room with an edit. */
	wouldFit(job: number, edit: JobEdit): () => boolean {
		const {queue, fitter, round} = this.scheduler;
		const edited = queue.classLike(job, edit);
		return () => !fitter.skip(edited) && round.walker.hasRoomFor(edited);
	}

	/** Tells a tracer each step of placing the job. */
	tracePlacing(job: number, tracer: Tracer, queue?: string): Placement | undefined {
		return this.scheduler.fitter.attempt(this.scheduler.queue.classIn(job, queue), tracer);
	}

	/** Under Slurm's scheduler: those of its passes that this round holds. */
	passesDue(): string[] | undefined {
		const {slurmClocks: clocks, now} = this.scheduler;
		return (
			clocks && [
				...(clocks.mainDue(now) <= now ? ['main'] : []),
				...(clocks.backfillDue(now) <= now ? ['backfill'] : []),
			]
		);
	}

	/** For a tracer. */
	takeCensus(part: Part, tasks: number, share: number, view: View): HostsAlike[] {
		return takeCensus(this.scheduler.cluster, part, tasks, share, view);
	}

	private classOf(job: number) {
		return this.scheduler.queue.classOf(job);
	}
}
