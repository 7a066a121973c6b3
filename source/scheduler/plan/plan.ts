import type {Placement} from '../../model/placement.js';
import type {Bitset} from '../cluster/bitset.js';
import type {Cluster} from '../cluster/cluster.js';
import {Level} from '../cluster/pool.js';
import type {Placer} from '../place/placer.js';
import type {JobClass} from '../queue/job-class.js';
import {LoneReservation} from '../speed-ups/lone-reservation.js';
import {TalliedForecast} from '../speed-ups/tallied-forecast.js';
import {Forecast} from './forecast.js';
import {HostReservations} from './host-reservations.js';
import {type SlotPlan, SlotTimeline} from './slot-timeline.js';

export interface Reservation {
	readonly job: number;
	readonly from: number;
	readonly until: number;
	readonly tasks: number;
	/** Absent when it holds a count of slots, not particular hosts. */
	readonly placement: Placement | undefined;
	/** Whether counting slots was enough to find `from`. */
	readonly isByCount: boolean;
}

const noReservations: Reservation[] = [];

/** One round's reservations. Every one holds a count of slots; a job that cares which hosts it gets holds those too. */
export class Plan {
	now = 0;
	slots: SlotPlan;
	readonly hosts: HostReservations;
	/** In the order made. */
	reservations = noReservations;
	/** What `earliestOnHosts` last found. */
	protected placement: Placement | undefined = undefined;
	private readonly timeline: SlotTimeline;
	private readonly lone: LoneReservation | undefined;
	private hostForecast: Forecast | undefined = undefined;

	constructor(
		protected readonly cluster: Cluster,
		protected readonly placer: Placer,
		private readonly alwaysReservesHosts: boolean,
	) {
		this.timeline = new SlotTimeline(cluster);
		this.lone = cluster.resources.speedUps.loneReservation ? new LoneReservation(cluster) : undefined;
		this.slots = this.lone ?? this.timeline;
		this.hosts = new HostReservations(cluster.resources);
	}

	get keepsNoHosts(): boolean {
		return this.hosts.isEmpty;
	}

	/** Whether `find` may be asked once the policy's reservations have all been made, as an explanation does. */
	looksBeyondDepth(does: boolean): void {
		this.slots = (!does && this.lone) || this.timeline;
	}

	reset(now: number): void {
		this.now = now;
		this.slots.reset(now);
		this.hosts.clear();
		this.reservations = noReservations;
	}

	/**
	 * The reservation that a job would make: the first time at which its minimum fits around those so far. If there is
	 * none before `before`, its `from` is a time from then on at which the search gave up.
	 */
	find(job: number, jobClass: JobClass, notBefore = this.now, before = Infinity): Reservation {
		let from = this.slots.earliest(jobClass.tasks, jobClass.limit, notBefore, before);
		let placement: Placement | undefined;
		const isByCount = from >= before || (this.hosts.isEmpty && this.reservesACount(jobClass, from));
		if (!isByCount) {
			from = this.earliestOnHosts(job, jobClass, from, before);
			if (from < before && !this.reservesACount(jobClass, from)) placement = this.placement;
		}
		return {job, from, until: from + jobClass.limit, tasks: placement?.tasks ?? jobClass.tasks, placement, isByCount};
	}

	add(reservation: Reservation): void {
		const {from, until, tasks, placement} = reservation;
		this.slots.reserve(from, until, tasks);
		if (placement !== undefined)
			this.hosts.add(
				placement,
				from,
				until - from,
				this.levelAt(placement, from),
				placement === this.hostForecast?.found,
			);
		this.list(reservation);
	}

	release(reservation: Reservation): void {
		const {from, until, tasks, placement} = reservation;
		this.slots.reserve(from, until, -tasks);
		if (placement) this.hosts.remove(placement, from, until - from);
		this.reservations.splice(this.reservations.indexOf(reservation), 1);
	}

	/** Makes the same reservations again, after running jobs have come or gone. Returns the first after which `stops` holds. */
	replan(stops?: (reservation: Reservation) => boolean): Reservation | undefined {
		const {reservations} = this;
		let first: Reservation | undefined;
		this.reset(this.now);
		for (const reservation of reservations) {
			this.add(reservation);
			if (!first && stops?.(reservation)) first = reservation;
		}
		return first;
	}

	/** When a reservation for a start at this time begins to keep others out. */
	heldFrom(start: number): number {
		return start;
	}

	/** A job that starts now and may run until then can use no host outside this set, if there is one. */
	hostsLeftUntil(time: number): Bitset | undefined {
		return this.hosts.isEmpty ? undefined : this.hosts.leftUntil(time);
	}

	start(placement: Placement, limit: number): void {
		this.slots.start(this.now + limit, placement.tasks);
		if (!this.hosts.isEmpty) this.hosts.start(placement, this.now, limit);
	}

	protected list(reservation: Reservation): void {
		if (this.reservations.length === 0) this.reservations = [reservation];
		else this.reservations.push(reservation);
	}

	/** The level of the pools that has what these hosts will have free at a time. */
	protected levelAt(_placement: Placement, time: number): Level {
		this.forecast.moveTo(time);
		return Level.Forecast;
	}

	/** The first time at which both the hosts and the count of slots have room. The count has at `notBefore`. */
	protected earliestOnHosts(_job: number, jobClass: JobClass, notBefore: number, before: number): number {
		const {slots, forecast} = this;
		const {tasks, limit} = jobClass;
		let time = notBefore;
		while (time < before) {
			this.placement = forecast.firstFit(jobClass, time, before);
			if (!this.placement) return before;
			time = slots.earliest(this.placement.tasks, limit, forecast.time, before);
			if (time === forecast.time) break;
			if (this.placement.tasks === tasks) continue;
			// Another of its alternatives, or other whole hosts, may be smaller.
			const change = forecast.nextChange(jobClass);
			if (change < time) time = slots.earliest(tasks, limit, change, before);
		}
		return time;
	}

	private get forecast(): Forecast {
		const {cluster, placer, hosts} = this;
		this.hostForecast ??= new (cluster.resources.speedUps.talliedForecast ? TalliedForecast : Forecast)(
			cluster,
			placer,
			hosts,
		);
		return this.hostForecast;
	}

	/** A count would include slots that a window takes out of service, so there a job reserves its hosts. */
	private reservesACount({demand, kind, limit}: JobClass, from: number): boolean {
		return demand.plain && !this.alwaysReservesHosts && !kind.windows?.touches(from, from + limit);
	}
}
