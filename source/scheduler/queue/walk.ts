import type {ShapeFilter} from '../speed-ups/smallest-shapes.js';
import {Cursor} from './class-list.js';
import type {JobClass} from './job-class.js';
import type {JobQueue} from './job-queue.js';

/** Says whose turn is next in a round: the classes' heads in priority order, merged with the later members that are asked for. */
export class Walk {
	/** Counts walks. */
	number = 0;
	/** Whose turn it last was; −1 before the first. */
	lastJob = -1;
	/** Where the next head is. */
	readonly cursor = new Cursor();
	private compare: ((a: number, b: number) => number) | undefined = undefined;
	/** Classes with another member to come, the soonest last. */
	private readonly followers: JobClass[] = [];
	private followerCount = 0;

	constructor(private readonly queue: JobQueue) {}

	get isInPriorityOrder(): boolean {
		return this.compare === undefined;
	}

	begin(): void {
		this.number++;
		this.lastJob = -1;
		this.compare = undefined;
		this.followerCount = 0;
		this.cursor.reset();
	}

	/** No more jobs are to have a turn. */
	end(): void {
		this.followerCount = 0;
		this.cursor.block = this.queue.classes.blocks.length;
	}

	/** Whether one job has its turn before another. */
	before(a: number, b: number): boolean {
		return this.compare === undefined ? this.queue.order.before(a, b) : this.compare(a, b) < 0;
	}

	/** The first member whose turn is not before that job's. */
	firstNotBefore({members}: JobClass, job: number): number {
		return members.firstWhere(member => !this.before(member, job));
	}

	/** The class whose `cursor` is the next job. Heads that `filter` rules out are passed. */
	next(filter?: ShapeFilter): JobClass | undefined {
		const {cursor, followers} = this;
		const {classes} = this.queue;
		let next = filter === undefined ? classes.at(cursor) : classes.seek(cursor, filter);
		if (
			this.followerCount > 0 &&
			(next === undefined || this.before(followers[this.followerCount - 1].cursor, next.head))
		)
			next = followers[--this.followerCount];
		else if (next === undefined) return undefined;
		else {
			cursor.offset++;
			next.cursor = next.head;
		}
		this.lastJob = next.cursor;
		return next;
	}

	/** Gives the class's next member a turn too. */
	follow(jobClass: JobClass): void {
		const {followers} = this;
		jobClass.cursor = jobClass.cursor === jobClass.last ? -1 : jobClass.members.after(jobClass.cursor);
		if (jobClass.cursor < 0) return;
		let at = this.followerCount++;
		for (; at > 0 && this.before(followers[at - 1].cursor, jobClass.cursor); at--) followers[at] = followers[at - 1];
		followers[at] = jobClass;
	}

	/** The jobs that are left go in another order, in which the members of a class keep theirs. */
	reorder(compare: (a: number, b: number) => number, filter?: ShapeFilter): void {
		const left: JobClass[] = [];
		for (let next = this.next(filter); next; next = this.next(filter)) left.push(next);
		this.compare = compare;
		for (const jobClass of left.sort((a, b) => compare(b.cursor, a.cursor)))
			this.followers[this.followerCount++] = jobClass;
	}
}
