import {getOrInsert} from '../../base/maps.js';
import type {JobRecord, Needs} from '../accounting/job-record.js';
import type {Input} from '../reader.js';
import {NamedHosts} from './named-hosts.js';
import type {Submission} from './submit-line.js';

type Amounts = Readonly<Record<string, number>>;

/**
 * Completes a job's request from its submit line, and from what it was given. A script's own options are in neither,
 * and a job can be changed while it waits, so the submit line is believed only where the allocation bears it out.
 */
export class JobRequests {
	private readonly namedHosts = new NamedHosts();
	private readonly completed = new WeakMap<Needs, Map<string, Needs>>();
	/** The GRES and licences that the cluster has; undefined if it is to be inferred. */
	private readonly offered: ReadonlySet<string> | undefined;

	constructor({hosts, shared}: Input['cluster'] = {}) {
		this.offered =
			hosts && new Set([shared, ...hosts.map(host => host.resources)].flatMap(each => Object.keys(each ?? {})));
	}

	/** `megabytes` and `nodeList` are what it was given. */
	complete(record: JobRecord, whole?: Submission, megabytes?: number, nodeList?: string): void {
		const {id, requestedTasks: asked = 0, allocatedTasks: allocated = 0} = record;
		// The options before the first colon are those of a heterogeneous job's first component.
		const submission = typeof id === 'string' && /\+[1-9]/.test(id) ? undefined : whole;
		// Whole cores, whole nodes and `MaxMemPerCPU` give a job more CPUs than it asks for, and would again.
		const isEnlarged = allocated > asked && !record.exclusive && !record.maxTasks;
		record.span = undefined;
		if (isEnlarged) {
			record.requestedTasks = allocated;
			record.maxHosts ??= record.allocatedHosts;
		} else if (!submission) return;
		const tasks = asked / (submission?.cpusPerTask || 1);
		if (submission && !record.maxTasks && Number.isInteger(tasks)) this.keepTasksWhole(record, submission, tasks);
		const hosts = submission ? this.hostCondition(record, submission, nodeList) : '';
		const {needs} = record;
		if (!needs || !(isEnlarged || submission?.needsKey || hosts)) return;
		const key = [
			submission?.needsKey,
			tasks,
			asked,
			allocated,
			record.allocatedHosts ?? record.minHosts,
			megabytes,
			hosts,
		].join('\n');
		record.needs = getOrInsert(
			getOrInsert(this.completed, needs, () => new Map()),
			key,
			() => ({
				...needs,
				...(submission && this.withUntracked(needs, submission, tasks)),
				memory: memoryOf(record, submission, megabytes),
				hosts,
			}),
		);
	}

	/** A task's CPUs are on one host. */
	private keepTasksWhole(record: JobRecord, {cpusPerTask, tasksPerHost}: Submission, tasks: number): void {
		const {requestedTasks: slots = 0, allocatedHosts, minHosts = 1} = record;
		const hosts = allocatedHosts || minHosts;
		if (hosts > tasks || !(cpusPerTask || tasksPerHost)) return;
		if (tasks === 1) record.maxHosts = slots > 1 ? 1 : record.maxHosts;
		// The sizes of inferred hosts are too rough to hold a job to.
		else if (this.offered === undefined || slots % tasks !== 0) return;
		else if (tasksPerHost && tasksPerHost * hosts === tasks) record.span = `ptile=${slots / hosts}`;
		else if (slots > tasks) record.span = `block=${slots / tasks}`;
	}

	private hostCondition(record: JobRecord, {wantedHosts, excludedHosts}: Submission, nodeList?: string): string {
		if (!wantedHosts && !excludedHosts) return '';
		const {namedHosts} = this;
		const [wanted, excluded] = [namedHosts.namesIn(wantedHosts), namedHosts.namesIn(excludedHosts)];
		const used = record.neverStarted ? [] : [...namedHosts.namesIn(nodeList)];
		// Slurm adds other hosts to those that are wanted if the job needs them.
		const mostHosts = record.maxHosts ?? record.requestedTasks ?? Infinity;
		const isWithin = used.length > 0 ? used.every(name => wanted.has(name)) : mostHosts <= wanted.size;
		if (wantedHosts && isWithin) return namedHosts.among(wantedHosts);
		const isKeptOff = excluded.size > 0 && !used.some(name => excluded.has(name));
		return excludedHosts && isKeptOff ? namedHosts.outside(excludedHosts) : '';
	}

	private withUntracked(needs: Needs, {needs: submitted, gpusPerTask}: Submission, tasks: number): Needs {
		const tracked = {...needs.gres, ...needs.gresPerHost, ...needs.licences};
		const isMissing = (name: string) => !Object.hasOwn(tracked, name) && (this.offered?.has(name) ?? true);
		const missing = (amounts: Amounts = {}, times = 1): Amounts =>
			Object.fromEntries(
				Object.entries(amounts).flatMap(([name, amount]) => (isMissing(name) ? [[name, amount * times]] : [])),
			);
		return {
			gres: {...needs.gres, ...missing(gpusPerTask, Math.ceil(tasks)), ...missing(submitted.gres)},
			gresPerHost: {...needs.gresPerHost, ...missing(submitted.gresPerHost)},
			licences: {...needs.licences, ...missing(submitted.licences)},
		};
	}
}

function memoryOf(record: JobRecord, submission: Submission | undefined, given?: number): Needs['memory'] {
	const {allocatedHosts, allocatedTasks, minHosts = 1, requestedTasks = 1} = record;
	const [memory, perHost] = [record.needs?.memory, submission?.needs.memory];
	const asked = memory && memory.megabytes * {task: requestedTasks, host: minHosts, job: 1}[memory.per];
	const [total, hosts] = given ? [given, allocatedHosts ?? minHosts] : [asked, minHosts];
	if (perHost && perHost.megabytes * hosts === total) return perHost;
	const isShared = memory?.per === 'task' && given && allocatedTasks === requestedTasks;
	return isShared ? {megabytes: given / requestedTasks, per: 'task'} : memory;
}
