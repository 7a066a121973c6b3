import {getOrInsert} from '../../base/maps.js';
import {didYouMean} from '../../base/nearest.js';
import {quoted} from '../../base/text.js';
import type {Site} from '../../model/site.js';
import {findCycle, formatCycle} from './cycle.js';
import {EntryError, type Path} from './entry-error.js';
import {hasCap} from './prune.js';

type Declared = readonly {readonly name: string}[];

/** Every job asks, and the list may be long. */
const declaredNames = new WeakMap<object, Set<string>>();

/** Where none are declared, any name will do. */
export function requireDeclared(kind: string, wanted: string, declared: Declared = [], path: Path = []): void {
	if (declared.length === 0) return;
	const known = getOrInsert(declaredNames, declared, () => new Set(declared.map(({name}) => name)));
	if (known.has(wanted)) return;
	const names = [...known];
	const hint = didYouMean(wanted, names) || `; those declared are ${names.slice(0, 20).join(', ')}`;
	throw new EntryError(`unknown ${kind} ${quoted(wanted)}${hint}`, path);
}

/** Each name's place in its list. */
function placesOf(kind: string, key: string, entries: readonly {readonly name?: string}[]): Map<string, number> {
	const places = new Map<string, number>();
	for (const [index, {name}] of entries.entries()) {
		if (name === undefined) continue;
		if (places.has(name)) throw new EntryError(`${kind} ${quoted(name)} is declared twice`, [key, index, 'name']);
		places.set(name, index);
	}
	return places;
}

function checkQueues({queues}: Site): void {
	const places = placesOf('queue', 'queues', queues);
	for (const [index, {preempts = []}] of queues.entries()) {
		for (const [at, victim] of preempts.entries())
			requireDeclared('queue', victim, queues, ['queues', index, 'preempts', at]);
	}
	const victimsOf = (index: number) => (queues[index].preempts ?? []).map(name => places.get(name) as number);
	const cycle = findCycle(queues.keys(), victimsOf);
	if (!cycle) return;
	const problem = `preemption cycle: ${formatCycle(cycle, index => queues[index].name)}`;
	throw new EntryError(problem, ['queues', cycle[0], 'preempts']);
}

function checkQos({qos = []}: Site): void {
	placesOf('QOS', 'qos', qos);
	for (const [index, {preempts = []}] of qos.entries())
		for (const victim of preempts) requireDeclared('QOS', victim, qos, ['qos', index, 'preempts']);
}

const MAX_ACCOUNT_DEPTH = 100;

function checkDepths(parents: readonly (readonly number[])[]): void {
	for (const index of parents.keys()) {
		for (let [above] = parents[index], depth = 1; above !== undefined; [above] = parents[above]) {
			if (++depth <= MAX_ACCOUNT_DEPTH) continue;
			const problem = `accounts nest more than ${MAX_ACCOUNT_DEPTH} deep, which is the limit`;
			throw new EntryError(problem, ['accounts', index, 'parent']);
		}
	}
}

function checkAccounts({accounts = []}: Site): void {
	const places = placesOf('account', 'accounts', accounts);
	const parents = accounts.map(({parent}, index) => {
		if (parent === undefined) return [];
		requireDeclared('parent account', parent, accounts, ['accounts', index, 'parent']);
		return [places.get(parent) as number];
	});
	const cycle = findCycle(accounts.keys(), index => parents[index]);
	if (cycle) {
		const nameOf = (index: number) => accounts[index].name;
		const kin = cycle.length === 1 ? 'parent' : `ancestor: ${formatCycle(cycle, nameOf)}`;
		throw new EntryError(`account ${quoted(nameOf(cycle[0]))} is its own ${kin}`, ['accounts', cycle[0], 'parent']);
	}
	checkDepths(parents);
}

function checkLimits({limits = [], queues, qos}: Site): void {
	placesOf('limit', 'limits', limits);
	for (const [index, limit] of limits.entries()) {
		if (!hasCap(limit)) {
			const problem = `limit ${quoted(limit.name)} caps nothing: give it slots, jobs, hosts, mem, time or a resource`;
			throw new EntryError(problem, ['limits', index]);
		}
		for (const queue of limit.queues ?? []) requireDeclared('queue', queue, queues, ['limits', index, 'queues']);
		for (const name of limit.qos ?? []) requireDeclared('QOS', name, qos, ['limits', index, 'qos']);
	}
}

function checkWindows({maintenance = []}: Site): void {
	placesOf('window', 'maintenance', maintenance);
	const index = maintenance.findIndex(({from, to}) => to <= from);
	if (index >= 0) throw new EntryError('a window must end after it begins', ['maintenance', index, 'to']);
}

/** That a site's policies agree with each other, whatever its hosts are. */
export function checkPolicies(site: Site): void {
	checkQueues(site);
	checkAccounts(site);
	checkQos(site);
	checkLimits(site);
	checkWindows(site);
}
