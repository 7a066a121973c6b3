// What can be told of a replay before it runs.
import type {Change} from '../model/events.js';
import type {JobProfile} from '../model/jobs.js';
import type {Limit} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {mayPreempt} from '../scheduler/rules/preemption.js';

/** Where every job asks only for slots, on any host, no start depends on which hosts the others have. */
export function canCountOnly({site, jobs, changes, interventions, opensAt}: Workload): boolean {
	const asksForHosts = ({request, exclusive, minHosts, maxHosts}: JobProfile) =>
		request || exclusive || minHosts || maxHosts;
	const readsHosts = ({per, hosts}: Limit) => per === 'host' || hosts !== undefined;
	const isPlain =
		!jobs.profiles.some(asksForHosts) &&
		!site.queues.some(({hosts, preempts}) => hosts || preempts) &&
		!site.maintenance &&
		!site.limits?.some(readsHosts);
	return isPlain && changes.length === 0 && !interventions && !opensAt;
}

export function mayRequeue({site, changes, interventions = []}: Workload): boolean {
	const requeues = ({change}: {change: Change}) =>
		change.type === 'HOST_FAIL' || ('settings' in change && !!change.settings.queues);
	return mayPreempt(site) || changes.some(requeues) || interventions.some(requeues);
}
