import {getOrInsert} from '../../base/maps.js';
import {Accounts} from '../../model/accounts.js';
import {ratesOf} from '../../model/billing.js';
import {accumulates, type Cap, capsOf, isPerHost, runMinutesPeriod} from '../../model/caps.js';
import type {JobProfile, JobTable} from '../../model/jobs.js';
import {sharesOf} from '../../model/placement.js';
import type {Limit} from '../../model/site.js';
import type {Allocation, Run} from '../cluster/allocation.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import type {Resources} from '../cluster/resources.js';
import {askedBy, forEachCount} from '../place/caps.js';
import {HostUsers, hasExclusiveUsers} from './host-users.js';
import {RunMinutes} from './run-minutes.js';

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

/** Of a job's caps on one thing in one group, only those of the lowest rank hold. */
function withoutOutranked(caps: Cap[]): Cap[] {
	const outranks = (a: Cap, b: Cap) =>
		a.limit.group === b.limit.group &&
		a.resource === b.resource &&
		a.isRunMinutes === b.isRunMinutes &&
		(a.limit.rank ?? 0) < (b.limit.rank ?? 0);
	return caps.filter(cap => cap.limit.group === undefined || !caps.some(other => outranks(other, cap)));
}

interface OwnCaps {
	readonly holding: readonly Cap[];
	/** A job counts even against a cap that does not hold for it. */
	readonly counting: readonly Cap[];
}

const none: OwnCaps = {holding: [], counting: []};

/** What each holder of each limit is using, and how many elements of each throttled array are running. */
export class Limits implements AllocationListener {
	/** Only ever grows, and no cap's use grows by more. */
	growth = 0;
	readonly caps: Cap[] = [];
	/** If any job shares its hosts only with its own user's. */
	readonly hostUsers: HostUsers | undefined;
	/** While it is set, runs that come and go are not counted. */
	isFrozen = false;
	private readonly resources: Resources;
	private readonly jobs: JobTable;
	private readonly accounts: Accounts;
	private readonly byHolder = new Map<string, Cap[]>();
	private readonly byOwners = new Map<string, OwnCaps>();
	private readonly byProfile: (readonly Cap[] | undefined)[] = [];
	private readonly runMinutes: RunMinutes | undefined;
	private readonly runningByArray = new Map<number, number>();
	private index?: Map<string, number[]>;

	constructor(cluster: Cluster, jobs: JobTable) {
		const {site} = cluster.resources;
		this.resources = cluster.resources;
		this.jobs = jobs;
		this.accounts = new Accounts(site.accounts);
		this.hostUsers = hasExclusiveUsers(site, jobs.profiles) ? new HostUsers(cluster, jobs) : undefined;
		const period = runMinutesPeriod(site);
		this.runMinutes = period > 0 ? new RunMinutes(period) : undefined;
		if (site.limits?.length || jobs.profiles.some(({throttle}) => throttle > 0)) cluster.listeners.push(this);
	}

	/** The caps that such a job is under. */
	on(profile: JobProfile): readonly Cap[] {
		return this.capsOf(profile).holding;
	}

	/** Those that it counts against, in the queue that it started in. */
	countedBy({job, queue}: Allocation): readonly Cap[] {
		const index = this.jobs.profile[job];
		const profile = this.jobs.profiles[index];
		if (queue !== undefined && queue !== profile.queue) return this.capsOf({...profile, queue}).counting;
		this.byProfile[index] ??= this.capsOf(profile).counting;
		return this.byProfile[index];
	}

	/** Brings the use that falls with time up to date. */
	moveTo(now: number): void {
		this.runMinutes?.moveTo(now);
	}

	private capsOf(profile: JobProfile): OwnCaps {
		const {site} = this.resources;
		const {limits} = site;
		if (!limits) return none;
		const {user, account, queue, qos} = profile;
		return getOrInsert(this.byOwners, `${user}\n${account}\n${queue}\n${qos}`, () => {
			const rates = () =>
				ratesOf(
					site,
					site.queues.find(({name}) => name === queue),
				);
			const caps = this.matching(limits, profile).map(cap =>
				cap.resource === 'billing' ? {...cap, rates: rates()} : cap,
			);
			return {holding: withoutOutranked(caps), counting: caps.filter(accumulates)};
		});
	}

	private matching(limits: readonly Limit[], profile: JobProfile): Cap[] {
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

	taken(allocation: Allocation): void {
		this.count(allocation, 1);
	}

	given(allocation: Allocation): void {
		this.count(allocation, -1);
	}

	private count(allocation: Allocation, sign: number): void {
		if (this.isFrozen) return;
		const {jobs, resources} = this;
		const index = jobs.profile[allocation.job];
		const run = allocation.serial === 0 ? (allocation as Run) : undefined;
		if (run && jobs.profiles[index].throttle > 0)
			this.runningByArray.set(jobs.id[run.job], this.runningIn(jobs.id[run.job]) + sign);
		// A suspended job still counts in full, so that resuming cannot pass a cap.
		const {needs} = run?.suspension?.run ?? allocation;
		const held = run ? {tasks: run.placement.tasks, ranges: run.placement.ranges, needs} : allocation;
		const caps = this.countedBy(allocation);
		let most = 0;
		for (const cap of caps) {
			const {resource, sharers, rates, used} = cap;
			if (cap.isRunMinutes || (!run && ['slots', 'jobs', 'hosts', 'billing'].includes(resource))) continue;
			if (isPerHost(cap)) forEachCount(resources, resource, held, (host, amount) => (used[host] += sign * amount));
			else if (!sharers) {
				const amount = sign * askedBy(resources, cap, run && rates ? run.placement : held);
				used[0] += amount;
				most = Math.max(most, amount);
			} else {
				for (const host of sharesOf(held).keys()) {
					used[0] += Math.sign(sharers[host] + sign) - Math.sign(sharers[host]);
					sharers[host] += sign;
				}
			}
		}
		this.growth += most;
		if (!run || !this.runMinutes) return;
		const timed = caps.filter(cap => cap.isRunMinutes);
		if (sign < 0) this.runMinutes.remove(run);
		else if (timed.length > 0)
			this.runMinutes.add(
				run,
				timed.map(cap => [cap, askedBy(resources, cap, run.placement)]),
			);
	}

	private heldBy(limit: Limit, index: number, holder: string): Cap[] {
		const key = `${index} ${holder}`;
		let caps = this.byHolder.get(key);
		if (!caps) {
			const entries = limit.per === 'host' ? this.resources.hosts.count : 1;
			const isDistinct = limit.distinctHosts && limit.per !== 'host';
			caps = capsOf(limit).map(({resource, most, isRunMinutes}, at) => ({
				index: this.caps.length + at,
				limit,
				holder,
				resource,
				isRunMinutes,
				most,
				used: new Float64Array(entries),
				sharers:
					isDistinct && resource === 'hosts' && !isRunMinutes ? new Int32Array(this.resources.hosts.count) : undefined,
				rates: undefined,
			}));
			this.caps.push(...caps);
			this.byHolder.set(key, caps);
		}
		return caps;
	}
}
