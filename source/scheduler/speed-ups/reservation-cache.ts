import {type Placement, RANGE} from '../../model/placement.js';
import {hasBit} from '../cluster/bitset.js';
import {Level} from '../cluster/pool.js';
import {type Part, type Take, takenBy} from '../place/demand.js';
import {smallestShare} from '../place/task-counts.js';
import {Plan, type Reservation} from '../plan/plan.js';
import type {JobClass} from '../queue/job-class.js';
import {Gains} from './gains.js';
import {HostTimes} from './host-times.js';
import {RecentReturns} from './recent-returns.js';
import {timesUsed} from './switches.js';

const MOST_FINDINGS = 50_000;

/** A reservation of hosts. One that is made again, round after round, stays the same object. */
interface HostReservation {
	readonly placement: Placement;
	readonly from: number;
	readonly until: number;
	/** The last plan that had it. */
	plan: number;
}

/** What the last search for a job's reservation showed, and what it rested on. */
interface Finding {
	readonly jobClass: JobClass;
	readonly part: Part;
	/** The least that it can use of a host. */
	readonly least: readonly Take[];
	readonly epoch: number;
	/** It fits no sooner. */
	time: number;
	/** Where it goes then, if that is known and no loss of room on other hosts can change it. */
	placement: Placement | undefined;
	/** What it last reserved. */
	reservation: HostReservation | undefined;
	returnsSeen: number;
	/** The first `aheadCount` of these were held at its turn. */
	ahead: readonly HostReservation[];
	aheadCount: number;
}

function isSame({ranges}: Placement, {ranges: others}: Placement): boolean {
	if (ranges === others || ranges.length !== others.length) return ranges === others;
	for (let at = 0; at < ranges.length; at++) if (ranges[at] !== others[at]) return false;
	return true;
}

/**
 * Reservations are planned afresh each round, but most come out as before. A job can fit sooner than it did only where
 * room has appeared since: on the hosts of an allocation that ended early, or of a reservation ahead of it that has moved.
 * This reads those hosts alone. It serves while every reservation of the plan is of hosts.
 */
export class CachingPlan extends Plan {
	private readonly gains = new Gains(this.cluster.resources.hosts.count);
	private readonly findings = new Map<number, Finding>();
	/** Made when a job first needs it. */
	private times: HostTimes | undefined = undefined;
	private returns!: RecentReturns;
	private reserved: HostReservation[] = [];
	private plan = 0;

	override reset(now: number): void {
		super.reset(now);
		this.plan++;
		if (this.reserved.length > 0) this.reserved = [];
		// Jobs that are cancelled leave theirs behind.
		if (this.findings.size > MOST_FINDINGS) this.findings.clear();
	}

	override add(added: Reservation): void {
		super.add(added);
		const {job, placement, from, until} = added;
		if (placement === undefined) return;
		const finding = this.findings.get(job);
		const last = finding?.reservation;
		const isAgain = last?.from === from && last.until === until && isSame(last.placement, placement);
		const reservation = isAgain ? last : {placement, from, until, plan: 0};
		if (finding) finding.reservation = reservation;
		reservation.plan = this.plan;
		this.reserved.push(reservation);
	}

	/** Reading a few hosts is quicker than taking the whole forecast to another time. */
	protected override levelAt(placement: Placement, time: number): Level {
		if (!this.times) return super.levelAt(placement, time);
		this.times.read(placement, time);
		return Level.Scratch;
	}

	protected override earliestOnHosts(job: number, jobClass: JobClass, notBefore: number, before: number): number {
		const serves = !jobClass.demand.plain && jobClass.kind.speedUps.reservationCache;
		if (!serves || this.reserved.length < this.reservations.length)
			return super.earliestOnHosts(job, jobClass, notBefore, before);
		const known = this.findingFor(job, jobClass);
		if (known.placement) {
			timesUsed.reservationCache++;
			this.placement = known.placement;
			return known.time;
		}
		const from =
			known.time > notBefore ? this.slots.earliest(jobClass.tasks, jobClass.limit, known.time, before) : notBefore;
		known.time = super.earliestOnHosts(job, jobClass, from, before);
		const {placement} = this;
		if (placement && known.time < before && this.placer.isFirstFit(known.part, placement)) known.placement = placement;
		return known.time;
	}

	private follow(): HostTimes {
		this.cluster.listeners.push({taken: ({job}) => this.findings.delete(job), given() {}});
		this.returns = new RecentReturns(this.cluster);
		return new HostTimes(this.cluster, this.hosts);
	}

	/** What is still true of the last search for this job, in the plan as it is. */
	private findingFor(job: number, jobClass: JobClass): Finding {
		const {epoch, resources} = this.cluster;
		this.times ??= this.follow();
		let finding = this.findings.get(job);
		const isRecent = finding && finding.time >= this.now && this.returns.reaches(finding.returnsSeen);
		if (isRecent && finding?.jobClass === jobClass && finding.epoch === epoch) this.revise(finding, this.times);
		else {
			const [part] = jobClass.choices[0].option.parts;
			finding = {
				jobClass,
				part,
				least: takenBy(resources.slots, smallestShare(part, jobClass.tasks), part.hostNeeds),
				epoch,
				time: this.now,
				placement: undefined,
				reservation: undefined,
				returnsSeen: 0,
				ahead: [],
				aheadCount: 0,
			};
			this.findings.set(job, finding);
		}
		finding.returnsSeen = this.returns.count;
		finding.ahead = this.reserved;
		finding.aheadCount = this.reserved.length;
		return finding;
	}

	private revise(finding: Finding, times: HostTimes): void {
		const {gains, now} = this;
		const {ahead, part, least} = finding;
		const {limit} = finding.jobClass;
		gains.clear();
		for (let seen = finding.returnsSeen; seen < this.returns.count; seen++) {
			const {ranges, plannedEnd} = this.returns.at(seen);
			gains.add(ranges, now, plannedEnd);
		}
		for (let at = 0; at < finding.aheadCount; at++) {
			const {placement, from, until, plan} = ahead[at];
			if (plan !== this.plan) gains.add(placement.ranges, from, until);
		}
		// Goes back to when what a host has gained is first of use.
		for (let at = 0; at < gains.count; at++) {
			const host = gains.hosts[at];
			if (!hasBit(part.eligible, host)) continue;
			const first = Math.max(now, gains.from[host] - limit);
			const time = times.firstRoom(least, limit, host, first, Math.min(finding.time, gains.until[host] - 1));
			if (time === Infinity) continue;
			finding.time = time;
			finding.placement = undefined;
		}
		if (finding.placement && !this.stillFits(finding, finding.placement, times)) finding.placement = undefined;
	}

	private stillFits({part, jobClass, time, least}: Finding, {ranges}: Placement, times: HostTimes): boolean {
		for (let at = 0; at < ranges.length; at += RANGE) {
			const [{pool: slots, amount: fewest}] = least;
			const takes = ranges[at + 2] === fewest ? least : takenBy(slots, ranges[at + 2], part.hostNeeds);
			for (let host = ranges[at], end = host + ranges[at + 1]; host < end; host++)
				if (times.firstRoom(takes, jobClass.limit, host, time, time) !== time) return false;
		}
		return true;
	}
}
