import {DOUBLE_ZERO} from '../../base/units.js';
import type {Placement} from '../../model/placement.js';
import type {Allocation} from '../cluster/allocation.js';
import {Availability} from '../cluster/availability.js';
import type {Bitset} from '../cluster/bitset.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import {Level} from '../cluster/pool.js';
import type {Placer} from '../place/placer.js';
import {Tally} from '../place/tally.js';
import {View} from '../place/view.js';
import {type Choice, isPlacedLocally, type JobClass} from '../queue/job-class.js';
import type {HostReservations} from './host-reservations.js';

/**
 * The hosts at a later time, if running jobs last to their limits. It lives on from round to round and slides along
 * the allocations, so finding again when the same job will fit costs what has changed since.
 */
export class Forecast implements AllocationListener {
	/** Every allocation that is due back by this time has been given back. */
	time = -Infinity;
	readonly view: View;
	/** What the last search found, for as long as it would find the same. */
	found: Placement | undefined = undefined;
	private readonly cluster: Cluster;
	private readonly placer: Placer;
	private readonly holds: HostReservations;
	private readonly availability: Availability;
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

	constructor(cluster: Cluster, placer: Placer, holds: HostReservations) {
		this.cluster = cluster;
		this.placer = placer;
		this.holds = holds;
		this.availability = new Availability(cluster.resources, Level.Forecast, Level.Free);
		this.view = new View(cluster.resources, Level.Forecast, this.availability.vacant);
		cluster.listeners.push(this);
	}

	taken(allocation: Allocation): void {
		const matters = allocation.plannedEnd > this.time && this.take(allocation);
		if (matters || !this.isLocal) this.found = undefined;
	}

	given(allocation: Allocation): void {
		// One that was due back at this very time changes nothing here, but the job may now fit a moment sooner.
		const matters =
			allocation.plannedEnd > this.time
				? this.give(allocation)
				: allocation.plannedEnd === this.time && this.mend(allocation.ranges);
		if (matters || !this.isLocal) this.found = undefined;
	}

	/** Moves to the first time from `notBefore` up to `before` at which the job's minimum can be placed, and places it. */
	advanceUntilFits(jobClass: JobClass, notBefore: number, before: number): Placement | undefined {
		const {windows} = jobClass.kind;
		if (!this.holds.isEmpty) return this.scan(jobClass, notBefore, before);
		const placement = this.slide(jobClass, notBefore, before);
		return placement && windows?.touches(this.time, this.time + jobClass.limit)
			? this.scan(jobClass, this.time, before)
			: placement;
	}

	/** The next time at which an allocation, a hold or a window ends. */
	nextOpening({kind: {windows}}: JobClass): number {
		const {allocations} = this.cluster;
		allocations.seekAfter(this.time);
		return Math.min(allocations.nextTime, this.holds.nextEnd(this.time), windows?.nextEnd(this.time) ?? Infinity);
	}

	/** The hosts from a time on, holds aside. */
	viewAt(from: number, length: number): View {
		if (from !== this.time) {
			this.dropTallies();
			this.cluster.allocations.seekAfter(this.time);
			this.moveTo(from);
		}
		this.view.length = length;
		return this.view;
	}

	/** Without holds or windows room only grows with time, so the search starts from where the last one ended. */
	private slide(jobClass: JobClass, notBefore: number, before: number): Placement | undefined {
		const {allocations, epoch, open} = this.cluster;
		if (jobClass !== this.subject || this.subjectEpoch !== epoch) this.dropTallies();
		if (this.found && this.time >= notBefore && this.time < before && this.foundFrom <= notBefore) return this.found;
		this.begin(jobClass, Math.max(this.time, notBefore), open, false);
		while (this.time > notBefore && this.tallies.some(isEnough)) {
			this.moveTo(
				Math.max(notBefore, allocations.previousTime === this.time ? this.time - 1 : allocations.previousTime),
			);
		}
		let placement = this.place(jobClass);
		while (!placement && allocations.nextTime < before) {
			this.moveTo(allocations.nextTime);
			placement = this.place(jobClass);
		}
		this.found = placement;
		this.foundFrom = this.time > notBefore && this.isLocal ? -Infinity : notBefore;
		return placement;
	}

	/** Tries each time at which an allocation, a hold or a window ends. */
	private scan(jobClass: JobClass, notBefore: number, before: number): Placement | undefined {
		const {view, holds} = this;
		const {allocations, open} = this.cluster;
		const {windows} = jobClass.kind;
		const allowedAt = (time: number) => windows?.allowed(open, time, time + jobClass.limit) ?? open;
		this.dropTallies();
		this.begin(jobClass, notBefore, allowedAt(notBefore), !holds.isEmpty);
		let placement = this.place(jobClass);
		while (!placement) {
			const next = Math.min(allocations.nextTime, holds.nextEnd(this.time), windows?.nextEnd(this.time) ?? Infinity);
			if (next >= before) break;
			if (allowedAt(next) !== view.allowed) {
				this.dropTallies();
				this.begin(jobClass, next, allowedAt(next), view.aroundReservations);
			} else this.moveTo(next);
			for (const ranges of holds.endingAt(next)) this.mend(ranges);
			placement = this.place(jobClass);
		}
		this.dropTallies();
		return placement;
	}

	private begin(jobClass: JobClass, time: number, allowed: Bitset, aroundReservations: boolean): void {
		const {view} = this;
		view.allowed = allowed;
		view.length = jobClass.limit;
		view.aroundReservations = aroundReservations;
		view.caps = jobClass.kind.shapingCaps;
		this.cluster.allocations.seekAfter(this.time);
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
			if (view.aroundReservations) this.recount(jobClass.choices[index], tallies);
		}
		return undefined;
	}

	private moveTo(time: number): void {
		const {allocations} = this.cluster;
		this.time = this.view.from = time;
		while (allocations.nextTime <= time) this.give(allocations.next());
		while (allocations.previousTime > time) this.take(allocations.previous());
	}

	private take(allocation: Allocation): boolean {
		this.availability.take(allocation);
		return this.mend(allocation.ranges);
	}

	private give(allocation: Allocation): boolean {
		this.availability.give(allocation);
		return this.mend(allocation.ranges);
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
