import type {Placement} from '../../model/placement.js';
import {DOUBLE_ZERO} from '../../model/units.js';
import type {Bitset} from '../cluster/bitset.js';
import type {Cluster, LeaseListener} from '../cluster/cluster.js';
import type {Lease} from '../cluster/lease.js';
import {Ledger} from '../cluster/ledger.js';
import {Level} from '../cluster/pool.js';
import type {Placer} from '../place/placer.js';
import {Tally} from '../place/tally.js';
import {View} from '../place/view.js';
import {type Choice, isPlacedLocally, type JobClass} from '../queue/job-class.js';
import type {Holds} from './holds.js';

/**
 * The hosts at a later time, if running jobs last to their limits. It lives on from round to round and slides along
 * the leases, so finding again when the same job will fit costs what has changed since.
 */
export class Forecast implements LeaseListener {
	/** Every lease that is due back by this time has been given back. */
	time = -Infinity;
	readonly view: View;
	/** What the last search found, for as long as it would find the same. */
	found: Placement | undefined = undefined;
	private readonly cluster: Cluster;
	private readonly placer: Placer;
	private readonly holds: Holds;
	private readonly ledger: Ledger;
	private readonly spareTallies: Tally[] = [];
	/** By choice and part. */
	private readonly tallies: Tally[][] = [];
	/** What the tallies count, while they can be mended. */
	private subject: JobClass | undefined = undefined;
	private subjectEpoch = 0;
	/** Whether only the hosts that count for it decide where and when it fits. */
	private isLocal = false;
	/** The subject fits at no time from this up to `time`. */
	private foundFrom = DOUBLE_ZERO;

	constructor(cluster: Cluster, placer: Placer, holds: Holds) {
		this.cluster = cluster;
		this.placer = placer;
		this.holds = holds;
		this.ledger = new Ledger(cluster.resources, Level.Forecast, Level.Free);
		this.view = new View(cluster.resources, Level.Forecast, this.ledger.vacant);
		cluster.listeners.push(this);
	}

	taken(lease: Lease): void {
		const matters = lease.plannedEnd > this.time && this.take(lease);
		if (matters || !this.isLocal) this.found = undefined;
	}

	given(lease: Lease): void {
		// One that was due back at this very time changes nothing here, but the job may now fit a moment sooner.
		const matters =
			lease.plannedEnd > this.time ? this.give(lease) : lease.plannedEnd === this.time && this.mend(lease.ranges);
		if (matters || !this.isLocal) this.found = undefined;
	}

	/** Moves to the first time from `notBefore` up to `before` at which the job's minimum can be placed, and places it. */
	advanceUntilFits(jobClass: JobClass, notBefore: number, before: number): Placement | undefined {
		const {barrier} = jobClass.kind;
		if (!this.holds.isEmpty) return this.scan(jobClass, notBefore, before);
		const placement = this.slide(jobClass, notBefore, before);
		return placement && barrier?.touches(this.time, this.time + jobClass.limit)
			? this.scan(jobClass, this.time, before)
			: placement;
	}

	/** The next time at which a lease, a hold or a window ends. */
	nextOpening({kind: {barrier}}: JobClass): number {
		const {leases} = this.cluster;
		leases.seekAfter(this.time);
		return Math.min(leases.nextTime, this.holds.nextEnd(this.time), barrier?.nextEnd(this.time) ?? Infinity);
	}

	/** The hosts from a time on, holds aside. */
	viewAt(from: number, length: number): View {
		if (from !== this.time) {
			this.dropTallies();
			this.cluster.leases.seekAfter(this.time);
			this.moveTo(from);
		}
		this.view.length = length;
		return this.view;
	}

	/** Without holds or windows room only grows with time, so the search starts from where the last one ended. */
	private slide(jobClass: JobClass, notBefore: number, before: number): Placement | undefined {
		const {leases, epoch, open} = this.cluster;
		if (jobClass !== this.subject || this.subjectEpoch !== epoch) this.dropTallies();
		if (this.found && this.time >= notBefore && this.time < before && this.foundFrom <= notBefore) return this.found;
		this.begin(jobClass, Math.max(this.time, notBefore), open, false);
		while (this.time > notBefore && this.tallies.some(isEnough)) {
			this.moveTo(Math.max(notBefore, leases.previousTime === this.time ? this.time - 1 : leases.previousTime));
		}
		let placement = this.place(jobClass);
		while (!placement && leases.nextTime < before) {
			this.moveTo(leases.nextTime);
			placement = this.place(jobClass);
		}
		this.found = placement;
		this.foundFrom = this.time > notBefore && this.isLocal ? -Infinity : notBefore;
		return placement;
	}

	/** Tries each time at which a lease, a hold or a window ends. */
	private scan(jobClass: JobClass, notBefore: number, before: number): Placement | undefined {
		const {view, holds} = this;
		const {leases, open} = this.cluster;
		const {barrier} = jobClass.kind;
		const allowedAt = (time: number) => barrier?.allowed(open, time, time + jobClass.limit) ?? open;
		this.dropTallies();
		this.begin(jobClass, notBefore, allowedAt(notBefore), !holds.isEmpty);
		let placement = this.place(jobClass);
		while (!placement) {
			const next = Math.min(leases.nextTime, holds.nextEnd(this.time), barrier?.nextEnd(this.time) ?? Infinity);
			if (next >= before) break;
			if (allowedAt(next) !== view.allowed) {
				this.dropTallies();
				this.begin(jobClass, next, allowedAt(next), view.aroundHolds);
			} else this.moveTo(next);
			for (const ranges of holds.endingAt(next)) this.mend(ranges);
			placement = this.place(jobClass);
		}
		this.dropTallies();
		return placement;
	}

	private begin(jobClass: JobClass, time: number, allowed: Bitset, aroundHolds: boolean): void {
		const {view} = this;
		view.allowed = allowed;
		view.length = jobClass.limit;
		view.aroundHolds = aroundHolds;
		view.caps = jobClass.kind.shapingCaps;
		this.cluster.leases.seekAfter(this.time);
		this.moveTo(time);
		if (this.tallies.length === 0) this.countTallies(jobClass);
	}

	private place(jobClass: JobClass): Placement | undefined {
		const {view} = this;
		for (let index = 0; index < this.tallies.length; index++) {
			const tallies = this.tallies[index];
			if (!isEnough(tallies)) continue;
			const {option, counts} = jobClass.choices[index];
			const {allowed} = view;
			if (tallies.length === 1) view.allowed = tallies[0].usable;
			const placement = this.placer.place(option, counts.least, view);
			view.allowed = allowed;
			if (placement) return placement;
			// The job's time has run into holds since the hosts were counted.
			if (view.aroundHolds) this.recount(jobClass.choices[index], tallies);
		}
		return undefined;
	}

	private moveTo(time: number): void {
		const {leases} = this.cluster;
		this.time = this.view.from = time;
		while (leases.nextTime <= time) this.give(leases.next());
		while (leases.previousTime > time) this.take(leases.previous());
	}

	private take(lease: Lease): boolean {
		this.ledger.take(lease);
		return this.mend(lease.ranges);
	}

	private give(lease: Lease): boolean {
		this.ledger.give(lease);
		return this.mend(lease.ranges);
	}

	/** Returns whether any of these hosts counts for the subject, or did. */
	private mend(ranges: ArrayLike<number>): boolean {
		let matters = false;
		for (const tallies of this.tallies) for (const tally of tallies) matters = tally.mend(ranges, this.view) || matters;
		return matters;
	}

	private countTallies(jobClass: JobClass): void {
		const newTally = () => this.spareTallies.pop() ?? new Tally(this.cluster.resources.hosts.count);
		for (const choice of jobClass.choices)
			this.tallies.push(this.recount(choice, Array.from(choice.option.parts, newTally)));
		this.subject = jobClass;
		this.isLocal = isPlacedLocally(jobClass);
		this.subjectEpoch = this.cluster.epoch;
	}

	private recount({option, counts}: Choice, tallies: Tally[]): Tally[] {
		for (const [index, part] of option.parts.entries())
			tallies[index].count(part, part.count || counts.least, this.view);
		return tallies;
	}

	private dropTallies(): void {
		while (this.tallies.length > 0) this.spareTallies.push(...(this.tallies.pop() as Tally[]));
		this.subject = undefined;
		this.found = undefined;
	}
}

const isEnough = (tallies: Tally[]) => tallies.every(tally => tally.isEnough);
