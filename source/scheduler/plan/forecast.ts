import type {Placement} from '../../model/placement.js';
import type {Allocation} from '../cluster/allocation.js';
import {Availability} from '../cluster/availability.js';
import type {Bitset} from '../cluster/bitset.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import {Level} from '../cluster/pool.js';
import type {Placer} from '../place/placer.js';
import {View} from '../place/view.js';
import type {JobClass} from '../queue/job-class.js';
import type {HostReservations} from './host-reservations.js';

/** The hosts at a later time, if running jobs last to their limits. */
export class Forecast implements AllocationListener {
	/** Every allocation that is due back by this time has been given back. */
	time = -Infinity;
	/** For `forecastCache`: where the last job searched for fits at `time`, until something changes that bears on it. */
	found: Placement | undefined = undefined;
	protected readonly view: View;
	private readonly availability: Availability;

	constructor(
		protected readonly cluster: Cluster,
		protected readonly placer: Placer,
		protected readonly reserved: HostReservations,
	) {
		this.availability = new Availability(cluster.resources, Level.Forecast, Level.Free);
		this.view = new View(cluster.resources, Level.Forecast, this.availability.vacant);
		cluster.listeners.push(this);
	}

	taken(allocation: Allocation): void {
		if (allocation.plannedEnd > this.time) this.take(allocation);
	}

	given(allocation: Allocation): void {
		if (allocation.plannedEnd > this.time) this.give(allocation);
	}

	/** Moves to the first time from `notBefore` up to `before` at which the job's minimum can be placed, and places it. */
	firstFit(jobClass: JobClass, notBefore: number, before: number): Placement | undefined {
		for (let time = notBefore; time < before; time = this.nextChange(jobClass)) {
			this.lookAt(jobClass, time);
			const placement = this.placer.placeMinimum(jobClass.choices, this.view);
			if (placement) return placement;
		}
		return undefined;
	}

	/** The next time at which an allocation, a reservation or a window ends. */
	nextChange({kind: {windows}}: JobClass): number {
		const {allocations} = this.cluster;
		allocations.seekAfter(this.time);
		return Math.min(allocations.nextTime, this.reserved.nextEnd(this.time), windows?.nextEnd(this.time) ?? Infinity);
	}

	moveTo(time: number): void {
		const {allocations} = this.cluster;
		allocations.seekAfter(this.time);
		this.time = this.view.from = time;
		while (allocations.nextTime <= time) this.give(allocations.next());
		while (allocations.previousTime > time) this.take(allocations.previous());
	}

	viewAt(time: number, hosts: Bitset): View {
		this.moveTo(time);
		this.view.allowed = hosts;
		return this.view;
	}

	/** Has the view show what such a job could use from a time on. */
	protected lookAt({kind, limit}: JobClass, time: number): void {
		const {view} = this;
		const {open} = this.cluster;
		view.allowed = kind.windows?.allowed(open, time, time + limit) ?? open;
		view.leftByOthers = kind.hostsLeft?.(time);
		view.length = limit;
		view.aroundReservations = !this.reserved.isEmpty;
		view.caps = kind.shapingCaps;
		this.moveTo(time);
	}

	protected take(allocation: Allocation): void {
		this.availability.take(allocation);
	}

	protected give(allocation: Allocation): void {
		this.availability.give(allocation);
	}
}
