import {getOrInsert} from '../../base/maps.js';
import type {JobRecord, Needs} from '../accounting/job-record.js';
import type {Input} from '../reader.js';
import {type Accounted, memoryOf, resourcesOf} from './job-needs.js';
import {NamedHosts} from './named-hosts.js';
import type {Submission} from './submit-line.js';

const THREADS_IN_CORE = [2, 4];

/**
 * Completes a job's request from its submit line, and from what it was given. A script's own options are in neither,
 * and a job can be changed while it waits, so the submit line is believed only where the allocation bears it out.
 */
export class JobRequests {
	private readonly namedHosts = new NamedHosts();
	private readonly completed = new WeakMap<Needs, Map<string, Needs>>();
	/** The GRES and licences that the cluster has; undefined if it is to be inferred. */
	private readonly offered: ReadonlySet<string> | undefined;
	private readonly hasNamedHosts: boolean;
	private readonly hostSlots: ReadonlySet<number>;
	private readonly hostMemories: ReadonlySet<number>;
	private readonly exclusiveQueues: ReadonlySet<string | undefined>;

	constructor({hosts, shared, queues = []}: Input['cluster'] = {}) {
		this.offered =
			hosts && new Set([shared, ...hosts.map(host => host.resources)].flatMap(each => Object.keys(each ?? {})));
		this.hasNamedHosts = hosts !== undefined && hosts[0]?.name !== 'pool';
		this.hostSlots = new Set(hosts?.map(({slots}) => slots));
		this.hostMemories = new Set(hosts?.flatMap(({mem = 0}) => (mem > 1 ? mem : [])));
		this.exclusiveQueues = new Set(queues.filter(queue => queue.exclusive).map(queue => queue.name));
	}

	/** Whether hosts' memory is known, so that a job can ask for all of it. */
	get knowsMemory(): boolean {
		return this.hostMemories.size > 0;
	}

	/** The record holds what accounting says; its `queue` may be a list. A reader may use one record for every row. */
	complete(record: JobRecord, submission: Submission | undefined, accounted: Accounted): void {
		takeOptions(record, submission);
		takeSize(record, submission, accounted);
		const {requestedTasks: asked = 0, allocatedTasks: allocated = 0, allocatedHosts = 1} = record;
		const megabytes = accounted.given?.megabytes;
		// Where no one size stands for all of a host's memory, whole hosts do.
		if (submission?.takesAllMemory && this.knowsMemory)
			record.exclusive ||= !megabytes || (allocatedHosts > 1 && !this.hostMemories.has(megabytes / allocatedHosts));
		// Whole cores, whole nodes and `MaxMemPerCPU` give a job more CPUs than it asks for, and would again.
		const isEnlarged =
			allocated > asked && !record.exclusive && !record.maxTasks && !this.exclusiveQueues.has(record.queue);
		if (isEnlarged) record.requestedTasks = allocated;
		const followsHosts = isEnlarged && submission?.hasTaskPerHost && submission.tasksPerHost;
		const tasks = followsHosts ? followsHosts * allocatedHosts : asked / (submission?.cpusPerTask || 1);
		if (submission && !record.maxTasks && Number.isInteger(tasks)) this.keepTasksWhole(record, submission, tasks);
		if (isEnlarged) this.keepCoresWhole(record, submission, asked);
		const hosts = submission ? this.hostCondition(record, submission, accounted.nodeList) : '';
		const {needs} = record;
		const differs = megabytes !== undefined && megabytes !== accounted.asked?.megabytes;
		if (!needs || !(isEnlarged || submission?.needsKey || hosts || needs.gres || differs)) return;
		const key = [
			submission?.needsKey,
			tasks,
			asked,
			allocated,
			record.allocatedHosts,
			record.minHosts,
			record.exclusive,
			hosts,
		].join('\n');
		record.needs = getOrInsert(
			getOrInsert(this.completed, needs, () => new Map()),
			key,
			() => ({
				...needs,
				...resourcesOf(record, submission, accounted, tasks, this.offered),
				memory: memoryOf(record, submission, megabytes),
				hosts,
			}),
		);
	}

	/** A task's CPUs are on one host. */
	private keepTasksWhole(record: JobRecord, {cpusPerTask, tasksPerHost}: Submission, tasks: number): void {
		const {requestedTasks: slots = 0, allocatedHosts, minHosts = 1} = record;
		const tiles = tasksPerHost ? Math.ceil(tasks / tasksPerHost) : 0;
		const hosts = allocatedHosts || Math.max(minHosts, tiles);
		if (hosts > tasks || !(cpusPerTask || tasksPerHost)) return;
		if (tasks === 1) record.maxHosts = slots > 1 ? 1 : record.maxHosts;
		// The sizes of inferred hosts are too rough to hold a job to.
		else if (this.offered === undefined || slots % tasks !== 0) {
			if (tiles === hosts) record.minHosts = record.maxHosts = hosts;
		} else if (tasksPerHost && tiles === hosts)
			record.span = `ptile=${(Math.min(tasksPerHost, tasks) * slots) / tasks}`;
		else if (slots > tasks) record.span = `block=${slots / tasks}`;
	}

	/** A job that was rounded up to whole cores may spread, a core at a time. Any other stays on as few hosts as it had. */
	private keepCoresWhole(record: JobRecord, submission: Submission | undefined, asked: number): void {
		const {requestedTasks: slots = 0, allocatedHosts: hosts = 1} = record;
		const mayBeWholeHosts = this.hostSlots.has(slots / hosts) && slots - asked > hosts;
		const threads = THREADS_IN_CORE.find(
			each => slots % each === 0 && (slots - asked <= (each - 1) * hosts || slots === asked * each),
		);
		const isRounded = threads && asked > 1 && this.offered && !mayBeWholeHosts && !submission?.cpusPerGpu;
		const hasSmallTasks = (submission?.cpusPerTask ?? 1) === 1;
		if (isRounded && hasSmallTasks && slots >= hosts * threads) record.span ??= `block=${threads}`;
		if (!isRounded || !record.span) record.maxHosts ??= record.allocatedHosts;
	}

	private hostCondition(record: JobRecord, {wantedHosts, excludedHosts}: Submission, nodeList?: string): string {
		if (!wantedHosts && !excludedHosts) return '';
		const {namedHosts} = this;
		const [wanted, excluded] = [namedHosts.namesIn(wantedHosts), namedHosts.namesIn(excludedHosts)];
		const used = namedHosts.namesIn(record.neverStarted ? '' : nodeList);
		// Slurm adds other hosts to those that are wanted if the job needs them, and chooses among them if it needs fewer.
		const mostHosts = record.maxHosts ?? record.requestedTasks ?? Infinity;
		const getsAll = used.size > 0 ? wanted.isSubsetOf(used) : wanted.size <= mostHosts;
		if (getsAll && wanted.size > 0 && this.hasNamedHosts) record.requiredHosts = wantedHosts;
		const isWithin = used.size > 0 ? used.isSubsetOf(wanted) : mostHosts <= wanted.size;
		if (wantedHosts && isWithin) return namedHosts.among(wantedHosts);
		return excludedHosts && excluded.size > 0 && used.isDisjointFrom(excluded) ? namedHosts.outside(excludedHosts) : '';
	}
}

/** What has no bearing on the job's size. */
function takeOptions(record: JobRecord, submission?: Submission): void {
	const {id, queue = ''} = record;
	const isList = queue.includes(',');
	const named = submission?.partitions;
	if (isList) record.queue = queue.split(',')[0];
	record.queues = isList ? queue : named?.includes(',') && named.split(',').includes(queue) ? named : undefined;
	record.together = typeof id === 'string' && id.includes('+') ? id.replace(/\+\d+/, '') : undefined;
	record.throttle ??= submission?.throttle;
	record.depends = submission?.depends;
	record.command = submission?.command;
	record.exclusive ||= submission?.exclusive;
	record.exclusiveUser = submission?.exclusiveUser;
	record.noRequeue = submission?.noRequeue;
	record.nice = submission?.nice;
	record.reservation ??= submission?.reservation;
	record.hasLeastLimit = submission?.hasLeastLimit;
	record.requiredHosts = undefined;
	record.span = undefined;
}

/** The record's `minHosts` is what accounting says was asked for, if it does. */
function takeSize(record: JobRecord, submission: Submission | undefined, {given}: Accounted): void {
	const {allocatedHosts, allocatedTasks = Infinity, requestedTasks = 0, start = Infinity, submit = 0} = record;
	const {minHosts: least = 0, maxHosts: most = 0, cpusPerGpu, needs} = submission ?? {};
	const isInRange = least > 0 && (allocatedHosts === undefined || (allocatedHosts >= least && allocatedHosts <= most));
	record.askedTasks = requestedTasks;
	record.askedHosts = record.minHosts ?? (isInRange ? least : 1);
	record.maxHosts = isInRange ? most : undefined;
	// Without a number of tasks, each further host brings its own.
	const perHost = Math.ceil(requestedTasks / least);
	const grows = isInRange && most > least && submission?.hasTaskPerHost && requestedTasks >= least;
	record.maxTasks = grows ? most * perHost : undefined;
	if (grows) record.span = `ptile=${perHost}`;
	// With no word of its size, the hosts that it got are the best guess at those that its script asked for.
	if (isInRange) record.minHosts = least;
	else if (submission?.hasTaskPerHost ?? true) record.minHosts ??= allocatedHosts ?? given?.nodes;
	if (cpusPerGpu && record.neverStarted) {
		const gpus = needs?.gres?.gpu ?? (needs?.gresPerHost?.gpu ?? 0) * (record.minHosts ?? 1);
		record.requestedTasks = Math.max(requestedTasks, cpusPerGpu * gpus);
	}
	// What is left of a job that has shrunk still shows the first request.
	const hasFewerHosts = (allocatedHosts ?? Infinity) < (record.minHosts ?? 0);
	if (hasFewerHosts || (start < submit && allocatedTasks < requestedTasks)) {
		record.requestedTasks = Math.min(requestedTasks, allocatedTasks);
		record.minHosts = record.maxHosts = allocatedHosts;
		record.maxTasks = undefined;
	}
}
