import type {Allocation} from '../cluster/allocation.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';

const KEPT = 256;

/** The last few allocations that were given back. Room appears only on their hosts, so a cache need read no others. */
export class RecentReturns implements AllocationListener {
	/** How many there have been. */
	count = 0;
	private readonly allocations: Allocation[] = [];

	constructor(cluster: Cluster) {
		cluster.listeners.push(this);
	}

	taken(): void {}

	given(allocation: Allocation): void {
		this.allocations[this.count++ % KEPT] = allocation;
	}

	reaches(count: number): boolean {
		return this.count - count <= KEPT;
	}

	at(count: number): Allocation {
		return this.allocations[count % KEPT];
	}
}
