import {isSized} from '../base/units.js';
import type {Hosts} from './hosts.js';
import {amountOn, forEachHost, type Need, type Placement} from './placement.js';

export interface Amount {
	readonly resource: string;
	/** Sizes are in bytes. */
	readonly value: number;
	/** Absent when it is kept to the end. */
	readonly duration?: number;
	readonly per: Need['per'];
}

export interface HostAllocation {
	readonly host: string;
	readonly amounts: readonly Amount[];
}

/** What a job was given, spelled out host by host. */
export interface NamedAllocation {
	readonly job: string;
	readonly hosts: readonly HostAllocation[];
	readonly shared: readonly Amount[];
}

function amountOf({resource, duration, per}: Need, amount: number): Amount {
	const value = isSized(resource) ? Math.round(amount * 2 ** 20) : amount;
	return duration === Infinity ? {resource, value, per} : {resource, value, duration, per};
}

/** A host that serves two parts of a compound request is listed for each. */
export function allocationOf(job: string, placement: Placement, {names}: Hosts): NamedAllocation {
	const hosts: HostAllocation[] = [];
	const shared = new Map<Need, number>();
	const partsSeen = new Set<number>();
	forEachHost(placement, (host, tasks, part) => {
		const amounts: Amount[] = [{resource: 'slots', value: tasks, per: 'task'}];
		for (const need of placement.needs[part] ?? []) {
			const amount = amountOn(need, tasks, !partsSeen.has(part));
			if (need.shared) shared.set(need, (shared.get(need) ?? 0) + amount);
			else if (amount > 0) amounts.push(amountOf(need, amount));
		}
		partsSeen.add(part);
		hosts.push({host: names[host], amounts});
	});
	return {job, hosts, shared: [...shared].map(([need, amount]) => amountOf(need, amount))};
}
