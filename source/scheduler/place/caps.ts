// What a request or a placement counts for against a cap.
import {billed, type Rate} from '../../model/billing.js';
import {type Cap, isPerHost} from '../../model/caps.js';
import {amountOn, forEachHost, type Need, type Placement, sharesOf} from '../../model/placement.js';
import type {Resources} from '../cluster/resources.js';
import type {Option, Part} from './demand.js';
import {largestShare, totalTasks} from './task-counts.js';

/** A job with no time limit counts for a year of minutes. */
export const LONGEST_COUNTED = 365 * 86_400;

const overTime = ({isRunMinutes}: Cap, amount: number, limit: number) =>
	isRunMinutes ? Math.ceil((amount * Math.min(limit, LONGEST_COUNTED)) / 60) : amount;

/** Slurm cuts billing to a whole number. A sum of fractions may fall just short of the one that it should be. */
const whole = (billing: number) => Math.floor(billing + 1e-9);

/** The least that a request counts for against a cap, wherever it is placed, when so much of it is `used`. */
export function leastAsked(cap: Cap, option: Option, count: number, limit: number, used: number): number {
	const {resource, rates, sharers} = cap;
	if (resource === 'time') return limit;
	const amount = rates ? leastBilled(rates, option, count) : leastOf(resource, option, count);
	return sharers ? Math.max(0, amount - used) : overTime(cap, amount, limit);
}

const leastBilled = (rates: readonly Rate[], option: Option, count: number) =>
	whole(billed(rates, resource => leastOf(resource, option, count)));

function leastOf(resource: string, option: Option, count: number): number {
	if (resource === 'slots') return totalTasks(option, count);
	if (resource === 'jobs') return 1;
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
	resource: string,
	placement: Placement,
	visit: (host: number, amount: number) => void,
): void {
	if (resource === 'slots') forEachHost(placement, visit);
	else if (resource === 'jobs' || resource === 'hosts') for (const host of sharesOf(placement).keys()) visit(host, 1);
	else resources.forEachAmount(placement, (pool, host, amount) => pool.name === resource && visit(host, amount), true);
}

function amountOf(resources: Resources, resource: string, placement: Placement): number {
	if (resource === 'slots' || resource === 'jobs') return resource === 'jobs' ? 1 : placement.tasks;
	let asked = 0;
	if (resource !== 'time') forEachCount(resources, resource, placement, (_, amount) => (asked += amount));
	return asked;
}

/** How much a placement has of what a cap is on. */
export function askedBy(resources: Resources, {resource, rates}: Cap, placement: Placement): number {
	if (!rates) return amountOf(resources, resource, placement);
	return whole(billed(rates, name => amountOf(resources, name, placement)));
}

/** What a job with that time limit would add to a cap's use. `heedsUse` false asks it of an idle cluster. */
export function addedBy(
	resources: Resources,
	cap: Cap,
	placement: Placement,
	heedsUse: boolean,
	limit: number,
): number {
	const {sharers} = cap;
	if (sharers && heedsUse) return [...sharesOf(placement).keys()].filter(host => sharers[host] === 0).length;
	return overTime(cap, askedBy(resources, cap, placement), limit);
}

export function isWithin(
	resources: Resources,
	cap: Cap,
	placement: Placement,
	heedsUse: boolean,
	limit: number,
): boolean {
	if (!isPerHost(cap))
		return addedBy(resources, cap, placement, heedsUse, limit) + (heedsUse ? cap.used[0] : 0) <= cap.most;
	const totals = new Map<number, number>();
	forEachCount(resources, cap.resource, placement, (host, amount) =>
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
