import {lowestMember} from '../cluster/bitset.js';
import type {Resources} from '../cluster/resources.js';
import {timesUsed} from '../speed-ups/switches.js';
import type {Part} from './demand.js';
import type {View} from './view.js';

/** The hosts that have room for some of a part, in the order that placement tries them. */
export class Candidates {
	readonly hosts: Int32Array;
	readonly rooms: Int32Array;
	/** For packing, neighbours with the same room are one candidate: this is how many. */
	readonly lengths: Int32Array;
	count = 0;
	private readonly groupOf: Int32Array;
	/** By place in `order[]`, then by host. */
	private readonly keys: Float64Array[] = [];
	private readonly stopsEarly: boolean;

	constructor({hosts, speedUps}: Resources) {
		this.stopsEarly = speedUps.shortHostSearch;
		this.hosts = new Int32Array(hosts.count);
		this.rooms = new Int32Array(hosts.count);
		this.lengths = new Int32Array(hosts.count);
		this.groupOf = hosts.groupOf;
	}

	/**
	 * Finds the hosts with room for at least `least` tasks, and returns their room in all. It looks no further than the
	 * first that are sure to be chosen: those that take `enough` between them, `share` each, or with 0, all they can.
	 */
	gather(part: Part, tasks: number, least: number, share: number, enough: number, view: View): number {
		const {hosts, rooms, lengths} = this;
		const {sameKeys} = part;
		// Equal shares that the first of the same[] groups can take leave the other groups nothing to decide.
		const needsAll =
			!this.stopsEarly ||
			enough === Infinity ||
			part.order.length > 0 ||
			(!!sameKeys && share === 0) ||
			view.choosesLead(part);
		const sieved = view.sieve(part, least);
		const slots = share === 0 && least === 1 && !needsAll ? view.plainRooms(part) : undefined;
		let wanted = needsAll ? Infinity : enough;
		let count = 0;
		let total = 0;
		for (let word = sieved.nextWord(0); word < sieved.words; word = sieved.nextWord(word + 1)) {
			for (let bits = sieved.bits(word); bits !== 0 && wanted > 0; bits &= bits - 1) {
				const host = lowestMember(word, bits);
				const room = (slots ? slots[host] : view.room(part, host, least)) | 0;
				if (room < least) continue;
				let length = 1;
				if (slots) {
					let next = (bits >>> host) >>> 1;
					for (; next & 1 && length * room < wanted && slots[host + length] === room; next >>>= 1) length++;
					// Leaves the last host of the run as the lowest member.
					bits &= -1 << (host + length - 1);
				}
				hosts[count] = host;
				lengths[count] = length;
				rooms[count++] = room;
				total += length * room;
				if (sameKeys && sameKeys[this.groupOf[host]] !== sameKeys[this.groupOf[hosts[0]]]) continue;
				wanted -= length * sureTasks(room, share, part.spanSize);
			}
			if (wanted <= 0) break;
		}
		this.count = count;
		if (wanted <= 0) timesUsed.shortHostSearch++;
		if (total < tasks) return total;
		if (part.order.length > 0) this.sort(part, tasks, view);
		if (sameKeys) this.group(sameKeys);
		return total;
	}

	/** The end of the candidates from `from` on that `same[]` lets a job mix. */
	groupEnd({sameKeys}: Part, from: number): number {
		if (!sameKeys) return this.count;
		const key = sameKeys[this.groupOf[this.hosts[from]]];
		let end = from + 1;
		while (end < this.count && sameKeys[this.groupOf[this.hosts[end]]] === key) end++;
		return end;
	}

	/** Among equals, the first stays first. */
	putRoomiestFirst(from: number, to: number): void {
		const {rooms} = this;
		const places = Array.from({length: to - from}, (_, at) => from + at).sort((a, b) => rooms[b] - rooms[a]);
		this.rearrange(places, from);
	}

	private sort({order}: Part, tasks: number, view: View): void {
		const {hosts, groupOf, count} = this;
		const keys = order.map(({pool, attribute, own, sign}, place) => {
			this.keys[place] ??= new Float64Array(hosts.length);
			for (let at = 0; at < count; at++) {
				const host = hosts[at];
				const key = attribute ? attribute[groupOf[host]] : view.available(pool, host, Infinity);
				this.keys[place][host] = sign * (own ? own(host, tasks, view) : key);
			}
			return this.keys[place];
		});
		const compare = (a: number, b: number) => {
			for (const key of keys) if (key[hosts[a]] !== key[hosts[b]]) return key[hosts[a]] - key[hosts[b]];
			return hosts[a] - hosts[b];
		};
		this.rearrange(Array.from({length: count}, (_, at) => at).sort(compare));
	}

	/** Groups come in the order of their first hosts. */
	private group(sameKeys: readonly string[]): void {
		const {hosts, groupOf, count} = this;
		const runs = new Map<string, [from: number, to: number][]>();
		let runCount = 0;
		for (let from = 0, to = 1; from < count; from = to++, runCount++) {
			const key = sameKeys[groupOf[hosts[from]]];
			while (to < count && sameKeys[groupOf[hosts[to]]] === key) to++;
			if (!runs.get(key)?.push([from, to])) runs.set(key, [[from, to]]);
		}
		if (runCount === runs.size) return;
		const places: number[] = [];
		for (const group of runs.values())
			for (const [from, to] of group) for (let at = from; at < to; at++) places.push(at);
		this.rearrange(places);
	}

	private rearrange(places: readonly number[], from = 0): void {
		for (const column of [this.hosts, this.rooms])
			column.set(
				places.map(at => column[at]),
				from,
			);
	}
}

/** How many tasks a host with this room is sure to be given, if any are left. */
function sureTasks(room: number, share: number, block: number): number {
	if (share > 0) return room >= share ? share : 0;
	return block === 1 ? room : room - (room % block);
}
