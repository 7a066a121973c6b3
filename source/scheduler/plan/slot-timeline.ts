import FlatQueue from 'flatqueue';
import {DOUBLE_ZERO} from '../../base/units.js';
import type {Cluster} from '../cluster/cluster.js';
import type {ShapeFilter} from '../speed-ups/smallest-shapes.js';

/** The count of free slots from now on, around one round's reservations. */
export interface SlotPlan extends ShapeFilter {
	reset(now: number): void;
	/** Whether this many slots are free from now for `length` seconds. None always are. */
	admits(slots: number, length: number): boolean;
	/**
	 * The first time from `notBefore` on with this many slots for `length` seconds; `Infinity` if there is none.
	 * The search may give up at a time from `enough` on that it cannot rule out, and return that.
	 */
	earliest(slots: number, length: number, notBefore: number, enough: number): number;
	reserve(from: number, until: number, slots: number): void;
	/** A job has started, and has taken its slots from the cluster. */
	start(until: number, slots: number): void;
}

/**
 * A step function: step `i` lasts from its time until the next step's. Steps are made only as far as a search goes,
 * since past the last, slots are only ever given back.
 */
export class SlotTimeline implements SlotPlan {
	private now = DOUBLE_ZERO;
	private readonly cluster: Cluster;
	private times = new Float64Array(256);
	private free = new Float64Array(256);
	/** 0 until a reservation is looked for. */
	private length = 0;
	/** Whether the allocations' cursor, which others use too, is just past the last step. */
	private isAtCursor = false;
	/** The first step at which a reservation begins, and the time of the last. */
	private firstDrop = -1;
	private lastDropTime = -Infinity;
	/** The slots of reservations that end past the last step, by when they do. */
	private readonly ends = new FlatQueue<number>();

	constructor(cluster: Cluster) {
		this.cluster = cluster;
	}

	reset(now: number): void {
		this.now = now;
		if (this.length === 0) return;
		this.length = 0;
		this.firstDrop = -1;
		this.lastDropTime = -Infinity;
		this.ends.clear();
	}

	get mostSlots(): number {
		return Math.max(0, this.cluster.freeSlots);
	}

	admits(slots: number, length: number): boolean {
		const {times, free, firstDrop} = this;
		if (slots > this.cluster.freeSlots || firstDrop < 0) return slots <= this.mostSlots;
		const until = this.now + length;
		for (let step = firstDrop; step < this.length && times[step] < until; step++)
			if (free[step] < slots) return slots === 0;
		return true;
	}

	/** If the job ends past the last step, its allocation will give the slots back there. */
	start(until: number, slots: number): void {
		if (this.length > 0) this.subtract(0, until, slots);
	}

	earliest(slots: number, length: number, notBefore: number, enough: number): number {
		let step = this.reach(notBefore);
		let from = notBefore;
		for (;;) {
			const {times, free, length: steps, lastDropTime} = this;
			for (; step < steps; step++) {
				if (from === Infinity) from = times[step];
				if (from >= enough || times[step] >= from + length) return from;
				if (free[step] < slots) from = Infinity;
				else if (times[step] >= lastDropTime) return from;
			}
			if (!this.extend(Infinity)) return from;
		}
	}

	/** With negative `slots`, it takes a reservation back. */
	reserve(from: number, until: number, slots: number): void {
		const step = this.split(this.reach(from), from);
		if (this.firstDrop < 0 || step < this.firstDrop) this.firstDrop = step;
		this.lastDropTime = Math.max(this.lastDropTime, from);
		if (!this.subtract(step, until, slots) && until !== Infinity) this.ends.push(slots, until);
	}

	/** Whether `until` is within the steps made so far. */
	private subtract(from: number, until: number, slots: number): boolean {
		const {times, free} = this;
		let step = from;
		for (; step < this.length && times[step] < until; step++) free[step] -= slots;
		if (step === this.length) return false;
		if (times[step] > until) {
			this.split(step - 1, until);
			this.free[step] += slots;
		}
		return true;
	}

	/** Makes the steps up to `time`, and returns the one that it falls in. */
	private reach(time: number): number {
		if (this.length === 0) this.begin();
		this.isAtCursor = false;
		if (time > this.times[this.length - 1]) while (this.extend(time));
		const {times} = this;
		// `firstPassing`, written out: calling a test here costs a fifth of a replay with many reservations.
		let low = 0;
		for (let high = this.length - 1; low < high;) {
			const middle = (low + high + 1) >> 1;
			if (times[middle] <= time) low = middle;
			else high = middle - 1;
		}
		return low;
	}

	/** What is due back at this very moment counts as free. */
	private begin(): void {
		const {cluster, now} = this;
		const {allocations} = cluster;
		let free = cluster.freeSlots;
		if (allocations.soonestTime <= now)
			for (allocations.seekAfter(-Infinity); allocations.nextTime <= now;)
				free += cluster.openSlots(allocations.next());
		this.push(now, free);
	}

	/** Makes the next step, unless there is none by `notAfter`. */
	private extend(notAfter: number): boolean {
		const {cluster, ends} = this;
		const {allocations} = cluster;
		if (!this.isAtCursor) allocations.seekAfter(this.times[this.length - 1]);
		this.isAtCursor = true;
		const time = Math.min(allocations.nextTime, ends.peekValue() ?? Infinity);
		if (time === Infinity || time > notAfter) return false;
		let free = this.free[this.length - 1];
		while (allocations.nextTime === time) free += cluster.openSlots(allocations.next());
		while (ends.peekValue() === time) free += ends.pop() as number;
		this.push(time, free);
		return true;
	}

	/** Makes a step begin at `time`, which falls in `step`. */
	private split(step: number, time: number): number {
		if (this.times[step] === time) return step;
		this.push(0, 0);
		const {times, free} = this;
		for (let at = this.length - 1; at > step; at--) {
			times[at] = times[at - 1];
			free[at] = free[at - 1];
		}
		times[step + 1] = time;
		if (this.firstDrop > step) this.firstDrop++;
		return step + 1;
	}

	private push(time: number, free: number): void {
		if (this.length === this.times.length) {
			this.times = doubled(this.times);
			this.free = doubled(this.free);
		}
		this.times[this.length] = time;
		this.free[this.length++] = free;
	}
}

function doubled(values: Float64Array): Float64Array<ArrayBuffer> {
	const larger = new Float64Array(2 * values.length);
	larger.set(values);
	return larger;
}
