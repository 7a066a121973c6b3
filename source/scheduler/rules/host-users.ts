import {getOrInsert} from '../../base/maps.js';
import {type JobProfile, type JobTable, profileOf} from '../../model/jobs.js';
import {forEachHost} from '../../model/placement.js';
import type {Site} from '../../model/site.js';
import type {Allocation} from '../cluster/allocation.js';
import {type Bitset, setBit} from '../cluster/bitset.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';

/** The hosts that other users' jobs leave to a job: now, or once all have ended whose limits end by a time. */
export type HostsLeft = (time?: number) => Bitset | undefined;

export function hasExclusiveUsers({queues}: Site, profiles: readonly JobProfile[]): boolean {
	return queues.some(({exclusiveUser}) => exclusiveUser) || profiles.some(({exclusiveUser}) => exclusiveUser);
}

/** Keeps the jobs of two users off one host, if either shares only with its own. A suspended job keeps its hosts. */
export class HostUsers implements AllocationListener {
	private readonly everyHost: Bitset;
	private readonly jobs: JobTable;
	private readonly exclusiveQueues: ReadonlySet<string>;
	/** Each run, and its user. */
	private readonly all = new Map<Allocation, string>();
	private readonly exclusive = new Map<Allocation, string>();
	/** The answers for the present, while no job starts or ends. */
	private readonly known = new Map<string, Bitset>();

	constructor({resources, listeners}: Cluster, jobs: JobTable) {
		this.everyHost = resources.everyHost;
		this.jobs = jobs;
		this.exclusiveQueues = new Set(
			resources.site.queues.flatMap(({name, exclusiveUser}) => (exclusiveUser ? name : [])),
		);
		listeners.push(this);
	}

	taken(allocation: Allocation): void {
		if (allocation.serial !== 0) return;
		const profile = profileOf(this.jobs, allocation.job);
		this.all.set(allocation, profile.user);
		if (this.isExclusive(profile, allocation.queue)) this.exclusive.set(allocation, profile.user);
		this.known.clear();
	}

	given(allocation: Allocation): void {
		this.all.delete(allocation);
		this.exclusive.delete(allocation);
		this.known.clear();
	}

	/** Equal for jobs that are left the same hosts. */
	keyOf(profile: JobProfile): string {
		return `${this.isExclusive(profile)} ${profile.user}`;
	}

	leftTo(profile: JobProfile): HostsLeft {
		const key = this.keyOf(profile);
		const rivals = this.isExclusive(profile) ? this.all : this.exclusive;
		const leftAt = (time: number) => {
			const hosts = this.everyHost.slice();
			for (const [run, user] of rivals)
				if (user !== profile.user && run.plannedEnd > time) forEachHost(run, host => setBit(hosts, host, false));
			return hosts;
		};
		return time => {
			if (rivals.size === 0) return undefined;
			return time === undefined ? getOrInsert(this.known, key, () => leftAt(-Infinity)) : leftAt(time);
		};
	}

	private isExclusive(profile: JobProfile, queue = profile.queue): boolean {
		return profile.exclusiveUser || this.exclusiveQueues.has(queue);
	}
}
