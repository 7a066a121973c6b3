import {type Cap, type Excess, isPerHost} from '../model/caps.js';
import {amountOn, type Placement, RANGE, slotsOnly} from '../model/placement.js';
import type {MainReason} from '../model/reason.js';
import {type Bitset, hasBit} from './cluster/bitset.js';
import type {Cluster} from './cluster/cluster.js';
import {Level} from './cluster/pool.js';
import {askedBy, isWithin, leastAsked} from './place/caps.js';
import type {Option, Part} from './place/demand.js';
import type {Placer} from './place/placer.js';
import {sumUsableRoom, usableRoom} from './place/tally.js';
import {largestShare, smallestShare, totalTasks} from './place/task-counts.js';
import type {Tracer} from './place/tracer.js';
import {noCaps, View} from './place/view.js';
import type {Plan} from './plan/plan.js';
import type {Choice, JobClass} from './queue/job-class.js';
import type {Limits} from './rules/limits.js';

const noHosts: Placement['ranges'] = [];
const countOf = (tasks: number) => ({tasks, ranges: noHosts, needs: slotsOnly});

function lacksShared({sharedNeeds}: Part, tasks: number): boolean {
	return sharedNeeds.some(need => need.pool.free[0] < amountOn(need, tasks, true));
}

/** Answers whether, and with how many tasks, a job fits now. It takes nothing. */
export class Fitter {
	now = 0;
	private readonly cluster: Cluster;
	private readonly placer: Placer;
	private readonly plan: Plan;
	private readonly limits: Limits;
	private readonly present: View;
	private readonly empty: View;
	/** Used again and again, as a run copies what it needs. */
	private readonly count = countOf(0);

	constructor(cluster: Cluster, placer: Placer, plan: Plan, limits: Limits) {
		this.limits = limits;
		const {resources} = cluster;
		this.cluster = cluster;
		this.placer = placer;
		this.plan = plan;
		this.present = new View(resources, Level.Free, cluster.present.vacant);
		this.empty = new View(resources, Level.Total, resources.everyHost);
	}

	/** The hosts as they are: without reservations, only room; with them, limits too. Valid until the next call. */
	viewNow(jobClass: JobClass, aroundReservations: boolean, allowed = this.cluster.open): View {
		const view = this.present;
		const {windows, shapingCaps} = jobClass.kind;
		view.allowed = windows ? windows.allowed(allowed, this.now, this.now + jobClass.limit) : allowed;
		view.caps = aroundReservations ? shapingCaps : noCaps;
		view.from = this.now;
		view.length = jobClass.limit;
		view.aroundReservations = aroundReservations && !this.plan.holds.isEmpty;
		if (view.aroundReservations) view.unheld = this.plan.holds.hostsLeftUntil(this.now + jobClass.limit);
		return view;
	}

	viewEmpty(allowed: Bitset, caps = noCaps): View {
		this.empty.caps = caps;
		this.empty.allowed = allowed;
		return this.empty;
	}

	/** The first alternative that fits from now until the job's limit, around the reservations, at its largest count. */
	attempt(jobClass: JobClass, tracer?: Tracer): Placement | undefined {
		if (tracer !== undefined) return this.tryChoices(jobClass, tracer);
		const {tasks, kind} = jobClass;
		if (!this.plan.profile.admits(tasks, jobClass.limit)) return undefined;
		if (tasks === jobClass.maxTasks && !kind.isLimited && this.cluster.resources.countsOnly) {
			this.count.tasks = tasks;
			return this.count;
		}
		return this.mayHaveRoom(jobClass, false) ? this.tryChoices(jobClass) : undefined;
	}

	private tryChoices(jobClass: JobClass, tracer?: Tracer): Placement | undefined {
		const {choices, demand} = jobClass;
		const view = this.viewNow(jobClass, true);
		for (let index = 0; index < choices.length; index++) {
			const {option, counts} = choices[index];
			if (demand.options.length > 1) tracer?.option(demand.options.indexOf(option));
			const placement =
				counts.least === counts.most
					? this.probe(jobClass, option, counts.least, view, tracer)
					: this.search(jobClass, choices[index], view, tracer);
			if (placement !== undefined) return placement;
		}
		// Finding that there is no room at all spares the next rounds this search.
		if (jobClass.countedAt !== this.cluster.returns.count) this.mayHaveRoom(jobClass);
		return undefined;
	}

	/** Why the job could not start even on idle hosts, if it could not. */
	standing(jobClass: JobClass): MainReason | undefined {
		if (jobClass.epoch !== this.cluster.epoch) this.assess(jobClass);
		return jobClass.standing;
	}

	/** Why the job is passed over, neither blocking others nor reserving, if it is. */
	passedOver(jobClass: JobClass): MainReason | undefined {
		const {isLimited, throttle} = jobClass.kind;
		if (!isLimited) return this.standing(jobClass);
		if (throttle > 0 && this.limits.runningIn(jobClass.owner - 0.5) >= throttle) return 'ARRAY_THROTTLE';
		return this.standing(jobClass) ?? (this.excessOf(jobClass, true) && 'LIMIT');
	}

	/** The cap that stops the job's minimum: now, or with `heedsUse` false, even on an idle cluster. */
	excessOf(jobClass: JobClass, heedsUse: boolean): Excess | undefined {
		const {choices, kind} = jobClass;
		let excess: Excess | undefined;
		for (let index = choices.length - 1; index >= 0; index--) {
			excess = this.excessAt(jobClass, choices[index].option, choices[index].counts.least, heedsUse);
			if (!excess) break;
		}
		if (excess || kind.shapingCaps.length === 0) return excess;
		const {resources, epoch} = this.cluster;
		if (heedsUse && jobClass.epoch === epoch && !this.mayHaveRoom(jobClass, false)) return undefined;
		const placeUnder = (caps: readonly Cap[]) => {
			const view = heedsUse ? this.viewNow(jobClass, false) : this.viewEmpty(resources.everyHost);
			view.caps = caps;
			return this.placeMinimum(jobClass, view);
		};
		if (placeUnder(kind.shapingCaps)) return undefined;
		const free = (!heedsUse || jobClass.epoch !== epoch || this.mayHaveRoom(jobClass)) && placeUnder(noCaps);
		if (!free) return undefined;
		const placement = free.asked ?? free;
		const cap = kind.shapingCaps.find(each => !isWithin(resources, each, placement, heedsUse)) ?? kind.shapingCaps[0];
		return {
			cap,
			asked: askedBy(resources, cap, placement),
			used: heedsUse ? cap.used[isPerHost(cap) ? placement.ranges[0] : 0] : 0,
		};
	}

	/** Whether a count of free slots tells if it has room now. */
	isCounted({demand, kind, limit}: JobClass): boolean {
		return demand.plain && !kind.windows?.touches(this.now, this.now + limit);
	}

	/** Whether its minimum fits on the open hosts, reservations aside. */
	hasRoom(jobClass: JobClass): boolean {
		if (jobClass.tasks > this.cluster.freeSlots) return false;
		return (
			this.isCounted(jobClass) ||
			(this.mayHaveRoom(jobClass) && !!this.placeMinimum(jobClass, this.viewNow(jobClass, false)))
		);
	}

	/** Whether the hosts have room now, shared resources aside. */
	hasHostsFor({parts, needs}: Option, count: number, jobClass: JobClass): boolean {
		return !!this.placer.place(
			{parts: parts.map(part => ({...part, sharedNeeds: []})), needs},
			count,
			this.viewNow(jobClass, false),
		);
	}

	/** For a job with no room: whether it would have some but for closed or failed hosts, or maintenance windows. */
	lacksOnlyHostsOutOfService(jobClass: JobClass): boolean {
		const {allOpen, resources} = this.cluster;
		if (allOpen && !jobClass.kind.windows?.touches(this.now, this.now + jobClass.limit)) return false;
		const view = this.viewNow(jobClass, false);
		view.allowed = resources.everyHost;
		return !!this.placeMinimum(jobClass, view);
	}

	/** Whether a window would keep it out even if the hosts were idle. */
	isShutOut(jobClass: JobClass): boolean {
		const {open} = this.cluster;
		const allowed = jobClass.kind.windows?.allowed(open, this.now, this.now + jobClass.limit) ?? open;
		return allowed !== open && !this.placeMinimum(jobClass, this.viewEmpty(allowed));
	}

	placeMinimum({choices}: JobClass, view: View): Placement | undefined {
		for (const {option, counts} of choices) {
			const placement = this.placer.place(option, counts.least, view);
			if (placement) return placement;
		}
		return undefined;
	}

	/** False only if there is no room. Room appears only where an allocation is given back, so only those hosts are read. */
	mayHaveRoom(jobClass: JobClass, mayRecount = true): boolean {
		const {onlyPart: part, tasks} = jobClass;
		if (part === undefined) return true;
		const {returns} = this.cluster;
		const isKnown = jobClass.returnsSeen === returns.count;
		if (isKnown && jobClass.roomBound < tasks) return false;
		if (part.sharedNeeds.length > 0 && lacksShared(part, tasks)) return false;
		if (!mayRecount && jobClass.roomBound >= tasks) {
			jobClass.returnsSeen = returns.count;
			return true;
		}
		const view = this.viewNow(jobClass, false);
		let bound = returns.reaches(jobClass.returnsSeen) ? jobClass.roomBound : Infinity;
		const least = smallestShare(part, tasks);
		const most = largestShare(part, tasks);
		for (let seen = jobClass.returnsSeen; seen < returns.count && bound < tasks; seen++) {
			const {ranges} = returns.at(seen);
			for (let at = 0; at < ranges.length && bound < tasks; at += RANGE) {
				for (let host = ranges[at], end = host + ranges[at + 1]; host < end && bound < tasks; host++) {
					if (hasBit(part.eligible, host)) bound += usableRoom(part, least, most, view, host);
				}
			}
		}
		if (bound >= tasks && mayRecount) {
			bound = sumUsableRoom(part, tasks, view, tasks);
			jobClass.countedAt = returns.count;
		}
		jobClass.roomBound = bound;
		jobClass.returnsSeen = returns.count;
		return bound >= tasks;
	}

	/** False only if the hosts that are reserved so far leave it no room. */
	mayHaveRoomAroundReservations(jobClass: JobClass): boolean {
		const view = this.viewNow(jobClass, true);
		return jobClass.choices.some(({option, counts}) =>
			option.parts.every(part => {
				const tasks = part.count || counts.least;
				return sumUsableRoom(part, tasks, view, tasks) >= tasks;
			}),
		);
	}

	private excessAt({kind, limit}: JobClass, option: Option, count: number, heedsUse: boolean): Excess | undefined {
		for (const cap of kind.caps) {
			const asked = leastAsked(cap, option, count, limit);
			const used = heedsUse ? cap.used[0] : 0;
			if (asked + used > cap.most) return {cap, asked, used};
		}
		return undefined;
	}

	private assess(jobClass: JobClass): void {
		const {resources, open, allOpen, epoch} = this.cluster;
		const fitsOn = (hosts: Bitset) => !!this.placeMinimum(jobClass, this.viewEmpty(hosts));
		const everFits = jobClass.demand.plain ? jobClass.tasks <= resources.totalSlots : fitsOn(resources.everyHost);
		jobClass.standing =
			!everFits || (jobClass.kind.isLimited && this.excessOf(jobClass, false))
				? 'NEVER_FITS'
				: allOpen || fitsOn(open)
					? undefined
					: 'HOST_UNAVAILABLE';
		jobClass.epoch = epoch;
		jobClass.roomBound = Infinity;
	}

	/** The minimum first, then the maximum, then by halving. */
	private search(jobClass: JobClass, {option, counts}: Choice, view: View, tracer?: Tracer): Placement | undefined {
		const probe = (count: number, role?: 'minimum' | 'maximum') => {
			tracer?.taskCount(count, role);
			const placement = this.probe(jobClass, option, count, view, tracer);
			if (placement && role !== 'maximum') tracer?.released(placement);
			return placement;
		};
		let best = probe(counts.least, 'minimum');
		if (!best) return undefined;
		const largest = probe(counts.most, 'maximum');
		if (largest) return largest;
		for (let fits = counts.least, fails = counts.most; fails - fits > counts.step; ) {
			const count = fits + Math.floor((fails - fits) / counts.step / 2) * counts.step;
			const placement = probe(count);
			if (placement) [fits, best] = [count, placement];
			else fails = count;
		}
		return best;
	}

	private probe(jobClass: JobClass, option: Option, count: number, view: View, tracer?: Tracer): Placement | undefined {
		const tasks = totalTasks(option, count);
		const excess = jobClass.kind.isLimited && this.excessAt(jobClass, option, count, true);
		if (excess) return void tracer?.overLimit(excess);
		const isAdmitted = this.plan.profile.admits(tasks, view.length);
		if (this.cluster.resources.countsOnly) return isAdmitted ? countOf(tasks) : undefined;
		// Counting is quicker, but a trace is more use if it tells what the hosts had.
		const placement = isAdmitted || tracer ? this.placer.place(option, count, view, tracer) : undefined;
		if (!placement || (isAdmitted && (!placement.asked || this.plan.profile.admits(placement.tasks, view.length))))
			return placement;
		tracer?.countShort(placement.tasks);
		return undefined;
	}
}
