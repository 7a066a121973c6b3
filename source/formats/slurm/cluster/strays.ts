import {compressHostList, expandHostList} from '../../../base/hostlist.js';
import {getOrInsert} from '../../../base/maps.js';
import {quoted} from '../../../base/text.js';
import {plural} from '../../../base/units.js';
import {Hosts} from '../../../model/hosts.js';
import {profileOf} from '../../../model/jobs.js';
import type {Site} from '../../../model/site.js';
import type {Workload} from '../../../model/workload.js';

const someOf = (names: readonly string[]) =>
	`${names.slice(0, 3).map(quoted).join(', ')}${names.length > 3 ? ', …' : ''}`;

/** Hosts that jobs ran on and the cluster lacks. Only the record needs them, and it takes them to be like the largest. */
function withStrayHosts(site: Site, {jobs}: Workload, isRecord: boolean): [Site, ...string[]] {
	const hosts = new Hosts(site.hosts);
	const byList = new Map<number, string[]>([[0, []]]);
	const byQueue = new Map<string, Set<string>>();
	const straysIn = (list: number) => expandHostList(jobs.texts[list]).filter(name => hosts.indexOf(name) === undefined);
	let count = 0;
	for (let job = 0; job < jobs.count; job++) {
		const list = jobs.recordedHosts[job];
		const strays = getOrInsert(byList, list, straysIn);
		if (strays.length === 0) continue;
		count++;
		for (const name of strays) getOrInsert(byQueue, profileOf(jobs, job).queue, () => new Set()).add(name);
	}
	if (count === 0) return [site];
	const names = [...new Set([...byList.values()].flat())].sort();
	const found = `${plural(count, 'job')} ran on ${plural(names.length, 'host')} that the cluster lacks (${someOf(names)})`;
	if (!isRecord) return [site, `${found}; they are placed on the hosts that it has.`];
	const largest = site.hosts.reduce((most, group) => (group.slots > most.slots ? group : most));
	const queues = site.queues.map(queue => {
		const seen = byQueue.get(queue.name);
		return queue.hosts && seen ? {...queue, hosts: [queue.hosts, ...seen].join()} : queue;
	});
	const added = {...largest, name: compressHostList(names)};
	return [{...site, hosts: [...site.hosts, added], queues}, `${found}; each is added as a copy of its largest host.`];
}

function strayQueueNotes({queues}: Site, {jobs}: Workload): string[] {
	if (queues.length === 0) return [];
	const known = new Set(['', ...queues.map(({name}) => name)]);
	const names = [...new Set(jobs.profiles.map(({queue}) => queue))].filter(name => !known.has(name));
	if (names.length === 0) return [];
	const lacks = `The cluster lacks ${plural(names.length, 'queue')} that jobs name (${someOf(names)})`;
	return [`${lacks}; those jobs may use any host, at queue priority 0.`];
}

/** The site that a workload is to run on, and notes on whatever the jobs name that it does not have. */
export function withStrays(site: Site, workload: Workload, isRecord: boolean): [site: Site, ...notes: string[]] {
	return [...withStrayHosts(site, workload, isRecord), ...strayQueueNotes(site, workload)];
}
