import {RANGE} from '../../model/placement.js';
import {type Bitset, emptyBitset, hasBit, lowestMember, setBit} from '../cluster/bitset.js';
import type {Part} from '../place/demand.js';
import {largestShare, smallestShare} from '../place/task-counts.js';
import type {View} from '../place/view.js';

/** The most of a part's tasks that each host could take, mended as hosts change. */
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
		const room = Math.min(view.room(this.part, host, this.least), this.most);
		if (room === old) return room;
		this.sum += room - old;
		this.rooms[host] = room;
		setBit(this.usable, host, room > 0);
		return 1;
	}
}
