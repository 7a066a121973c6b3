import {RANGE, slotsOnly} from '../../model/placement.js';
import type {Allocation} from './allocation.js';
import {type Bitset, bitsetOf} from './bitset.js';
import type {Level} from './pool.js';
import type {Resources, StretchVisitor} from './resources.js';

/** Keeps one level of every pool as allocations come and go. */
export class Availability {
	readonly level: Level;
	/** The hosts that have a slot free. */
	readonly vacant: Bitset;
	private readonly resources: Resources;
	private readonly slots: Float64Array;
	private readonly takeAmount: StretchVisitor;
	private readonly giveAmount: StretchVisitor;

	/** Starts with what level `from` has now. */
	constructor(resources: Resources, level: Level, from: Level) {
		for (const pool of resources.pools.values()) {
			pool.levels[level].set(pool.levels[from]);
			pool.ladders[level] = undefined;
		}
		this.level = level;
		this.resources = resources;
		this.slots = resources.slots.levels[level];
		this.vacant = bitsetOf(this.slots.length, host => this.slots[host] > 0);
		this.takeAmount = (pool, first, end, amount) => pool.add(level, first, end, -amount);
		this.giveAmount = (pool, first, end, amount) => pool.add(level, first, end, amount);
	}

	take(allocation: Allocation): void {
		if (allocation.tasks > 0) this.addSlots(allocation.ranges, -1);
		if (allocation.needs !== slotsOnly) this.resources.forEachStretch(allocation, this.takeAmount);
	}

	give(allocation: Allocation): void {
		if (allocation.tasks > 0) this.addSlots(allocation.ranges, 1);
		if (allocation.needs !== slotsOnly) this.resources.forEachStretch(allocation, this.giveAmount);
	}

	private addSlots(ranges: ArrayLike<number>, sign: number): void {
		const {slots, vacant} = this;
		const ladder = this.resources.slots.ladders[this.level];
		for (let at = 0; at < ranges.length; at += RANGE) {
			const change = sign * ranges[at + 2];
			for (let host = ranges[at], end = host + ranges[at + 1]; host < end;) {
				const word = host >> 5;
				let bits = vacant[word];
				for (const stop = Math.min(end, (word + 1) << 5); host < stop; host++) {
					const free = slots[host] + change;
					slots[host] = free;
					bits = free > 0 ? bits | (1 << host) : bits & ~(1 << host);
				}
				vacant[word] = bits;
			}
			ladder?.update(ranges[at], ranges[at] + ranges[at + 1]);
		}
	}
}
