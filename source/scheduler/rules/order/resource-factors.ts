import {getOrInsert} from '../../../base/maps.js';
import {sum} from '../../../base/sum.js';
import {type JobTable, profileOf} from '../../../model/jobs.js';
import {parseRequest} from '../../../request/request.js';
import type {RequestPart} from '../../../request/syntax.js';
import type {Resources} from '../../cluster/resources.js';

/** What jobs ask for, as Slurm's `ReqTRES` has it. */
export class Asked {
	private readonly parts = new Map<string, readonly RequestPart[]>();

	constructor(
		private readonly jobs: JobTable,
		private readonly leastTasksOf: (job: number) => number,
	) {}

	tasks(job: number): number {
		return profileOf(this.jobs, job).askedTasks || this.leastTasksOf(job);
	}

	hosts(job: number): number {
		const {askedHosts, minHosts} = profileOf(this.jobs, job);
		return askedHosts || Math.max(1, minHosts);
	}

	/** Of alternatives, the first counts. */
	amount(job: number, name: string, isShared: boolean): number {
		if (name === 'slots') return this.tasks(job);
		if (name === 'hosts') return this.hosts(job);
		const parts = getOrInsert(this.parts, profileOf(this.jobs, job).request, text => parseRequest(text).options[0]);
		let total = 0;
		for (const {count, usage} of parts) {
			for (const {resource, amount, per = isShared ? 'job' : 'host'} of usage) {
				if (resource !== name) continue;
				total += amount * (per === 'job' ? 1 : per === 'host' ? this.hosts(job) : (count ?? this.tasks(job)));
			}
		}
		return total;
	}
}

function hostsIn({site, hosts}: Resources, queue: string): readonly number[] {
	const hostList = site.queues.find(each => each.name === queue)?.hosts;
	return hostList ? hosts.find(hostList) : Array.from({length: hosts.count}, (_, host) => host);
}

export const mayBeAllottedMore = ({site}: Resources, {profiles}: JobTable) =>
	site.queues.some(({exclusive}) => exclusive) || profiles.some(({askedTasks, exclusive}) => askedTasks || exclusive);

/** The slots that a job would get on idle hosts of a queue. Whole hosts are taken to be its smallest. */
export function allottedSlots(resources: Resources, jobs: JobTable, asked: Asked, tasksOf: (job: number) => number) {
	const exclusive = new Set(resources.site.queues.filter(queue => queue.exclusive).map(({name}) => name));
	const sizes = new Map<string, number>();
	const findSize = (queue: string) =>
		hostsIn(resources, queue).reduce((least, host) => Math.min(least, resources.slots.total[host] || least), Infinity);
	return (job: number, queue: string): number => {
		const isWhole = profileOf(jobs, job).exclusive || exclusive.has(queue);
		const size = isWhole ? getOrInsert(sizes, queue, findSize) : Infinity;
		return size === Infinity ? tasksOf(job) : size * Math.max(asked.hosts(job), Math.ceil(tasksOf(job) / size));
	};
}

function totalIn(resources: Resources, queue: string, name: string): number {
	const {site, pools} = resources;
	if (Object.hasOwn(site.shared, name)) return site.shared[name];
	const members = hostsIn(resources, queue);
	return name === 'hosts' ? members.length : sum(Float64Array.from(members, host => pools.get(name)?.total[host] ?? 0));
}

/** How much of a resource a job asks for: as it is, or over all that a queue has. */
export function resourceFactor(resources: Resources, asked: Asked, name: string, isRaw: boolean) {
	const isShared = Object.hasOwn(resources.site.shared, name);
	const totals = new Map<string, number>();
	const findTotal = (queue: string) => totalIn(resources, queue, name);
	return (job: number, queue: string): number => {
		const total = isRaw ? 1 : getOrInsert(totals, queue, findTotal);
		return total > 0 ? asked.amount(job, name, isShared) / total : 0;
	};
}
