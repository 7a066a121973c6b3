import {DOUBLE_ZERO} from '../../base/units.js';
import {type Cap, isPerHost} from '../../model/caps.js';
import {amountOn} from '../../model/placement.js';
import {type Bitset, lowestMember, Sieve} from '../cluster/bitset.js';
import {Level, type Pool} from '../cluster/pool.js';
import type {Resources} from '../cluster/resources.js';
import {LONGEST_COUNTED, roomUnder} from './caps.js';
import type {Part, PoolNeed} from './demand.js';
import {largestShare, smallestShare} from './task-counts.js';

export const noCaps: readonly Cap[] = [];

/** One way of looking at the hosts: empty, as they are, or at a later time; around reservations or not. */
export class View {
	readonly level: Level;
	/** The hosts with a slot at this level. */
	private readonly vacant: Bitset;
	private readonly sieved: Sieve;
	/** The hosts that may be used. */
	allowed: Bitset;
	from = DOUBLE_ZERO;
	/** The job's limit. */
	length = DOUBLE_ZERO;
	/** Limits that depend on which hosts a job gets. Their present use counts only at `Level.Free`. */
	caps: readonly Cap[] = noCaps;
	aroundReservations = false;
	/** The hosts that reservations are not known to fill. */
	unfilled: Bitset | undefined = undefined;
	/** The hosts that other users' jobs leave to this one. */
	leftByOthers: Bitset | undefined = undefined;
	aroundClaims = false;
	/** Whether earlier parts of the request have been placed. */
	aroundParts = false;
	private readonly usesLadders: boolean;
	private readonly slots: Pool;
	/** By host, at this level. */
	private readonly slotsOn: Float64Array;
	/** Of the smallest host. */
	private readonly fewestSlots: number;

	constructor({slots, everyHost, site, speedUps}: Resources, level: Level, vacant: Bitset) {
		this.sieved = new Sieve(everyHost);
		this.usesLadders = speedUps.ladders && level !== Level.Timeline;
		this.slots = slots;
		this.slotsOn = slots.levels[level];
		this.fewestSlots = site.hosts.reduce((fewest, group) => Math.min(fewest, group.slots || fewest), Infinity);
		this.level = level;
		this.vacant = vacant;
		this.allowed = everyHost;
	}

	get isLater(): boolean {
		return this.level === Level.Forecast || this.level === Level.Timeline;
	}

	/** How much of a resource a host has all through the job's time, or through `duration` if that is shorter. */
	available(pool: Pool, host: number, duration: number): number {
		const amount = pool.levels[this.level][host];
		return this.isAdjusted ? this.adjust(amount, pool, host, duration) : amount;
	}

	availableFor(need: PoolNeed, host: number): number {
		return this.available(need.pool, host, need.duration);
	}

	/** The hosts that may have room for `share` of a part's tasks; no other has. Valid until the next call. */
	sieve({eligible, hostNeeds, isExclusive}: Part, share: number): Sieve {
		const {sieved, level} = this;
		const slots = isExclusive ? Math.max(share, this.fewestSlots) : share;
		sieved.begin((this.usesLadders && slots > 1 && this.slots.ladder(level).withAtLeast(slots)) || this.vacant);
		for (let index = 0; index < hostNeeds.length && this.usesLadders; index++) {
			const need = hostNeeds[index];
			sieved.narrow(need.pool.ladder(level).withAtLeast(amountOn(need, share, true)));
		}
		sieved.narrow(eligible);
		sieved.narrow(this.allowed);
		sieved.narrow(this.unfilled);
		sieved.narrow(this.leftByOthers);
		return sieved;
	}

	/** The room of every host, if that is simply its slots. */
	plainRooms({hostNeeds, isExclusive}: Part): Float64Array | undefined {
		const isPlain = hostNeeds.length === 0 && !isExclusive && this.caps.length === 0 && !this.isAdjusted;
		return isPlain ? this.slotsOn : undefined;
	}

	/** How many of a part's tasks a host has room for; 0 if that is fewer than `least`. */
	room(part: Part, host: number, least = 1): number {
		let room = this.slotsOn[host] | 0;
		if (room < least) return 0;
		const {hostNeeds} = part;
		if (this.isAdjusted) room = this.adjust(room, this.slots, host, Infinity) | 0;
		if (room < least || (part.isExclusive && room < this.slots.total[host])) return 0;
		if (this.caps.length > 0) room = Math.min(room, this.roomUnderCaps(part, host));
		for (let index = 0; index < hostNeeds.length && room >= least; index++) {
			const need = hostNeeds[index];
			const available = this.availableFor(need, host);
			if (available < need.amount) return 0;
			if (need.per === 'task' && available < need.amount * room) room = (available / need.amount) | 0;
		}
		return room < least ? 0 : room;
	}

	/** Adds up the most of a part's tasks that each host could take, until that is `enough`. With less, it cannot be placed. */
	totalRoom(part: Part, tasks: number, enough: number): number {
		const least = smallestShare(part, tasks);
		const most = largestShare(part, tasks);
		const hosts = this.sieve(part, least);
		let sum = 0;
		for (let word = hosts.nextWord(0); word < hosts.words; word = hosts.nextWord(word + 1)) {
			for (let bits = hosts.bits(word); bits !== 0; bits &= bits - 1) {
				sum += Math.min(this.room(part, lowestMember(word, bits), least), most);
				if (sum >= enough) return sum;
			}
		}
		return sum;
	}

	/** Whether some hosts with room may be unable to be a part's first, which has what the job takes once. */
	choosesLead({leadNeeds, sharedNeeds}: Part): boolean {
		return leadNeeds.length > 0 || (this.caps.length > 0 && sharedNeeds.length > 0);
	}

	canLead({leadNeeds, sharedNeeds}: Part, host: number): boolean {
		if (leadNeeds.some(need => this.availableFor(need, host) < need.amount)) return false;
		return this.caps.every(cap => {
			const need = [...leadNeeds, ...sharedNeeds].find(({resource, per}) => resource === cap.resource && per === 'job');
			return !need || !isPerHost(cap) || need.amount <= this.leftOf(cap, host);
		});
	}

	/** The most hosts that the caps let a part spread over. */
	mostHosts({hostNeeds, sharedNeeds}: Part): number {
		let most = Infinity;
		for (const cap of this.caps) {
			const perHost = [...hostNeeds, ...sharedNeeds].find(
				need => need.resource === cap.resource && need.per === 'host',
			);
			const each = cap.resource === 'hosts' ? 1 : perHost?.amount;
			if (!each || isPerHost(cap)) continue;
			// The hosts that its holder has already cost nothing.
			const left = cap.sharers ? cap.most : this.leftOf(cap, 0);
			const minutes = cap.isRunMinutes ? Math.min(this.length, LONGEST_COUNTED) / 60 : 1;
			if (minutes > 0) most = Math.min(most, Math.floor(left / (each * minutes) + 1e-9));
		}
		return most;
	}

	private get isAdjusted(): boolean {
		return this.aroundReservations || this.aroundClaims || this.aroundParts;
	}

	private roomUnderCaps(part: Part, host: number): number {
		let room = Infinity;
		for (const cap of this.caps)
			if (isPerHost(cap)) room = Math.min(room, roomUnder(cap, this.leftOf(cap, host), part));
		return room;
	}

	private leftOf(cap: Cap, host: number): number {
		return cap.most - (this.level === Level.Free ? cap.used[host] : 0);
	}

	private adjust(level: number, pool: Pool, host: number, duration: number): number {
		const {from} = this;
		const amount = this.aroundReservations
			? pool.reservations.least(host, level, from, from + Math.min(this.length, duration))
			: level;
		return amount - pool.inParts[host] - (this.aroundClaims ? pool.claimed[host] : 0);
	}
}
