// The parts of the scheduler that may be read from outside it, without their means of changing it.
import type {Hosts} from '../../model/hosts.js';
import type {Placement} from '../../model/placement.js';
import type {Cluster} from '../cluster/cluster.js';
import type {Moves} from '../moves.js';
import type {FairShare} from '../rules/order/fair-share.js';
import type {Order} from '../rules/order/order.js';

export interface PoolView {
	readonly name: string;
	readonly shared: boolean;
	/** By host, or one entry if it is shared. */
	readonly total: Readonly<Float64Array>;
	readonly free: Readonly<Float64Array>;
}

export interface ResourcesView {
	readonly hosts: Hosts;
	readonly slots: PoolView;
	readonly totalSlots: number;
	readonly pools: ReadonlyMap<string, PoolView>;
	readonly declaredPools: readonly PoolView[];
	forEachAmount(
		placement: Placement,
		visit: (pool: PoolView, host: number, amount: number, duration: number) => void,
	): void;
}

export interface ClusterView extends Readonly<Pick<Cluster, 'status' | 'freeSlots' | 'openSlots'>> {
	readonly resources: ResourcesView;
}

export interface OrderView
	extends Readonly<
		Pick<
			Order,
			| 'before'
			| 'compare'
			| 'isRowOrder'
			| 'period'
			| 'recomputedAt'
			| 'scorer'
			| 'backfillScorer'
			| 'fields'
			| 'scoreOf'
			| 'bestQueueOf'
			| 'differenceInRank'
		>
	> {
	readonly shares?: Pick<FairShare, 'root' | 'settings'>;
}

/** What a round did, in the order in which it did it. */
export type RoundMoves = Readonly<Pick<Moves, 'resumptions' | 'evictions' | 'starts'>>;
