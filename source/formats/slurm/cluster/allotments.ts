import {Entry} from './entry.js';
import type {Facts} from './facts.js';
import {type Nodes, threadsOf} from './nodes.js';

/** What a partition gives a job beyond what it asks for. Memory is in MB. */
export interface Allotment {
	/** The slots of a core, where cores are given whole and all its nodes agree; else 1. */
	readonly threads: number;
	readonly defaultMemory?: {readonly amount: number; readonly per: 'task' | 'host'};
	readonly memoryPerGpu?: number;
	readonly slotsPerGpu?: number;
	readonly mostMemoryPerSlot?: number;
}

/** scontrol gathers the defaults for GPUs in one field. */
function withJobDefaults(entry: Entry): Entry {
	const {place} = entry.field('JobDefaults') ?? entry;
	const gathered = new Entry(entry.kind, entry.place);
	for (const item of entry.list('JobDefaults')) {
		const [key, value = ''] = item.split('=');
		gathered.set({key, value, place});
	}
	return gathered.with(entry);
}

function defaultMemoryIn(entry: Entry): Allotment['defaultMemory'] {
	const [perTask, perHost] = [entry.size('DefMemPerCPU'), entry.size('DefMemPerNode')];
	if (perTask) return {amount: perTask, per: 'task'};
	return perHost ? {amount: perHost, per: 'host'} : undefined;
}

/** By partition; under the empty name, for a queue that is none. */
export function allotmentsOf(facts: Facts, nodes: Nodes): Map<string, Allotment> {
	const settings = withJobDefaults(facts.settings);
	const threadsByNode = new Map([...new Set(nodes.byName.values())].map(node => [node, threadsOf(node)]));
	function allotmentOf(own: Entry, hosts = [...nodes.byName.keys()]): Allotment {
		const select = own.says('SelectTypeParameters', /cr_/) ? own : settings;
		const givesCores = facts.hasSettings && !select.says('SelectTypeParameters', /cr_cpu/);
		const threads = new Set(hosts.flatMap(host => threadsByNode.get(nodes.byName.get(host) as Entry) ?? []));
		if (givesCores && threads.size > 1 && own !== settings)
			facts.unmodelled.add('whole cores in a partition whose nodes differ in ThreadsPerCore');
		const capping = own.size('MaxMemPerCPU') || own.size('MaxMemPerNode') ? own : settings;
		return {
			threads: givesCores && threads.size === 1 ? [...threads][0] : 1,
			defaultMemory: defaultMemoryIn(own) ?? defaultMemoryIn(settings),
			memoryPerGpu: own.size('DefMemPerGPU') || settings.size('DefMemPerGPU'),
			slotsPerGpu: own.count('DefCpuPerGPU') || settings.count('DefCpuPerGPU'),
			mostMemoryPerSlot: capping.size('MaxMemPerCPU'),
		};
	}
	const partitions = facts
		.named('partition')
		.map(partition => [partition.name, allotmentOf(withJobDefaults(partition), nodes.listed(partition))] as const);
	return new Map([['', allotmentOf(settings)], ...partitions]);
}

export const allotmentIn = (allotments: ReadonlyMap<string, Allotment>, queue: string) =>
	allotments.get(queue) ?? (allotments.get('') as Allotment);
