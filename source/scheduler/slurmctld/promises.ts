import {type Placement, RANGE} from '../../model/placement.js';
import {type Bitset, emptyBitset, hasBit, lowestMember, setBit} from '../cluster/bitset.js';

/** Backfill's plan: the times for which each host is promised to a pending job. */
export class Promises {
	/** The hosts that have any. */
	readonly hosts: Bitset;
	/** By such a host: when each begins and ends, in order of time. Those that touch are one. */
	readonly spans: number[][];
	/** The times within the window at which any begins or ends, which cut the plan into Slurm's slices. */
	private readonly edges = new Set<number>();
	/** By such a host: when its first begins. */
	private readonly firstFrom: Float64Array;
	private now = 0;
	private windowEnd = 0;

	constructor(hostCount: number) {
		this.hosts = emptyBitset(hostCount);
		this.firstFrom = new Float64Array(hostCount);
		this.spans = Array.from({length: hostCount}, () => []);
	}

	get sliceCount(): number {
		return this.edges.size + 1;
	}

	reset(now: number, windowEnd: number): void {
		this.now = now;
		this.windowEnd = windowEnd;
		if (this.edges.size > 0) this.edges.clear();
		this.hosts.fill(0);
	}

	/**
	 * Takes out of `hosts` those that are promised at any time from `from` to `until`, both included. Returns the first
	 * time after `from` at which a promise of any of them is over; `Infinity` if there is none.
	 */
	narrow(hosts: Bitset, from: number, until: number): number {
		let next = Infinity;
		for (let word = 0; word < hosts.length; word++) {
			for (let bits = hosts[word] & this.hosts[word]; bits !== 0; bits &= bits - 1) {
				const spans = this.spans[lowestMember(word, bits)];
				let at = 0;
				while (at < spans.length && spans[at + 1] <= from) at += 2;
				if (at === spans.length) continue;
				if (spans[at + 1] < next) next = spans[at + 1];
				if (spans[at] <= until) hosts[word] ^= bits & -bits;
			}
		}
		return next;
	}

	/** Sets `left` to those of `all` that are not promised from now until a time. */
	findLeftUntil(time: number, all: Bitset, left: Bitset): void {
		for (let word = 0; word < all.length; word++) {
			let own = all[word];
			for (let bits = this.hosts[word]; bits !== 0; bits &= bits - 1)
				if (this.firstFrom[lowestMember(word, bits)] <= time) own ^= bits & -bits;
			left[word] = own;
		}
	}

	nextSlice(after: number): number {
		return this.edges.values().reduce((first, edge) => (edge > after && edge < first ? edge : first), Infinity);
	}

	overlaps({ranges}: Placement, from: number, until: number): boolean {
		for (let range = 0; range < ranges.length; range += RANGE) {
			for (let host = ranges[range], end = host + ranges[range + 1]; host < end; host++) {
				const spans = this.spans[host];
				for (let at = 0; hasBit(this.hosts, host) && at < spans.length && spans[at] < until; at += 2)
					if (spans[at + 1] > from) return true;
			}
		}
		return false;
	}

	/** None of its hosts is promised in that time. */
	add({ranges}: Placement, from: number, until: number): void {
		if (from > this.now) this.edges.add(from);
		if (until < this.windowEnd) this.edges.add(until);
		for (let range = 0; range < ranges.length; range += RANGE)
			for (let host = ranges[range], end = host + ranges[range + 1]; host < end; host++) this.addOn(host, from, until);
	}

	private addOn(host: number, from: number, until: number): void {
		if (!hasBit(this.hosts, host)) {
			setBit(this.hosts, host, true);
			this.spans[host] = [from, until];
			this.firstFrom[host] = from;
			return;
		}
		const spans = this.spans[host];
		this.firstFrom[host] = Math.min(this.firstFrom[host], from);
		let at = spans.length;
		while (at > 0 && spans[at - 2] >= from) at -= 2;
		const joinsLast = at > 0 && spans[at - 1] >= from;
		const joinsNext = at < spans.length && spans[at] <= until;
		if (joinsLast && joinsNext) spans.splice(at - 1, 2);
		else if (joinsLast) spans[at - 1] = until;
		else if (joinsNext) spans[at] = from;
		else if (at === spans.length) spans.push(from, until);
		else spans.splice(at, 0, from, until);
	}
}
