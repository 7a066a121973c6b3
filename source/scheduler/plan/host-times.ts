import {amountOn, type Placement} from '../../model/placement.js';
import type {Cluster, LeaseListener} from '../cluster/cluster.js';
import type {Lease} from '../cluster/lease.js';
import {Level, type Pool} from '../cluster/pool.js';
import type {AmountVisitor, Resources} from '../cluster/resources.js';
import type {Part} from '../place/demand.js';
import type {Holds} from './holds.js';

/** What a job would take of one host. */
export interface Share {
	readonly part: Part;
	readonly tasks: number;
	readonly length: number;
}

/** One host at a later time, if running jobs last to their limits. `Forecast` does this for all hosts at once. */
export class HostTimes implements LeaseListener {
	private readonly resources: Resources;
	private readonly holds: Holds;

	constructor(cluster: Cluster, holds: Holds) {
		this.resources = cluster.resources;
		this.holds = holds;
		for (const pool of this.resources.pools.values()) pool.due = undefined;
		for (const lease of cluster.leases.toArray()) this.taken(lease);
		cluster.listeners.push(this);
	}

	taken(lease: Lease): void {
		this.forEachShare(lease, (pool, host, amount) => dueOn(pool, host).push(lease.plannedEnd, amount));
	}

	given(lease: Lease): void {
		this.forEachShare(lease, (pool, host, amount) => {
			const due = dueOn(pool, host);
			let at = 0;
			while (due[at] !== lease.plannedEnd || due[at + 1] !== amount) at += 2;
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
	firstRoom(share: Share, host: number, first: number, last: number): number {
		for (let time = first; time <= last && time !== Infinity; ) {
			const short = this.shortPool(share, host, time);
			if (!short) return time;
			time = nextOpening(short, host, time);
		}
		return Infinity;
	}

	private shortPool({part: {hostNeeds}, tasks, length}: Share, host: number, time: number): Pool | undefined {
		const {slots} = this.resources;
		if (this.available(slots, host, time, length) < tasks) return slots;
		for (let index = 0; index < hostNeeds.length; index++) {
			const need = hostNeeds[index];
			if (this.available(need.pool, host, time, Math.min(length, need.duration)) < amountOn(need, tasks, true))
				return need.pool;
		}
		return undefined;
	}

	private available(pool: Pool, host: number, from: number, length: number): number {
		const level = levelAt(pool, host, from);
		return this.holds.isEmpty ? level : pool.holds.least(host, level, from, from + length);
	}

	private forEachShare(lease: Lease, visit: AmountVisitor): void {
		if (lease.tasks > 0) this.resources.forEachShare(lease, visit);
		else this.resources.forEachAmount(lease, visit);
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

/** When a lease or a hold next ends on a host. */
function nextOpening(pool: Pool, host: number, after: number): number {
	const due = dueOn(pool, host);
	let next = pool.holds.nextEnd(host, after);
	for (let at = 0; at < due.length; at += 2) if (due[at] > after && due[at] < next) next = due[at];
	return next;
}
