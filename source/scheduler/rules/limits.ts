import {Accounts} from '../../model/accounts.js';
import {accumulates, type Cap, capsOf, isPerHost} from '../../model/caps.js';
import type {JobProfile, JobTable} from '../../model/jobs.js';
import type {Limit} from '../../model/site.js';
import type {Allocation, Run} from '../cluster/allocation.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import type {Resources} from '../cluster/resources.js';
import {askedBy, forEachCount} from '../place/caps.js';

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
export class Limits implements AllocationListener {
	readonly caps: Cap[] = [];
	/** While it is set, runs that come and go are not counted. */
	isFrozen = false;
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
		this.byProfile[index] ??= this.on(jobs.profiles[index]).filter(accumulates);
		// A suspended job still counts in full, so that resuming cannot pass a cap.
		const {needs} = run?.suspension?.run ?? allocation;
		const held = run ? {tasks: run.placement.tasks, ranges: run.placement.ranges, needs} : allocation;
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
