import {InputError} from '../../../base/errors.js';
import {compressHostList, expandHostList} from '../../../base/hostlist.js';
import {quoted} from '../../../base/text.js';
import type {NetworkSwitch} from '../../../model/slurm-settings.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';

const MAX_LEVELS = 100;

const namesIn = (entry: Entry, key: string) => {
	const list = entry.hostList(key);
	return list ? expandHostList(list) : [];
};

/** In the order listed. A topology.conf that was given is believed over the one that lies beside slurm.conf. */
export function switchesOf(facts: Facts): NetworkSwitch[] {
	if (facts.hasSettings && !facts.settings.says('TopologyPlugin', /tree/)) return [];
	const entries = facts.named(facts.all('switch').length > 0 ? 'switch' : 'nearby switch');
	if (facts.hasSettings && entries.length === 0)
		facts.notes.push('Nodes are chosen without regard to switches, since no file gives topology.conf.');
	const byName = new Map(entries.map(entry => [entry.name, entry]));
	const known = new Map<Entry, {hosts: string[]; level: number}>();
	function resolved(entry: Entry, above: readonly Entry[]): {hosts: string[]; level: number} {
		if (above.includes(entry)) throw new InputError(`switch ${quoted(entry.name)} is below itself`, entry.place);
		if (above.length > MAX_LEVELS) throw new InputError(`${MAX_LEVELS} levels of switches is the limit`, entry.place);
		return known.getOrInsertComputed(entry, () => {
			if (!entry.field('Nodes') && !entry.field('Switches'))
				throw new InputError(`switch ${quoted(entry.name)} needs Nodes or Switches`, entry.place);
			if (!entry.text('Switches')) return {hosts: namesIn(entry, 'Nodes'), level: 0};
			const below = namesIn(entry, 'Switches').map(name => {
				const child = byName.get(name);
				if (!child) throw new InputError(`Switches names ${quoted(name)}, which no line declares`, entry.place);
				return resolved(child, [...above, entry]);
			});
			const level = 1 + below.reduce((highest, child) => Math.max(highest, child.level), 0);
			return {hosts: [...new Set(below.flatMap(({hosts}) => hosts))], level};
		});
	}
	return entries.flatMap(entry => {
		const {hosts, level} = resolved(entry, []);
		return hosts.length > 0 ? {name: entry.name, hosts: compressHostList(hosts), level} : [];
	});
}
