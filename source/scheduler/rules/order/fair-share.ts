import type {JobTable} from '../../../model/jobs.js';
import type {Account, Multifactor} from '../../../model/site.js';
import {assignClassicFactors, FairTree, findLevels} from './share-factors.js';
import {type ShareNode, ShareTree} from './share-tree.js';
import {type Meter, usageAt} from './usage.js';

export interface SavedShares {
	readonly halfLife: number;
	readonly meters: ReadonlyMap<string, Meter>;
	readonly payers: ReadonlyMap<number, string>;
}

/** Usage as it accrues, and the factors as of the last recomputation, which are worked out when first wanted. */
export class FairShare {
	readonly settings: Multifactor;
	private readonly jobs: JobTable;
	private readonly tree: ShareTree;
	private readonly fairTree: FairTree;
	/** By the key of an association; it keeps those that a change of settings has taken out of the tree. */
	private readonly meters: Map<string, Meter>;
	/** The same meters, by place in the tree's `users`. */
	private userMeters: Meter[] = [];
	private readonly placeOf: ReadonlyMap<string, number>;
	/** Whom each running job is charged to, whatever has been edited since it started. */
	private readonly payers: Map<number, string>;
	private asOf = -Infinity;
	private isStale = true;

	constructor(settings: Multifactor, accounts: readonly Account[], jobs: JobTable, saved?: SavedShares) {
		this.settings = settings;
		this.jobs = jobs;
		this.tree = new ShareTree(accounts, jobs.profiles);
		this.fairTree = new FairTree(this.tree.root, this.tree.users.length);
		this.placeOf = new Map(this.tree.users.map(({key}, place) => [key, place]));
		this.meters = new Map(saved?.meters);
		this.payers = new Map(saved?.payers);
		const since = jobs.submit[0] ?? 0;
		for (const {key, initialUsage: usage} of this.tree.users)
			if (!this.meters.has(key)) this.meters.set(key, {usage, since, slots: 0, counted: usage});
		this.listMeters();
	}

	/** With its usage, levels and factors up to date. */
	get root(): ShareNode {
		if (this.isStale) this.recompute();
		return this.tree.root;
	}

	/** Equal for profiles of one user and account. */
	userOf(profile: number): number {
		return this.tree.userOf[profile];
	}

	factorOf(job: number): number {
		if (this.isStale) this.recompute();
		return this.tree.users[this.tree.userOf[this.jobs.profile[job]]].node.factor;
	}

	moveTo(recomputation: number): void {
		this.asOf = recomputation;
		this.isStale = true;
	}

	/** Brings every meter up to `now` under the half-life that held until then. */
	settle(now: number, halfLife: number): void {
		for (const [key, meter] of this.meters) {
			if (meter.since > now) continue;
			const usage = usageAt(meter, now, halfLife);
			this.meters.set(key, {usage, since: now, slots: meter.slots, counted: usage});
		}
		this.listMeters();
	}

	use(job: number, slots: number, now: number): void {
		const key = slots > 0 ? this.tree.users[this.userOf(this.jobs.profile[job])].key : this.payers.get(job);
		// It started before usage was counted.
		if (key === undefined) return;
		if (slots > 0) this.payers.set(job, key);
		else this.payers.delete(job);
		const meter = this.meters.get(key) as Meter;
		const usage = usageAt(meter, Math.max(now, meter.since), this.settings.halfLife);
		const next = {usage, since: now, slots: meter.slots + slots, counted: this.counted(meter)};
		this.meters.set(key, next);
		const place = this.placeOf.get(key);
		if (place !== undefined) this.userMeters[place] = next;
	}

	save(): SavedShares {
		return {halfLife: this.settings.halfLife, meters: new Map(this.meters), payers: new Map(this.payers)};
	}

	private listMeters(): void {
		this.userMeters = this.tree.users.map(({key}) => this.meters.get(key) as Meter);
	}

	private counted(meter: Meter): number {
		return meter.since > this.asOf ? meter.counted : usageAt(meter, this.asOf, this.settings.halfLife);
	}

	private recompute(): void {
		const {root, users, upwards} = this.tree;
		for (let user = 0; user < users.length; user++) users[user].node.usage = this.counted(this.userMeters[user]);
		findLevels(upwards);
		if (this.settings.fairshare === 'classic') assignClassicFactors(root);
		else this.fairTree.assignFactors();
		this.isStale = false;
	}
}
