import {Accounts} from '../model/accounts.js';
import type {Cap} from '../model/caps.js';
import type {JobProfile, JobTable} from '../model/jobs.js';
import {amountOn, forEachHost, type Need, type Placement, sharesOf} from '../model/placement.js';
import type {Limit} from '../model/site.js';
import type {Cluster, LeaseListener} from './cluster/cluster.js';
import type {Lease, Run} from './cluster/lease.js';
import type {Resources} from './cluster/resources.js';
import type {Option, Part} from './place/demand.js';
import {largestShare, totalTasks} from './place/task-counts.js';

export function capsOf({slots, jobs, hosts, mem, time, resources}: Limit): [resource: string, most: number][] {
	const caps = Object.entries({slots, jobs, hosts, mem, time, ...resources});
	return caps.filter((cap): cap is [string, number] => cap[1] !== undefined);
}

export const accumulates = ({limit, resource}: Cap) => limit.per !== 'job' && resource !== 'time';
export const isPerHost = ({limit, resource}: Cap) => limit.per === 'host' && resource !== 'time';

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
function forEachCount(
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

/** A site may have a limit for each user, so each is filed under the names that narrow it most. */
function indexOfLimits(limits: readonly Limit[]): Map<string, number[]> {
	const index = new Map<string, number[]>();
	for (const [place, {users, accounts, queues, qos}] of limits.entries()) {
		const narrowings = Object.entries({user: users, account: accounts, qos, queue: queues});
		const [kind, names] = narrowings.find(([, given]) => given) ?? [];
		for (const key of names?.map(name => `${kind} ${name}`) ?? ['']) {
			if (!index.get(key)?.push(place)) index.set(key, [place]);
		}
	}
	return index;
}

/** What each holder of each limit is using, and how many elements of each throttled array are running. */
export class Limits implements LeaseListener {
	readonly caps: Cap[] = [];
	private readonly resources: Resources;
	private readonly jobs: JobTable;
	private readonly accounts: Accounts;
	private readonly byHolder = new Map<string, Cap[]>();
	private readonly byProfile: (Cap[] | undefined)[] = [];
	private readonly runningByArray = new Map<number, number>();
	private index?: Map<string, number[]>;

	constructor(cluster: Cluster, jobs: JobTable) {
		const {site} = cluster.resources;
		this.resources = cluster.resources;
		this.jobs = jobs;
		this.accounts = new Accounts(site.accounts);
		if (site.limits?.length || jobs.profiles.some(({throttle}) => throttle > 0)) cluster.listeners.push(this);
	}

	/** The caps that such a job is under. */
	on(profile: JobProfile): Cap[] {
		const {limits} = this.resources.site;
		if (!limits) return [];
		const {user, queue, qos} = profile;
		const line = this.accounts.lineOf(profile);
		this.index ??= indexOfLimits(limits);
		const keys = ['', `user ${user}`, `queue ${queue}`, `qos ${qos}`, ...line.map(account => `account ${account}`)];
		const candidates = new Set(keys.flatMap(key => this.index?.get(key) ?? []).sort((a, b) => a - b));
		return [...candidates].flatMap(index => {
			const limit = limits[index];
			const {users, queues, accounts} = limit;
			const named = accounts ? line.filter(account => accounts.includes(account)) : line;
			const isNarrowedAway = [
				[users, user],
				[queues, queue],
				[limit.qos, qos],
			].some(([names, own]) => names && !names.includes(own as string));
			if (isNarrowedAway || (accounts && named.length === 0)) return [];
			const holders = {
				user: [user],
				account: named,
				queue: [queue],
				qos: qos ? [qos] : [],
				host: ['each host'],
				cluster: ['cluster'],
				job: ['each job'],
			};
			return holders[limit.per].flatMap(holder => this.heldBy(limit, index, holder));
		});
	}

	runningIn(arrayId: number): number {
		return this.runningByArray.get(arrayId) ?? 0;
	}

	/** What a running job counts for against a cap. */
	countOf(cap: Cap, run: Run): number {
		return askedBy(this.resources, cap, run.placement);
	}

	taken(lease: Lease): void {
		this.count(lease, 1);
	}

	given(lease: Lease): void {
		this.count(lease, -1);
	}

	private count(lease: Lease, sign: number): void {
		const {jobs, resources} = this;
		const index = jobs.profile[lease.job];
		const run = lease.serial === 0 ? (lease as Run) : undefined;
		if (run && jobs.profiles[index].throttle > 0)
			this.runningByArray.set(jobs.id[run.job], this.runningIn(jobs.id[run.job]) + sign);
		this.byProfile[index] ??= this.on(jobs.profiles[index]).filter(accumulates);
		// A suspended job still counts in full, so that resuming cannot pass a cap.
		const {needs} = run?.suspension?.run ?? lease;
		const held = run ? {tasks: run.placement.tasks, ranges: run.placement.ranges, needs} : lease;
		for (const cap of this.byProfile[index]) {
			if (!run && ['slots', 'jobs', 'hosts'].includes(cap.resource)) continue;
			if (isPerHost(cap)) forEachCount(resources, cap, held, (host, amount) => (cap.used[host] += sign * amount));
			else cap.used[0] += sign * askedBy(resources, cap, held);
		}
	}

	private heldBy(limit: Limit, index: number, holder: string): Cap[] {
		const key = `${index} ${holder}`;
		let caps = this.byHolder.get(key);
		if (!caps) {
			const entries = limit.per === 'host' ? this.resources.hosts.count : 1;
			caps = capsOf(limit).map(([resource, most], at) => ({
				index: this.caps.length + at,
				limit,
				holder,
				resource,
				most,
				used: new Float64Array(entries),
			}));
			this.caps.push(...caps);
			this.byHolder.set(key, caps);
		}
		return caps;
	}
}
