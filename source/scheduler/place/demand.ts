import {capacityOf} from '../../model/hosts.js';
import type {JobProfile} from '../../model/jobs.js';
import {amountOn, type Need, type Placement, slotsOnly} from '../../model/placement.js';
import {type HostGroup, type Queue, slurmSchedulerOf} from '../../model/site.js';
import {compileExpression, isTrue, type Scope, type Value} from '../../request/evaluate.js';
import {parseRequest} from '../../request/request.js';
import type {Expression, Request, RequestPart} from '../../request/syntax.js';
import {type Bitset, bitsetOf, emptyBitset, lowestMember, setBit} from '../cluster/bitset.js';
import type {Pool} from '../cluster/pool.js';
import type {Resources} from '../cluster/resources.js';
import {type HostScore, ownHostScore} from './own-host-order.js';

export interface PoolNeed extends Need {
	readonly pool: Pool;
}

/** Hosts are sorted by `sign` times their own score, else their group's attribute, else what they have of the pool. */
interface OrderKey {
	readonly pool: Pool;
	readonly attribute?: readonly number[];
	readonly own?: HostScore;
	readonly sign: number;
}

export interface Part {
	/** 0: the job's own count. */
	readonly count: number;
	readonly inQueue: Bitset;
	/** In the queue, and passing `select[]`. */
	readonly eligible: Bitset;
	readonly hostNeeds: readonly PoolNeed[];
	/** Host resources taken once for the job, on its first host. */
	readonly leadNeeds: readonly PoolNeed[];
	readonly sharedNeeds: readonly PoolNeed[];
	/** `any` is balanced, else packed. */
	readonly span: 'any' | 'balanced' | 'pack' | 'hosts' | 'ptile' | 'block';
	readonly spanSize: number;
	readonly minHosts: number;
	readonly maxHosts: number;
	readonly isExclusive: boolean;
	/** Of the largest host that it may use. */
	readonly mostSlots: number;
	readonly order: readonly OrderKey[];
	/** By host group: equal for hosts that `same[]` lets a job mix. */
	readonly sameKeys?: readonly string[];
	/** How Slurm's scheduler chooses its hosts, if it does. */
	readonly choice: 'bestFit' | 'leastLoaded' | undefined;
	/** The hosts that it must then have. */
	readonly required: readonly number[] | undefined;
}

export interface Option {
	readonly parts: readonly Part[];
	readonly needs: Placement['needs'];
}

/** A request, compiled for one site and one queue's hosts. */
export interface Demand {
	readonly index: number;
	readonly request: Request;
	readonly options: readonly Option[];
	/** Slots only, on any host: whether it fits is a matter of counting. */
	readonly plain: boolean;
	/** Whether any of its options takes a shared resource. */
	readonly needsShared: boolean;
	/** Names in it that no host has. */
	readonly unknownNames: readonly string[];
}

/** Something that some tasks take of a host, or of a shared resource. */
export interface Take {
	readonly pool: Pool;
	readonly amount: number;
	readonly duration: number;
}

/** All that `tasks` take of one host: slots, then each of `needs`. They fit on it if it has room for each. */
export function takenBy(slots: Pool, tasks: number, needs: readonly PoolNeed[]): Take[] {
	const others = needs.map(need => ({pool: need.pool, amount: amountOn(need, tasks, true), duration: need.duration}));
	return [{pool: slots, amount: tasks, duration: Infinity}, ...others];
}

function hostValue(group: HostGroup, name: string): Value {
	return group.attributes && Object.hasOwn(group.attributes, name) ? group.attributes[name] : capacityOf(group, name);
}

type Asked = Pick<JobProfile, 'request' | 'exclusive' | 'minHosts' | 'maxHosts' | 'requiredHosts'>;

/** A job's number of hosts, like its task count, is for the parts with no count of their own. */
function shaped(part: Part, source: RequestPart, {exclusive, minHosts, maxHosts}: Asked): Part {
	if (source.count || minHosts + maxHosts === 0) return exclusive ? {...part, isExclusive: true} : part;
	const span = part.span === 'pack' && minHosts > 1 ? 'any' : part.span;
	return {...part, span, minHosts: minHosts || 1, maxHosts: maxHosts || Infinity, isExclusive: exclusive};
}

/** Compiles each request once, and evaluates each `select[]` once for each group of identical hosts. */
export class Demands {
	/** What a request can name. */
	readonly knownNames: ReadonlySet<string>;
	private readonly resources: Resources;
	private readonly byRequest = new Map<string, {request: Request; demands: Map<string, Demand>}>();
	private count = 0;
	private readonly selections = new Map<string, {hosts: Bitset; unknownNames: readonly string[]}>();
	private readonly mostSlots = new Map<Bitset, number>();
	private readonly queueHosts = new Map<string, Bitset>();

	constructor(resources: Resources) {
		this.resources = resources;
		const attributes = resources.site.hosts.flatMap(group => Object.keys(group.attributes ?? {}));
		this.knownNames = new Set([...resources.declaredPools.map(pool => pool.name), ...attributes, 'hname']);
	}

	of(asked: Asked, {hosts: hostList = '', leastLoaded}: Pick<Queue, 'hosts' | 'leastLoaded'> = {}): Demand {
		const alike = this.byRequest.get(asked.request) ?? {request: parseRequest(asked.request), demands: new Map()};
		if (alike.demands.size === 0) this.byRequest.set(asked.request, alike);
		const bounds = `${asked.minHosts} ${asked.maxHosts} ${asked.exclusive} ${asked.requiredHosts} ${leastLoaded} ${hostList}`;
		let demand = alike.demands.get(bounds);
		if (!demand) {
			demand = this.compile(alike.request, asked, this.hostsIn(hostList), leastLoaded);
			alike.demands.set(bounds, demand);
		}
		return demand;
	}

	/** One that any of these meets. */
	anyOf(demands: readonly Demand[]): Demand {
		return {...demands[0], index: this.count++, options: demands.flatMap(({options}) => options), plain: false};
	}

	hostsIn(hostList: string): Bitset {
		const {hosts, everyHost} = this.resources;
		if (!hostList) return everyHost;
		let set = this.queueHosts.get(hostList);
		if (!set) {
			set = emptyBitset(hosts.count);
			for (const host of hosts.find(hostList)) setBit(set, host, true);
			this.queueHosts.set(hostList, set);
		}
		return set;
	}

	private compile(request: Request, asked: Asked, inQueue: Bitset, leastLoaded?: boolean): Demand {
		const unknownNames = new Set<string>();
		const options = request.options.map(sources => {
			const needs = sources.map(source => this.needsOf(source, unknownNames));
			const parts = sources.map((source, index) =>
				this.underSlurm(
					shaped(this.partOf(source, needs[index], inQueue, unknownNames), source, asked),
					asked,
					leastLoaded,
				),
			);
			return {parts, needs: needs.every(part => part.length === 0) ? slotsOnly : needs};
		});
		const parts = options.flatMap(option => option.parts);
		const [{span, sameKeys, eligible}] = parts;
		const plain =
			parts.length === 1 &&
			options[0].needs === slotsOnly &&
			(span === 'any' || span === 'pack') &&
			!sameKeys &&
			!parts[0].choice &&
			!asked.exclusive &&
			asked.minHosts + asked.maxHosts === 0 &&
			eligible.every((word, index) => word === this.resources.everyHost[index]);
		return {
			index: this.count++,
			request,
			options,
			plain,
			needsShared: parts.some(part => part.sharedNeeds.length > 0),
			unknownNames: [...unknownNames],
		};
	}

	/** A request that says how to choose its hosts is placed as it says. */
	private underSlurm(part: Part, {requiredHosts}: Asked, leastLoaded?: boolean): Part {
		const slurm = slurmSchedulerOf(this.resources.site);
		const {span, spanSize, order, sameKeys} = part;
		if (!slurm || span === 'balanced' || (span === 'hosts' && spanSize > 1) || order.length > 0 || sameKeys)
			return part;
		const required = requiredHosts ? this.resources.hosts.find(requiredHosts) : undefined;
		return {...part, choice: leastLoaded || slurm.leastLoaded ? 'leastLoaded' : 'bestFit', required};
	}

	private needsOf({usage}: RequestPart, unknownNames: Set<string>): PoolNeed[] {
		return usage
			.filter(({amount}) => amount > 0)
			.map(({resource, amount, per, duration}) => {
				const pool = this.resources.pool(resource);
				if (!pool.declared) unknownNames.add(resource);
				return {resource, shared: pool.shared, amount, per: per ?? (pool.shared ? 'job' : 'host'), duration, pool};
			});
	}

	private partOf(source: RequestPart, needs: PoolNeed[], inQueue: Bitset, unknownNames: Set<string>): Part {
		const {groups} = this.resources.hosts;
		const selection = source.select && this.select(source.select);
		for (const name of selection?.unknownNames ?? []) unknownNames.add(name);
		const strangers = source.same.filter(name => !this.knownNames.has(name));
		for (const name of strangers) unknownNames.add(name);
		const selected = strangers.length > 0 ? emptyBitset(this.resources.hosts.count) : selection?.hosts;
		const {site} = this.resources;
		const placement = (site.policy === 'site' && site.scheduler?.placement) || site.placement;
		const eligible = selected ? inQueue.map((word, index) => word & selected[index]) : inQueue;
		const own = site.own?.hostOrder && ownHostScore(site.own.hostOrder, this.resources, needs);
		const span = source.span ?? {kind: placement === 'pack' ? 'pack' : 'any'};
		return {
			count: source.count ?? 0,
			inQueue,
			eligible,
			hostNeeds: needs.filter(need => !need.shared && need.per !== 'job'),
			leadNeeds: needs.filter(need => !need.shared && need.per === 'job'),
			sharedNeeds: needs.filter(need => need.shared),
			span: span.kind,
			minHosts: 1,
			maxHosts: Infinity,
			isExclusive: false,
			choice: undefined,
			required: undefined,
			mostSlots: this.mostSlotsIn(eligible),
			spanSize: 'size' in span ? span.size : 1,
			// A load index that the site does not have, such as LSF's r15s, leaves the order alone.
			order: source.order
				.filter(({resource}) => this.knownNames.has(resource) && !this.resources.pool(resource).shared)
				.map(({resource, leastFirst}): OrderKey => {
					const pool = this.resources.pool(resource);
					const attribute = pool.declared ? undefined : groups.map(group => Number(hostValue(group, resource)) || 0);
					return {pool, attribute, sign: leastFirst ? 1 : -1};
				})
				.concat(own ? [{pool: this.resources.slots, own, sign: -1}] : []),
			sameKeys:
				source.same.length > 0
					? groups.map(group => JSON.stringify(source.same.map(name => hostValue(group, name))))
					: undefined,
		};
	}

	private mostSlotsIn(hosts: Bitset): number {
		let most = this.mostSlots.get(hosts);
		if (most !== undefined) return most;
		most = 1;
		const {total} = this.resources.slots;
		for (let word = 0; word < hosts.length; word++) {
			for (let bits = hosts[word]; bits !== 0; bits &= bits - 1) most = Math.max(most, total[lowestMember(word, bits)]);
		}
		this.mostSlots.set(hosts, most);
		return most;
	}

	private select(expression: Expression) {
		const key = JSON.stringify(expression, (name, value) => (name === 'column' ? undefined : value));
		let selection = this.selections.get(key);
		if (!selection) {
			const {hosts, site} = this.resources;
			let readsHostName = false;
			const scope: Scope<number> = {
				field: name => {
					if (!this.knownNames.has(name)) return undefined;
					if (Object.hasOwn(site.shared, name)) return () => site.shared[name];
					if (name !== 'hname') return host => hostValue(hosts.groups[hosts.groupOf[host]], name);
					readsHostName = true;
					return host => hosts.names[host];
				},
			};
			const {evaluate, unknownNames} = compileExpression(expression, scope);
			const byGroup = hosts.groups.map((_, group) => isTrue(evaluate(hosts.groupStarts[group])));
			const passes = (host: number) => (readsHostName ? isTrue(evaluate(host)) : byGroup[hosts.groupOf[host]]);
			selection = {hosts: bitsetOf(hosts.count, passes), unknownNames};
			this.selections.set(key, selection);
		}
		return selection;
	}
}
