import {unlessRefused} from '../../base/errors.js';
import {getOrInsert} from '../../base/maps.js';
import {parseRequest} from '../../request/request.js';
import type {JobRecord, Needs} from './job-record.js';

/** The fields of a profile that say where a job can run. */
export interface Shape {
	readonly request: string;
	readonly minHosts: number;
	readonly maxHosts: number;
	/** Whether a part that the request language cannot hold has been left out. */
	readonly isPartial: boolean;
}

/** Rounded down to whole KB, so that the shares of a full host still fit on it. */
function sizeText(megabytes: number): string {
	return Number.isInteger(megabytes) ? `${megabytes}M` : `${Math.floor(megabytes * 1024)}K`;
}

/** A total is shared among the tasks if their number is sure, else among the hosts, whose number is then fixed. */
function spell(needs: Needs, tasks: number, hosts: number, isReadable: (request: string) => boolean) {
	const {memory, gres = {}, gresPerHost = {}, gresPerTask = {}, licences = {}} = needs;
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
	for (const [name, count] of Object.entries(gresPerTask)) usage.set(name, `${count}/task`);
	const amounts = [...usage].map(([name, amount]) => `${name}=${amount}`);
	const conditions = [needs.select ?? '', needs.hosts ?? ''].filter(Boolean);
	const whole = requestOf(conditions, amounts);
	if (isReadable(whole)) return {request: whole, fixesHosts, isPartial: false};
	const kept = amounts.filter(amount => isReadable(requestOf([], [amount])));
	const request = requestOf(
		conditions.filter(condition => isReadable(requestOf([condition], kept))),
		kept,
	);
	return {request, fixesHosts, isPartial: true};
}

function requestOf(conditions: readonly string[], amounts: readonly string[]): string {
	const select = conditions.map(each => (conditions.length > 1 && each.includes('||') ? `(${each})` : each));
	const sections = [
		select.length > 0 && `select[${select.join(' && ')}]`,
		amounts.length > 0 && `rusage[${amounts.join(':')}]`,
	];
	return sections.filter(Boolean).join(' ');
}

/** Turns what records ask for into requests, once for each kind of job. */
export class Shapes {
	private readonly spelled = new WeakMap<Needs, Map<number, ReturnType<typeof spell>>>();
	private readonly readable = new Map<string, boolean>();

	readonly isReadable = (request: string): boolean =>
		getOrInsert(this.readable, request, () => unlessRefused(() => parseRequest(request)) !== undefined);

	of(record: JobRecord, tasks: number): Shape {
		const {needs, minHosts: asked = 0, allocatedHosts = 0, allocatedTasks} = record;
		const hosts = Math.min(allocatedHosts || asked || 1, tasks);
		const sureTasks = allocatedTasks && allocatedTasks !== tasks ? 0 : tasks;
		const spelled = needs && this.spelling(needs, sureTasks, hosts);
		const isPartial = spelled?.isPartial ?? false;
		const rest = spelled?.request ?? record.request ?? '';
		const request = record.span ? `${rest} span[${record.span}]`.trim() : rest;
		if (spelled?.fixesHosts) return {request, minHosts: hosts, maxHosts: hosts, isPartial};
		if (record.maxHosts) return {request, minHosts: asked || 1, maxHosts: Math.max(record.maxHosts, asked), isPartial};
		if (asked > 1) return {request, minHosts: asked, maxHosts: Math.max(asked, allocatedHosts), isPartial};
		return {request, minHosts: 0, maxHosts: 0, isPartial};
	}

	private spelling(needs: Needs, tasks: number, hosts: number) {
		const bySize = getOrInsert(this.spelled, needs, () => new Map());
		// Hosts are at most as many as tasks, so this tells all pairs apart.
		const key = tasks === 0 ? -hosts : (tasks * (tasks + 1)) / 2 + hosts;
		return getOrInsert(bySize, key, () => spell(needs, tasks, hosts, this.isReadable));
	}
}

/** The request without what it takes of a resource, whose name must be a plain word. */
export function withoutResource(request: string, name: string): string {
	return request
		.replace(new RegExp(String.raw`(rusage\[(?:[^\]]*[:,])?)\s*${name}\s*=[^:,\]]*[:,]?`, 'g'), '$1')
		.replace(/[:,]\]/g, ']')
		.replace(/\s*rusage\[(?:duration=[^:,\]]*)?\]/g, '')
		.trim();
}
