import type {Engine} from '../engine/engine.js';
import type {State} from '../engine/state.js';
import {hasBit, type PoolView, type ResourcesView, type RoundPlan, type Want} from '../scheduler/index.js';
import {heldAmounts} from './reservations.js';
import {inWindowAt} from './windows.js';

/** The free units of one host, or of a shared resource. */
interface Spot {
	readonly state: State;
	readonly plan: RoundPlan;
	readonly pool: PoolView;
	readonly host: number;
	readonly held: number;
	/** Those that could use this host. */
	readonly wants: readonly Want[];
	/** Those that could but for a window, and but for a limit. */
	readonly barred: readonly Want[];
	readonly limited: readonly Want[];
	readonly isInWindow: boolean;
}

interface Cause {
	readonly name: string;
	readonly meaning: string;
	/** How many of the units it accounts for, at most. */
	claim(spot: Spot): number;
	/** The wants that `jobs` is given, if not those that could use the host. */
	readonly about?: 'barred' | 'limited';
	/** The jobs to name beside it. */
	jobs?(wants: readonly Want[], plan: RoundPlan): number[];
}

const allIf = (holds: boolean) => (holds ? Infinity : 0);
const jobsOf = (wants: readonly Want[]) => wants.flatMap(({jobs}) => jobs).sort((a, b) => a - b);

/** Whether a host can start nothing more, because its slots or its memory are gone. */
export function isSpent({slots, pools}: ResourcesView, host: number): boolean {
	const mem = pools.get('mem');
	return slots.free[host] <= 0 || (!!mem && !mem.shared && mem.total[host] > 0 && mem.free[host] <= 0);
}

function isStranded({state, pool, host, wants}: Spot): boolean {
	const {resources} = state.cluster;
	const lacksAnother = ({takes}: Want) => {
		const short = takes.filter(take => take.pool.free[take.pool.shared ? 0 : host] < take.amount);
		return pool.shared ? !short.some(take => take.pool === pool) : short.some(take => take.pool !== pool);
	};
	return (!pool.shared && isSpent(resources, host)) || (wants.length > 0 && wants.every(lacksAnother));
}

const isUsable = (spot: Spot) => spot.wants.some(want => want.fits && !isStranded({...spot, wants: [want]}));
const couldBeUsed = (spot: Spot) => (spot.pool.shared ? spot.wants.some(({fits}) => fits) : isUsable(spot));

/** Each free unit goes to the first of these that claims it. */
const causes: readonly Cause[] = [
	{
		name: 'closed',
		meaning: 'on closed or failed hosts',
		claim: ({state, pool, host}) => allIf(!pool.shared && state.cluster.status[host] > 0),
	},
	{
		name: 'maintenance',
		meaning: 'in a window, or too near one for the jobs that wait',
		claim: ({wants, barred, isInWindow}) => allIf(wants.length === 0 && (isInWindow || barred.length > 0)),
		about: 'barred',
		jobs: jobsOf,
	},
	{
		name: 'reserved',
		meaning: 'kept for a reservation',
		claim: spot => (spot.plan.reservations.length > 0 && couldBeUsed(spot) ? Infinity : spot.held),
		jobs: (_, {reservations}) => reservations.map(({job}) => job),
	},
	{
		name: 'out of turn',
		meaning: 'enough for jobs whose turn has not come',
		claim: spot => allIf(couldBeUsed(spot)),
		jobs: wants => jobsOf(wants.filter(({fits}) => fits)),
	},
	{
		name: 'stranded',
		meaning: 'of no use without another resource that has run out',
		claim: spot => allIf(isStranded(spot)),
		jobs: jobsOf,
	},
	{
		name: 'too few together',
		meaning: 'wanted by jobs that need more at once',
		claim: ({wants}) => allIf(wants.length > 0),
		jobs: jobsOf,
	},
	{
		name: 'at a limit',
		meaning: 'wanted only by jobs that a limit or a throttle stops',
		claim: ({limited}) => allIf(limited.length > 0),
		about: 'limited',
		jobs: jobsOf,
	},
	{name: 'not wanted', meaning: 'no job that could start asks for them there', claim: () => Infinity},
];

export interface IdleShare {
	readonly cause: string;
	readonly meaning: string;
	readonly amount: number;
	/** Empty for a shared resource. */
	readonly hosts: readonly number[];
	/** Of like jobs, only the first. */
	readonly jobs: readonly number[];
}

/** Why each free unit of a resource is idle: one share a cause, which add up to all that is free. */
export function divideIdle({state, now}: Engine, plan: RoundPlan, pool: PoolView): IdleShare[] {
	const allWants = state.scheduler.wantsOf(pool);
	const isInWindow = inWindowAt(state, now);
	const held = heldAmounts(plan, state.cluster, pool);
	const tallies = causes.map(cause => ({cause, amount: 0, hosts: [] as number[], wants: new Set<Want>()}));
	for (const [host, free] of pool.free.entries()) {
		if (free <= 0) continue;
		const here = pool.shared ? allWants : allWants.filter(({eligible}) => hasBit(eligible, host));
		const isAllowed = ({allowed}: Want) => pool.shared || hasBit(allowed, host);
		const spot = {
			state,
			plan,
			pool,
			host,
			held: held[host],
			wants: here.filter(want => !want.isLimited && isAllowed(want)),
			barred: here.filter(want => !want.isLimited && !isAllowed(want)),
			limited: here.filter(want => want.isLimited),
			isInWindow: !pool.shared && isInWindow(host),
		};
		let left = free;
		for (const tally of tallies) {
			const amount = left > 0 ? Math.min(left, tally.cause.claim(spot)) : 0;
			if (amount === 0) continue;
			left -= amount;
			tally.amount += amount;
			if (!pool.shared) tally.hosts.push(host);
			for (const want of spot[tally.cause.about ?? 'wants']) tally.wants.add(want);
		}
	}
	return tallies.map(({cause: {name, meaning, jobs}, amount, hosts, wants}) => ({
		cause: name,
		meaning,
		amount,
		hosts,
		jobs: amount > 0 && jobs ? [...new Set(jobs([...wants], plan))] : [],
	}));
}
