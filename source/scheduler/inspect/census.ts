import type {HostVerdict} from '../../model/reason.js';
import {hasBit} from '../cluster/bitset.js';
import type {Cluster} from '../cluster/cluster.js';
import {Level, type Pool} from '../cluster/pool.js';
import {type Part, takenBy} from '../place/demand.js';
import type {View} from '../place/view.js';

/** A resource that one host has too little of. */
export interface Lack {
	readonly pool: Pool;
	readonly asked: number;
	readonly total: number;
	readonly free: number;
	/** What is free and not reserved. */
	readonly available: number;
}

export interface Judgement {
	readonly verdict: HostVerdict;
	readonly lack?: Lack;
}

export function lackOf(pool: Pool, host: number, asked: number, view: View, duration: number): Lack {
	const free = pool.levels[view.level][host];
	return {pool, asked, total: pool.total[host], free, available: view.available(pool, host, duration)};
}

/** The first check that a host fails for `share` of a part's `tasks`. */
function judgeHost(cluster: Cluster, part: Part, tasks: number, share: number, view: View, host: number): Judgement {
	if (view.level !== Level.Total && !hasBit(cluster.open, host)) return {verdict: 'CLOSED'};
	if (!hasBit(part.inQueue, host)) return {verdict: 'QUEUE'};
	if (!hasBit(part.eligible, host)) return {verdict: 'SELECT'};
	if (!hasBit(view.allowed, host)) return {verdict: 'WINDOW'};
	if (view.leftByOthers && !hasBit(view.leftByOthers, host)) return {verdict: 'OTHER_USER'};
	const needs = share === tasks ? [...part.hostNeeds, ...part.leadNeeds] : part.hostNeeds;
	const {slots} = cluster.resources;
	const slotsTaken = part.isExclusive ? Math.max(share, slots.total[host]) : share;
	const lacks = takenBy(slots, share, needs).map(({pool, amount, duration}) =>
		lackOf(pool, host, pool === slots ? slotsTaken : amount, view, duration),
	);
	const short = lacks.find(({free, asked}) => free < asked);
	if (short) return {verdict: short === lacks[0] ? 'NO_SLOTS' : 'NO_RESOURCE', lack: short};
	const reserved = lacks.find(({available, asked}) => available < asked);
	if (reserved) return {verdict: 'RESERVED', lack: reserved};
	const isPromised = view.unfilled && !hasBit(view.unfilled, host);
	return isPromised ? {verdict: 'RESERVED', lack: {...lacks[0], available: 0}} : {verdict: 'USABLE'};
}

export interface HostsAlike extends Judgement {
	readonly hosts: number[];
}

/** Every host once, with those that fail the same check on the same numbers together, in order of first appearance. */
export function takeCensus(cluster: Cluster, part: Part, tasks: number, share: number, view: View): HostsAlike[] {
	const groups = new Map<string, HostsAlike>();
	let last: HostsAlike | undefined;
	for (let host = 0; host < cluster.resources.hosts.count; host++) {
		const {verdict, lack} = judgeHost(cluster, part, tasks, share, view, host);
		if (last?.verdict !== verdict || !isSameLack(lack, last.lack)) {
			const key = lack ? `${verdict} ${lack.total} ${lack.free} ${lack.available} ${lack.pool.name}` : verdict;
			last = groups.get(key) ?? {verdict, lack, hosts: []};
			groups.set(key, last);
		}
		last.hosts.push(host);
	}
	return [...groups.values()];
}

function isSameLack(a?: Lack, b?: Lack): boolean {
	return a?.pool === b?.pool && a?.total === b?.total && a?.free === b?.free && a?.available === b?.available;
}
