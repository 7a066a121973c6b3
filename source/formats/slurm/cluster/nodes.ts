import {InputError} from '../../../base/errors.js';
import {compressHostList, countHostList, expandHostList, MAX_HOSTS} from '../../../base/hostlist.js';
import {getOrInsert} from '../../../base/maps.js';
import {formatCount} from '../../../base/units.js';
import {MAX_TASKS} from '../../../model/job-builder.js';
import type {HostGroup} from '../../../model/site.js';
import {parseGres, resourceName} from '../values.js';
import type {Entry} from './entry.js';
import type {Facts} from './facts.js';
import {countable, tresOf} from './resources.js';

function processorsOf(node: Entry): {cpus: number; threads: number} {
	const count = (name: string) => node.count(name) ?? 1;
	// slurm.conf gives Sockets for each board. scontrol gives them in all, but beside CPUTot.
	const boards = node.count('CPUs') && node.count('Sockets') ? 1 : count('Boards');
	const sockets = boards * (node.count('Sockets') ?? count('SocketsPerBoard'));
	const cores = sockets * count('CoresPerSocket');
	const cpus = node.count('CPUs') ?? tresOf(node, 'CfgTRES').slots ?? cores * count('ThreadsPerCore');
	return {cpus, threads: cpus > cores ? count('ThreadsPerCore') || 1 : 1};
}

/** The slots of a core: 1 where the node counts its cores as its CPUs. */
export const threadsOf = (node: Entry) => processorsOf(node).threads;

function slotsOf(node: Entry): number {
	const {cpus, threads} = processorsOf(node);
	const setAside = (node.count('CoreSpecCount') ?? 0) * threads;
	const slots = node.count('CPUEfctv') ?? cpus - setAside;
	if (slots < 1) throw new InputError('a node needs at least one CPU for jobs', node.place);
	return slots;
}

function shapeOf(node: Entry): Omit<HostGroup, 'name'> {
	const tracked = tresOf(node, 'CfgTRES');
	const mem = node.size('RealMemory') ?? tracked.mem;
	const resources = {...tracked.resources, ...countable(parseGres(node.text('Gres') ?? ''))};
	const features = node.list('Features').map(feature => [resourceName(feature), true]);
	const weight = node.weight('Weight') ?? 1;
	return {
		slots: slotsOf(node),
		...(mem !== undefined && {mem: Math.max(0, mem - (node.size('MemSpecLimit') ?? 0))}),
		...(Object.keys(resources).length > 0 && {resources}),
		...(features.length > 0 && {attributes: Object.fromEntries(features)}),
		...(weight !== 1 && {weight}),
	};
}

/** gres.conf also begins its lines with NodeName, and only says which devices a node's GRES are. */
export const isOfGres = (node: Entry) => Boolean(node.field('File') ?? node.field('AutoDetect'));

/** The nodes that the files declare, and the names for sets of them. */
export class Nodes {
	/** In the order declared. */
	readonly byName = new Map<string, Entry>();
	private readonly sets = new Map<string, string[]>();

	constructor(facts: Facts) {
		const declared = facts.all('node').filter(entry => !isOfGres(entry));
		let listed = 0;
		for (const entry of declared) {
			listed += countHostList(entry.hostList('name') ?? entry.name);
			if (listed > MAX_HOSTS)
				throw new InputError(`more than ${formatCount(MAX_HOSTS)} hosts, which is the limit`, entry.place);
		}
		for (const entry of declared)
			for (const name of expandHostList(entry.name)) this.byName.set(name, this.byName.get(name)?.with(entry) ?? entry);
		for (const [name, node] of this.byName) if (node.says('State', /(?<!dynamic_)future/)) this.byName.delete(name);
		for (const set of facts.all('nodeset')) {
			const features = set.list('Features');
			const having = [...this.byName].filter(([, node]) => node.list('Features').some(own => features.includes(own)));
			this.sets.set(set.name, [...(this.listed(set) ?? []), ...having.map(([name]) => name)]);
		}
	}

	/** The hosts of an entry's `Nodes`, declared or not. Undefined for all of them. */
	listed(entry: Entry, key = 'Nodes'): string[] | undefined {
		if (entry.says(key, /^all$/)) return this.byName.size > 0 ? [...this.byName.keys()] : undefined;
		const list = entry.hostList(key);
		return list ? [...new Set(expandHostList(list).flatMap(name => this.sets.get(name) ?? name))] : [];
	}

	/** Slurm tries the lightest nodes first, and then goes by name, with numbers compared by value. Neighbours that are alike make one group. */
	groups(): HostGroup[] {
		const shapes = new Map<Entry, {shape: Omit<HostGroup, 'name'>; key: string}>();
		let slots = 0;
		const hosts = [...this.byName].map(([name, node]) => {
			const known = getOrInsert(shapes, node, () => {
				const shape = shapeOf(node);
				return {shape, key: JSON.stringify(shape)};
			});
			slots += known.shape.slots;
			if (slots > MAX_TASKS)
				throw new InputError(`more than ${formatCount(MAX_TASKS)} slots, which is the limit`, node.place);
			return {name, order: name.replace(/\d+/g, digits => digits.padStart(20, '0')), ...known};
		});
		hosts.sort(
			(a, b) => (a.shape.weight ?? 1) - (b.shape.weight ?? 1) || (a.order < b.order ? -1 : Number(a.order > b.order)),
		);
		const groups: HostGroup[] = [];
		for (let from = 0, to = 1; from < hosts.length; to++) {
			if (hosts[to]?.key === hosts[from].key) continue;
			groups.push({name: compressHostList(hosts.slice(from, to).map(({name}) => name)), ...hosts[from].shape});
			from = to;
		}
		return groups;
	}
}
