import {Phase} from '../engine/eligibility.js';
import type {Engine} from '../engine/engine.js';
import {type ClusterView, noPlan, type PoolView, type RoundPlan} from '../scheduler/index.js';

const lastPlans = new WeakMap<Engine, {round: number; plan: RoundPlan}>();

/** A round makes only the reservations that a decision needs, so it is rehearsed, on the engine `before` it, for the rest. */
export function lastRoundPlan(replay: {readonly engine: Engine; before(): Engine}): RoundPlan {
	const {engine} = replay;
	const {round, state} = engine;
	if (round === 0 || state.scheduler.depth === 0 || state.scheduler.queueSize === 0) return noPlan;
	const last = lastPlans.get(engine);
	const plan = last?.round === round ? last.plan : replay.before().review.rehearsePlan();
	lastPlans.set(engine, {round, plan});
	const reservations = plan.reservations.filter(({job}) => state.phases[job] === Phase.Pending);
	return reservations.length > 0 ? {...plan, reservations} : noPlan;
}

/** By host: how much of what is free a reservation counts on. A count of slots falls on the first hosts that have any. */
export function heldAmounts({spare, spareSlots}: RoundPlan, cluster: ClusterView, pool: PoolView): Float64Array {
	const {free} = pool;
	const held = new Float64Array(free.length);
	let uncounted = pool === cluster.resources.slots ? cluster.freeSlots - spareSlots : 0;
	for (const [host, amount] of spare.get(pool.name) ?? []) {
		held[host] = Math.max(0, free[host] - amount);
		uncounted -= held[host];
	}
	for (let host = 0; uncounted > 0 && host < free.length; host++) {
		const more = cluster.status[host] ? 0 : Math.min(uncounted, free[host] - held[host]);
		held[host] += more;
		uncounted -= more;
	}
	return held;
}
