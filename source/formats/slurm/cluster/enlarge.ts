import {JobBuilder, MAX_TASKS} from '../../../model/job-builder.js';
import {type JobProfile, type JobTable, queuesOf} from '../../../model/jobs.js';
import type {Queue} from '../../../model/site.js';
import {parseRequest} from '../../../request/request.js';
import type {Span, Usage} from '../../../request/syntax.js';
import {type Allotment, allotmentIn} from './allotments.js';

/** The parts of a request that decide how many slots Slurm gives. */
interface Size {
	readonly slots: number;
	/** The fewest that it runs on. */
	readonly hosts: number;
	readonly span?: Span;
	/** MB. */
	readonly memoryPerSlot?: number;
}

const roundUp = (amount: number, step: number) => Math.ceil(amount / step) * step;
const shareOf = ({span}: Size, kind: 'ptile' | 'block') => (span?.kind === kind ? span.size : undefined);

/** With at least this many slots on each of its hosts. */
function withShares(size: Size, least: number): Size {
	const {hosts, slots, span} = size;
	if (slots >= least * hosts) return size;
	return {...size, slots: least * hosts, span: span?.kind === 'hosts' ? span : {kind: 'ptile', size: least}};
}

function underMemoryCap(size: Size, memory: Usage | undefined, most: number | undefined): Size {
	if (!memory || !most || memory.amount <= most) return size;
	const times = Math.ceil(memory.amount / most);
	if (memory.per !== 'task') return withShares(size, memory.per === 'job' ? Math.ceil(times / size.hosts) : times);
	const {span} = size;
	const widened = span?.kind === 'ptile' || span?.kind === 'block' ? {...span, size: span.size * times} : span;
	return {
		...size,
		slots: size.slots * times,
		span: widened ?? {kind: 'block', size: times},
		memoryPerSlot: memory.amount / times,
	};
}

function inWholeCores(size: Size, threads: number): Size {
	if (threads === 1) return size;
	const tile = shareOf(size, 'ptile');
	if (tile) {
		const share = roundUp(tile, threads);
		const slots = Math.floor(size.slots / tile) * share + roundUp(size.slots % tile, threads);
		return {...size, slots, span: {kind: 'ptile', size: share}};
	}
	const slots = Math.max(roundUp(size.slots, threads), size.hosts * threads);
	const block = shareOf(size, 'block');
	if (size.span && !block) return {...size, slots};
	let common = block ?? threads;
	while (common % threads !== 0) common += block ?? threads;
	return {...size, slots, span: {kind: 'block', size: slots % common === 0 ? common : threads}};
}

function spelled({request, maxHosts}: JobProfile, before: Size, after: Size): string {
	const {span, memoryPerSlot = 0} = after;
	const sized =
		memoryPerSlot === (before.memoryPerSlot ?? 0)
			? request
			: request.replace(
					/(rusage\[(?:[^\]]*[:,])?\s*mem\s*=\s*)[\w.]+/,
					`$1${Number.isInteger(memoryPerSlot) ? `${memoryPerSlot}M` : `${Math.floor(memoryPerSlot * 1024)}K`}`,
				);
	if (span === before.span || !span || !('size' in span) || (maxHosts === 1 && !before.span)) return sized;
	return `${sized.replace(/\s*span\s*\[[^\]]*\]/, '')} span[${span.kind}=${span.size}]`.trim();
}

/** A log may show a job running or never starting; a job of a scenario is only asked for. */
const origins = ['asked', 'pending', 'ran'] as const;

function enlarged(profile: JobProfile, slots: number, allotment: Allotment, origin: (typeof origins)[number]) {
	const {kind, options} = parseRequest(profile.request);
	const {usage, span} = options[0][0];
	// More slots would multiply what is taken for each.
	if (kind !== 'single' || usage.some(({resource, per}) => per === 'task' && resource !== 'mem')) return undefined;
	const [memory, gpus] = ['mem', 'gpu'].map(name => usage.find(({resource}) => resource === name));
	const tiles = span?.kind === 'ptile' ? Math.ceil(slots / span.size) : 1;
	const hosts = Math.max(profile.minHosts, span?.kind === 'hosts' ? span.size : tiles);
	const asked: Size = {slots, hosts, span, memoryPerSlot: memory?.per === 'task' ? memory.amount : undefined};

	let size = asked;
	if (gpus && allotment.slotsPerGpu && origin !== 'ran' && slots === hosts)
		size = withShares(size, Math.ceil(gpus.amount / (gpus.per === 'job' ? hosts : 1)) * allotment.slotsPerGpu);
	size = underMemoryCap(size, memory, allotment.mostMemoryPerSlot);
	const unrounded = size.slots;
	size = inWholeCores(size, allotment.threads);
	// A log gives only a total of memory, which is known to grow with the slots only where it is the default.
	if (size.memoryPerSlot && origin !== 'asked' && size.memoryPerSlot !== allotment.defaultMemory?.amount)
		size = {...size, memoryPerSlot: (size.memoryPerSlot * unrounded) / size.slots};
	// A range of tiles keeps its range of hosts.
	const [askedTile, tile] = [shareOf(asked, 'ptile'), shareOf(size, 'ptile')];
	const growth = askedTile && tile ? Math.max(1, tile / askedTile) : 1;
	return size.slots > MAX_TASKS ? undefined : {slots: size.slots, growth, request: spelled(profile, asked, size)};
}

const enlarges = ({threads, slotsPerGpu, mostMemoryPerSlot}: Allotment) =>
	threads > 1 || Boolean(slotsPerGpu || mostMemoryPerSlot);

/**
 * The jobs with the slots that Slurm would give them: whole cores, `DefCpuPerGPU`, and enough for their memory under
 * `MaxMemPerCPU`. On the record a job that ran keeps its size.
 */
export function withAllottedSlots(
	jobs: JobTable,
	queues: readonly Queue[],
	allotments: ReadonlyMap<string, Allotment>,
	isRecord: boolean,
): JobTable {
	if (![...allotments.values()].some(enlarges)) return jobs;
	const exclusive = new Set(queues.filter(queue => queue.exclusive).map(({name}) => name));
	function allotmentOf(profile: JobProfile): Allotment | undefined {
		const names = queuesOf(profile);
		const own = allotmentIn(allotments, profile.queue);
		if (profile.exclusive || names.some(name => exclusive.has(name)) || !enlarges(own)) return undefined;
		const others = names.map(name => allotmentIn(allotments, name));
		const agreed = (key: 'threads' | 'slotsPerGpu' | 'mostMemoryPerSlot') =>
			others.every(other => other[key] === own[key]) ? own[key] : undefined;
		return {
			...own,
			threads: agreed('threads') ?? 1,
			slotsPerGpu: agreed('slotsPerGpu'),
			mostMemoryPerSlot: agreed('mostMemoryPerSlot'),
		};
	}
	const builder = new JobBuilder();
	function resultOf(job: number, origin: (typeof origins)[number]): {profile: number; slots: number; growth: number} {
		const [profile, slots] = [jobs.profiles[jobs.profile[job]], jobs.minTasks[job]];
		const allotment = allotmentOf(profile);
		const given = allotment && enlarged(profile, slots, allotment, origin);
		if (!given || (isRecord && origin === 'ran' && given.slots !== slots))
			return {profile: builder.profile(profile), slots, growth: 1};
		const askedTasks = profile.askedTasks || (given.slots === slots ? 0 : slots);
		return {
			profile: builder.profile({...profile, request: given.request, askedTasks}),
			slots: given.slots,
			growth: given.growth,
		};
	}
	const results = jobs.profiles.map(() => new Map<number, ReturnType<typeof resultOf>>());
	const [profile, minTasks, maxTasks] = [jobs.profile.slice(), jobs.minTasks.slice(), jobs.maxTasks.slice()];
	for (let job = 0; job < jobs.count; job++) {
		const origin = jobs.recordedStart[job] >= 0 ? 2 : jobs.neverRan[job];
		const [known, key] = [results[jobs.profile[job]], minTasks[job] * origins.length + origin];
		let result = known.get(key);
		if (!result) {
			result = resultOf(job, origins[origin]);
			known.set(key, result);
		}
		profile[job] = result.profile;
		const most = maxTasks[job] > minTasks[job] ? Math.ceil(maxTasks[job] * result.growth) : 0;
		minTasks[job] = result.slots;
		maxTasks[job] = Math.max(Math.min(most, MAX_TASKS), result.slots);
	}
	return {...jobs, profiles: builder.profiles, profile, minTasks, maxTasks};
}
