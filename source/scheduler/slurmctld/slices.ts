import {firstPassing} from '../../base/search.js';
import {type Placement, RANGE} from '../../model/placement.js';
import {type Bitset, hasBit, setBit} from '../cluster/bitset.js';

/** Backfill's plan: stretches of time, each with the hosts that are promised to no job in it. */
export class Slices {
	count = 1;
	/** When each begins. The last has no end. */
	private readonly begins = [0];
	private readonly unpromised: Bitset[];
	private readonly spare: Bitset[] = [];

	constructor(private readonly everyHost: Bitset) {
		this.unpromised = [everyHost.slice()];
	}

	reset(now: number): void {
		this.begins[0] = now;
		if (this.count === 1) return;
		this.spare.push(...this.unpromised.splice(1));
		this.unpromised[0].set(this.everyHost);
		this.begins.length = this.count = 1;
	}

	/**
	 * Takes out of `hosts` those that are promised at any time from `from` to `until`, both included. Returns the first
	 * time at which a slice offers one of `useful` that those before it have ruled out; `Infinity` if none of them does.
	 */
	narrow(hosts: Bitset, from: number, until: number, useful: Bitset): number {
		const {begins, unpromised, count} = this;
		let next = Infinity;
		for (let at = this.indexAt(from); at < count && begins[at] <= until; at++) {
			const own = unpromised[at];
			for (let word = 0; word < hosts.length; word++) hosts[word] &= own[word];
			if (next !== Infinity || at + 1 === count) continue;
			const after = unpromised[at + 1];
			for (let word = 0; word < hosts.length; word++)
				if ((after[word] & useful[word] & ~hosts[word]) !== 0) next = begins[at + 1];
		}
		return next;
	}

	/** The first time after `time` at which a slice begins. */
	nextBegin(time: number): number {
		return this.begins[this.indexAt(time) + 1] ?? Infinity;
	}

	isPromised({ranges}: Placement, from: number, until: number): boolean {
		for (let at = this.indexAt(from); at < this.count && this.begins[at] < until; at++) {
			for (let range = 0; range < ranges.length; range += RANGE) {
				for (let host = ranges[range], end = host + ranges[range + 1]; host < end; host++)
					if (!hasBit(this.unpromised[at], host)) return true;
			}
		}
		return false;
	}

	promise({ranges}: Placement, from: number, until: number): void {
		const first = this.split(from);
		for (let at = this.split(until) - 1; at >= first; at--) {
			for (let range = 0; range < ranges.length; range += RANGE) {
				for (let host = ranges[range], end = host + ranges[range + 1]; host < end; host++)
					setBit(this.unpromised[at], host, false);
			}
		}
	}

	/** The slice that begins at a time, which is made if there is none. */
	private split(time: number): number {
		const at = this.indexAt(time);
		if (this.begins[at] >= time) return at;
		const hosts = this.spare.pop() ?? new Int32Array(this.everyHost.length);
		hosts.set(this.unpromised[at]);
		this.begins.splice(at + 1, 0, time);
		this.unpromised.splice(at + 1, 0, hosts);
		this.count++;
		return at + 1;
	}

	private indexAt(time: number): number {
		const {begins} = this;
		return firstPassing(1, this.count, at => begins[at] > time) - 1;
	}
}
