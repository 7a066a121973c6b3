import {parseTime} from '../../../base/clock.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';
import type {Nodes} from './nodes.js';

/** A time in which a host takes no new job. Either end may be infinite. */
export interface Outage {
	readonly host: string;
	readonly from: number;
	readonly to: number;
}

/** A node that is powered down to save energy is woken for a job, so it counts as open. */
const isOut = (entry: Entry) => entry.says('State', /(?<!power(ed|ing)?_)down|drain|drng|fail|inval/);

/** Flags that only a look at a node shows. One that is powered down or waking does not respond either. */
const isSilent = (node: Entry) =>
	node.says('State', /not_responding|\*|reboot_issued/) && !node.says('State', /power|[~#%]/);

/** In Unix time. */
export function outagesOf(facts: Facts, nodes: Nodes): Outage[] {
	const {timeZone} = facts;
	const outages: Outage[] = [];
	const lastEnds = new Map<string, number>();
	for (const event of facts.all('event')) {
		if (event.text('name') === undefined || (event.field('State') && !isOut(event))) continue;
		const from = event.time('TimeStart', timeZone) ?? -Infinity;
		const to = event.time('TimeEnd', timeZone) ?? Infinity;
		for (const host of nodes.listed(event, 'name') ?? []) {
			outages.push({host, from, to});
			lastEnds.set(host, Math.max(to, lastEnds.get(host) ?? to));
		}
	}
	for (const [host, node] of nodes.byName) {
		if (!isOut(node) && !isSilent(node)) continue;
		const since = /@([\dT:-]+)\]/.exec(node.text('Reason') ?? '')?.[1] ?? node.text('LastBusyTime') ?? '';
		const from = parseTime(since, {epoch: 0, timeZone}) ?? -Infinity;
		// The events know when it ended, which a look at the node cannot.
		if ((lastEnds.get(host) ?? -Infinity) <= from) outages.push({host, from, to: Infinity});
	}
	for (const entry of facts.all('outage'))
		for (const host of nodes.listed(entry, 'name') ?? []) outages.push({host, from: -Infinity, to: Infinity});
	return outages;
}
