import {expandHostList} from '../../../base/hostlist.js';
import type {ClusterText, Entry} from './entry.js';
import {Facts} from './facts.js';
import {isOfGres, Nodes} from './nodes.js';

/** Fields that Slurm works out from each other, so that none holds once one has changed. */
const linked = [
	['cpus', 'boards', 'sockets', 'socketsperboard', 'corespersocket', 'threadspercore', 'corespeccount', 'cpuefctv'],
	['priority', 'prioritytier', 'priorityjobfactor'],
	['exclusive', 'exclusiveuser', 'oversubscribe', 'shared'],
	['allowaccounts', 'denyaccounts'],
	['allowqos', 'denyqos'],
	['defmempercpu', 'defmempernode'],
	['maxmempercpu', 'maxmempernode'],
];

/** Fields that scontrol shows and a slurm.conf has no say in. */
const observed = ['state', 'reason', 'lastbusytime', 'version', 'slurm_version', 'boot_time'];

/** What some files say of the settings and of each node, partition and reservation. */
function subjectsOf(facts: Facts): Map<string, Entry> {
	const nodes = new Nodes(facts);
	const subjects = new Map([['settings', facts.settings]]);
	for (const [name, node] of nodes.byName) subjects.set(`node ${name}`, node);
	for (const entry of [...facts.named('partition'), ...facts.named('reservation')]) {
		// `ALL` and the name of a set change their meaning with the nodes.
		const hosts = {key: 'Nodes', value: String(nodes.listed(entry)), place: entry.place};
		subjects.set(`${entry.kind} ${entry.name}`, entry.copy().set(hosts));
	}
	return subjects;
}

/**
 * Strikes from a file that stays whatever others were changed in, lest it be believed over the change. The rest of it
 * holds, so a file that stands in for itself changes nothing.
 */
function revision(removed: Facts, added: Facts, stayed: Facts): (entry: Entry) => Entry[] {
	// A whole slurm.conf that replaces none is the successor of what scontrol shows.
	const isSuccessor = added.settings.field('ClusterName') && !removed.settings.field('ClusterName');
	const [before, after] = [subjectsOf(isSuccessor ? stayed : removed), subjectsOf(added)];
	const differs = (subject: string, name: string) => before.get(subject)?.text(name) !== after.get(subject)?.text(name);
	function revised(entry: Entry, subject: string): Entry[] {
		if (isSuccessor && entry.kind === 'reservation') return [entry];
		if (!after.has(subject)) return before.has(subject) ? [] : [entry];
		const isChanged = (name: string) => differs(subject, name);
		if (entry.kind === 'reservation' && ['StartTime', 'TimeStart'].some(isChanged)) return [];
		const isStale = (name: string) => {
			if (name === 'name' || (isSuccessor && observed.includes(name))) return false;
			if (name === 'cfgtres') return [...linked[0], 'RealMemory', 'Gres'].some(isChanged);
			if (name === 'jobdefaults') return ['DefCpuPerGPU', 'DefMemPerGPU'].some(isChanged);
			if (name === 'preemptmode' && differs('settings', name)) return true;
			return (linked.find(names => names.includes(name)) ?? [name]).some(isChanged);
		};
		return [entry.copy(name => !isStale(name))];
	}
	return entry => {
		if (entry.kind === 'settings') return revised(entry, 'settings');
		if (entry.kind === 'partition' || entry.kind === 'reservation')
			return revised(entry, `${entry.kind} ${entry.name}`);
		if (entry.kind !== 'node' || isOfGres(entry)) return [entry];
		const named = (value: string) => entry.copy().set({key: 'NodeName', value, place: entry.place}, 'name');
		return expandHostList(entry.name).flatMap(name => revised(named(name), `node ${name}`));
	};
}

/** The facts of `texts`, of which some have come in place of, or beside, those `before`. */
export function revisedFacts(texts: readonly ClusterText[], before: readonly ClusterText[], timeZone: string): Facts {
	const factsOf = (some: readonly ClusterText[]) => new Facts(some, timeZone);
	const removed = before.filter(text => !texts.includes(text));
	const added = texts.filter(text => !before.includes(text));
	const stayed = texts.filter(text => before.includes(text));
	const [old, fresh] = [factsOf(removed), factsOf(added)];
	const revise = revision(old, fresh, factsOf(stayed));
	// An edited copy of slurm.conf may lie in another folder than topology.conf.
	const switches = fresh.all('nearby switch').length > 0 ? [] : old.all('nearby switch');
	return new Facts(texts, timeZone, (entries, text) =>
		before.includes(text) ? entries.flatMap(revise) : [...entries, ...switches],
	);
}
