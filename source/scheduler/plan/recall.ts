import {type Placement, RANGE} from '../../model/placement.js';
import {hasBit} from '../cluster/bitset.js';
import type {Cluster} from '../cluster/cluster.js';
import {isPlacedLocally, type JobClass} from '../queue/job-class.js';
import {Gains} from './gains.js';
import {type HostTimes, type Share, shareOf} from './host-times.js';

const MOST_FINDINGS = 50_000;

/** A reservation of hosts. One that is made again, round after round, stays the same object. */
interface Hold {
	readonly placement: Placement;
	readonly from: number;
	readonly until: number;
	/** The last plan that had it. */
	plan: number;
}

/** What the last search for a job's reservation showed, and what it rested on. */
interface Finding {
	readonly jobClass: JobClass;
	/** The least that it can use of a host. */
	readonly share: Share;
	readonly epoch: number;
	/** It fits no sooner. */
	time: number;
	/** Where it goes then, if that is known and no loss of room on other hosts can change it. */
	placement: Placement | undefined;
	/** What it last reserved. */
	hold: Hold | undefined;
	returnsSeen: number;
	/** The first `aheadCount` of these were held at its turn. */
	ahead: readonly Hold[];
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
 * This reads those hosts alone. It serves while every reservation of the plan holds hosts.
 */
export class Recall {
	private readonly cluster: Cluster;
	private readonly times: HostTimes;
	private readonly gains: Gains;
	private readonly findings = new Map<number, Finding>();
	private holds: Hold[] = [];
	private plan = 0;
	private now = 0;

	constructor(cluster: Cluster, times: HostTimes) {
		this.cluster = cluster;
		this.gains = new Gains(cluster.resources.hosts.count);
		this.times = times;
		cluster.listeners.push({taken: ({job}) => this.findings.delete(job), given() {}});
	}

	static serves(jobClass: JobClass): boolean {
		return jobClass.choices.length === 1 && !jobClass.demand.plain && isPlacedLocally(jobClass);
	}

	/** A new plan begins. */
	reset(now: number): void {
		this.now = now;
		this.plan++;
		if (this.holds.length > 0) this.holds = [];
		// Jobs that are cancelled leave theirs behind.
		if (this.findings.size > MOST_FINDINGS) this.findings.clear();
	}

	/** What is still true of the last search for this job, in the plan as it is. */
	of(job: number, jobClass: JobClass): Readonly<Finding> {
		const {returns, epoch} = this.cluster;
		let finding = this.findings.get(job);
		const isRecent = finding && finding.time >= this.now && returns.reaches(finding.returnsSeen);
		if (isRecent && finding?.jobClass === jobClass && finding.epoch === epoch) this.revise(finding);
		else {
			const share = shareOf(jobClass);
			finding = {
				jobClass,
				share,
				epoch,
				time: this.now,
				placement: undefined,
				hold: undefined,
				returnsSeen: 0,
				ahead: [],
				aheadCount: 0,
			};
			this.findings.set(job, finding);
		}
		finding.returnsSeen = returns.count;
		finding.ahead = this.holds;
		finding.aheadCount = this.holds.length;
		return finding;
	}

	/** Keeps what a new search has shown. `placement` is given only if no loss of room on other hosts can change it. */
	learn(finding: Finding, time: number, placement: Placement | undefined): void {
		finding.time = time;
		finding.placement = placement;
	}

	/** A reservation joins the plan. */
	add(job: number, placement: Placement, from: number, until: number): void {
		const finding = this.findings.get(job);
		const last = finding?.hold;
		const hold =
			last?.from === from && last.until === until && isSame(last.placement, placement)
				? last
				: {placement, from, until, plan: 0};
		if (finding) finding.hold = hold;
		hold.plan = this.plan;
		this.holds.push(hold);
	}

	private revise(finding: Finding): void {
		const {gains} = this;
		const {returns} = this.cluster;
		const {ahead, share} = finding;
		gains.clear();
		for (let seen = finding.returnsSeen; seen < returns.count; seen++) {
			const {ranges, plannedEnd} = returns.at(seen);
			gains.add(ranges, this.now, plannedEnd);
		}
		for (let at = 0; at < finding.aheadCount; at++) {
			const {placement, from, until, plan} = ahead[at];
			if (plan !== this.plan) gains.add(placement.ranges, from, until);
		}
		for (let at = 0; at < gains.count; at++) this.lookForRoom(finding, gains.hosts[at]);
		if (finding.placement && !this.stillFits(share, finding.placement, finding.time)) finding.placement = undefined;
	}

	/** Goes back to when what a host has gained is first of use. */
	private lookForRoom(finding: Finding, host: number): void {
		const {share} = finding;
		if (!hasBit(share.part.eligible, host)) return;
		const first = Math.max(this.now, this.gains.from[host] - share.length);
		const time = this.times.firstRoom(share, host, first, Math.min(finding.time, this.gains.until[host] - 1));
		if (time === Infinity) return;
		finding.time = time;
		finding.placement = undefined;
	}

	private stillFits({part, length}: Share, {ranges}: Placement, from: number): boolean {
		for (let at = 0; at < ranges.length; at += RANGE) {
			const share = {part, tasks: ranges[at + 2], length};
			for (let host = ranges[at], end = host + ranges[at + 1]; host < end; host++)
				if (this.times.firstRoom(share, host, from, from) !== from) return false;
		}
		return true;
	}
}
