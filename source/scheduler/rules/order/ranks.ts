import {Accounts} from '../../../model/accounts.js';
import {type JobProfile, queuesOf} from '../../../model/jobs.js';
import {closureOf} from '../../../model/queue-access.js';
import {followsRecord, type Qos, type Queue, type Site, slurmSchedulerOf} from '../../../model/site.js';

/** By QOS: the longest chain of others, each preempted by the one before. */
function preemptionHeights(qos: readonly Qos[]): Map<string, number> {
	const victims = new Map(qos.map(({name, preempts = []}) => [name, preempts.filter(other => other !== name)]));
	const heights = new Map<string, number>();
	const heightOf = (name: string): number => {
		if (!heights.has(name)) {
			// Ends a cycle.
			heights.set(name, 0);
			heights.set(name, Math.max(-1, ...(victims.get(name) ?? []).map(heightOf)) + 1);
		}
		return heights.get(name) as number;
	};
	for (const name of victims.keys()) heightOf(name);
	return heights;
}

/**
 * Slurm sorts a job before one that it could preempt. That is an order only if, of any two QOS in use, one preempts the
 * other. With a third that stands by, its queue comes out much as priority alone has it.
 */
function isOrderedByPreemption(qos: readonly Qos[], profiles: readonly JobProfile[]): boolean {
	const victims = new Map(qos.map(({name, preempts}) => [name, new Set(preempts)]));
	const used = [...new Set(profiles.map(profile => profile.qos))];
	return used.every(a => used.every(b => a === b || victims.get(a)?.has(b) || victims.get(b)?.has(a)));
}

/** Numbers the different values, from 0 for the highest. */
const placesOf = (values: readonly number[]) =>
	new Map([...new Set(values)].sort((a, b) => b - a).map((value, place) => [value, place]));

/** What comes before any score, as one number of which the lower goes first. */
export class Ranks {
	/** By profile, in its best queue. */
	readonly best: Float64Array;
	/** By profile, for those that may start in several queues: the open ones with the highest priority. */
	readonly bestQueues = new Map<number, readonly string[]>();
	private readonly queues: ReadonlyMap<string, Queue>;
	private readonly heights: ReadonlyMap<string, number>;
	private readonly tallest: number;
	private readonly tiers: ReadonlyMap<number, number>;
	private readonly priorities: ReadonlyMap<number, number>;
	private readonly isSlurm: boolean;

	constructor(
		site: Site,
		private readonly profiles: readonly JobProfile[],
	) {
		this.isSlurm = !!slurmSchedulerOf(site) || site.priority?.rules === 'slurm';
		this.queues = new Map(site.queues.map(queue => [queue.name, queue]));
		const {qos = []} = site;
		this.heights = preemptionHeights(this.isSlurm && isOrderedByPreemption(qos, profiles) ? qos : []);
		this.tallest = Math.max(0, ...this.heights.values());
		this.tiers = placesOf([0, ...site.queues.map(({priority}) => priority)]);
		this.priorities = placesOf(profiles.map(({priority}) => priority));
		if (slurmSchedulerOf(site) || followsRecord(site)) this.findBestQueues(new Accounts(site.accounts));
		this.best = Float64Array.from(profiles, (_, profile) => this.in(profile, this.bestQueueOf(profile)));
	}

	tierOf(queue: string): number {
		return this.queues.get(queue)?.priority ?? 0;
	}

	/** One of them, if several are as good. */
	bestQueueOf(profile: number): string {
		return this.bestQueues.get(profile)?.[0] ?? this.profiles[profile].queue;
	}

	in(profile: number, queue: string): number {
		const {tiers, priorities, tallest} = this;
		const {qos, priority} = this.profiles[profile];
		const standing = (this.isReserved(profile) ? 0 : tallest + 1) + tallest - (this.heights.get(qos) ?? 0);
		const tier = standing * tiers.size + (tiers.get(this.tierOf(queue)) as number);
		return tier * priorities.size + (priorities.get(priority) as number);
	}

	/** What gives two profiles different ranks, if anything does. */
	difference(a: number, b: number): string | undefined {
		const differ = (read: (profile: number) => unknown) => read(a) !== read(b);
		if (differ(profile => this.isReserved(profile))) return 'its reservation';
		if (differ(profile => this.heights.get(this.profiles[profile].qos) ?? 0)) return 'QOS preemption';
		if (differ(profile => this.tierOf(this.bestQueueOf(profile)))) return 'queue priority';
		return differ(profile => this.profiles[profile].priority) ? 'job priority' : undefined;
	}

	private isReserved(profile: number): boolean {
		return this.isSlurm && this.profiles[profile].reservation !== '';
	}

	private findBestQueues(accounts: Accounts): void {
		for (const [index, profile] of this.profiles.entries()) {
			if (!profile.queues) continue;
			const open = queuesOf(profile).filter(name => {
				const queue = this.queues.get(name);
				return !queue || !closureOf(queue, profile, accounts.lineOf(profile));
			});
			const highest = Math.max(...open.map(name => this.tierOf(name)));
			const best = open.filter(name => this.tierOf(name) === highest);
			if (best.length > 0) this.bestQueues.set(index, best);
		}
	}
}
