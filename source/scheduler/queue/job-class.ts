import {RangeSet} from '../../base/range-set.js';
import {amountOn} from '../../model/placement.js';
import type {MainReason} from '../../model/reason.js';
import type {Demand, Option, Part} from '../place/demand.js';
import {allowedCounts, type TaskCounts, totalTasks} from '../place/task-counts.js';
import type {Kind} from './kinds.js';

export interface Choice {
	readonly option: Option;
	readonly counts: TaskCounts;
}

/** Never changed. */
export const noMembers = new RangeSet();

/** Pending jobs that are alike in everything that a verdict rests on, in priority order. If one fails, the rest do. */
export class JobClass {
	readonly kind: Kind;
	readonly minTasks: number;
	readonly maxTasks: number;
	readonly limit: number;
	/** For jobs that share verdicts only within their own array, its id plus a half; else 0. */
	readonly owner: number;
	/** What `Order.ownerOf` says of its members. */
	readonly orderOwner: number;
	readonly demand: Demand;
	/** The alternatives whose span allows some count of the job's range. */
	readonly choices: Choice[] = [];
	/** Its request, if that is one part that needs more than slots. */
	readonly onlyPart: Part | undefined;
	/** The fewest slots that a member can start with; `Infinity` if it has no choice. */
	readonly tasks: number;
	/** The fewest free slots with which a member might start: none, if it can take others'. */
	readonly leastFree: number;
	members = noMembers;
	/** The member by which the class is listed in the queue; −1 while it is not. */
	head = -1;
	/** The last of `members`, kept here since a look at the whole queue would miss the cache for each. */
	last = -1;
	/** The head's, while the queue is being sorted. */
	score = 0;
	/** The next class in its hash bucket. */
	chained: JobClass | undefined = undefined;

	/** The member whose turn is next, in the walk under way. */
	cursor = -1;
	failedInWalk = -1;
	reservedFrom = 0;
	/** For `Claims`: the last member that found room, in that walk. */
	lastClaimant = -1;
	claimedInWalk = -1;

	/** Why the class is passed over whatever is running, as of the cluster's `epoch`. */
	standing: MainReason | undefined = undefined;
	epoch = -1;
	/** No less than the room that there was for it when the cluster had had `returnsSeen` allocations back. */
	roomBound = Infinity;
	returnsSeen = 0;
	/** The same count when that bound was last made afresh. */
	countedAt = -1;

	/** For `ReasonTracker`: the reason that every member up to `toldUpTo` was last given. */
	told: MainReason | undefined = undefined;
	toldUpTo = -1;

	constructor(kind: Kind, minTasks: number, maxTasks: number, limit: number, owner: number, orderOwner: number) {
		this.kind = kind;
		this.minTasks = minTasks;
		this.maxTasks = maxTasks;
		this.limit = limit;
		this.owner = owner;
		this.orderOwner = orderOwner;
		this.demand = kind.demand;
		const {plain, options} = kind.demand;
		this.onlyPart = plain || options.length > 1 || options[0].parts.length > 1 ? undefined : options[0].parts[0];
		let tasks = Infinity;
		for (const option of options) {
			const counts = allowedCounts(option, minTasks, maxTasks);
			if (counts.least > counts.most) continue;
			this.choices.push({option, counts});
			tasks = Math.min(tasks, totalTasks(option, counts.least));
		}
		this.tasks = tasks;
		this.leastFree = kind.preemptor ? 0 : tasks;
	}
}

/** Whether a job's hosts are chosen by their room alone, and more room never keeps it out. */
export function isPlacedLocally({demand, kind}: JobClass): boolean {
	const isLocal = ({sharedNeeds, leadNeeds}: Part) => sharedNeeds.length + leadNeeds.length === 0;
	return demand.monotone && kind.shapingCaps.length === 0 && demand.options.every(({parts}) => parts.every(isLocal));
}

/** Whether a job that has room on some hosts still fits whatever is taken on the others. */
export function restsOnItsHosts(jobClass: JobClass): boolean {
	return !jobClass.demand.plain && !jobClass.kind.isLimited && isPlacedLocally(jobClass);
}

/** Whether `job` can fit on hosts only where and when `other` can too. False where that is not plain to see. */
export function asksNoLessThan(job: JobClass, other: JobClass): boolean {
	if (job.limit < other.limit || job.tasks < other.tasks || job.kind.windows !== other.kind.windows) return false;
	if (job.kind === other.kind && job.minTasks === other.minTasks && job.maxTasks === other.maxTasks)
		return job.demand.monotone;
	const [part, otherPart] = [onlyHostOf(job), onlyHostOf(other)];
	if (!part || !otherPart || part.eligible !== otherPart.eligible) return false;
	return otherPart.hostNeeds.every(lesser =>
		part.hostNeeds.some(
			need =>
				need.pool === lesser.pool &&
				need.duration >= lesser.duration &&
				amountOn(need, job.tasks, true) >= amountOn(lesser, other.tasks, true),
		),
	);
}

/** The part of a job that runs on a single host and takes nothing else. */
function onlyHostOf({demand: {options, monotone}, kind}: JobClass): Part | undefined {
	const part = options[0].parts[0];
	const isSingle = part.span === 'hosts' && part.spanSize === 1 && part.minHosts === 1;
	const isSimple = monotone && options.length === 1 && kind.shapingCaps.length === 0;
	return isSingle && isSimple && part.sharedNeeds.length + part.leadNeeds.length === 0 ? part : undefined;
}

/** The job's own range, unless the parts of its request have counts of their own. */
export function tasksAsked({demand, minTasks, maxTasks}: JobClass): [min: number, max: number] {
	const totals = (count: number) => demand.options.map(option => totalTasks(option, count));
	return [Math.min(...totals(minTasks)), Math.max(...totals(maxTasks))];
}
