import {type Bitset, lowestMember} from '../cluster/bitset.js';

const soonest: number[] = [];

/** From when each host has room for some of a class's job. */
export class RoomTimes {
	readonly byHost: Float64Array;
	/** The least of those in each word of a bitset, so that a search can pass over the word. */
	readonly byWord: Float64Array;
	changesSeen = -Infinity;

	constructor(words: number) {
		this.byHost = new Float64Array(32 * words).fill(Infinity);
		this.byWord = new Float64Array(words).fill(Infinity);
	}

	set(host: number, time: number): void {
		const {byHost, byWord} = this;
		const word = host >> 5;
		const wasLeast = byHost[host] === byWord[word];
		byHost[host] = time;
		if (time <= byWord[word]) byWord[word] = time;
		else if (wasLeast) {
			let least = time;
			for (let other = 32 * word; other < 32 * word + 32; other++) if (byHost[other] < least) least = byHost[other];
			byWord[word] = least;
		}
	}

	/** Those of the hosts in one word that have room by then. */
	withRoom(word: number, hosts: number, time: number): number {
		if (this.byWord[word] > time) return 0;
		let left = hosts;
		for (let bits = hosts; bits !== 0; bits &= bits - 1)
			if (this.byHost[lowestMember(word, bits)] > time) left ^= bits & -bits;
		return left;
	}

	/** From when so many of these hosts have room. */
	whenEnough(hosts: Bitset, count: number): number {
		const {byHost, byWord} = this;
		if (count > byHost.length) return Infinity;
		for (let at = 0; at < count; at++) soonest[at] = Infinity;
		let enough = Infinity;
		for (let word = 0; word < hosts.length; word++) {
			if (byWord[word] >= enough) continue;
			for (let bits = hosts[word]; bits !== 0; bits &= bits - 1) {
				const time = byHost[lowestMember(word, bits)];
				if (time >= enough) continue;
				let at = count - 1;
				for (; at > 0 && soonest[at - 1] > time; at--) soonest[at] = soonest[at - 1];
				soonest[at] = time;
				enough = soonest[count - 1];
			}
		}
		return enough;
	}
}
