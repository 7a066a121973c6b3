import {Hosts} from '../../model/hosts.js';
import type {Limit, Site} from '../../model/site.js';

export function hasCap({slots, jobs, hosts, mem, time, billing, resources = {}, runMinutes = {}}: Limit): boolean {
	const caps = [slots, jobs, hosts, mem, time, billing, ...Object.values(resources), ...Object.values(runMinutes)];
	return caps.some(cap => cap !== undefined);
}

/** The names of its resources, besides slots and memory. */
export function resourcesOf({hosts, shared}: Site): Set<string> {
	return new Set([shared, ...hosts.map(group => group.resources ?? {})].flatMap(amounts => Object.keys(amounts)));
}

/** What billing and priority may give a weight to. */
export const weighableOf = (site: Site) => new Set(['slots', 'mem', 'hosts', ...resourcesOf(site)]);

/** Where none are declared, any name will do. */
export function isDeclared(wanted: string, declared: readonly {name: string}[] = []): boolean {
	return declared.length === 0 || declared.some(({name}) => name === wanted);
}

type Amounts = Readonly<Record<string, number>>;

const only = (known: ReadonlySet<string>, amounts: Amounts = {}) =>
	Object.fromEntries(Object.entries(amounts).filter(([resource]) => known.has(resource)));

const unlessEmpty = (amounts: Amounts) => (Object.keys(amounts).length > 0 ? amounts : undefined);

function prunedLimits(site: Site, weighable: ReadonlySet<string>, isPool: boolean): Limit[] | undefined {
	const [resources, timed] = [resourcesOf(site), new Set([...weighable, 'billing'])];
	return site.limits?.flatMap(given => {
		const limit = {
			...given,
			...(isPool && {hosts: undefined, mem: undefined}),
			resources: unlessEmpty(only(resources, given.resources)),
			...(given.runMinutes && {runMinutes: unlessEmpty(only(timed, given.runMinutes))}),
			queues: given.queues?.filter(name => isDeclared(name, site.queues)),
			qos: given.qos?.filter(name => isDeclared(name, site.qos)),
		};
		const matchesNone = limit.queues?.length === 0 || limit.qos?.length === 0;
		return hasCap(limit) && !matchesNone && !(isPool && limit.per === 'host') ? limit : [];
	});
}

/** The windows or switches that still have a host. */
function onHosts<Entry extends {readonly hosts?: string}>(site: Site, entries: readonly Entry[]): Entry[] {
	const hosts = new Hosts(site.hosts);
	return entries.flatMap(entry => {
		if (entry.hosts === undefined) return entry;
		const left = hosts.find(entry.hosts);
		return left.length > 0 ? {...entry, hosts: hosts.format(left)} : [];
	});
}

/** The site without the windows, switches, weights and caps that mean nothing on the hosts and queues that it has been given. */
export function pruned(site: Site, isPool: boolean): Site {
	const {maintenance, scheduler, priority} = site;
	const weighable = isPool ? new Set(['slots', ...resourcesOf(site)]) : weighableOf(site);
	const limits = prunedLimits(site, weighable, isPool);
	const switches = scheduler?.switches && onHosts(site, scheduler.switches);
	const queues = site.queues.map(queue => {
		const {exclusive, exclusiveUser, ...shared} = queue;
		return {...(isPool ? shared : queue), ...(queue.billing && {billing: only(weighable, queue.billing)})};
	});
	return {
		...site,
		queues,
		...(limits && {limits}),
		...(maintenance && {maintenance: onHosts(site, maintenance)}),
		...(switches && {scheduler: {...scheduler, switches: switches.length > 0 ? switches : undefined}}),
		...(priority?.resourceWeights && {
			priority: {...priority, resourceWeights: only(weighable, priority.resourceWeights)},
		}),
	};
}
