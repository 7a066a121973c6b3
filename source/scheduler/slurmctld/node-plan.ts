import {DAY} from '../../base/units.js';
import type {Placement} from '../../model/placement.js';
import {withWholeHosts} from '../../model/placement.js';
import {isFrom, parametersOf, type SlurmSettings} from '../../model/slurm-settings.js';
import type {Bitset} from '../cluster/bitset.js';
import type {Cluster} from '../cluster/cluster.js';
import type {Placer} from '../place/placer.js';
import {Plan, type Reservation} from '../plan/plan.js';
import type {JobClass} from '../queue/job-class.js';
import {HostTimelines} from '../speed-ups/host-timelines.js';
import {type Futures, PlainFutures} from './futures.js';
import {Promises} from './promises.js';
import {WillRun} from './will-run.js';

/** What a job with no limit is planned for. */
export const YEAR = 365 * DAY;

/** The plan of Slurm's passes, which keep whole hosts for a job, however little of them it needs. */
export class NodePlan extends Plan {
	readonly promises: Promises;
	protected readonly futures: Futures;
	/** The hosts that the main pass has not withdrawn; undefined while that is all. */
	private notWithdrawn: Bitset | undefined = undefined;
	private readonly willRun: WillRun;
	private readonly window: number;
	protected readonly resolution: number;
	protected readonly roundsEndsUp: boolean;
	protected readonly looksAhead: boolean;
	private readonly candidates: Bitset;
	private readonly left: Bitset;

	constructor(cluster: Cluster, placer: Placer, settings: SlurmSettings) {
		super(cluster, placer, false);
		const {everyHost, speedUps} = cluster.resources;
		const {bf_window: minutes, bf_resolution: resolution} = parametersOf(settings);
		this.promises = new Promises(cluster.resources.hosts.count);
		this.futures = speedUps.hostTimelines
			? new HostTimelines(cluster, placer)
			: new PlainFutures(cluster, placer, this.hosts);
		this.willRun = new WillRun(this.futures, settings);
		this.window = minutes * 60;
		this.resolution = Math.max(1, resolution);
		this.roundsEndsUp = isFrom(settings, 24.11);
		this.looksAhead = isFrom(settings, 18);
		this.candidates = everyHost.slice();
		this.left = everyHost.slice();
	}

	/** Backfill plans no further. */
	get windowEnd(): number {
		return this.now + this.window;
	}

	override get keepsNoHosts(): boolean {
		return this.reservations.length === 0 && this.notWithdrawn === undefined;
	}

	override reset(now: number): void {
		super.reset(now);
		this.promises.reset(now, this.windowEnd);
		this.notWithdrawn = undefined;
	}

	/** Preemption changes nothing in it. */
	override replan(stops?: (reservation: Reservation) => boolean): Reservation | undefined {
		return stops && super.replan(stops);
	}

	withdraw(hosts: Bitset): void {
		this.notWithdrawn = (this.notWithdrawn ?? this.cluster.resources.everyHost).map((word, at) => word & ~hosts[at]);
	}

	override hostsLeftUntil(time: number): Bitset | undefined {
		if (this.reservations.length === 0) return this.notWithdrawn;
		this.promises.findLeftUntil(time, this.cluster.resources.everyHost, this.left);
		return this.left;
	}

	override find(job: number, jobClass: JobClass, notBefore = this.now, last = Infinity): Reservation {
		const length = Math.min(jobClass.limit, YEAR);
		for (let from = this.nextTry(jobClass, notBefore, last); from <= last && from !== Infinity;) {
			const next = this.findCandidates(jobClass, from, from + length);
			const start = this.willRun.timeFor(jobClass, this.candidates, this.now, from, next, last);
			if (start > last && start <= next) break;
			const found = start <= next && start !== Infinity ? (this.willRun.placement as Placement) : undefined;
			if (found && !this.promises.overlaps(found, this.heldFrom(start), this.heldUntil(start, length))) {
				const placement = found.asked ? found : withWholeHosts(found, this.cluster.resources.slots.total);
				return {job, from: start, until: start + length, tasks: placement.tasks, placement, isByCount: false};
			}
			from = this.nextTry(jobClass, found && start > from ? start : next, last);
		}
		return {job, from: Infinity, until: Infinity, tasks: jobClass.tasks, placement: undefined, isByCount: false};
	}

	/** The first of the tries from `from` on that is worth making. */
	protected nextTry(_jobClass: JobClass, from: number, _last: number): number {
		return from;
	}

	override add(reservation: Reservation): void {
		const {from, until, placement} = reservation;
		this.promises.add(placement as Placement, this.heldFrom(from), this.heldUntil(from, until - from));
		this.list(reservation);
	}

	override heldFrom(start: number): number {
		return Math.floor(start / this.resolution) * this.resolution;
	}

	private heldUntil(start: number, length: number): number {
		const steps = (start + length) / this.resolution;
		const end = (this.roundsEndsUp ? Math.ceil(steps) : Math.floor(steps)) * this.resolution;
		return Math.max(end, this.heldFrom(start) + this.resolution);
	}

	/** The hosts that a job could have all through that time. Returns when others may next come free. */
	private findCandidates({kind, choices}: JobClass, from: number, until: number): number {
		const {candidates, promises} = this;
		const allowed = kind.windows?.allowed(this.cluster.open, from, until) ?? this.cluster.open;
		candidates.fill(0);
		for (const {option} of choices)
			for (const {eligible} of option.parts)
				for (let word = 0; word < candidates.length; word++) candidates[word] |= eligible[word] & allowed[word];
		const freed = promises.narrow(candidates, from, until);
		const next = this.looksAhead ? freed : promises.nextSlice(from);
		return Math.min(next, kind.windows?.touches(from, until) ? kind.windows.nextEnd(from) : Infinity);
	}
}
