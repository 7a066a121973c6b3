import type {Lease} from './lease.js';
import type {LeaseList} from './lease-list.js';

/** The count of slots that will be free at one later time. It lives on between rounds, and slides along the leases. */
export class SlotForecast {
	time = -Infinity;
	free = 0;
	/** No more than the slots that come back at that very time. */
	private returning = 0;
	private readonly leases: LeaseList;
	private readonly slotsOf: (lease: Lease) => number;

	constructor(leases: LeaseList, slotsOf: (lease: Lease) => number) {
		this.leases = leases;
		this.slotsOf = slotsOf;
	}

	reset(freeNow: number): void {
		this.time = -Infinity;
		this.free = freeNow;
		this.returning = 0;
	}

	/** A lease has been given back, or with negative `slots`, taken. */
	note(plannedEnd: number, slots: number): void {
		// Sums, not branches: a branch first taken late in a replay throws the compiled code away.
		this.free += plannedEnd > this.time ? slots : 0;
		this.returning -= plannedEnd === this.time ? slots : 0;
	}

	/** Moves to the first time with this many slots free, which must be more than are free now. `Infinity` if none. */
	advanceUntil(slots: number): number {
		if (this.free < slots || this.free - this.returning >= slots) this.slide(slots);
		return this.free < slots ? Infinity : this.time;
	}

	moveTo(time: number): void {
		const {leases, slotsOf} = this;
		leases.seekAfter(this.time);
		while (leases.nextTime <= time) this.free += slotsOf(leases.next());
		while (leases.previousTime > time) this.free -= slotsOf(leases.previous());
		this.time = time;
		this.returning = 0;
	}

	private slide(slots: number): void {
		const {leases, slotsOf} = this;
		let {free, time, returning} = this;
		leases.seekAfter(time);
		while (free >= slots) {
			time = leases.previousTime;
			while (leases.previousTime === time) free -= slotsOf(leases.previous());
		}
		while (free < slots && leases.nextTime !== Infinity) {
			time = leases.nextTime;
			returning = 0;
			while (leases.nextTime === time) returning += slotsOf(leases.next());
			free += returning;
		}
		this.free = free;
		this.time = time;
		this.returning = returning;
	}
}
