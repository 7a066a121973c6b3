import type {Allocation} from './allocation.js';
import type {AllocationList} from './allocation-list.js';

/** The count of slots that will be free at one later time. It lives on between rounds, and slides along the allocations. */
export class SlotForecast {
	time = -Infinity;
	free = 0;
	/** No more than the slots that come back at that very time. */
	private returning = 0;
	private readonly allocations: AllocationList;
	private readonly slotsOf: (allocation: Allocation) => number;

	constructor(allocations: AllocationList, slotsOf: (allocation: Allocation) => number) {
		this.allocations = allocations;
		this.slotsOf = slotsOf;
	}

	reset(freeNow: number): void {
		this.time = -Infinity;
		this.free = freeNow;
		this.returning = 0;
	}

	/** An allocation has been given back, or with negative `slots`, taken. */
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
		const {allocations, slotsOf} = this;
		allocations.seekAfter(this.time);
		while (allocations.nextTime <= time) this.free += slotsOf(allocations.next());
		while (allocations.previousTime > time) this.free -= slotsOf(allocations.previous());
		this.time = time;
		this.returning = 0;
	}

	private slide(slots: number): void {
		const {allocations, slotsOf} = this;
		let {free, time, returning} = this;
		allocations.seekAfter(time);
		while (free >= slots) {
			time = allocations.previousTime;
			while (allocations.previousTime === time) free -= slotsOf(allocations.previous());
		}
		while (free < slots && allocations.nextTime !== Infinity) {
			time = allocations.nextTime;
			returning = 0;
			while (allocations.nextTime === time) returning += slotsOf(allocations.next());
			free += returning;
		}
		this.free = free;
		this.time = time;
		this.returning = returning;
	}
}
