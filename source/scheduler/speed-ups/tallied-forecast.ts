import {DOUBLE_ZERO} from '../../base/units.js';
import type {Placement} from '../../model/placement.js';
import type {Allocation} from '../cluster/allocation.js';
import type {Choice} from '../place/task-counts.js';
import {Forecast} from '../plan/forecast.js';
import type {JobClass} from '../queue/job-class.js';
import {timesUsed} from './switches.js';
import {Tally} from './tally.js';

const isEnough = (tallies: Tally[]) => tallies.every(tally => tally.isEnough);

/**
 * Keeps count of the room that the hosts have for one job as the forecast moves, and tries to place it only at times
 * when that is enough. For a round's first reservation the count lives on to the next round.
 */
export class TalliedForecast extends Forecast {
	private readonly spareTallies: Tally[] = [];
	/** By choice and part. */
	private readonly tallies: Tally[][] = [];
	/** The job that they are for, if they outlive its search, and the cluster's epoch then. */
	private subject: JobClass | undefined = undefined;
	private epoch = 0;
	/** While `found` holds: the subject fits at no time from this up to `time`. */
	private foundFrom = DOUBLE_ZERO;

	override firstFit(jobClass: JobClass, notBefore: number, before: number): Placement | undefined {
		const {cluster, reserved, view} = this;
		timesUsed.talliedForecast++;
		// Without reservations or windows, room only grows with time, so the search can go on from the last one's end.
		const isGrowing = reserved.isEmpty && jobClass.kind.windows === undefined;
		const isAgain = isGrowing && jobClass === this.subject && this.epoch === cluster.epoch;
		if (isAgain && this.found && this.foundFrom <= notBefore && notBefore <= this.time && this.time < before) {
			timesUsed.forecastCache++;
			return this.found;
		}
		if (!isAgain) this.count(jobClass, isGrowing ? Math.max(this.time, notBefore) : notBefore);
		else if (this.time < notBefore) this.moveTo(notBefore);
		while (this.time > notBefore && this.tallies.some(isEnough)) this.moveTo(Math.max(notBefore, this.lastChange()));
		let placement = this.time < before ? this.place(jobClass) : undefined;
		for (let next = this.nextChange(jobClass); !placement && next < before; next = this.nextChange(jobClass)) {
			const allowed = jobClass.kind.windows?.allowed(cluster.open, next, next + jobClass.limit) ?? view.allowed;
			if (allowed === view.allowed) this.moveTo(next);
			else this.count(jobClass, next);
			if (!reserved.isEmpty) for (const ranges of reserved.endingAt(next)) this.mend(ranges);
			placement = this.place(jobClass);
		}
		if (!isGrowing) this.dropTallies();
		this.subject = isGrowing ? jobClass : undefined;
		this.epoch = cluster.epoch;
		this.found = isGrowing && jobClass.kind.speedUps.forecastCache ? placement : undefined;
		this.foundFrom = this.time > notBefore ? -Infinity : notBefore;
		return placement;
	}

	override given(allocation: Allocation): void {
		super.given(allocation);
		// One that was due back at this very time changes nothing here, but the job may now fit a moment sooner.
		if (allocation.plannedEnd === this.time) this.mend(allocation.ranges);
	}

	override moveTo(time: number): void {
		if (time !== this.time) this.found = undefined;
		super.moveTo(time);
	}

	protected override take(allocation: Allocation): void {
		super.take(allocation);
		this.mend(allocation.ranges);
	}

	protected override give(allocation: Allocation): void {
		super.give(allocation);
		this.mend(allocation.ranges);
	}

	/** The latest earlier time with less room. */
	private lastChange(): number {
		const {allocations} = this.cluster;
		allocations.seekAfter(this.time);
		return allocations.previousTime === this.time ? this.time - 1 : allocations.previousTime;
	}

	private place(jobClass: JobClass): Placement | undefined {
		const {view} = this;
		for (let index = 0; index < this.tallies.length; index++) {
			const tallies = this.tallies[index];
			if (!isEnough(tallies)) continue;
			const {option, counts} = jobClass.choices[index];
			const {allowed} = view;
			if (tallies.length === 1 && !option.parts[0].sameKeys) view.allowed = tallies[0].usable;
			const placement = this.placer.place(option, counts.least, view);
			view.allowed = allowed;
			if (placement) return placement;
			// The job's time has run into reservations since the hosts were counted.
			if (view.aroundReservations) this.recount(jobClass.choices[index], tallies);
		}
		return undefined;
	}

	private mend(ranges: ArrayLike<number>): void {
		for (const tallies of this.tallies)
			for (const tally of tallies) if (tally.mend(ranges, this.view)) this.found = undefined;
	}

	private count(jobClass: JobClass, time: number): void {
		const newTally = () => this.spareTallies.pop() ?? new Tally(this.cluster.resources.hosts.count);
		this.dropTallies();
		this.lookAt(jobClass, time);
		for (const choice of jobClass.choices)
			this.tallies.push(this.recount(choice, Array.from(choice.option.parts, newTally)));
	}

	private recount({option, counts}: Choice, tallies: Tally[]): Tally[] {
		for (const [index, part] of option.parts.entries())
			tallies[index].count(part, part.count || counts.least, this.view);
		return tallies;
	}

	private dropTallies(): void {
		while (this.tallies.length > 0) this.spareTallies.push(...(this.tallies.pop() as Tally[]));
	}
}
