import {RangeSet} from '../../base/range-set.js';
import type {MainReason} from '../../model/reason.js';
import type {Demand, Part} from '../place/demand.js';
import {allowedCounts, type Choice, smallestShare, totalTasks} from '../place/task-counts.js';
import type {Line} from '../speed-ups/owed-reservations.js';
import type {RoomTimes} from '../speed-ups/room-times.js';
import type {Refusal} from '../verdict.js';
import type {Kind} from './kinds.js';

/** Never changed. */
export const noMembers = new RangeSet();

/** Pending jobs that are alike in everything that a verdict rests on, in priority order. If one fails, the rest do. */
export class JobClass {
	readonly kind: Kind;
	readonly minTasks: number;
	readonly maxTasks: number;
	readonly limit: number;
	/** 0 if it may hold any jobs; else what tells its array, or its one job, from others. */
	readonly owner: number;
	/** The id of the job that it was made for, which for a throttled array is that of all. */
	readonly id: number;
	/** What `Order.ownerOf` says of its members. */
	readonly orderOwner: number;
	readonly demand: Demand;
	/** The alternatives whose span allows some count of the job's range. */
	readonly choices: Choice[] = [];
	/** The fewest slots that a member can start with; `Infinity` if it has no choice. */
	readonly tasks: number;
	/** If it has one choice, of one part: that, and the fewest of its tasks that a host must have room for. */
	readonly solePart: Part | undefined;
	readonly share: number;
	readonly needsShared: boolean;
	/** That of `Kind.queue`. */
	readonly queueName: string;
	/** The fewest free slots with which a member might start: none, if it can take others'. */
	readonly leastFree: number;
	/** If its jobs may start in several queues: the class that they would have in each, which has no members. */
	readonly inEachQueue: readonly JobClass[] | undefined;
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

	/** For `QuickReservingPass`: the walk in which a member last reserved, and from when. */
	reservedInWalk = -1;
	reservedFrom = 0;
	/** For `Fitter`: why it is skipped whatever is running, as of the cluster's `epoch`. */
	skipWhenIdle: Refusal | undefined = undefined;
	epoch = -1;
	/** For `RoomCache`: no less than its room after `returnsSeen` returns, in that epoch; and when that was last counted. */
	mostRoom = 0;
	returnsSeen = 0;
	roomEpoch = -1;
	countedAt = -1;
	/** For `capMargin`: the verdict of its caps, which stands while `Limits.growth` is no more than that. */
	overCap: Refusal | undefined = undefined;
	capsStandUntil = -1;
	/** For `OwedReservations`. */
	line: Line | undefined = undefined;
	/** For `HostTimelines`. */
	roomTimes: RoomTimes | undefined = undefined;
	/** For `Audience`: members up to `heardUpTo` have had their verdict in that round. */
	heardInRound = -1;
	heardUpTo = -1;
	/** Also: the reason that those trackers have for every member up to `toldUpTo`. */
	toldTo: object | undefined = undefined;
	told: MainReason | undefined = undefined;
	toldUpTo = -1;

	constructor(
		kind: Kind,
		minTasks: number,
		maxTasks: number,
		limit: number,
		id: number,
		owner: number,
		orderOwner: number,
	) {
		this.id = id;
		this.kind = kind;
		this.minTasks = minTasks;
		this.maxTasks = maxTasks;
		this.limit = limit;
		this.owner = owner;
		this.orderOwner = orderOwner;
		this.demand = kind.demand;
		let tasks = Infinity;
		for (const option of kind.demand.options) {
			const counts = allowedCounts(option, minTasks, maxTasks);
			if (counts.least > counts.most) continue;
			this.choices.push({option, counts});
			tasks = Math.min(tasks, totalTasks(option, counts.least));
		}
		this.tasks = tasks;
		const parts = this.choices.length === 1 ? this.choices[0].option.parts : [];
		this.solePart = parts.length === 1 ? parts[0] : undefined;
		this.share = this.solePart ? smallestShare(this.solePart, tasks) : 1;
		this.queueName = kind.queue?.name ?? '';
		this.needsShared = kind.demand.needsShared;
		this.inEachQueue = kind.inEachQueue?.map(
			each => new JobClass(each, minTasks, maxTasks, limit, id, owner, orderOwner),
		);
		this.leastFree = kind.preemptor ? 0 : tasks;
	}
}
