import {expandHostList} from '../../base/hostlist.js';
import type {JobProfile} from '../../model/jobs.js';
import type {Site} from '../../model/site.js';

/** The profiles without the queues, reservations and hosts that they ask for and that nothing describes. */
export function withKnownNames(profiles: readonly JobProfile[], cluster: Partial<Site> = {}): readonly JobProfile[] {
	if (!profiles.some(profile => profile.queues || profile.reservation || profile.requiredHosts)) return profiles;
	const queues = new Set([...(cluster.queues ?? []).map(({name}) => name), ...profiles.map(({queue}) => queue)]);
	const windows = new Set(cluster.maintenance?.map(({name}) => name));
	const hosts = new Set(cluster.hosts?.flatMap(({name}) => expandHostList(name)));
	return profiles.map(profile => {
		const listed = profile.queues.split(',').filter(name => queues.has(name));
		const hasHosts = profile.requiredHosts && expandHostList(profile.requiredHosts).every(name => hosts.has(name));
		return {
			...profile,
			queues: listed.length > 1 ? listed.join() : '',
			reservation: windows.has(profile.reservation) ? profile.reservation : '',
			requiredHosts: hasHosts ? profile.requiredHosts : '',
		};
	});
}
