import {followsRecord} from '../model/site.js';
import type {Workload} from '../model/workload.js';

export function percent(share: number): string {
	if (share > 0 && share < 0.005) return '<1%';
	return share < 1 && share >= 0.995 ? '>99%' : `${Math.round(100 * share)}%`;
}

export function sourceOf({site}: Workload): string {
	return followsRecord(site)
		? 'The record: jobs start when the log says they did'
		: `A simulation under the ${site.policy} policy`;
}

/** A log's users and queues are often numbers, which alone would read as amounts. */
export function groupName(grouping: string, name: string): string {
	return grouping !== 'size' && /^\d+$/.test(name) ? `${grouping} ${name}` : name || '(none)';
}
