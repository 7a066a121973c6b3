import {DOUBLE_ZERO} from '../../base/units.js';
import type {Allocation} from '../cluster/allocation.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import type {SlotPlan} from '../plan/slot-timeline.js';
import {timesUsed} from './switches.js';

/**
 * Slots can run short only when a lone reservation begins, so all that need be known is how many will be free then.
 * That count lives on between rounds, and slides along the allocations, so finding it again costs what has changed.
 */
export class LoneReservation implements SlotPlan, AllocationListener {
	private now = DOUBLE_ZERO;
	private reserved = 0;
	private time = -Infinity;
	/** At `time`, the reservation aside. */
	private free = 0;
	/** No more than the slots that come back at that very time. */
	private returning = 0;
	private epoch = -1;

	constructor(private readonly cluster: Cluster) {
		cluster.listeners.push(this);
	}

	reset(now: number): void {
		const {epoch, freeSlots} = this.cluster;
		this.now = now;
		this.reserved = 0;
		if (epoch === this.epoch) return;
		this.epoch = epoch;
		this.time = -Infinity;
		this.free = freeSlots;
		this.returning = 0;
	}

	taken(allocation: Allocation): void {
		this.note(allocation.plannedEnd, -this.cluster.openSlots(allocation));
	}

	given(allocation: Allocation): void {
		this.note(allocation.plannedEnd, this.cluster.openSlots(allocation));
	}

	get mostSlots(): number {
		return Math.max(0, this.cluster.freeSlots);
	}

	admits(slots: number, length: number): boolean {
		const {reserved} = this;
		if (slots > this.cluster.freeSlots) return slots === 0;
		return reserved === 0 || this.time >= this.now + length || this.free - reserved >= slots || slots === 0;
	}

	earliest(slots: number, _length: number, notBefore: number): number {
		if (slots <= this.cluster.freeSlots) return notBefore;
		timesUsed.loneReservation++;
		if (this.free < slots || this.free - this.returning >= slots) this.slide(slots);
		return this.free < slots ? Infinity : Math.max(notBefore, this.time);
	}

	reserve(from: number, _until: number, slots: number): void {
		const {cluster} = this;
		const {allocations} = cluster;
		this.reserved = slots;
		if (from === this.time) return;
		allocations.seekAfter(this.time);
		while (allocations.nextTime <= from) this.free += cluster.openSlots(allocations.next());
		while (allocations.previousTime > from) this.free -= cluster.openSlots(allocations.previous());
		this.time = from;
		this.returning = 0;
	}

	start(): void {}

	private note(plannedEnd: number, slots: number): void {
		// Sums, not branches: a branch first taken late in a replay throws the compiled code away.
		this.free += plannedEnd > this.time ? slots : 0;
		this.returning -= plannedEnd === this.time ? slots : 0;
	}

	/** Moves to the first time with this many slots free. */
	private slide(slots: number): void {
		const {cluster} = this;
		const {allocations} = cluster;
		let {free, time, returning} = this;
		allocations.seekAfter(time);
		while (free >= slots) {
			time = allocations.previousTime;
			while (allocations.previousTime === time) free -= cluster.openSlots(allocations.previous());
		}
		while (free < slots && allocations.nextTime !== Infinity) {
			time = allocations.nextTime;
			returning = 0;
			while (allocations.nextTime === time) returning += cluster.openSlots(allocations.next());
			free += returning;
		}
		this.free = free;
		this.time = time;
		this.returning = returning;
	}
}
