import type {Placement} from '../../model/placement.js';
import type {Allocation} from '../cluster/allocation.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import {Level, type Pool} from '../cluster/pool.js';
import type {AmountVisitor, Resources} from '../cluster/resources.js';
import type {Take} from '../place/demand.js';
import type {HostReservations} from '../plan/host-reservations.js';

/** One host at a later time, if running jobs last to their limits. `Forecast` does this for all hosts at once. */
export class HostTimes implements AllocationListener {
	private readonly resources: Resources;
	private readonly reserved: HostReservations;

	constructor(cluster: Cluster, reserved: HostReservations) {
		this.resources = cluster.resources;
		this.reserved = reserved;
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

	/** Brings `Level.Scratch` to `time`, on the hosts of a placement. */
	read(placement: Placement, time: number): void {
		this.resources.forEachShare(placement, (pool, host) => {
			pool.levels[Level.Scratch][host] = levelAt(pool, host, time);
		});
	}

	/** The first time from `first` to `last` at which a host has room, around the reservations; `Infinity` if there is none. */
	firstRoom(takes: readonly Take[], length: number, host: number, first: number, last: number): number {
		for (let index = 0; index < takes.length; index++)
			if (takes[index].pool.total[host] < takes[index].amount) return Infinity;
		for (let time = first; time <= last && time !== Infinity;) {
			let next = time;
			for (let index = 0; index < takes.length && next === time; index++) {
				const {pool, amount, duration} = takes[index];
				next = this.notBefore(pool, host, amount, time, Math.min(length, duration));
			}
			if (next === time) return time;
			time = next;
		}
		return Infinity;
	}

	/** `from`, if a host has enough from then on for `length`; else the first later time that is not ruled out. */
	private notBefore(pool: Pool, host: number, needed: number, from: number, length: number): number {
		const level = levelAt(pool, host, from);
		if (this.reserved.isEmpty) return level < needed ? nextDue(pool, host, from) : from;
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
