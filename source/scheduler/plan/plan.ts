import type {Placement} from '../../model/placement.js';
import type {Cluster} from '../cluster/cluster.js';
import {Level} from '../cluster/pool.js';
import type {Placer} from '../place/placer.js';
import {asksNoLessThan, type JobClass} from '../queue/job-class.js';
import {Forecast} from './forecast.js';
import {Horizon} from './horizon.js';
import {HostReservations} from './host-reservations.js';
import {HostTimes} from './host-times.js';
import {Recall} from './recall.js';
import {SlotTimeline} from './slot-timeline.js';

export interface Reservation {
	readonly job: number;
	readonly from: number;
	readonly until: number;
	readonly tasks: number;
	/** Absent when it holds a count of slots, not particular hosts. */
	readonly placement?: Placement;
}

const SEARCHES_CONSULTED = 128;
const noReservations: Reservation[] = [];

/** One round's reservations. Every one holds a count of slots; a job that cares which hosts it gets holds those too. */
export class Plan {
	readonly profile: SlotTimeline;
	readonly holds: HostReservations;
	readonly horizon = new Horizon();
	reservations = noReservations;
	/** The hosts that `earliest` last found, unless counting was enough. */
	placement: Placement | undefined = undefined;
	private readonly cluster: Cluster;
	private readonly placer: Placer;
	private readonly alwaysHoldsHosts: boolean;
	private readonly recalls: boolean;
	private forecast: Forecast | undefined = undefined;
	private times: HostTimes | undefined = undefined;
	private recall: Recall | undefined = undefined;
	/** Whether no reservation so far is a mere count. */
	private holdsAll = true;
	/** What this round's searches of the hosts have shown: that a class fits no sooner than a time. */
	private searched: {jobClass: JobClass; time: number}[] = [];
	private now = 0;
	private isByCount = true;

	constructor(
		cluster: Cluster,
		placer: Placer,
		{alwaysHoldsHosts, recalls}: {alwaysHoldsHosts: boolean; recalls: boolean},
	) {
		this.recalls = recalls;
		this.alwaysHoldsHosts = alwaysHoldsHosts;
		this.cluster = cluster;
		this.placer = placer;
		this.profile = new SlotTimeline(cluster);
		this.holds = new HostReservations(cluster.resources);
	}

	/** With `isLazy`, reservations past a horizon are put off. */
	reset(now: number, isLazy = false): void {
		this.now = now;
		this.profile.reset(now);
		this.horizon.reset(now, isLazy);
		this.reservations = noReservations;
		this.holdsAll = true;
		this.recall?.reset(now);
		if (!this.holds.isEmpty) this.clearHolds();
	}

	/** Keeps the reservations for a later round, with nothing changed but the time. */
	carryTo(now: number): void {
		this.now = now;
		this.profile.now = now;
	}

	/** Whether a lone reservation would be made just the same, with the jobs that have started since. */
	get stands(): boolean {
		return this.forecast === undefined || this.holds.isEmpty || this.forecast.found === this.reservations[0].placement;
	}

	/** The first time at which the job's minimum fits around the reservations so far; `Infinity` if it never does. */
	earliest(jobClass: JobClass, notBefore = this.now, job = -1): number {
		const time = this.profile.earliest(jobClass.tasks, jobClass.limit, notBefore, this.horizon.time);
		this.placement = undefined;
		this.isByCount = time >= this.horizon.time || (this.holds.isEmpty && this.reservesACount(jobClass, time));
		if (this.isByCount) return time;
		const mayRecall = this.recalls && job >= 0 && this.holdsAll && Recall.serves(jobClass);
		return mayRecall ? this.earliestAgain(job, jobClass, time) : this.earliestOnHosts(jobClass, time);
	}

	/** Whether it did: there may be no time to reserve, or none before the horizon. */
	reserve(job: number, jobClass: JobClass): boolean {
		// Reservations only take room away, so a job like the last cannot fit sooner than that one did.
		const notBefore = job === jobClass.head ? this.now : jobClass.reservedFrom;
		const reservation = this.find(job, jobClass, notBefore);
		if (reservation === undefined) return false;
		if (!this.horizon.isExactFor(jobClass, reservation.from)) {
			// Where hosts are held, the last job like it may have been kept by those, which says nothing of other jobs.
			const restsOnHosts = notBefore > this.now && !this.holds.isEmpty;
			this.horizon.defer(jobClass, reservation.from, this.isByCount && !restsOnHosts);
			return false;
		}
		this.add(reservation);
		// Truncating changes nothing, but spares every class a boxed double.
		jobClass.reservedFrom = Math.trunc(reservation.from);
		return true;
	}

	/** The reservation that a job would make. */
	find(job: number, jobClass: JobClass, notBefore: number): Reservation | undefined {
		const from = this.earliest(jobClass, notBefore, job);
		if (from === Infinity) return undefined;
		const placement = this.placement === undefined || this.reservesACount(jobClass, from) ? undefined : this.placement;
		return {job, from, until: from + jobClass.limit, tasks: placement?.tasks ?? jobClass.tasks, placement};
	}

	/** The same, but only if it begins sooner than `old`. */
	findSooner({job, from}: Reservation, jobClass: JobClass): Reservation | undefined {
		const notBefore = Recall.serves(jobClass) ? this.hostTimes().bound(jobClass, this.now, from - 1) : this.now;
		const reservation = notBefore < from ? this.find(job, jobClass, notBefore) : undefined;
		return reservation && reservation.from < from ? reservation : undefined;
	}

	add(reservation: Reservation): void {
		const {from, until, tasks, placement} = reservation;
		this.profile.reserve(from, until, tasks);
		if (placement !== undefined) this.hold(reservation, placement);
		else this.holdsAll = false;
		if (this.reservations.length === 0) this.reservations = [reservation];
		else this.reservations.push(reservation);
	}

	release(reservation: Reservation): void {
		const {from, until, tasks, placement} = reservation;
		this.profile.release(from, until, tasks);
		if (placement) this.holds.remove(placement, from, until - from);
		this.searched = [];
		this.reservations.splice(this.reservations.indexOf(reservation), 1);
	}

	/** Makes the same reservations again, after running jobs have come or gone. */
	replan(): void {
		const {reservations} = this;
		this.reset(this.now);
		for (const reservation of reservations) this.add(reservation);
	}

	start(placement: Placement, jobClass: JobClass): void {
		this.profile.start(this.now + jobClass.limit, placement.tasks);
		if (!this.holds.isEmpty) this.holds.start(placement, this.now, jobClass.limit);
		jobClass.reservedFrom = this.now;
	}

	/** A count would include slots that a window takes out of service, so there a job holds its hosts. */
	private reservesACount({demand, kind, limit}: JobClass, from: number): boolean {
		return demand.plain && !this.alwaysHoldsHosts && !kind.windows?.touches(from, from + limit);
	}

	private hold({job, from, until}: Reservation, placement: Placement): void {
		const forecast = this.hostForecast();
		const length = until - from;
		this.recall?.add(job, placement, from, until);
		// Reading a few hosts is quicker than taking the whole forecast to another time.
		const times = from === forecast.time ? undefined : this.times;
		times?.read(placement, from);
		const view = times ? {from, length, level: Level.OneHost} : forecast.viewAt(from, length);
		this.holds.add(placement, view, placement === forecast.found);
	}

	private clearHolds(): void {
		this.holds.clear();
		if (this.searched.length > 0) this.searched = [];
	}

	/** Room only shrinks in a round, so a job fits no sooner than one that asked for no more. */
	private boundFromSearches(jobClass: JobClass, notBefore: number): number {
		const {searched} = this;
		let bound = notBefore;
		for (let at = searched.length - 1; at >= Math.max(0, searched.length - SEARCHES_CONSULTED); at--)
			if (searched[at].time > bound && asksNoLessThan(jobClass, searched[at].jobClass)) bound = searched[at].time;
		return bound;
	}

	private hostForecast(): Forecast {
		this.forecast ??= new Forecast(this.cluster, this.placer, this.holds);
		return this.forecast;
	}

	private hostTimes(): HostTimes {
		this.times ??= new HostTimes(this.cluster, this.holds);
		return this.times;
	}

	/** Searches only from where the last round's search for the job still holds good. */
	private earliestAgain(job: number, jobClass: JobClass, notBefore: number): number {
		// A recall must see every reservation of a plan, so it begins only with a first one.
		if (!this.recall && this.reservations.length > 0) return this.earliestOnHosts(jobClass, notBefore);
		this.recall ??= new Recall(this.cluster, this.hostTimes());
		const known = this.recall.of(job, jobClass);
		if (known.placement) {
			this.placement = known.placement;
			return known.time;
		}
		const time = this.earliestOnHosts(jobClass, notBefore, known.time);
		const {placement} = this;
		const isFirm = placement && time < this.horizon.time && this.placer.isFirstFit(known.share.part, placement);
		this.recall.learn(known, time, isFirm ? placement : undefined);
		return time;
	}

	private earliestOnHosts(jobClass: JobClass, notBefore: number, known = notBefore): number {
		const {profile, horizon} = this;
		const {tasks, limit} = jobClass;
		const forecast = this.hostForecast();
		const bound = this.boundFromSearches(jobClass, Math.max(notBefore, known));
		let time = bound > notBefore ? profile.earliest(tasks, limit, bound, horizon.time) : notBefore;
		while (time < horizon.time) {
			this.placement = forecast.advanceUntilFits(jobClass, time, horizon.time);
			if (!this.placement) {
				time = horizon.time;
				break;
			}
			time = profile.earliest(this.placement.tasks, limit, forecast.time, horizon.time);
			if (time === forecast.time) break;
			if (this.placement.tasks === tasks) continue;
			// Another of its alternatives, or other whole hosts, may be smaller.
			const opening = forecast.nextOpening(jobClass);
			if (opening < time) time = profile.earliest(tasks, limit, opening, horizon.time);
		}
		if (!this.holds.isEmpty) this.searched.push({jobClass, time});
		return time;
	}
}
