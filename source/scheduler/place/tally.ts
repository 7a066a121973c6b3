import {RANGE} from '../../model/placement.js';
import {type Bitset, emptyBitset, hasBit, lowestMember, setBit} from '../cluster/bitset.js';
import type {Part} from './demand.js';
import {largestShare, smallestShare} from './task-counts.js';
import type {View} from './view.js';

/**
 * The most of a part's tasks that a host could take, given the part's smallest and largest share. Unless these add up
 * to the tasks, no placement exists.
 */
export function usableRoom(part: Part, least: number, most: number, view: View, host: number): number {
	return Math.min(view.room(part, host, least), most);
}

/** Adds up `usableRoom` over the hosts, stopping once it comes to `enough`. */
export function sumUsableRoom(part: Part, tasks: number, view: View, enough: number): number {
	const least = smallestShare(part, tasks);
	const most = largestShare(part, tasks);
	const hosts = view.sieve(part, least);
	let sum = 0;
	for (let word = hosts.nextWord(0); word < hosts.words; word = hosts.nextWord(word + 1)) {
		for (let bits = hosts.bits(word); bits !== 0; bits &= bits - 1) {
			sum += usableRoom(part, least, most, view, lowestMember(word, bits));
			if (sum >= enough) return sum;
		}
	}
	return sum;
}

/** `usableRoom` for one part, host by host, mended as hosts change. */
export class Tally {
	/** The hosts that count for something. */
	readonly usable: Bitset;
	private readonly rooms: Int32Array;
	private part!: Part;
	private tasks = 0;
	private least = 0;
	private most = 0;
	private sum = 0;

	constructor(hostCount: number) {
		this.usable = emptyBitset(hostCount);
		this.rooms = new Int32Array(hostCount);
	}

	get isEnough(): boolean {
		return this.sum >= this.tasks;
	}

	count(part: Part, tasks: number, view: View): void {
		this.part = part;
		this.tasks = tasks;
		this.least = smallestShare(part, tasks);
		this.most = largestShare(part, tasks);
		this.sum = 0;
		this.rooms.fill(0);
		this.usable.fill(0);
		const hosts = view.sieve(part, this.least);
		for (let word = hosts.nextWord(0); word < hosts.words; word = hosts.nextWord(word + 1)) {
			for (let bits = hosts.bits(word); bits !== 0; bits &= bits - 1) this.recount(lowestMember(word, bits), view);
		}
	}

	/** Returns whether any of these hosts counts, or did. */
	mend(ranges: ArrayLike<number>, view: View): boolean {
		const {eligible} = this.part;
		let counted = 0;
		for (let at = 0; at < ranges.length; at += RANGE) {
			for (let host = ranges[at], end = host + ranges[at + 1]; host < end; host++) {
				if (hasBit(eligible, host) && hasBit(view.allowed, host)) counted |= this.recount(host, view);
			}
		}
		return counted !== 0;
	}

	private recount(host: number, view: View): number {
		const old = this.rooms[host];
		const room = usableRoom(this.part, this.least, this.most, view, host);
		if (room === old) return room;
		this.sum += room - old;
		this.rooms[host] = room;
		setBit(this.usable, host, room > 0);
		return 1;
	}
}
