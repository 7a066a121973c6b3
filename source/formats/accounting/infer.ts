import {unlessRefused} from '../../base/errors.js';
import {compressHostList, numberStart} from '../../base/hostlist.js';
import {getOrInsert} from '../../base/maps.js';
import {isSized, plural} from '../../base/units.js';
import {MAX_TASKS} from '../../model/job-builder.js';
import type {JobProfile, JobTable} from '../../model/jobs.js';
import {poolHosts} from '../../model/pool.js';
import type {HostGroup, Site} from '../../model/site.js';
import {parseRequest} from '../../request/request.js';
import type {Expression, Usage} from '../../request/syntax.js';
import {INFERRED_ADVICE} from './inferred.js';
import type {NodeLists} from './node-lists.js';
import {Peaks, peakSlots, sweepRecord} from './peaks.js';

export interface Inferred {
	readonly site: Pick<Site, 'hosts' | 'shared' | 'queues'>;
	/** The jobs' profiles, without what such a cluster cannot answer. */
	readonly profiles: readonly JobProfile[];
	readonly note: string;
}

const MOST_MEGABYTES = 2 ** 32;

function inferPool(jobs: JobTable): Inferred {
	const slots = peakSlots(jobs);
	return {
		site: {hosts: poolHosts(slots), shared: {}, queues: []},
		profiles: jobs.profiles.map(profile => ({...profile, request: '', exclusive: false, minHosts: 0, maxHosts: 0})),
		note: `The log names ${jobs.recordedHosts.some(Boolean) ? 'the hosts of only some jobs' : 'no hosts'}, so the cluster is inferred: one pool of at least ${plural(slots, 'slot')}, the most seen in use or asked for. ${INFERRED_ADVICE}`,
	};
}

/** The names in an expression that only joins names; undefined for any other. */
function featuresOf(select: Expression): string[] | undefined {
	if (select.kind === 'name') return [select.name];
	if (select.kind !== 'binary' || (select.operator !== '&&' && select.operator !== '||')) return undefined;
	const [left, right] = [featuresOf(select.left), featuresOf(select.right)];
	return left && right && [...left, ...right];
}

/** A request as an inferred cluster can answer it: a log does not tell what its hosts' attributes are. */
function answerable(text: string): {request: string; usage: readonly Usage[]; features: string[]} {
	const parts = parseRequest(text).options.flat();
	const features = parts.map(({select, same}) => (same.length > 0 ? undefined : select ? featuresOf(select) : []));
	const usage = parts.flatMap(part => part.usage);
	if (features.every(Boolean)) return {request: text, usage, features: features.flatMap(names => names ?? [])};
	const request = text.replace(/\b(?:select|same)\s*\[[^\]]*\]\s*/g, '').trim();
	const isOpen = unlessRefused(() => parseRequest(request))?.options.every(option =>
		option.every(part => !part.select),
	);
	return isOpen ? {request, usage, features: []} : {request: '', usage: [], features: []};
}

function byName(a: string, b: string): number {
	const [cutA, cutB] = [numberStart(a), numberStart(b)];
	const [stemA, stemB] = [a.slice(0, cutA), b.slice(0, cutB)];
	if (stemA !== stemB) return stemA < stemB ? -1 : 1;
	return Number(a.slice(cutA)) - Number(b.slice(cutB)) || a.length - b.length;
}

const isGpu = (resource: string) => /^(?:gpu|ngpus)(?:_|$)/.test(resource);

/** Each host's peak slots and GPUs, and the hosts that each queue was seen using. */
function observe(jobs: JobTable, lists: NodeLists, gpuUsage: readonly (readonly Usage[])[]) {
	const {recordedHosts, recordedTasks, minTasks, profile, profiles} = jobs;
	const hostCount = lists.names.length;
	const slots = new Peaks(hostCount);
	const gpuNames = new Set(gpuUsage.flat().map(({resource}) => resource));
	const gpus = new Map([...gpuNames].sort().map(name => [name, new Peaks(hostCount)]));
	const queues = new Map<string, Set<number>>();
	const queueHosts = profiles.map(({queue}) => getOrInsert(queues, queue, () => new Set()));
	let [job, sign] = [0, 0];
	/** With no sign, the job is taken alone. */
	function count(host: number, tasks: number, position: number): void {
		if (sign === 0) {
			slots.atLeast(host, tasks || 1);
			queueHosts[profile[job]].add(host);
		} else slots.use(host, sign * tasks);
		for (const {resource, amount, per} of gpuUsage[profile[job]]) {
			const taken = per === 'task' ? amount * tasks : per === 'job' && position > 0 ? 0 : amount;
			if (sign === 0) gpus.get(resource)?.atLeast(host, taken);
			else gpus.get(resource)?.use(host, sign * taken);
		}
	}
	for (; job < jobs.count; job++)
		if (recordedHosts[job]) lists.share(recordedHosts[job], Math.max(recordedTasks[job], minTasks[job]), count);
	sweepRecord(jobs, (row, direction) => {
		job = row;
		sign = direction;
		if (recordedHosts[job]) lists.share(recordedHosts[job], recordedTasks[job], count);
	});
	return {slots, gpus, queues};
}

/** Fits in a job that names no hosts: its queue gains the largest other hosts, and only then are hosts made larger. */
function makeRoom(seen: ReturnType<typeof observe>, profile: JobProfile, tasks: number, usage: readonly Usage[]) {
	const {slots, gpus, queues} = seen;
	const hasGpus = (host: number) =>
		usage.every(({resource, amount}) => (gpus.get(resource)?.most[host] ?? 0) >= amount);
	const sum = (hosts: number[]) => hosts.reduce((total, host) => total + slots.most[host], 0);
	function choose(among: Iterable<number>): number[] {
		const ranked = [...among].sort((a, b) => +hasGpus(b) - +hasGpus(a) || slots.most[b] - slots.most[a] || a - b);
		let count = 0;
		for (let total = 0; count < ranked.length && (total < tasks || count < profile.minHosts); count++)
			total += slots.most[ranked[count]];
		return ranked.slice(0, Math.min(count, profile.maxHosts || count));
	}
	const own = queues.get(profile.queue) ?? new Set();
	let hosts = choose(own);
	if (hosts.length < profile.minHosts || sum(hosts) < tasks || !hosts.every(hasGpus)) hosts = choose(slots.most.keys());
	const isShort = sum(hosts) < tasks;
	const share = Math.ceil(tasks / hosts.length);
	// A queue that was never seen running a job has every host already.
	for (const host of own.size > 0 ? hosts : []) own.add(host);
	for (const host of hosts) {
		if (isShort) slots.atLeast(host, share);
		for (const {resource, amount, per} of usage)
			gpus.get(resource)?.atLeast(host, amount * (per === 'task' ? Math.min(slots.most[host], tasks) : 1));
	}
}

/** The hosts seen, at the most seen on each. Whatever else jobs ask for is there in amounts that never run out. */
export function inferCluster(jobs: JobTable, lists: NodeLists, licences: ReadonlySet<string>): Inferred {
	if (!jobs.recordedHosts.some(Boolean)) return inferPool(jobs);
	const requests = new Map(
		[...new Set(jobs.profiles.map(({request}) => request))].map(text => [text, answerable(text)]),
	);
	const asked = jobs.profiles.map(({request}) => requests.get(request) as ReturnType<typeof answerable>);
	const gpuUsage = asked.map(({usage}) => usage.filter(({resource}) => isGpu(resource)));
	const seen = observe(jobs, lists, gpuUsage);
	const widest = new Map<number, number>();
	for (let job = 0; job < jobs.count; job++) {
		if (jobs.recordedHosts[job]) continue;
		widest.set(jobs.profile[job], Math.max(widest.get(jobs.profile[job]) ?? 0, jobs.minTasks[job]));
	}
	const fitted = new Set<string>();
	for (const [profile, tasks] of widest) {
		const {queue, minHosts, maxHosts} = jobs.profiles[profile];
		const kind = JSON.stringify([queue, minHosts, maxHosts, tasks, gpuUsage[profile]]);
		if (!fitted.has(kind)) makeRoom(seen, jobs.profiles[profile], tasks, gpuUsage[profile]);
		fitted.add(kind);
	}

	// No job takes more for each of its slots than this.
	const perSlot = new Map<string, number>();
	for (const {resource, amount} of [...requests.values()].flatMap(({usage}) => usage))
		if (!isGpu(resource)) perSlot.set(resource, Math.max(perSlot.get(resource) ?? 0, Math.ceil(amount)));
	const plenty = (slots: number, isShared: boolean) =>
		[...perSlot]
			.filter(([name]) => licences.has(name) === isShared)
			.map(([name, most]) => [name, Math.min(most * slots, isSized(name) ? MOST_MEGABYTES : MAX_TASKS)] as const);
	const features = [...requests.values()].flatMap(({features}) => features);
	const attributes = features.filter(name => !perSlot.has(name) && !seen.gpus.has(name)).map(name => [name, true]);
	const common = attributes.length > 0 && {attributes: Object.fromEntries(attributes.sort())};

	const {names} = lists;
	const inOrder = (hosts: Iterable<number>) => [...hosts].sort((a, b) => byName(names[a], names[b]));
	const hosts = inOrder(names.keys()).filter(host => seen.slots.most[host] > 0);
	const runs: {names: string[]; key: string; group: Omit<HostGroup, 'name'>}[] = [];
	for (const host of hosts) {
		const slots = Math.min(seen.slots.most[host], MAX_TASKS);
		const gpus = [...seen.gpus].map(([name, {most}]) => [name, most[host]] as const).filter(([, count]) => count > 0);
		const key = `${slots} ${gpus}`;
		if (runs.at(-1)?.key !== key) {
			const {mem, ...resources} = Object.fromEntries([...gpus, ...plenty(slots, false)]);
			const group = {slots, ...(mem && {mem}), ...(Object.keys(resources).length > 0 && {resources}), ...common};
			runs.push({names: [], key, group});
		}
		runs.at(-1)?.names.push(names[host]);
	}
	const total = runs.reduce((sum, run) => sum + run.names.length * run.group.slots, 0);
	const ranUnplaced = jobs.recordedStart.some((start, job) => start >= 0 && !jobs.recordedHosts[job]);
	if (ranUnplaced && peakSlots(jobs) > total) return inferPool(jobs);
	const queues = [...seen.queues.keys(), ...jobs.profiles.map(({queue}) => queue)];
	return {
		site: {
			hosts: runs.map(run => ({name: compressHostList(run.names), ...run.group})),
			shared: Object.fromEntries(plenty(total, true)),
			queues: [...new Set(queues)]
				.filter(Boolean)
				.sort()
				.map(name => {
					const own = seen.queues.get(name) ?? new Set();
					const isAll = own.size === 0 || own.size === hosts.length;
					return {name, priority: 0, ...(!isAll && {hosts: compressHostList(inOrder(own).map(host => names[host]))})};
				}),
		},
		profiles: jobs.profiles.map((profile, at) => {
			const {request} = asked[at];
			const minHosts = widest.has(at) ? Math.min(profile.minHosts, hosts.length) : profile.minHosts;
			return request === profile.request && minHosts === profile.minHosts ? profile : {...profile, request, minHosts};
		}),
		note: `The cluster is inferred from the log: at least ${plural(total, 'slot')} on ${plural(hosts.length, 'host')}, each at the most seen in use. Memory, features and licences never block. ${INFERRED_ADVICE}`,
	};
}
