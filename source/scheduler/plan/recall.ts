import {type Placement, RANGE} from '../../model/placement.js';
import {hasBit} from '../cluster/bitset.js';
import type {Cluster} from '../cluster/cluster.js';
import {smallestShare} from '../place/task-counts.js';
import {isPlacedLocally, type JobClass} from '../queue/job-class.js';
import type {Holds} from './holds.js';
import {HostTimes, type Share} from './host-times.js';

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
	hold: Hold | undefined;
	returnsSeen: number;
	/** The first `aheadCount` of these were held at its turn. */
	ahead: readonly Hold[];
	aheadCount: number;
}

/**
 * Reservations are planned afresh each round, but most come out as before. A job can fit sooner than it did only where
 * room has appeared since: on the hosts of a lease that ended early, or of a reservation ahead of it that has moved.
 * This reads those hosts alone. It serves while every reservation of the plan holds hosts.
 */
export class Recall {
	private readonly cluster: Cluster;
	private readonly times: HostTimes;
	private readonly findings = new Map<number, Finding>();
	private holds: Hold[] = [];
	private plan = 0;
	private now = 0;

	constructor(cluster: Cluster, holds: Holds) {
		this.cluster = cluster;
		this.times = new HostTimes(cluster, holds);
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
			const part = jobClass.choices[0].option.parts[0];
			const share = {part, tasks: smallestShare(part, jobClass.tasks), length: jobClass.limit};
			finding = {jobClass, share, epoch, time: this.now, hold: undefined, returnsSeen: 0, ahead: [], aheadCount: 0};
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
		if (placement) finding.hold = {placement, from: time, until: time + finding.share.length, plan: 0};
	}

	/** A reservation joins the plan. If it is one that was found before, `Level.OneHost` has its hosts at its time. */
	add(job: number, placement: Placement, from: number, until: number): boolean {
		const known = this.findings.get(job)?.hold;
		const hold = known?.placement === placement && known.from === from ? known : {placement, from, until, plan: 0};
		hold.plan = this.plan;
		this.holds.push(hold);
		if (hold === known) this.times.read(placement, from);
		return hold === known;
	}

	private revise(finding: Finding): void {
		const {returns} = this.cluster;
		const {ahead, share} = finding;
		for (let seen = finding.returnsSeen; seen < returns.count; seen++) {
			const {ranges, plannedEnd} = returns.at(seen);
			this.lookForRoom(finding, ranges, this.now, plannedEnd);
		}
		for (let at = 0; at < finding.aheadCount; at++) {
			const {placement, from, until, plan} = ahead[at];
			if (plan !== this.plan)
				this.lookForRoom(finding, placement.ranges, Math.max(this.now, from - share.length), until);
		}
		if (finding.hold && !this.stillFits(share, finding.hold)) finding.hold = undefined;
	}

	/** These hosts have gained room for a job that starts between two times. Goes back to when one is first of use. */
	private lookForRoom(finding: Finding, ranges: ArrayLike<number>, from: number, until: number): void {
		const {share} = finding;
		for (let at = 0; at < ranges.length && from <= finding.time; at += RANGE) {
			for (let host = ranges[at], end = host + ranges[at + 1]; host < end; host++) {
				if (!hasBit(share.part.eligible, host)) continue;
				const time = this.times.firstRoom(share, host, from, Math.min(finding.time, until - 1));
				if (time === Infinity) continue;
				finding.time = time;
				finding.hold = undefined;
			}
		}
	}

	private stillFits({part, length}: Share, {placement: {ranges}, from}: Hold): boolean {
		for (let at = 0; at < ranges.length; at += RANGE) {
			const share = {part, tasks: ranges[at + 2], length};
			for (let host = ranges[at], end = host + ranges[at + 1]; host < end; host++)
				if (this.times.firstRoom(share, host, from, from) !== from) return false;
		}
		return true;
	}
}
