import {type Cap, type Excess, isPerHost} from '../model/caps.js';
import {type Placement, slotsOnly} from '../model/placement.js';
import type {Window} from '../model/site.js';
import type {Bitset} from './cluster/bitset.js';
import type {Cluster} from './cluster/cluster.js';
import {Level} from './cluster/pool.js';
import {addedBy, isWithin, leastAsked} from './place/caps.js';
import type {Option} from './place/demand.js';
import {hostsWithinCaps} from './place/held-hosts.js';
import type {Placer} from './place/placer.js';
import {type Choice, totalTasks} from './place/task-counts.js';
import type {Tracer} from './place/tracer.js';
import {noCaps, View} from './place/view.js';
import type {Plan} from './plan/plan.js';
import type {JobClass} from './queue/job-class.js';
import type {Limits} from './rules/limits.js';
import {marginOf} from './speed-ups/cap-margin.js';
import {RoomCache} from './speed-ups/room-cache.js';
import {timesUsed} from './speed-ups/switches.js';
import {type Refusal, refuse} from './verdict.js';

const noHosts: Placement['ranges'] = [];
const countOf = (tasks: number) => ({tasks, ranges: noHosts, needs: slotsOnly});

const throttled = refuse('skipped', 'ARRAY_THROTTLE');
const beforeItsWindow = refuse('skipped', 'BEGIN_TIME');
const afterItsWindow = refuse('skipped', 'NEVER_FITS');
const needsClosedHosts = refuse('skipped', 'HOST_UNAVAILABLE');

function outsideOf(windows: readonly Window[], now: number): Refusal | undefined {
	if (windows.some(({from, to}) => from <= now && now < to)) return undefined;
	return windows.some(({from}) => from > now) ? beforeItsWindow : afterItsWindow;
}

/** Answers whether, and with how many tasks, a job fits now. It takes nothing. */
export class Fitter {
	private readonly cluster: Cluster;
	private readonly placer: Placer;
	private readonly plan: Plan;
	private readonly limits: Limits;
	private readonly present: View;
	private readonly empty: View;
	private roomCache: RoomCache | undefined = undefined;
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
		view.allowed = windows ? windows.allowed(allowed, this.plan.now, this.plan.now + jobClass.limit) : allowed;
		view.caps = aroundReservations ? shapingCaps : noCaps;
		view.leftByOthers = jobClass.kind.hostsLeft?.();
		view.from = this.plan.now;
		view.length = jobClass.limit;
		view.aroundReservations = aroundReservations && !this.plan.hosts.isEmpty;
		view.unfilled = aroundReservations ? this.plan.hostsLeftUntil(this.plan.now + jobClass.limit) : undefined;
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
		if (!this.plan.slots.admits(tasks, jobClass.limit)) return undefined;
		if (tasks === jobClass.maxTasks && !kind.isLimited && this.cluster.resources.countsOnly) {
			timesUsed.slotCounting++;
			this.count.tasks = tasks;
			return this.count;
		}
		const cache = this.cacheFor(jobClass);
		if (cache?.rulesOut(jobClass)) return undefined;
		const placement = this.tryChoices(jobClass);
		if (placement === undefined) cache?.recount(jobClass);
		return placement;
	}

	/** False only if the hosts have no room for it. */
	mayHaveRoom(jobClass: JobClass): boolean {
		const cache = this.cacheFor(jobClass);
		return cache === undefined || !(cache.rulesOut(jobClass) || cache.recount(jobClass));
	}

	/** False only if it cannot start around the reservations. It then cannot with more of them, or with less room. */
	mayFit(jobClass: JobClass): boolean {
		if (!this.mayHaveRoom(jobClass)) return false;
		return (this.plan.keepsNoHosts && jobClass.kind.speedUps.roomCache) || this.addsUpAroundPlan(jobClass);
	}

	private addsUpAroundPlan(jobClass: JobClass): boolean {
		const view = this.viewNow(jobClass, true);
		const {solePart, tasks} = jobClass;
		return solePart ? view.totalRoom(solePart, tasks, tasks) >= tasks : this.anyChoiceAddsUp(jobClass, view);
	}

	private anyChoiceAddsUp(jobClass: JobClass, view: View): boolean {
		return jobClass.choices.some(({option, counts}) =>
			option.parts.every(part => {
				const tasks = part.count || counts.least;
				return view.totalRoom(part, tasks, tasks) >= tasks;
			}),
		);
	}

	private cacheFor({demand, kind, solePart}: JobClass): RoomCache | undefined {
		if (demand.plain || !kind.speedUps.roomCache || solePart === undefined) return undefined;
		this.roomCache ??= new RoomCache(this.cluster);
		return this.roomCache;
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
		return undefined;
	}

	/** Why the job could not start even on idle hosts, if it could not. */
	skipWhenIdle(jobClass: JobClass): Refusal | undefined {
		const {epoch} = this.cluster;
		if (jobClass.epoch === epoch) timesUsed.idleFitCache++;
		else {
			jobClass.skipWhenIdle = this.findSkipWhenIdle(jobClass);
			if (jobClass.kind.speedUps.idleFitCache) jobClass.epoch = epoch;
		}
		return jobClass.skipWhenIdle;
	}

	/** Why the job is passed over, neither blocking others nor reserving, if it is. */
	skip(jobClass: JobClass): Refusal | undefined {
		const {isLimited, throttle, ownWindows} = jobClass.kind;
		const outside = ownWindows && outsideOf(ownWindows, this.plan.now);
		if (outside) return outside;
		if (!isLimited) return this.skipWhenIdle(jobClass);
		if (throttle > 0 && this.limits.runningIn(jobClass.id) >= throttle) return throttled;
		const whenIdle = this.skipWhenIdle(jobClass);
		if (whenIdle !== undefined) return whenIdle;
		const {overCap} = jobClass;
		const {growth} = this.limits;
		if (growth <= jobClass.capsStandUntil && (!overCap?.excess || overCap.excess.used === overCap.excess.cap.used[0])) {
			timesUsed.capMargin++;
			return overCap;
		}
		const excess = this.excessOf(jobClass, true);
		jobClass.overCap = excess && refuse('skipped', 'LIMIT', {excess});
		if (jobClass.kind.speedUps.capMargin) jobClass.capsStandUntil = growth + marginOf(jobClass, excess?.cap);
		return jobClass.overCap;
	}

	/** The cap that stops the job's minimum: now, or with `heedsUse` false, even on an idle cluster. */
	private excessOf(jobClass: JobClass, heedsUse: boolean): Excess | undefined {
		const {choices, kind} = jobClass;
		let excess: Excess | undefined;
		for (let index = choices.length - 1; index >= 0; index--) {
			excess = this.excessAt(jobClass, choices[index].option, choices[index].counts.least, heedsUse);
			if (!excess) break;
		}
		if (excess || kind.shapingCaps.length === 0) return excess;
		const {resources} = this.cluster;
		const placeUnder = (caps: readonly Cap[]) => {
			const view = heedsUse ? this.viewNow(jobClass, false) : this.viewEmpty(resources.everyHost);
			view.caps = caps;
			view.length = jobClass.limit;
			return this.placeMinimum(jobClass, view);
		};
		if (placeUnder(kind.shapingCaps)) return undefined;
		const free = placeUnder(noCaps);
		if (!free) return undefined;
		const placement = free.asked ?? free;
		const cap =
			kind.shapingCaps.find(each => !isWithin(resources, each, placement, heedsUse, jobClass.limit)) ??
			kind.shapingCaps[0];
		return {
			cap,
			asked: addedBy(resources, cap, placement, heedsUse, jobClass.limit),
			used: heedsUse ? cap.used[isPerHost(cap) ? placement.ranges[0] : 0] : 0,
		};
	}

	/** Whether a count of free slots tells if it has room now. */
	isCounted({demand, kind, limit}: JobClass): boolean {
		return demand.plain && !kind.windows?.touches(this.plan.now, this.plan.now + limit);
	}

	/** Whether its minimum fits on the open hosts, reservations aside. */
	hasRoom(jobClass: JobClass): boolean {
		if (jobClass.tasks > this.cluster.freeSlots) return false;
		return (
			this.isCounted(jobClass) ||
			(this.mayHaveRoom(jobClass) && !!this.placeMinimum(jobClass, this.viewNow(jobClass, false)))
		);
	}

	/** For a job with no room: whether it would have some but for closed or failed hosts, or maintenance windows. */
	lacksOnlyHostsOutOfService(jobClass: JobClass): boolean {
		const {allOpen, resources} = this.cluster;
		if (allOpen && !jobClass.kind.windows?.touches(this.plan.now, this.plan.now + jobClass.limit)) return false;
		const view = this.viewNow(jobClass, false);
		view.allowed = resources.everyHost;
		return !!this.placeMinimum(jobClass, view);
	}

	/** Whether a window would keep it out even if the hosts were idle. */
	isShutOut(jobClass: JobClass): boolean {
		const {open} = this.cluster;
		const allowed = jobClass.kind.windows?.allowed(open, this.plan.now, this.plan.now + jobClass.limit) ?? open;
		return allowed !== open && !this.placeMinimum(jobClass, this.viewEmpty(allowed));
	}

	placeMinimum({choices}: JobClass, view: View): Placement | undefined {
		if (view.caps.length === 0) return this.placer.placeMinimum(choices, view);
		for (const {option, counts} of choices) {
			const placement = this.place(option, counts.least, view);
			if (placement) return placement;
		}
		return undefined;
	}

	/** If its first choice of hosts is too many new ones for a cap, it tries those that the cap's holder has already. */
	private place(option: Option, count: number, view: View, tracer?: Tracer): Placement | undefined {
		const placement = this.placer.place(option, count, view, tracer);
		const within =
			placement || view.caps.length === 0 ? undefined : hostsWithinCaps(option, totalTasks(option, count), view);
		if (!within) return placement;
		const {allowed} = view;
		view.allowed = within;
		const second = this.placer.place(option, count, view, tracer);
		view.allowed = allowed;
		return second;
	}

	private excessAt({kind, limit}: JobClass, option: Option, count: number, heedsUse: boolean): Excess | undefined {
		this.limits.moveTo(this.plan.now);
		for (const cap of kind.caps) {
			const used = heedsUse ? cap.used[0] : 0;
			const asked = leastAsked(cap, option, count, limit, used);
			if (asked + used > cap.most) return {cap, asked, used};
		}
		return undefined;
	}

	private findSkipWhenIdle(jobClass: JobClass): Refusal | undefined {
		const {resources, open, allOpen} = this.cluster;
		const {closure} = jobClass.kind;
		if (closure) return refuse('skipped', 'QUEUE_CLOSED', {closure});
		const fitsOn = (hosts: Bitset) => !!this.placeMinimum(jobClass, this.viewEmpty(hosts));
		const everFits = jobClass.demand.plain ? jobClass.tasks <= resources.totalSlots : fitsOn(resources.everyHost);
		const excess = jobClass.kind.isLimited ? this.excessOf(jobClass, false) : undefined;
		if (!everFits || excess) return refuse('skipped', 'NEVER_FITS', {excess});
		return allOpen || fitsOn(open) ? undefined : needsClosedHosts;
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
		for (let fits = counts.least, fails = counts.most; fails - fits > counts.step;) {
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
		const isAdmitted = this.plan.slots.admits(tasks, view.length);
		if (this.cluster.resources.countsOnly) return isAdmitted ? countOf(tasks) : undefined;
		// Counting is quicker, but a trace is more use if it tells what the hosts had.
		const placement = isAdmitted || tracer ? this.place(option, count, view, tracer) : undefined;
		if (!placement || (isAdmitted && (!placement.asked || this.plan.slots.admits(placement.tasks, view.length))))
			return placement;
		tracer?.countShort(placement.tasks);
		return undefined;
	}
}
