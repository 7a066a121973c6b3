import {amountOn, type Placement} from '../../model/placement.js';
import type {Allocation} from '../cluster/allocation.js';
import {hasBit} from '../cluster/bitset.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import {Level, type Pool} from '../cluster/pool.js';
import type {AmountVisitor, Resources} from '../cluster/resources.js';
import type {Part} from '../place/demand.js';
import {largestShare, smallestShare} from '../place/task-counts.js';
import type {JobClass} from '../queue/job-class.js';
import type {HostReservations} from './host-reservations.js';

/** What a job would take of one host. */
export interface Share {
	readonly part: Part;
	readonly tasks: number;
	readonly length: number;
}

/** The least that a job of one part can use of a host. */
export function shareOf({choices, tasks, limit}: JobClass): Share {
	const part = choices[0].option.parts[0];
	return {part, tasks: smallestShare(part, tasks), length: limit};
}

/** One host at a later time, if running jobs last to their limits. `Forecast` does this for all hosts at once. */
export class HostTimes implements AllocationListener {
	private readonly resources: Resources;
	private readonly holds: HostReservations;

	constructor(cluster: Cluster, holds: HostReservations) {
		this.resources = cluster.resources;
		this.holds = holds;
		for (const pool of this.resources.pools.values()) pool.due = undefined;
		for (const allocation of cluster.allocations.toArray()) this.taken(allocation);
		cluster.listeners.push(this);
	}

	taken(allocation: Allocation): void {
		this.forEachShare(allocation, (pool, host, amount) => dueOn(pool, host).push(allocation.plannedEnd, amount));
	}

	given(allocation: Allocation): void {
		this.forEachShare(allocation, (pool, host, amount) => {
			const due = dueOn(pool, host);
			let at = 0;
			while (due[at] !== allocation.plannedEnd || due[at + 1] !== amount) at += 2;
			due.splice(at, 2);
		});
	}

	/** Brings `Level.OneHost` to `time`, on the hosts of a placement. */
	read(placement: Placement, time: number): void {
		this.resources.forEachShare(placement, (pool, host) => {
			pool.levels[Level.OneHost][host] = levelAt(pool, host, time);
		});
	}

	/** The first time from `first` to `last` at which a host has room, around the holds; `Infinity` if there is none. */
	firstRoom({part: {hostNeeds}, tasks, length}: Share, host: number, first: number, last: number): number {
		for (let index = 0; index < hostNeeds.length; index++)
			if (hostNeeds[index].pool.total[host] < amountOn(hostNeeds[index], tasks, true)) return Infinity;
		for (let time = first; time <= last && time !== Infinity; ) {
			let next = this.notBefore(this.resources.slots, host, tasks, time, length);
			for (let index = 0; index < hostNeeds.length && next === time; index++) {
				const need = hostNeeds[index];
				next = this.notBefore(need.pool, host, amountOn(need, tasks, true), time, Math.min(length, need.duration));
			}
			if (next === time) return time;
			time = next;
		}
		return Infinity;
	}

	/** A job of one part fits no sooner than enough hosts have each had room for it. Looks no further than `last`. */
	bound(jobClass: JobClass, first: number, last: number): number {
		const share = shareOf(jobClass);
		const {part} = share;
		const wanted = Math.ceil(jobClass.tasks / Math.min(part.mostSlots, largestShare(part, jobClass.tasks)));
		const times: number[] = [];
		for (let host = 0; host < this.resources.hosts.count; host++) {
			const time = hasBit(part.eligible, host) ? this.firstRoom(share, host, first, last) : Infinity;
			if (time !== Infinity) times.push(time);
		}
		return times.length < wanted ? Infinity : Float64Array.from(times).sort()[wanted - 1];
	}

	/** `from`, if a host has enough from then on for `length`; else the first later time that is not ruled out. */
	private notBefore(pool: Pool, host: number, needed: number, from: number, length: number): number {
		const level = levelAt(pool, host, from);
		if (this.holds.isEmpty) return level < needed ? nextDue(pool, host, from) : from;
		const short = pool.reservations.lastShort(host, level, needed, from, from + length);
		return short < from ? from : Math.min(nextDue(pool, host, short), pool.reservations.nextEnd(host, short));
	}

	private forEachShare(allocation: Allocation, visit: AmountVisitor): void {
		if (allocation.tasks > 0) this.resources.forEachShare(allocation, visit);
		else this.resources.forEachAmount(allocation, visit);
	}
}

function dueOn(pool: Pool, host: number): number[] {
	pool.due ??= Array.from(pool.total, () => []);
	return pool.due[host];
}

function levelAt(pool: Pool, host: number, time: number): number {
	const due = dueOn(pool, host);
	let amount = pool.free[host];
	for (let at = 0; at < due.length; at += 2) if (due[at] <= time) amount += due[at + 1];
	return amount;
}

/** When an allocation next ends on a host. */
function nextDue(pool: Pool, host: number, after: number): number {
	const due = dueOn(pool, host);
	let next = Infinity;
	for (let at = 0; at < due.length; at += 2) if (due[at] > after && due[at] < next) next = due[at];
	return next;
}
