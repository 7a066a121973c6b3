import {DOUBLE_ZERO} from '../../base/units.js';
import type {Placement} from '../../model/placement.js';
import {type Bitset, setBit} from '../cluster/bitset.js';
import type {Resources} from '../cluster/resources.js';
import type {View} from '../place/view.js';

/** This round's reservations of particular hosts and shared resources. */
export class HostReservations {
	isEmpty = true;
	private readonly resources: Resources;
	/** The hosts on which the first reservation leaves a slot, and when it begins. */
	private readonly unspent: Bitset;
	private firstFrom = DOUBLE_ZERO;
	/** In order of time. */
	private ends: {time: number; ranges: ArrayLike<number>}[] = [];
	/** What the pools hold, if that is one reservation. The next round often makes it again. */
	private lone: Placement | undefined = undefined;

	constructor(resources: Resources) {
		this.resources = resources;
		this.unspent = resources.everyHost.slice();
	}

	clear(): void {
		this.isEmpty = true;
	}

	/** Reserves a placement for the time of `view`. It `stands` if its hosts there are as they were when it was made. */
	add(placement: Placement, {from, length, level}: Pick<View, 'from' | 'length' | 'level'>, stands: boolean): void {
		const {resources, isEmpty} = this;
		this.isEmpty = false;
		if (isEmpty && stands && placement === this.lone) return;
		if (isEmpty) this.forget();
		this.lone = isEmpty ? placement : undefined;
		resources.forEachShare(placement, (pool, host, amount, duration) => {
			const slack = pool.reservations.add(
				host,
				from,
				from + Math.min(length, duration),
				amount,
				pool.levels[level][host],
			);
			if (isEmpty && slack <= 0 && pool === resources.slots) setBit(this.unspent, host, false);
		});
		this.addEnd(from + length, placement);
		for (const needs of placement.needs)
			for (const {duration} of needs) if (duration < length) this.addEnd(from + duration, placement);
		if (isEmpty) this.firstFrom = from;
	}

	remove(placement: Placement, from: number, length: number): void {
		this.resources.forEachShare(placement, (pool, host, amount, duration) => {
			pool.reservations.remove(host, from, from + Math.min(length, duration), amount);
		});
		this.unspent.set(this.resources.everyHost);
		this.lone = undefined;
	}

	/** A job has started, and leaves less slack wherever it outlasts the beginning of a hold. */
	start(placement: Placement, now: number, limit: number): void {
		this.resources.forEachShare(placement, (pool, host, amount, duration) => {
			pool.reservations.tighten(host, now, now + Math.min(limit, duration), amount);
		});
	}

	/** A job that starts now and may run until then can use no host outside this set. */
	hostsLeftUntil(time: number): Bitset {
		return !this.isEmpty && time > this.firstFrom ? this.unspent : this.resources.everyHost;
	}

	nextEnd(after: number): number {
		return this.isEmpty ? Infinity : (this.ends[this.endsAfter(after)]?.time ?? Infinity);
	}

	/** The host ranges of the holds that end at `time`. */
	endingAt(time: number): ArrayLike<number>[] {
		if (this.isEmpty) return [];
		return this.ends.slice(this.endsAfter(time - 1), this.endsAfter(time)).map(end => end.ranges);
	}

	private forget(): void {
		for (const pool of this.resources.pools.values()) pool.reservations.clear();
		this.unspent.set(this.resources.everyHost);
		this.ends = [];
	}

	private addEnd(time: number, {ranges}: Placement): void {
		const {ends} = this;
		let at = ends.length;
		for (; at > 0 && ends[at - 1].time > time; at--) ends[at] = ends[at - 1];
		ends[at] = {time, ranges};
	}

	private endsAfter(time: number): number {
		let low = 0;
		for (let high = this.ends.length; low < high; ) {
			const middle = (low + high) >> 1;
			if (this.ends[middle].time <= time) low = middle + 1;
			else high = middle;
		}
		return low;
	}
}
