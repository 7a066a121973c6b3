import {slotsOf} from '../../../model/pool.js';
import type {Site} from '../../../model/site.js';
import {parseLicences} from '../values.js';
import {hasSameAccess} from './access.js';
import {accountsOf} from './accounts.js';
import {type Allotment, allotmentsOf} from './allotments.js';
import type {ClusterText} from './entry.js';
import {Facts} from './facts.js';
import {limitsOf} from './limits.js';
import {Nodes} from './nodes.js';
import {type Outage, outagesOf} from './outages.js';
import {defaultTimesOf, queuesOf} from './partitions.js';
import {priorityOf} from './priority.js';
import {qosOf} from './qos.js';
import {windowsOf} from './reservations.js';
import {countable} from './resources.js';
import {revisedFacts} from './revision.js';
import {countsMemory, schedulerOf} from './scheduling.js';
import {unmodelledNote} from './unmodelled.js';

/** What Slurm's own files say of a cluster. `withSlurmCluster` puts a workload on it. */
export interface SlurmCluster {
	/** Only the keys that the files speak of. Windows are in Unix time; a host list may name hosts that are not declared. */
	readonly site: Partial<Site>;
	readonly outages: readonly Outage[];
	readonly countsMemory: boolean;
	/** `JobRequeue`. */
	readonly requeues: boolean;
	readonly allotments: ReadonlyMap<string, Allotment>;
	readonly defaultTimes: ReadonlyMap<string, number>;
	/** The caps on time that a stand-in lowers, by name. They are meant to refuse jobs that the log shows running. */
	readonly loweredCaps: readonly string[];
	/** Likewise the partitions whose state or access lists a stand-in changes. */
	readonly changedAccess: readonly string[];
	readonly notes: readonly string[];
}

/**
 * Reads slurm.conf and the output of scontrol and sacctmgr, in any order, and passes over any other text.
 * `timeZone` is that of the times in them. `before` are the files as they were without stand-ins.
 */
export function readSlurmCluster(
	texts: readonly ClusterText[],
	timeZone = 'UTC',
	before?: readonly ClusterText[],
): SlurmCluster {
	const facts = before ? revisedFacts(texts, before, timeZone) : new Facts(texts, timeZone);
	const nodes = new Nodes(facts);
	const hosts = nodes.groups();
	const parts = {
		hosts,
		shared: countable(parseLicences(facts.settings.text('Licenses') ?? '')),
		queues: queuesOf(facts, nodes),
		scheduler: schedulerOf(facts),
		priority: priorityOf(facts),
		accounts: accountsOf(facts),
		qos: qosOf(facts),
		limits: limitsOf(facts),
		maintenance: windowsOf(facts, nodes, slotsOf(hosts)),
	};
	const replaced = before?.some(text => !texts.includes(text)) && new Facts(before, timeZone);
	const capsBefore = replaced && new Map(limitsOf(replaced).map(({name, time}) => [name, time]));
	const lowered = parts.limits.filter(
		({name, time = Infinity}) => capsBefore && time < (capsBefore.get(name) ?? Infinity),
	);
	const queuesBefore = replaced && new Map(queuesOf(replaced, new Nodes(replaced)).map(queue => [queue.name, queue]));
	const changed = parts.queues.filter(queue => queuesBefore && !hasSameAccess(queue, queuesBefore.get(queue.name)));
	return {
		site: Object.fromEntries(Object.entries(parts).filter(([, part]) => Object.keys(part ?? {}).length > 0)),
		outages: outagesOf(facts, nodes),
		countsMemory: countsMemory(facts),
		requeues: facts.settings.count('JobRequeue') !== 0,
		allotments: allotmentsOf(facts, nodes),
		defaultTimes: defaultTimesOf(facts),
		loweredCaps: lowered.map(({name}) => name),
		changedAccess: changed.map(({name}) => name),
		notes: [...facts.notes, ...unmodelledNote(facts)],
	};
}
