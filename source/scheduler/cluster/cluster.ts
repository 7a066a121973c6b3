import {forEachHost} from '../../model/placement.js';
import type {Allocation} from './allocation.js';
import {AllocationList} from './allocation-list.js';
import {Availability} from './availability.js';
import {type Bitset, bitsetOf, hasBit} from './bitset.js';
import {Level} from './pool.js';
import type {Resources} from './resources.js';

export enum HostStatus {
	Open,
	Closed,
	Failed,
}

/** Told of each allocation that is taken or given back. */
export interface AllocationListener {
	taken(allocation: Allocation): void;
	given(allocation: Allocation): void;
}

/** The hosts as they are now: which are open, what is free, and when the rest is due back. */
export class Cluster {
	readonly resources: Resources;
	readonly present: Availability;
	/** By the end of their limits. */
	readonly allocations = new AllocationList();
	readonly listeners: AllocationListener[] = [];
	/** By host. Replaced, never changed, so checkpoints share it. */
	status: Uint8Array;
	open: Bitset;
	allOpen = true;
	/** On open hosts. */
	freeSlots = 0;
	/** Counts changes of status, which outdate what is remembered about jobs. */
	epoch = 0;

	/** Hosts past the end of `known` are open. */
	constructor(resources: Resources, known: Uint8Array) {
		const status = new Uint8Array(resources.hosts.count);
		status.set(known);
		this.resources = resources;
		this.present = new Availability(resources, Level.Free, Level.Total);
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
		this.epoch++;
	}

	take(allocation: Allocation): void {
		if (allocation.ranges.length > 0) this.present.take(allocation);
		this.allocations.add(allocation.plannedEnd, allocation);
		this.freeSlots -= this.openSlots(allocation);
		for (let index = 0; index < this.listeners.length; index++) this.listeners[index].taken(allocation);
	}

	/** Returns false, and does nothing, if the allocation has been given back already. */
	give(allocation: Allocation): boolean {
		if (!this.allocations.remove(allocation.plannedEnd, allocation)) return false;
		if (allocation.ranges.length > 0) this.present.give(allocation);
		this.freeSlots += this.openSlots(allocation);
		for (let index = 0; index < this.listeners.length; index++) this.listeners[index].given(allocation);
		return true;
	}

	/** The slots of an allocation that others can have after it. */
	openSlots(allocation: Allocation): number {
		return this.allOpen || allocation.tasks === 0 ? allocation.tasks : this.countOpenSlots(allocation);
	}

	private countOpenSlots(allocation: Allocation): number {
		let slots = 0;
		forEachHost(allocation, (host, tasks) => {
			if (hasBit(this.open, host)) slots += tasks;
		});
		return slots;
	}
}
