import {getOrInsert} from '../../base/maps.js';
import {largestPassing} from '../../base/search.js';
import {forEachHost} from '../../model/placement.js';
import type {Pool} from '../cluster/pool.js';
import type {Reservation} from '../plan/plan.js';
import type {Scheduler} from '../scheduler.js';
import {NodePlan} from '../slurmctld/node-plan.js';

export const MOST_RESERVATIONS = 300;

/** What the last round reserved. */
export interface RoundPlan {
	/** In priority order. */
	readonly reservations: readonly Reservation[];
	/** Whether more jobs may have reserved than these. */
	readonly isCut: boolean;
	/** The most slots that could be taken for good without delaying one. */
	readonly spareSlots: number;
	/** The same by resource and host, for the hosts that are reserved by name. */
	readonly spare: ReadonlyMap<string, ReadonlyMap<number, number>>;
}

export const noPlan: RoundPlan = {reservations: [], isCut: false, spareSlots: Infinity, spare: new Map()};

/** Call it at the end of a rehearsal that has made one more than `MOST_RESERVATIONS`, if it could. */
export function readPlan({plan, cluster, now}: Scheduler): RoundPlan {
	const reservations = plan.reservations.slice(0, MOST_RESERVATIONS);
	if (reservations.length === 0) return noPlan;
	const spare = new Map<string, Map<number, number>>();
	const noteSpare = (pool: Pool, host: number) => {
		const byHost = getOrInsert(spare, pool.name, () => new Map<number, number>());
		getOrInsert(byHost, host, () => Math.max(0, pool.reservations.least(host, Infinity, now, Infinity)));
	};
	const noteWhole = (host: number) => {
		for (const {name, shared} of cluster.resources.declaredPools)
			if (!shared) getOrInsert(spare, name, () => new Map<number, number>()).set(host, 0);
	};
	for (const {placement} of reservations) {
		if (placement && plan instanceof NodePlan) forEachHost(placement, noteWhole);
		else if (placement) cluster.resources.forEachShare(placement, noteSpare);
	}
	const spareSlots = largestPassing(0, cluster.freeSlots, slots => plan.slots.admits(slots, Infinity));
	return {reservations, isCut: plan.reservations.length > MOST_RESERVATIONS, spareSlots, spare};
}
