import type {JobTable} from '../../model/jobs.js';
import type {JobClass} from '../queue/job-class.js';

/** A set of arrays, each in one of its queues, named by any of their elements. A job that is no element is never in it. */
export class ArraySet {
	/** By id. Most arrays have one queue, which is quicker to keep without a list. */
	private readonly queues = new Map<number, string | string[]>();
	private lastId = Number.NaN;
	private lastQueue = '';

	constructor(private readonly jobs: JobTable) {}

	clear(): void {
		if (this.queues.size > 0) this.queues.clear();
		this.lastId = Number.NaN;
	}

	has({queueName}: JobClass, job: number): boolean {
		const {id, element} = this.jobs;
		if (element[job] === 0 || this.queues.size === 0) return false;
		if (id[job] === this.lastId && queueName === this.lastQueue) return true;
		const queues = this.queues.get(id[job]);
		return typeof queues === 'object' ? queues.includes(queueName) : queues === queueName;
	}

	/** Returns false if it was there already. */
	add(entry: JobClass, job: number): boolean {
		const {id, element} = this.jobs;
		if (element[job] === 0) return true;
		if (this.has(entry, job)) return false;
		const others = this.queues.get(id[job]);
		this.queues.set(id[job], others === undefined ? entry.queueName : [others, entry.queueName].flat());
		this.lastId = id[job];
		this.lastQueue = entry.queueName;
		return true;
	}
}
