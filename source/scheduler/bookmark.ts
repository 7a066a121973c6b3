import type {Cluster} from './cluster/cluster.js';
import type {JobQueue} from './queue/job-queue.js';

/**
 * Where a walk ended. While jobs only join the back of the queue, those ahead would fail and reserve just as they did,
 * so the next walk can go on from here, with the same plan.
 */
export class Bookmark {
	reservationsLeft = 0;
	/** The first row that has not had its turn. */
	firstNew = 0;
	private clusterChanges = -1;
	private queueChanges = 0;
	private readonly cluster: Cluster;
	private readonly queue: JobQueue;

	constructor(cluster: Cluster, queue: JobQueue) {
		this.cluster = cluster;
		this.queue = queue;
	}

	get holds(): boolean {
		const {cluster, queue} = this;
		return cluster.changes === this.clusterChanges && queue.changesAhead === this.queueChanges && queue.isSteady;
	}

	/** `starts` jobs have yet to leave the queue. */
	set(reservationsLeft: number, starts: number): void {
		this.reservationsLeft = reservationsLeft;
		this.firstNew = this.queue.endOfRows;
		this.clusterChanges = this.cluster.changes;
		this.queueChanges = this.queue.changesAhead + starts;
	}

	drop(): void {
		this.clusterChanges = -1;
	}
}
