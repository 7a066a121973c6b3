import {firstPassing} from '../../base/search.js';
import type {Placement} from '../../model/placement.js';
import {type Bitset, setBit} from '../cluster/bitset.js';
import type {Level} from '../cluster/pool.js';
import type {Resources} from '../cluster/resources.js';

/** This round's reservations of particular hosts and shared resources. The pools have the amounts. */
export class HostReservations {
	isEmpty = true;
	/** In order of time. */
	private ends: {time: number; ranges: ArrayLike<number>}[] = [];

	/** For `shortHostSearch`: the hosts on which the first reservation leaves a slot, and when it begins. */
	private readonly unfilled: Bitset;
	private firstFrom = Infinity;
	/** For `forecastCache`: what the pools have, if that is one reservation. The next round often makes it again. */
	private lone: Placement | undefined = undefined;

	constructor(private readonly resources: Resources) {
		this.unfilled = resources.everyHost.slice();
	}

	/** The pools keep them until the next is added. */
	clear(): void {
		this.isEmpty = true;
	}

	/**
	 * At `level`, the pools have what the placement's hosts will have free at `from`. It `stands` if it is the last one
	 * found, and nothing has changed on those hosts since.
	 */
	add(placement: Placement, from: number, length: number, level: Level, stands: boolean): void {
		const {resources, isEmpty: isFirst} = this;
		this.isEmpty = false;
		if (isFirst && stands && placement === this.lone) return;
		if (isFirst) this.forget();
		this.lone = isFirst ? placement : undefined;
		if (isFirst && resources.speedUps.shortHostSearch) this.firstFrom = from;
		resources.forEachShare(placement, (pool, host, amount, duration) => {
			const left = pool.reservations.add(
				host,
				from,
				from + Math.min(length, duration),
				amount,
				pool.levels[level][host],
			);
			if (isFirst && left <= 0 && pool === resources.slots) setBit(this.unfilled, host, false);
		});
		this.addEnd(from + length, placement);
		for (const needs of placement.needs)
			for (const {duration} of needs) if (duration < length) this.addEnd(from + duration, placement);
	}

	remove(placement: Placement, from: number, length: number): void {
		this.firstFrom = Infinity;
		this.lone = undefined;
		this.resources.forEachShare(placement, (pool, host, amount, duration) => {
			pool.reservations.remove(host, from, from + Math.min(length, duration), amount);
		});
	}

	/** A job has started, and leaves less slack wherever it outlasts the beginning of a reservation. */
	start(placement: Placement, now: number, limit: number): void {
		this.resources.forEachShare(placement, (pool, host, amount, duration) => {
			pool.reservations.tighten(host, now, now + Math.min(limit, duration), amount);
		});
	}

	leftUntil(time: number): Bitset | undefined {
		return time > this.firstFrom ? this.unfilled : undefined;
	}

	nextEnd(after: number): number {
		return this.isEmpty ? Infinity : (this.ends[this.endsAfter(after)]?.time ?? Infinity);
	}

	/** The host ranges of those that end at `time`. */
	endingAt(time: number): ArrayLike<number>[] {
		return this.ends.slice(this.endsAfter(time - 1), this.endsAfter(time)).map(end => end.ranges);
	}

	private forget(): void {
		for (const pool of this.resources.pools.values()) pool.reservations.clear();
		this.unfilled.set(this.resources.everyHost);
		this.ends = [];
	}

	private addEnd(time: number, {ranges}: Placement): void {
		const {ends} = this;
		let at = ends.length;
		for (; at > 0 && ends[at - 1].time > time; at--) ends[at] = ends[at - 1];
		ends[at] = {time, ranges};
	}

	private endsAfter(time: number): number {
		const {ends} = this;
		return firstPassing(0, ends.length, at => ends[at].time > time);
	}
}
