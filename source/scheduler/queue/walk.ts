import {Cursor, type Opening} from './class-list.js';
import type {JobClass} from './job-class.js';
import type {JobQueue} from './job-queue.js';

const ASKED_EACH_TIME = 32;

/** One pass over the queue in priority order: the classes' heads, merged with the later members that are asked for. */
export class Walk {
	/** Counts passes. */
	number = 0;
	private asked = 0;
	private readonly queue: JobQueue;
	private readonly opening: Opening;
	private readonly mayStart: (jobClass: JobClass) => boolean;
	private readonly cursor = new Cursor();
	/** No head between `cursor` and this can start. */
	private readonly scout = new Cursor();
	/** Classes with another member to come, the soonest last. */
	private readonly followers: JobClass[] = [];
	private followerCount = 0;
	/** Those of them that have not failed. */
	private readonly hopefuls: JobClass[] = [];
	private hopefulCount = 0;

	/** What `opening` or `mayStart` has refused once, it must refuse for the rest of the pass. */
	constructor(queue: JobQueue, opening: Opening, mayStart: (jobClass: JobClass) => boolean) {
		this.queue = queue;
		this.opening = opening;
		this.mayStart = mayStart;
	}

	/** With `firstRow`, in row order, lower rows have had their turn. */
	begin(firstRow = 0): void {
		this.number++;
		this.asked = 0;
		this.followerCount = 0;
		this.hopefulCount = 0;
		if (firstRow === 0) this.cursor.reset();
		else this.queue.classes.rewindTo(this.cursor, firstRow);
	}

	/** The class whose `cursor` is the next job. Heads that `filter` refuses are skipped. */
	next(filter?: Opening): JobClass | undefined {
		const {cursor} = this;
		const {classes, order} = this.queue;
		if (this.asked > 0 && filter === this.opening) cursor.catchUp(this.scout);
		const first = filter === undefined ? classes.at(cursor) : classes.seek(cursor, filter);
		if (this.followerCount > 0) {
			const follower = this.followers[this.followerCount - 1];
			if (first === undefined || order.before(follower.cursor, first.head)) {
				this.followerCount--;
				return follower;
			}
		}
		if (first === undefined) return undefined;
		cursor.offset++;
		first.cursor = first.head;
		return first;
	}

	/** Gives the class's next member a turn too. */
	follow(jobClass: JobClass): void {
		if (jobClass.members.size > 1) this.queueUp(jobClass);
		else jobClass.cursor = -1;
	}

	private queueUp(jobClass: JobClass): void {
		const {followers} = this;
		const wasHead = jobClass.cursor === jobClass.head;
		jobClass.cursor = jobClass.members.after(jobClass.cursor);
		if (jobClass.cursor < 0) return;
		let at = this.followerCount++;
		for (; at > 0 && this.queue.order.before(followers[at - 1].cursor, jobClass.cursor); at--)
			followers[at] = followers[at - 1];
		followers[at] = jobClass;
		if (wasHead && jobClass.failedInWalk !== this.number) this.hopefuls[this.hopefulCount++] = jobClass;
	}

	/** Whether a job yet to have its turn might start. If none can, planning further would change nothing. */
	anyMayStart(): boolean {
		const {hopefuls, scout, opening} = this;
		if (this.asked === 0) scout.reset();
		// Planning a few too many is cheaper than asking before each.
		if (++this.asked > ASKED_EACH_TIME && this.asked % ASKED_EACH_TIME !== 0) return true;
		for (; this.hopefulCount > 0; this.hopefulCount--) {
			const jobClass = hopefuls[this.hopefulCount - 1];
			const {cursor, failedInWalk, leastFree, limit} = jobClass;
			if (cursor < 0 || failedInWalk === this.number) continue;
			if (opening.admits(leastFree, limit) && this.mayStart(jobClass)) return true;
		}
		for (scout.catchUp(this.cursor); ; scout.offset++) {
			const jobClass = this.queue.classes.seek(scout, opening);
			if (jobClass === undefined) return false;
			if (this.mayStart(jobClass)) return true;
		}
	}
}
