import type {Ask, OwnPolicy} from '../../model/own-policy.js';
import type {Resources} from '../cluster/resources.js';
import type {PoolNeed} from './demand.js';
import type {View} from './view.js';

export type HostScore = (host: number, tasks: number, view: View) => number;

/**
 * A program's host order, as one more key of `order[]`. It is told only what all jobs of a class have in common, so one
 * member's verdict still holds for the rest.
 */
export function ownHostScore(
	score: NonNullable<OwnPolicy['hostOrder']>,
	{hosts, declaredPools}: Resources,
	asked: readonly PoolNeed[],
): HostScore {
	const pools = declaredPools.filter(pool => !pool.shared);
	const needs: Ask['needs'] = Object.freeze(
		Object.fromEntries(asked.filter(need => !need.shared).map(need => [need.resource, need.amount])),
	);
	const groups = hosts.groups.map(({attributes}, group) => ({
		total: Object.freeze(Object.fromEntries(pools.map(pool => [pool.name, pool.total[hosts.groupStarts[group]]]))),
		attributes: Object.freeze({...attributes}),
	}));
	return (host, tasks, view) => {
		const {total, attributes} = groups[hosts.groupOf[host]];
		const free: Record<string, number> = {};
		for (const pool of pools) free[pool.name] = view.available(pool, host, Infinity);
		return score({name: hosts.names[host], total, free, attributes}, {tasks, needs});
	};
}
