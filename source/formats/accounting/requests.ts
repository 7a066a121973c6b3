import {getOrInsert} from '../../base/maps.js';
import type {JobRecord, Needs} from './job-record.js';

/** The fields of a profile that say where a job can run. */
export interface Shape {
	readonly request: string;
	readonly minHosts: number;
	readonly maxHosts: number;
}

/** Rounded down to whole KB, so that the shares of a full host still fit on it. */
function sizeText(megabytes: number): string {
	return Number.isInteger(megabytes) ? `${megabytes}M` : `${Math.floor(megabytes * 1024)}K`;
}

/** A total is shared among the tasks if their number is sure, else among the hosts, whose number is then fixed. */
function spell({memory, gres = {}, gresPerHost = {}, licences = {}, select}: Needs, tasks: number, hosts: number) {
	const usage = new Map<string, string>();
	let fixesHosts = false;
	if (memory && memory.megabytes > 0) {
		const {megabytes, per} = memory;
		fixesHosts = per === 'job' && tasks === 0;
		const amount = per === 'job' ? megabytes / (tasks || hosts) : megabytes;
		usage.set('mem', sizeText(amount) + (per === 'host' || fixesHosts ? '' : '/task'));
	}
	for (const [name, total] of Object.entries(gres)) {
		if (total === 0) continue;
		usage.set(name, total < hosts ? `${total}/job` : String(Math.floor(total / hosts)));
		fixesHosts = true;
	}
	for (const [name, count] of Object.entries({...gresPerHost, ...licences})) if (count > 0) usage.set(name, `${count}`);
	const amounts = [...usage].map(([name, amount]) => `${name}=${amount}`).join(':');
	const sections = [select && `select[${select}]`, amounts && `rusage[${amounts}]`];
	return {request: sections.filter(Boolean).join(' '), fixesHosts};
}

/** Turns what records ask for into requests, once for each kind of job. */
export class Shapes {
	private readonly spelled = new WeakMap<Needs, Map<number, ReturnType<typeof spell>>>();

	of(record: JobRecord, tasks: number): Shape {
		const {needs, minHosts: asked = 0, allocatedHosts = 0, allocatedTasks} = record;
		const hosts = Math.min(allocatedHosts || asked || 1, tasks);
		const sureTasks = allocatedTasks && allocatedTasks !== tasks ? 0 : tasks;
		const {request = record.request ?? '', fixesHosts = false} = needs ? this.spelling(needs, sureTasks, hosts) : {};
		if (fixesHosts) return {request, minHosts: hosts, maxHosts: hosts};
		if (record.maxHosts) return {request, minHosts: asked || 1, maxHosts: Math.max(record.maxHosts, asked)};
		if (asked > 1) return {request, minHosts: asked, maxHosts: Math.max(asked, allocatedHosts)};
		return {request, minHosts: 0, maxHosts: 0};
	}

	private spelling(needs: Needs, tasks: number, hosts: number) {
		const bySize = getOrInsert(this.spelled, needs, () => new Map());
		// Hosts are at most as many as tasks, so this tells all pairs apart.
		const key = tasks === 0 ? -hosts : (tasks * (tasks + 1)) / 2 + hosts;
		return getOrInsert(bySize, key, () => spell(needs, tasks, hosts));
	}
}

/** The request without its memory. */
export function withoutMemory(request: string): string {
	return request
		.replace(/(rusage\[(?:[^\]]*[:,])?)\s*mem\s*=[^:,\]]*[:,]?/g, '$1')
		.replace(/[:,]\]/g, ']')
		.replace(/\s*rusage\[(?:duration=[^:,\]]*)?\]/g, '');
}
