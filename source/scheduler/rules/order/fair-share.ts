import type {JobTable} from '../../../model/jobs.js';
import type {Account, Multifactor} from '../../../model/site.js';
import type {Periods} from './periods.js';
import {assignClassicFactors, FairTree, findLevels} from './share-factors.js';
import {type ShareNode, ShareTree} from './share-tree.js';
import {type Accrual, accrualUnder, type Meter, type Reading} from './usage.js';

/** What a running job is charged, whatever has been edited since it started. */
interface Charge {
	/** The key of the association that pays. */
	readonly payer: string;
	readonly rate: number;
	readonly start: number;
}

export interface SavedShares {
	readonly accrual: Accrual;
	readonly meters: ReadonlyMap<string, Meter>;
	readonly charges: ReadonlyMap<number, Charge>;
}

/** Rates are multiples of 1 / this, so their sums are exact, and an idle user's is 0. */
const RATE_STEPS = 2 ** 20;

const meterAt = (usage: number, since: number, rate: number): Meter => ({
	usage,
	latest: 0,
	since,
	rate,
	counted: {usage, latest: 0},
});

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
	private readonly charges: Map<number, Charge>;
	private readonly accrual: Accrual;
	private asOf = -Infinity;
	private isStale = true;

	constructor(
		settings: Multifactor,
		periods: Periods,
		accounts: readonly Account[],
		jobs: JobTable,
		saved?: SavedShares,
	) {
		this.settings = settings;
		this.jobs = jobs;
		this.tree = new ShareTree(accounts, jobs.profiles);
		this.fairTree = new FairTree(this.tree.root, this.tree.users.length);
		this.placeOf = new Map(this.tree.users.map(({key}, place) => [key, place]));
		this.meters = new Map(saved?.meters);
		this.charges = new Map(saved?.charges);
		this.accrual = accrualUnder(settings, periods);
		const since = jobs.submit[0] ?? 0;
		for (const {key, initialUsage: usage} of this.tree.users)
			if (!this.meters.has(key)) this.meters.set(key, meterAt(usage, since, 0));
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

	/** Brings every meter up to `now`, if other settings held until then. Returns whether they did. */
	settle(now: number, before: Accrual): boolean {
		if (before.key === this.accrual.key) return false;
		for (const [key, meter] of this.meters) {
			const isUntouched = meter.since > now && now < this.jobs.submit[0];
			if (!isUntouched) this.meters.set(key, meterAt(before.readingAt(meter, now).usage, now, meter.rate));
		}
		this.listMeters();
		return true;
	}

	charge(job: number, billing: number, now: number): void {
		const rate = Math.round(billing * RATE_STEPS) / RATE_STEPS;
		if (rate <= 0) return;
		const payer = this.tree.users[this.userOf(this.jobs.profile[job])].key;
		this.charges.set(job, {payer, rate, start: now});
		this.update(payer, rate, this.accrual.afterStart(this.meters.get(payer) as Meter, rate, now));
	}

	stopCharging(job: number, now: number): void {
		const charge = this.charges.get(job);
		// It costs nothing, or started before usage was counted.
		if (charge === undefined) return;
		const {payer, rate, start} = charge;
		this.charges.delete(job);
		this.update(payer, -rate, this.accrual.afterEnd(this.meters.get(payer) as Meter, rate, now, start));
	}

	save(): SavedShares {
		return {accrual: this.accrual, meters: new Map(this.meters), charges: new Map(this.charges)};
	}

	private update(payer: string, change: number, {usage, latest, since}: Reading & {since: number}): void {
		const meter = this.meters.get(payer) as Meter;
		const counted = this.counted(meter);
		// Copied, since a reading may be a whole meter, which would keep all before it alive.
		const next = {
			usage,
			latest,
			since,
			rate: meter.rate + change,
			counted: {usage: counted.usage, latest: counted.latest},
		};
		this.meters.set(payer, next);
		const place = this.placeOf.get(payer);
		if (place !== undefined) this.userMeters[place] = next;
	}

	private listMeters(): void {
		this.userMeters = this.tree.users.map(({key}) => this.meters.get(key) as Meter);
	}

	private counted(meter: Meter): Reading {
		return meter.since > this.asOf ? meter.counted : this.accrual.readingAt(meter, this.asOf);
	}

	private recompute(): void {
		const {root, users, upwards} = this.tree;
		for (let user = 0; user < users.length; user++) {
			const {usage, latest} = this.counted(this.userMeters[user]);
			users[user].node.usage = usage;
			users[user].node.earlierUsage = Math.max(0, usage - latest);
		}
		findLevels(upwards);
		if (this.settings.fairshare === 'classic') assignClassicFactors(root, this.settings.dampening ?? 1);
		else this.fairTree.assignFactors();
		this.isStale = false;
	}
}
