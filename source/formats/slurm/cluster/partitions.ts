import {compressHostList} from '../../../base/hostlist.js';
import {getOrInsert} from '../../../base/maps.js';
import type {PreemptMode, Queue} from '../../../model/site.js';
import {accessOf} from './access.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';
import type {Nodes} from './nodes.js';
import {weightsOf} from './resources.js';
import {isLinear} from './scheduling.js';

const modes: readonly (readonly [word: RegExp, mode: PreemptMode])[] = [
	[/requeue/, 'requeue'],
	[/cancel/, 'cancel'],
	[/suspend/, 'suspend'],
];

export const preemptModeIn = (entry: Entry) => modes.find(([word]) => entry.says('PreemptMode', word))?.[1];

/** `Priority` is the old spelling, which set both. */
const rankOf = (partition: Entry, key: string) => partition.count(key) ?? partition.count('Priority') ?? 1;
const tierOf = (partition: Entry) => rankOf(partition, 'PriorityTier');

/** A queue for each partition, the default first. Its hosts are as listed, whether or not a file declares them. */
export function queuesOf(facts: Facts, nodes: Nodes): Queue[] {
	const {settings} = facts;
	const isDefault = (partition: Entry) => Number(partition.says('Default', /^yes$/));
	const partitions = facts.named('partition').sort((a, b) => isDefault(b) - isDefault(a));
	function modeOf(partition: Entry): PreemptMode | undefined {
		if (!settings.says('PreemptType', /partition_prio/)) return undefined;
		return preemptModeIn(partition.text('PreemptMode') ? partition : settings);
	}
	const givesWholeNodes = isLinear(facts);
	const victims = partitions.filter(modeOf);
	const nodesByPartition = new Map<string, string[]>();
	for (const [host, node] of nodes.byName)
		for (const name of node.list('Partitions')) getOrInsert(nodesByPartition, name, () => []).push(host);
	const queues = partitions.map((partition): Queue => {
		const hosts = nodes.listed(partition);
		const preempts = victims.filter(victim => tierOf(victim) < tierOf(partition)).map(({name}) => name);
		const preemptMode = modeOf(partition);
		const billing = weightsOf(partition, 'TRESBillingWeights');
		const exclusive =
			givesWholeNodes ||
			['OverSubscribe', 'Shared'].some(key => partition.says(key, /exclusive/)) ||
			partition.says('Exclusive', /node|topo/);
		const exclusiveUser = partition.says('ExclusiveUser', /^yes$/) || partition.says('Exclusive', /user/);
		return {
			name: partition.name,
			priority: tierOf(partition),
			factor: rankOf(partition, 'PriorityJobFactor'),
			...(hosts && hosts.length > 0 && {hosts: compressHostList(hosts)}),
			...(preempts.length > 0 && {preempts}),
			...(preemptMode && {preemptMode}),
			...(exclusive && {exclusive}),
			...(exclusiveUser && {exclusiveUser}),
			...(partition.says('LLN', /^yes$/) && {leastLoaded: true}),
			...(billing && {billing}),
			...accessOf(partition),
			...(partition.text('QOS') && {partitionQos: partition.text('QOS')}),
		};
	});
	if (queues.length > 0) return queues;
	return [...nodesByPartition].map(([name, hosts]) => ({name, priority: 1, hosts: compressHostList(hosts)}));
}

/** By partition: the time limit of a job that names none. */
export function defaultTimesOf(facts: Facts): Map<string, number> {
	const timeOf = (partition: Entry) => partition.duration('DefaultTime') || partition.duration('MaxTime') || Infinity;
	return new Map(facts.named('partition').map(partition => [partition.name, timeOf(partition)]));
}
