import {sum} from '../../base/sum.js';
import {formatAmount, isSized, plural} from '../../base/units.js';
import {isSpent} from '../../explain/idle.js';
import {heldAmounts, lastRoundPlan} from '../../explain/reservations.js';
import {inWindowAt} from '../../explain/windows.js';
import {jobName} from '../../model/job-ids.js';
import {forEachHost, tasksOn} from '../../model/placement.js';
import type {Scene} from '../scene.js';
import {HostState} from './host-state.js';

export interface ResourceTotal {
	readonly name: string;
	readonly used: number;
	readonly total: number;
}

/** Identical hosts `[from, to)`, named by a host list. */
export interface HostGroupView {
	readonly name: string;
	readonly from: number;
	readonly to: number;
}

/** The hosts of the selected job. */
export interface HostMarks {
	/** `job 7 runs on`. */
	readonly lead: string;
	/** `node[01-04]`. */
	readonly where: string;
	/** By host. Absent if that would be all of them, or none. */
	readonly hosts?: Uint8Array;
}

export interface HostsView {
	readonly totals: readonly ResourceTotal[];
	readonly groups: readonly HostGroupView[];
	/** By host. */
	readonly slots: Int32Array;
	readonly used: Int32Array;
	/** Each a `HostState`. */
	readonly states: Uint8Array;
	/** Empty when there are too many hosts for any screen to name. */
	readonly names: readonly string[];
	readonly marks?: HostMarks;
	readonly cursor?: {readonly host: number; readonly name: string; readonly use: string};
	readonly running: number;
	readonly suspended: number;
	/** Over the time played so far, oldest first. Utilization is from 0 to 1. */
	readonly utilization: readonly number[];
	readonly queueLength: readonly number[];
}

const MOST_NAMED = 1000;

function statesOf(scene: Scene): Uint8Array {
	const {cluster} = scene.engine.state;
	const {resources} = cluster;
	const {slots} = resources;
	const counted = resources.declaredPools.filter(pool => !pool.shared && !isSized(pool.name));
	const others = counted.filter(pool => pool !== slots);
	// The plan costs a rehearsal, and only what is free can be held.
	const plan = counted.some(({free}) => free.some(amount => amount > 0)) ? lastRoundPlan(scene) : undefined;
	const held = plan?.reservations.length ? counted.map(pool => heldAmounts(plan, cluster, pool)) : [];
	const isInWindow = inWindowAt(scene.engine.state, scene.engine.now);
	return cluster.status.map((status, host) => {
		if (status) return HostState.Closed;
		if (isInWindow(host)) return HostState.InWindow;
		if (held.some(amounts => amounts[host] > 0)) return HostState.Held;
		if (others.some(({free}) => free[host] > 0) && isSpent(resources, host)) return HostState.Stranded;
		return slots.free[host] < slots.total[host] ? HostState.Busy : HostState.Idle;
	});
}

function marksOf({engine: {state}, outcomes}: Scene, job: number): HostMarks {
	const {scheduler, cluster, jobs} = state;
	const {hosts} = cluster.resources;
	const marked = new Uint8Array(hosts.count);
	const status = outcomes.statusOf(job);
	const attempt = status.state === 'PEND' ? undefined : status.attempt;
	if (attempt) forEachHost(attempt.placement, host => void marked.fill(1, host, host + 1));
	else {
		const suits = scheduler.suitsHost(job);
		for (let host = 0; host < hosts.count; host++) marked[host] = Number(suits(host));
	}
	const list: number[] = [];
	for (let host = 0; host < hosts.count; host++) if (marked[host]) list.push(host);
	const present = state.runOf(job)?.suspension ? 'is suspended on' : 'runs on';
	const verb = attempt ? (status.state === 'RUN' ? present : 'ran on') : 'could use';
	const isAll = list.length === hosts.count;
	const where = isAll ? 'every host' : hosts.formatBriefly(list) || 'no host';
	return {lead: `job ${jobName(jobs, job)} ${verb}`, where, hosts: isAll || list.length === 0 ? undefined : marked};
}

function cursorAt({engine: {state}}: Scene, host: number): HostsView['cursor'] {
	const {hosts, declaredPools} = state.cluster.resources;
	const amounts = declaredPools
		.filter(pool => !pool.shared && pool.total[host] > 0)
		.map(
			({name, total, free}) =>
				`${name} ${formatAmount(name, total[host] - free[host])}/${formatAmount(name, total[host])}`,
		);
	const here = state.runs.filter(run => tasksOn(run, host) > 0);
	return {host, name: hosts.names[host], use: [plural(here.length, 'job'), ...amounts].join('  ')};
}

/** Marks the hosts of `job`, and puts the cursor on `host`. */
export function hostsView(scene: Scene, {job, host}: {job?: number; host?: number} = {}): HostsView {
	const {cluster, runningCount, jobs, scheduler} = scene.engine.state;
	const {hosts, slots, declaredPools} = cluster.resources;
	const capacity = new Int32Array(slots.total);
	const {free} = slots;
	return {
		totals: declaredPools.map(pool => ({
			name: pool.name,
			used: sum(pool.total) - sum(pool.free),
			total: sum(pool.total),
		})),
		groups: hosts.groups.map(({name}, group) => ({
			name,
			from: hosts.groupStarts[group],
			to: hosts.groupStarts[group + 1],
		})),
		slots: capacity,
		used: capacity.map((total, index) => total - free[index]),
		states: statesOf(scene),
		names: hosts.count <= MOST_NAMED ? hosts.names : [],
		marks: job !== undefined && job >= 0 && job < jobs.count ? marksOf(scene, job) : undefined,
		cursor: host !== undefined && host >= 0 && host < hosts.count ? cursorAt(scene, host) : undefined,
		running: runningCount - scheduler.suspendedCount,
		suspended: scheduler.suspendedCount,
		...scene.usage.read(),
	};
}
