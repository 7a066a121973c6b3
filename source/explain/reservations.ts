import {largestPassing} from '../base/search.js';
import type {Engine} from '../engine/engine.js';
import {Phase} from '../engine/state.js';
import type {Cluster} from '../scheduler/cluster/cluster.js';
import type {Pool} from '../scheduler/cluster/pool.js';
import type {Reservation} from '../scheduler/plan/plan.js';
import type {Scheduler} from '../scheduler/scheduler.js';

const MOST_RESERVATIONS = 300;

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

const noPlan: RoundPlan = {reservations: [], isCut: false, spareSlots: Infinity, spare: new Map()};
const lastPlans = new WeakMap<Engine, {round: number; plan: RoundPlan}>();

function readPlan({plan, cluster, fitter}: Scheduler, isCut: boolean): RoundPlan {
	const reservations = plan.reservations.slice(0, MOST_RESERVATIONS);
	if (reservations.length === 0) return noPlan;
	const spare = new Map<string, Map<number, number>>();
	const noteSpare = ({name, reservations: holds}: Pool, host: number) => {
		const byHost = spare.get(name) ?? new Map<number, number>();
		spare.set(name, byHost);
		if (!byHost.has(host)) byHost.set(host, Math.max(0, holds.least(host, Infinity, fitter.now, Infinity)));
	};
	for (const {placement} of reservations) if (placement) cluster.resources.forEachShare(placement, noteSpare);
	const spareSlots = largestPassing(0, cluster.freeSlots, slots => plan.profile.admits(slots, Infinity));
	return {reservations, isCut, spareSlots, spare};
}

function rehearsePlan(before: Engine): RoundPlan {
	let plan = noPlan;
	let asked = 0;
	before.review.rehearse({
		wantsReservation: () => asked++ < MOST_RESERVATIONS,
		afterWalk() {
			plan = readPlan(before.state.scheduler, asked > MOST_RESERVATIONS);
		},
	});
	return plan;
}

/** A round makes only the reservations that a decision needs, so it is rehearsed, on the engine `before` it, for the rest. */
export function lastRoundPlan(replay: {readonly engine: Engine; before(): Engine}): RoundPlan {
	const {engine} = replay;
	const {round, state} = engine;
	if (round === 0 || state.scheduler.depth === 0 || state.scheduler.queue.size === 0) return noPlan;
	const last = lastPlans.get(engine);
	const plan = last?.round === round ? last.plan : rehearsePlan(replay.before());
	lastPlans.set(engine, {round, plan});
	const reservations = plan.reservations.filter(({job}) => state.phases[job] === Phase.Pending);
	return reservations.length > 0 ? {...plan, reservations} : noPlan;
}

/** By host: how much of what is free a reservation counts on. A count of slots falls on the first hosts that have any. */
export function heldAmounts({spare, spareSlots}: RoundPlan, cluster: Cluster, pool: Pool): Float64Array {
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
