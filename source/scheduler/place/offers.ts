import type {Candidates} from './candidates.js';
import type {Part} from './demand.js';

/** The slots that each candidate offers one job, in whole tasks, and those that have been taken so far. */
export class Offers {
	readonly hosts: Int32Array;
	/** By candidate; 0 once it has been taken or passed over. */
	readonly slots: Int32Array;
	count = 0;
	/** The hosts taken, and the slots on each. */
	readonly taken: Int32Array;
	readonly shares: Int32Array;
	takenCount = 0;
	slotsLeft = 0;
	/** How many more hosts the job must have, and may have. */
	hostsNeeded = 0;
	hostsAllowed = 0;
	/** A host takes a multiple of this. */
	private unit = 1;

	constructor(private readonly candidates: Candidates) {
		this.hosts = candidates.hosts;
		this.slots = new Int32Array(this.hosts.length);
		this.taken = new Int32Array(this.hosts.length);
		this.shares = new Int32Array(this.hosts.length);
	}

	get isMet(): boolean {
		return this.slotsLeft === 0 && this.hostsNeeded <= 0;
	}

	/** Whether there is more to take, and a host may still be added. */
	get isOpen(): boolean {
		return this.slotsLeft > 0 && this.hostsAllowed > 0;
	}

	/** Starts afresh, with the candidates that offer more than `floor`. Returns the least offer, or 0 if all are too little. */
	begin({span, spanSize, minHosts, maxHosts}: Part, tasks: number, mostHosts: number, floor: number): number {
		const {rooms, count} = this.candidates;
		const unit = span === 'block' || span === 'ptile' ? spanSize : 1;
		const most = span === 'ptile' ? unit : Infinity;
		let [total, least, offering] = [0, Infinity, 0];
		for (let at = 0; at < count; at++) {
			const offer = unit === 1 ? Math.min(most, rooms[at]) : Math.min(most, rooms[at] - (rooms[at] % unit));
			this.slots[at] = offer > floor ? offer : 0;
			total += this.slots[at];
			if (offer > floor) offering++;
			if (offer > floor && offer < least) least = offer;
		}
		this.count = count;
		this.unit = unit;
		this.takenCount = 0;
		this.slotsLeft = tasks;
		this.hostsNeeded = span === 'ptile' ? Math.max(minHosts, tasks / unit) : minHosts;
		this.hostsAllowed = span === 'hosts' ? 1 : mostHosts;
		// A job with a range of hosts gets as many as it can.
		if (maxHosts !== Infinity)
			this.hostsNeeded = Math.max(this.hostsNeeded, Math.min(this.hostsAllowed, offering, tasks / unit));
		return total >= tasks && this.hostsNeeded * unit <= tasks ? least : 0;
	}

	/** Whether hosts with so many slots between them could give all that is left. */
	suffice(slots: number, hosts: number): boolean {
		return slots >= this.slotsLeft && hosts >= this.hostsNeeded;
	}

	/** A host gives all that it can, but leaves a task for each further one that is needed. The last must cover the rest. */
	take(at: number): void {
		const share = Math.min(this.slots[at], this.slotsLeft - Math.max(0, this.hostsNeeded - 1) * this.unit);
		this.slots[at] = 0;
		if (share <= 0 || (this.hostsAllowed === 1 && share < this.slotsLeft)) return;
		this.taken[this.takenCount] = this.hosts[at];
		this.shares[this.takenCount++] = share;
		this.slotsLeft -= share;
		this.hostsNeeded--;
		this.hostsAllowed--;
	}

	takeInOrder(places: readonly number[]): void {
		for (let index = 0; index < places.length && this.isOpen; index++) this.take(places[index]);
	}

	/** The candidates that still offer something. */
	get places(): number[] {
		const places: number[] = [];
		for (let at = 0; at < this.count; at++) if (this.slots[at] > 0) places.push(at);
		return places;
	}
}

/** Best fit: of those that are enough, the smallest; if none is, the largest. A tie is no better. */
export function fitsBetter(isEnough: boolean, size: number, isBestEnough: boolean, bestSize: number): boolean {
	return isEnough ? !isBestEnough || size < bestSize : !isBestEnough && size > bestSize;
}
