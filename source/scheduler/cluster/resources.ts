import {sum} from '../../base/sum.js';
import {capacityOf, Hosts} from '../../model/hosts.js';
import {amountOn, type Need, type Placement, RANGE} from '../../model/placement.js';
import type {Site} from '../../model/site.js';
import type {SpeedUps} from '../speed-ups/switches.js';
import {type Bitset, bitsetOf} from './bitset.js';
import {Pool} from './pool.js';

export type AmountVisitor = (pool: Pool, host: number, amount: number, duration: number) => void;
export type StretchVisitor = (pool: Pool, from: number, to: number, amount: number, duration: number) => void;

/** What a site has: its hosts, and a pool for each resource. */
export class Resources {
	readonly site: Site;
	readonly hosts: Hosts;
	readonly everyHost: Bitset;
	readonly pools = new Map<string, Pool>();
	readonly slots: Pool;
	readonly totalSlots: number;
	/** Whether jobs are given a count of slots and no hosts. */
	readonly countsOnly: boolean;

	constructor(
		site: Site,
		readonly speedUps: SpeedUps,
	) {
		this.countsOnly = speedUps.slotCounting;
		this.site = site;
		this.hosts = new Hosts(site.hosts);
		this.everyHost = bitsetOf(this.hosts.count, () => true);
		this.slots = this.pool('slots');
		this.totalSlots = sum(this.slots.total);
		for (const group of site.hosts) {
			if (group.mem !== undefined) this.pool('mem');
			for (const name of Object.keys(group.resources ?? {})) this.pool(name);
		}
		for (const [name, amount] of Object.entries(site.shared)) {
			this.pools.set(name, new Pool(this, name, Float64Array.of(amount), true, true));
		}
	}

	pool(name: string): Pool {
		let pool = this.pools.get(name);
		if (!pool) {
			const {groups, groupStarts, count} = this.hosts;
			const capacities = groups.map(group => capacityOf(group, name));
			const total = new Float64Array(count);
			for (const [group, capacity] of capacities.entries())
				total.fill(capacity ?? 0, groupStarts[group], groupStarts[group + 1]);
			pool = new Pool(
				this,
				name,
				total,
				false,
				capacities.some(capacity => capacity !== undefined),
			);
			this.pools.set(name, pool);
		}
		return pool;
	}

	get declaredPools(): Pool[] {
		return [...this.pools.values()].filter(pool => pool.declared);
	}

	/**
	 * Visits what a placement takes other than slots, by neighbouring hosts that each give the same amount.
	 * A shared resource is visited as its pool's one entry, or with `onHosts`, where it is used.
	 */
	forEachStretch({ranges, needs}: Placement, visit: StretchVisitor, onHosts = false): void {
		for (let part = 0; part < needs.length; part++) {
			for (let index = 0; index < needs[part].length; index++) {
				const need: Need & {pool?: Pool} = needs[part][index];
				// A running job's needs may have been compiled for other settings.
				const pool = need.pool?.owner === this ? need.pool : this.pool(need.resource);
				for (let at = 0; at < ranges.length; at += RANGE) {
					if (ranges[at + 3] !== part) continue;
					const hosts = need.per === 'job' ? 1 : ranges[at + 1];
					const amount = amountOn(need, ranges[at + 2], true);
					if (pool.shared && !onHosts) visit(pool, 0, 1, amount * hosts, need.duration);
					else visit(pool, ranges[at], ranges[at] + hosts, amount, need.duration);
					if (need.per === 'job') break;
				}
			}
		}
	}

	/** The same, host by host. */
	forEachAmount(placement: Placement, visit: AmountVisitor, onHosts = false): void {
		const visitEach: StretchVisitor = (pool, from, to, amount, duration) => {
			for (let host = from; host < to && amount > 0; host++) visit(pool, host, amount, duration);
		};
		this.forEachStretch(placement, visitEach, onHosts);
	}

	/** Visits all that a placement takes. */
	forEachShare(placement: Placement, visit: AmountVisitor): void {
		const {ranges} = placement;
		for (let at = 0; at < ranges.length; at += RANGE) {
			for (let host = ranges[at], end = host + ranges[at + 1]; host < end; host++)
				visit(this.slots, host, ranges[at + 2], Infinity);
		}
		this.forEachAmount(placement, visit);
	}
}
