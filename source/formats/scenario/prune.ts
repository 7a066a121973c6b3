import {Hosts} from '../../model/hosts.js';
import type {Limit, Site} from '../../model/site.js';

export function hasCap({slots, jobs, hosts, mem, time, resources = {}}: Limit): boolean {
	return [slots, jobs, hosts, mem, time, ...Object.values(resources)].some(cap => cap !== undefined);
}

/** The names of its resources, besides slots and memory. */
export function resourcesOf({hosts, shared}: Site): Set<string> {
	return new Set([shared, ...hosts.map(group => group.resources ?? {})].flatMap(amounts => Object.keys(amounts)));
}

/** Where none are declared, any name will do. */
export function isDeclared(wanted: string, declared: readonly {name: string}[] = []): boolean {
	return declared.length === 0 || declared.some(({name}) => name === wanted);
}

/** The site without the windows and caps that mean nothing on the hosts and queues that it has been given. */
export function pruned(site: Site, isPool: boolean): Site {
	if (!site.limits && !site.maintenance) return site;
	const [hosts, resources] = [new Hosts(site.hosts), resourcesOf(site)];
	const maintenance = site.maintenance?.flatMap(window => {
		if (window.hosts === undefined) return window;
		const left = hosts.find(window.hosts);
		return left.length > 0 ? {...window, hosts: hosts.format(left)} : [];
	});
	const limits = site.limits?.flatMap(given => {
		const caps = Object.entries(given.resources ?? {}).filter(([resource]) => resources.has(resource));
		const limit = {
			...given,
			...(isPool && {hosts: undefined, mem: undefined}),
			resources: caps.length > 0 ? Object.fromEntries(caps) : undefined,
			queues: given.queues?.filter(name => isDeclared(name, site.queues)),
			qos: given.qos?.filter(name => isDeclared(name, site.qos)),
		};
		const matchesNone = limit.queues?.length === 0 || limit.qos?.length === 0;
		return hasCap(limit) && !matchesNone && !(isPool && limit.per === 'host') ? limit : [];
	});
	return {...site, ...(limits && {limits}), ...(maintenance && {maintenance})};
}
