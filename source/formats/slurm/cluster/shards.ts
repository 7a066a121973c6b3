import type {Hosts} from '../../../model/hosts.js';
import {MAX_TASKS} from '../../../model/job-builder.js';
import {type JobTable, queuesOf} from '../../../model/jobs.js';
import type {Site} from '../../../model/site.js';
import {parseRequest} from '../../../request/request.js';
import {withProfiles, withUsage} from './profiles.js';

/** The GRES that are parts of a GPU. */
const partNames = ['shard', 'mps'];

/** Whether taking it would count against a job in some other way. */
function isCharged({limits = [], queues, priority}: Site, part: string): boolean {
	const amounts = [
		...limits.flatMap(({resources, runMinutes}) => [resources, runMinutes]),
		...queues.map(({billing}) => billing),
		priority?.resourceWeights,
	];
	return amounts.some(each => each?.[part] !== undefined);
}

/** How many parts each GPU of a queue's hosts has, for each kind of host. */
function ratiosIn({queues}: Site, hosts: Hosts, queue: string, part: string): number[] {
	const listed = queues.find(({name}) => name === queue)?.hosts;
	const groups = listed ? new Set(hosts.find(listed).map(host => hosts.groups[hosts.groupOf[host]])) : hosts.groups;
	return [...groups].flatMap(({resources = {}}) => (resources.gpu ? (resources[part] ?? 0) / resources.gpu : []));
}

/** Slurm gives a GPU whole or in parts, never both, so a job that takes it whole takes its parts too. */
export function withGpuParts(given: JobTable, site: Site, hosts: Hosts): [jobs: JobTable, ...notes: string[]] {
	let jobs = given;
	const notes = new Set<string>();
	for (const part of partNames.filter(name => hosts.groups.some(({resources}) => resources?.[name]))) {
		const ratiosByQueue = new Map<string, number[]>();
		const isFree = !isCharged(site, part);
		jobs = withProfiles(jobs, profile => {
			const {kind, options} = parseRequest(profile.request);
			const [gpus, parts] = ['gpu', part].map(name => options[0][0].usage.find(({resource}) => resource === name));
			if (kind !== 'single' || !gpus || parts) return {};
			const ratios = queuesOf(profile).flatMap(queue =>
				ratiosByQueue.getOrInsertComputed(queue, () => ratiosIn(site, hosts, queue, part)),
			);
			if (ratios.every(ratio => ratio === 0)) return {};
			if (!isFree || !Number.isInteger(ratios[0]) || ratios.some(ratio => ratio !== ratios[0])) {
				const cause = isFree ? 'the GPUs of a partition differ in how many they have' : 'it has a limit or a weight';
				notes.add(`A GPU may be given whole while its ${part} is in use, since ${cause}.`);
				return {};
			}
			const amount = Math.min(gpus.amount * ratios[0], MAX_TASKS);
			return {request: withUsage(profile.request, `${part}=${amount}${gpus.per ? `/${gpus.per}` : ''}`)};
		});
	}
	return [jobs, ...notes];
}
