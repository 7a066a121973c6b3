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
	/** Those of them that have not failed. */
	private readonly hopefuls: JobClass[] = [];

	/** What `opening` or `mayStart` has refused once, it must refuse for the rest of the pass. */
	constructor(queue: JobQueue, opening: Opening, mayStart: (jobClass: JobClass) => boolean) {
		this.queue = queue;
		this.opening = opening;
		this.mayStart = mayStart;
	}

	begin(): void {
		this.number++;
		this.asked = 0;
		this.cursor.reset();
		this.scout.reset();
		while (this.followers.length > 0) this.followers.pop();
		while (this.hopefuls.length > 0) this.hopefuls.pop();
	}

	/** The class whose `cursor` is the next job. Heads that `filter` refuses are skipped. */
	next(filter?: Opening): JobClass | undefined {
		const {cursor, followers} = this;
		const {classes, order} = this.queue;
		if (filter === this.opening) cursor.catchUp(this.scout);
		const first = filter ? classes.seek(cursor, filter) : classes.at(cursor);
		if (followers.length > 0 && (!first || order.before(followers[followers.length - 1].cursor, first.head))) {
			return followers.pop();
		}
		if (!first) return undefined;
		cursor.offset++;
		first.cursor = first.head;
		return first;
	}

	/** Gives the class's next member a turn too. */
	follow(jobClass: JobClass): void {
		const {followers} = this;
		const wasHead = jobClass.cursor === jobClass.head;
		jobClass.cursor = jobClass.members.after(jobClass.cursor);
		if (jobClass.cursor < 0) return;
		let at = followers.length;
		for (; at > 0 && this.queue.order.before(followers[at - 1].cursor, jobClass.cursor); at--)
			followers[at] = followers[at - 1];
		followers[at] = jobClass;
		if (wasHead && jobClass.failedInWalk !== this.number) this.hopefuls.push(jobClass);
	}

	/** Whether a job yet to have its turn might start. If none can, planning further would change nothing. */
	anyMayStart(): boolean {
		const {hopefuls, scout, opening} = this;
		// Planning a few too many is cheaper than asking before each.
		if (++this.asked > ASKED_EACH_TIME && this.asked % ASKED_EACH_TIME !== 0) return true;
		for (; hopefuls.length > 0; hopefuls.pop()) {
			const jobClass = hopefuls[hopefuls.length - 1];
			const {cursor, failedInWalk, leastFree, limit} = jobClass;
			if (cursor < 0 || failedInWalk === this.number) continue;
			if (opening.admits(leastFree, limit) && this.mayStart(jobClass)) return true;
		}
		for (scout.catchUp(this.cursor); ; scout.offset++) {
			const jobClass = this.queue.classes.seek(scout, opening);
			if (!jobClass) return false;
			if (this.mayStart(jobClass)) return true;
		}
	}
}
