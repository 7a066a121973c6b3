import {appendHost, type Placement, slotsOnly, withWholeHosts} from '../../model/placement.js';
import {emptyBitset, setBit} from '../cluster/bitset.js';
import type {Cluster} from '../cluster/cluster.js';
import {Level} from '../cluster/pool.js';
import type {Option} from './demand.js';
import type {Placer} from './placer.js';
import {View} from './view.js';

/** On the hosts that a log names. Undefined if it names none that the cluster has. */
export function placeAsLogged(
	{cluster, placer}: {cluster: Cluster; placer: Placer},
	hostList: string,
	tasks: number,
	option: Option,
): Placement | undefined {
	const {hosts, slots, countsOnly} = cluster.resources;
	const {parts, needs} = option;
	if (!hostList || countsOnly) return undefined;
	const only = hosts.indexOf(hostList);
	const named = only === undefined ? hosts.find(hostList) : [only];
	if (named.length === 0) return undefined;
	const dealt = named.length > 1 ? dealtAsSlurm(cluster, placer, named, tasks, option) : undefined;
	if (dealt) return dealt;
	const shares = splitEvenly(Math.max(tasks, named.length), named, [slots.free, slots.total]);
	const ranges: number[] = [];
	for (const [index, host] of named.entries()) appendHost(ranges, host, shares[index], 0);
	const placement = {tasks: Math.max(tasks, named.length), ranges, needs: parts.length === 1 ? needs : slotsOnly};
	return parts[0].isExclusive ? withWholeHosts(placement, slots.total) : placement;
}

/** A log does not say how many tasks each host got, but on a Slurm site that follows from the room that each had. */
function dealtAsSlurm(
	cluster: Cluster,
	placer: Placer,
	named: readonly number[],
	tasks: number,
	{parts, needs}: Option,
) {
	const {resources, present} = cluster;
	if (resources.site.scheduler?.policy !== 'slurm' || parts.length > 1) return undefined;
	const eligible = emptyBitset(resources.hosts.count);
	for (const host of named) setBit(eligible, host, true);
	const hosts = {eligible, minHosts: named.length, maxHosts: named.length, mostSlots: tasks, required: undefined};
	const part = {...parts[0], ...hosts, choice: 'bestFit', sharedNeeds: []} as const;
	return placer.place({parts: [part], needs}, tasks, new View(resources, Level.Free, present.vacant));
}

/** On the free slots, and what is left over on the hosts in order. */
export function overfill({resources}: Cluster, tasks: number): Placement {
	const {slots, countsOnly, totalSlots} = resources;
	const ranges: number[] = [];
	const free = slots.free.subarray(0, countsOnly ? 0 : undefined);
	let left = tasks;
	let excess = Math.max(0, tasks - free.reduce((sum, room) => sum + Math.max(0, room), 0));
	const overflow = Math.ceil(excess / totalSlots);
	for (let host = 0; host < free.length && left > 0; host++) {
		const extra = Math.min(excess, overflow * slots.total[host]);
		const share = Math.min(left, Math.max(0, free[host]) + extra);
		if (share > 0) appendHost(ranges, host, share, 0);
		excess -= extra;
		left -= share;
	}
	return {tasks, ranges, needs: slotsOnly};
}

/** A task each, then as evenly as the first of the `bounds` allows, then the next, and what is left over evenly too. */
function splitEvenly(tasks: number, hosts: readonly number[], bounds: readonly Float64Array[]): number[] {
	const shares = hosts.map(() => 1);
	let left = tasks - hosts.length;
	for (let level = 0; left > 0; level++) {
		const roomAt = (index: number) => (bounds[level]?.[hosts[index]] ?? Infinity) - shares[index];
		for (let open = [...hosts.keys()]; left > 0 && open.length > 0; open = open.filter(index => roomAt(index) > 0)) {
			const each = Math.max(1, Math.floor(left / open.length));
			for (const index of open) {
				const more = Math.max(0, Math.min(each, left, roomAt(index)));
				shares[index] += more;
				left -= more;
			}
		}
	}
	return shares;
}
