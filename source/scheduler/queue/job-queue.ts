import {RangeSet} from '../../base/range-set.js';
import type {JobEdit} from '../../model/job-edit.js';
import {type JobTable, profileOf} from '../../model/jobs.js';
import type {Order} from '../rules/order/order.js';
import {type SpeedUps, timesUsed} from '../speed-ups/switches.js';
import {ClassList} from './class-list.js';
import {JobClass, noMembers} from './job-class.js';
import type {Kind, Kinds} from './kinds.js';

const MOST_BUCKET_BITS = 14;
/** Empty classes are kept for the next job like them, until a bucket has this many. */
const LONGEST_CHAIN = 3;

/** The eligible pending jobs, by class of like jobs. Without the `likeJobs` speed-up, each is a class of its own. */
export class JobQueue {
	readonly order: Order;
	readonly classes: ClassList;
	size = 0;
	onAdd: ((from: number, to: number) => void) | undefined = undefined;
	/** Likely to be wanted next, which spares finding it. */
	recent: JobClass | undefined = undefined;
	/** Most classes are empty, so they share their sets, which then stay in the processor's cache. */
	private readonly spareSets: RangeSet[] = [];
	private readonly groupsJobs: boolean;
	private readonly jobs: JobTable;
	private readonly kinds: Kinds;
	private readonly kindOfProfile: (Kind | undefined)[];
	private readonly buckets: (JobClass | undefined)[];
	private readonly bucketShift: number;

	constructor(jobs: JobTable, order: Order, kinds: Kinds, speedUps: SpeedUps) {
		const bucketBits = Math.min(MOST_BUCKET_BITS, 33 - Math.clz32(jobs.count));
		this.jobs = jobs;
		this.order = order;
		this.kinds = kinds;
		this.classes = new ClassList(order);
		this.groupsJobs = speedUps.likeJobs;
		this.kindOfProfile = jobs.profiles.map(() => undefined);
		this.buckets = new Array(1 << bucketBits).fill(undefined);
		this.bucketShift = 32 - bucketBits;
	}

	/** Brings priorities up to a time. */
	advance(now: number, isRound: boolean): void {
		if (this.order.advance(now, isRound)) this.classes.resort();
	}

	isAllPlain(): boolean {
		return this.jobs.profiles.every((_, profile) => this.findKind(profile).demand.plain);
	}

	/** Adds rows that are alike, though the order may still tell them apart. */
	add(from: number, to: number): void {
		let first = from;
		for (let job = from + 1; job < to; job++) {
			if (this.groupsJobs && this.order.ownerOf(job) === this.order.ownerOf(first)) continue;
			this.addToClass(first, job);
			first = job;
		}
		this.addToClass(first, to);
	}

	private addToClass(from: number, to: number): void {
		const jobClass = this.classOf(from);
		if (from <= jobClass.toldUpTo) jobClass.toldUpTo = from - 1;
		if (jobClass.head < 0) jobClass.members = this.spareSets.pop() ?? new RangeSet();
		jobClass.members.add(from, to);
		if (jobClass.members.size > 1) timesUsed.likeJobs++;
		this.size += to - from;
		this.onAdd?.(from, to);
		this.relist(jobClass);
	}

	remove(job: number): void {
		const jobClass = this.recent?.head === job ? this.recent : this.classOf(job);
		jobClass.members.remove(job, job + 1);
		this.size--;
		this.relist(jobClass);
		if (jobClass.head >= 0) return;
		this.spareSets.push(jobClass.members);
		jobClass.members = noMembers;
		jobClass.roomTimes = undefined;
	}

	/** The class of any job, pending or not. */
	classOf(job: number): JobClass {
		const {jobs, buckets} = this;
		const kind = this.kindOfProfile[jobs.profile[job]] ?? this.findKind(jobs.profile[job]);
		const min = jobs.minTasks[job];
		const max = jobs.maxTasks[job];
		// Truncating changes nothing, but lets V8 keep it as a small integer.
		const limit = Math.trunc(jobs.limit[job]);
		// Members are kept in row order, which is priority order only among rows in order of submission.
		const owner = kind.speedUps.likeJobs && job < jobs.rowsInOrder ? 0 : this.ownerOf(job);
		const orderOwner = this.order.ownerOf(job);
		const mixed =
			Math.imul(Math.imul(kind.index + Math.imul(owner + orderOwner, 31), 0x01000193) + min, 0x01000193) + (limit | 0);
		const bucket = Math.imul(mixed, 0x9e3779b1) >>> this.bucketShift;
		for (let found = buckets[bucket]; found !== undefined; found = found.chained) {
			const isSized = found.limit === limit && found.minTasks === min && found.maxTasks === max;
			if (isSized && found.kind === kind && found.owner === owner && found.orderOwner === orderOwner) return found;
		}
		return this.file(new JobClass(kind, min, max, limit, jobs.id[job], owner, orderOwner), bucket);
	}

	/** The same in one of its queues, if it names several and that is one. */
	classIn(job: number, queue: string | undefined): JobClass {
		const listed = this.classOf(job);
		return (queue !== undefined && listed.inEachQueue?.find(({kind}) => kind.queue?.name === queue)) || listed;
	}

	/** The class that a job would have with an edit, outside the queue: for asking what would fit. */
	classLike(job: number, {limit, tasks, profile}: JobEdit): JobClass {
		const own = this.classOf(job);
		const kind = profile ? this.kinds.of({...profileOf(this.jobs, job), ...profile}, '') : own.kind;
		return new JobClass(
			kind,
			tasks?.[0] ?? own.minTasks,
			tasks?.[1] ?? own.maxTasks,
			limit ?? own.limit,
			own.id,
			own.owner,
			0,
		);
	}

	/** Nothing has its turn between the elements of an array, so they can be one class where other jobs cannot. */
	private ownerOf(job: number): number {
		const {id, element} = this.jobs;
		return this.groupsJobs && element[job] > 0 ? id[job] + 0.5 : -1 - job;
	}

	private relist(jobClass: JobClass): void {
		const head = jobClass.members.size > 0 ? jobClass.members.first : -1;
		if (head >= 0) jobClass.last = jobClass.members.last;
		if (head === jobClass.head) return;
		// Like jobs often come one after another, and no class can then lie between the old head and the new.
		const moves = !(head === jobClass.head + 1 && head > 0 && this.order.isRowOrder);
		if (moves && jobClass.head >= 0) this.classes.remove(jobClass);
		jobClass.head = head;
		if (moves && head >= 0) this.classes.add(jobClass);
	}

	/** Puts a class first in its bucket. */
	private file(jobClass: JobClass, bucket: number): JobClass {
		let last = jobClass;
		let length = 1;
		for (let found = this.buckets[bucket]; found; found = found.chained) {
			if (found.head < 0 && length >= LONGEST_CHAIN) continue;
			last = last.chained = found;
			length++;
		}
		last.chained = undefined;
		this.buckets[bucket] = jobClass;
		return jobClass;
	}

	private findKind(profile: number): Kind {
		const kind = this.kinds.of(this.jobs.profiles[profile], this.order.keyOf(profile));
		this.kindOfProfile[profile] = kind;
		return kind;
	}
}
