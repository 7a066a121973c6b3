// What a request or a placement counts for against a cap.
import {type Cap, isPerHost} from '../../model/caps.js';
import {amountOn, forEachHost, type Need, type Placement, sharesOf} from '../../model/placement.js';
import type {Resources} from '../cluster/resources.js';
import type {Option, Part} from './demand.js';
import {largestShare, totalTasks} from './task-counts.js';

/** The least that a request counts for against a cap, wherever it is placed. */
export function leastAsked({resource}: Cap, option: Option, count: number, limit: number): number {
	if (resource === 'slots') return totalTasks(option, count);
	if (resource === 'jobs' || resource === 'time') return resource === 'jobs' ? 1 : limit;
	let asked = 0;
	for (let index = 0; index < option.parts.length; index++) {
		const part = option.parts[index];
		const tasks = part.count || count;
		const hosts = Math.max(part.minHosts, Math.ceil(tasks / Math.min(largestShare(part, tasks), part.mostSlots)));
		const need = option.needs[index]?.find(candidate => candidate.resource === resource);
		if (resource === 'hosts') asked = Math.max(asked, hosts);
		else if (need) asked += need.amount * (need.per === 'task' ? tasks : need.per === 'host' ? hosts : 1);
	}
	return asked;
}

/** Visits what a placement counts for against a cap, host by host. */
export function forEachCount(
	resources: Resources,
	{resource}: Cap,
	placement: Placement,
	visit: (host: number, amount: number) => void,
): void {
	if (resource === 'slots') forEachHost(placement, visit);
	else if (resource === 'jobs' || resource === 'hosts') for (const host of sharesOf(placement).keys()) visit(host, 1);
	else resources.forEachAmount(placement, (pool, host, amount) => pool.name === resource && visit(host, amount), true);
}

export function askedBy(resources: Resources, cap: Cap, placement: Placement): number {
	if (cap.resource === 'slots' || cap.resource === 'jobs') return cap.resource === 'jobs' ? 1 : placement.tasks;
	let asked = 0;
	if (cap.resource !== 'time') forEachCount(resources, cap, placement, (_, amount) => (asked += amount));
	return asked;
}

/** Whether a placement stays within a cap. `heedsUse` false asks it of an idle cluster. */
export function isWithin(resources: Resources, cap: Cap, placement: Placement, heedsUse: boolean): boolean {
	if (!isPerHost(cap)) return askedBy(resources, cap, placement) + (heedsUse ? cap.used[0] : 0) <= cap.most;
	const totals = new Map<number, number>();
	forEachCount(resources, cap, placement, (host, amount) =>
		totals.set(host, (totals.get(host) ?? (heedsUse ? cap.used[host] : 0)) + amount),
	);
	return [...totals.values()].every(total => total <= cap.most);
}

/** How many of a part's tasks fit in what is `left` of a cap on one host. */
export function roomUnder({resource}: Cap, left: number, {hostNeeds, sharedNeeds}: Part): number {
	if (resource === 'slots') return left;
	const isOnEachHost = (need: Need) => need.resource === resource && need.per !== 'job';
	const need = hostNeeds.find(isOnEachHost) ?? sharedNeeds.find(isOnEachHost);
	if (need?.per === 'task') return Math.floor(left / need.amount);
	const asked = need ? amountOn(need, 1, true) : Number(resource === 'jobs' || resource === 'hosts');
	return asked <= left ? Infinity : 0;
}
