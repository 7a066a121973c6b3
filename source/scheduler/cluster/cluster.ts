import {forEachHost} from '../../model/placement.js';
import {type Bitset, bitsetOf, hasBit} from './bitset.js';
import type {Lease} from './lease.js';
import {LeaseList} from './lease-list.js';
import {ChangeLog, Ledger} from './ledger.js';
import {Level} from './pool.js';
import type {Resources} from './resources.js';
import {SlotForecast} from './slot-forecast.js';

export enum HostStatus {
	Open,
	Closed,
	Failed,
}

/** Told of each lease that is taken or given back. */
export interface LeaseListener {
	taken(lease: Lease): void;
	given(lease: Lease): void;
}

/** The hosts as they are now: which are open, what is free, and when the rest is due back. */
export class Cluster {
	readonly resources: Resources;
	readonly present: Ledger;
	/** By the end of their limits. */
	readonly leases = new LeaseList();
	readonly returns = new ChangeLog();
	readonly slotForecast = new SlotForecast(this.leases, lease => this.openSlots(lease));
	readonly listeners: LeaseListener[] = [];
	/** By host. Replaced, never changed, so checkpoints share it. */
	status: Uint8Array;
	open: Bitset;
	allOpen = true;
	/** On open hosts. */
	freeSlots = 0;
	/** Counts changes of status, which outdate what is remembered about jobs. */
	epoch = 0;
	/** Counts those, and every lease that is taken or given back. */
	changes = 0;

	constructor(resources: Resources, status: Uint8Array) {
		this.resources = resources;
		this.present = new Ledger(resources, Level.Free, Level.Total);
		this.status = status;
		this.open = resources.everyHost;
		this.setStatus(status);
	}

	setStatus(status: Uint8Array): void {
		const {slots, hosts, everyHost} = this.resources;
		this.status = status;
		this.allOpen = status.every(state => state === HostStatus.Open);
		this.open = this.allOpen ? everyHost : bitsetOf(hosts.count, host => !status[host]);
		this.freeSlots = Math.trunc(slots.free.reduce((sum, free, host) => (status[host] ? sum : sum + free), 0));
		this.slotForecast.reset(this.freeSlots);
		this.epoch++;
		this.changes++;
	}

	take(lease: Lease): void {
		if (lease.ranges.length > 0) this.present.take(lease);
		this.leases.add(lease.plannedEnd, lease);
		this.count(lease, -this.openSlots(lease));
		for (let index = 0; index < this.listeners.length; index++) this.listeners[index].taken(lease);
	}

	/** Returns false, and does nothing, if the lease has been given back already. */
	give(lease: Lease): boolean {
		if (!this.leases.remove(lease.plannedEnd, lease)) return false;
		if (lease.ranges.length > 0) {
			this.present.give(lease);
			this.returns.add(lease);
		}
		this.count(lease, this.openSlots(lease));
		for (let index = 0; index < this.listeners.length; index++) this.listeners[index].given(lease);
		return true;
	}

	/** The slots of a lease that others can have after it. */
	openSlots(lease: Lease): number {
		return this.allOpen || lease.tasks === 0 ? lease.tasks : this.countOpenSlots(lease);
	}

	private count(lease: Lease, slots: number): void {
		this.changes++;
		this.freeSlots += slots;
		this.slotForecast.note(lease.plannedEnd, slots);
	}

	private countOpenSlots(lease: Lease): number {
		let slots = 0;
		forEachHost(lease, (host, tasks) => {
			if (hasBit(this.open, host)) slots += tasks;
		});
		return slots;
	}
}
