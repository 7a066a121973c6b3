import {quoted} from '../../../base/text.js';
import {formatDuration, plural} from '../../../base/units.js';
import type {TimedChange} from '../../../model/events.js';
import {Hosts} from '../../../model/hosts.js';
import {type JobProfile, type JobTable, profileOf} from '../../../model/jobs.js';
import {followsRecord, type Limit, type Queue, type Site, type Window} from '../../../model/site.js';
import type {Workload} from '../../../model/workload.js';
import {pruned} from '../../scenario/prune.js';
import {yieldingAccess} from './access.js';
import {withAllottedSlots} from './enlarge.js';
import {fitMemory} from './memory.js';
import type {Outage} from './outages.js';
import {withProfiles} from './profiles.js';
import {withGpuParts} from './shards.js';
import type {SlurmCluster} from './slurm-cluster.js';
import {withStrays} from './strays.js';

/** A partition none of whose nodes are here has the hosts that the workload gave it, or else all. */
function queuesOn(hosts: Hosts, queues: readonly Queue[], own: readonly Queue[]): Queue[] {
	return queues.map(({hosts: listed, ...queue}) => {
		const lists = [listed, listed && own.find(({name}) => name === queue.name)?.hosts];
		const found = lists.map(list => (list ? hosts.find(list) : [])).find(each => each.length > 0);
		return found ? {...queue, hosts: hosts.format(found)} : queue;
	});
}

/** A job of a log that says UNLIMITED was allowed it. */
function withDefaultTimes(workload: Workload, {defaultTimes}: SlurmCluster): Workload {
	const {jobs, adjusted} = workload;
	let filled = 0;
	const limit = jobs.limit.map((own, job) => {
		if (own < Infinity || jobs.recordedStart[job] >= 0) return own;
		const given = defaultTimes.get(profileOf(jobs, job).queue) ?? own;
		filled += Number(given < own);
		return given;
	});
	if (filled === 0) return workload;
	return {...workload, jobs: {...jobs, limit}, adjusted: {...adjusted, 'limit taken from the partition': filled}};
}

/** Slurm kills a job a little after its limit, and lets administrators extend one, so a cap on time yields to the log. */
function yieldingTo(jobs: JobTable, {site: {limits = []}, loweredCaps}: SlurmCluster, notes: string[]): Limit[] {
	const longest = new Float64Array(jobs.profiles.length);
	for (let job = 0; job < jobs.count; job++)
		if (jobs.recordedStart[job] >= 0)
			longest[jobs.profile[job]] = Math.max(longest[jobs.profile[job]], jobs.limit[job]);
	const raised: string[] = [];
	const isAmong = (names: readonly string[] | undefined, own: string) => !names || names.includes(own);
	const isUnder = (job: JobProfile, {queues, qos, users}: Limit) =>
		isAmong(queues, job.queue) && isAmong(qos, job.qos) && isAmong(users, job.user);
	const timed = limits.filter(({time}) => time !== undefined);
	const fitted = limits.map(limit => {
		const {time, group, rank = 0} = limit;
		if (time === undefined || loweredCaps.includes(limit.name)) return limit;
		const overriding = timed.filter(other => group && other.group === group && (other.rank ?? 0) < rank);
		const most = jobs.profiles.reduce(
			(most, job, index) =>
				isUnder(job, limit) && !overriding.some(other => isUnder(job, other)) ? Math.max(most, longest[index]) : most,
			time,
		);
		if (most > time) raised.push(`${quoted(limit.name)} to ${formatDuration(most)}`);
		return {...limit, time: most === Infinity ? undefined : most};
	});
	if (raised.length > 0)
		notes.push(`Raised ${plural(raised.length, 'time cap')} that jobs of the log exceed, such as ${raised[0]}.`);
	return fitted;
}

/** A host is closed while any of its outages lasts. None fails: the log already says what became of its jobs. */
function changesOf(outages: readonly Outage[], hosts: Hosts, opening: number): TimedChange[] {
	const steps = new Map<number, Map<number, number>>();
	function step(at: number, host: number, by: number): void {
		const then = steps.get(at) ?? new Map<number, number>();
		if (at < Infinity) steps.set(at, then.set(host, (then.get(host) ?? 0) + by));
	}
	for (const {host, from, to} of outages) {
		const index = hosts.indexOf(host);
		if (index === undefined || to <= Math.max(from, opening)) continue;
		step(Math.max(from, opening), index, 1);
		step(to, index, -1);
	}
	const depth = new Int32Array(hosts.count);
	return [...steps]
		.sort(([a], [b]) => a - b)
		.flatMap(([at, moves]) => {
			const turned = {HOST_OPEN: [] as number[], HOST_CLOSE: [] as number[]};
			for (const [host, by] of [...moves].sort(([a], [b]) => a - b)) {
				const wasClosed = depth[host] > 0;
				depth[host] += by;
				if (wasClosed !== depth[host] > 0) turned[wasClosed ? 'HOST_OPEN' : 'HOST_CLOSE'].push(host);
			}
			const types = (['HOST_OPEN', 'HOST_CLOSE'] as const).filter(type => turned[type].length > 0);
			return types.map(type => ({at, change: {type, hosts: hosts.format(turned[type])}}));
		});
}

/** Windows and outages on the workload's clock. If that has no dates, only what is out until further notice is kept. */
function dated({site, outages}: SlurmCluster, {calendar, jobs}: Workload, notes: string[]): [Window[], Outage[]] {
	const {maintenance = []} = site;
	if (calendar) {
		const shifted = <Span extends {from: number; to: number}>(spans: readonly Span[]) =>
			spans
				.map(span => ({...span, from: Math.max(0, span.from - calendar.epoch), to: span.to - calendar.epoch}))
				.filter(({to}) => to > (jobs.submit[0] ?? 0));
		return [shifted(maintenance), shifted(outages)];
	}
	const lasting = outages.filter(({to}) => to === Infinity).map(outage => ({...outage, from: 0}));
	const left = maintenance.length + outages.length - lasting.length;
	if (left > 0)
		notes.push(`Left out ${plural(left, 'reservation or outage', 'reservations or outages')}: the jobs have no dates.`);
	return [[], lasting];
}

/**
 * The workload on a Slurm cluster, under its own policy still. What the cluster's files do not speak of stays as it was,
 * the hosts too. `isRecord` says whether it will be replayed as `recorded`.
 */
export function withSlurmCluster(
	original: Workload,
	cluster: SlurmCluster,
	isRecord = followsRecord(original.site),
): Workload {
	const workload = withDefaultTimes(original, cluster);
	const {site: own, isClusterInferred} = workload;
	const given = cluster.site;
	const merged: Site = {...own, ...given, shared: {...own.shared, ...given.shared}};
	const [whole, ...strayNotes] = withStrays(merged, workload, isRecord);
	const hosts = new Hosts(whole.hosts);
	const [counted, ...memoryNotes] =
		given.hosts || !isClusterInferred ? fitMemory(workload.jobs, whole.hosts, cluster) : [workload.jobs];
	const notes = [...workload.notes, ...cluster.notes, ...strayNotes, ...memoryNotes];
	const [maintenance, outages] = dated(cluster, workload, notes);
	const fitted = {
		...whole,
		queues: queuesOn(hosts, whole.queues, own.queues),
		...(given.limits && {limits: yieldingTo(counted, cluster, notes)}),
		...(given.maintenance && {maintenance}),
	};
	const site = pruned(fitted, false);
	const sized = withAllottedSlots(counted, site.queues, cluster.allotments, isRecord);
	const [allotted, ...partNotes] = withGpuParts(sized, site, hosts);
	const jobs = cluster.requeues ? allotted : withProfiles(allotted, () => ({noRequeue: true}));
	// A workload's own queues say what they mean.
	const access = yieldingAccess(site, jobs, given.queues ? cluster.changedAccess : site.queues.map(({name}) => name));
	// In a simulation the last job may start later than it did.
	const closings = isRecord ? access.closings : [];
	const changes = [...changesOf(outages, hosts, jobs.submit[0] ?? 0), ...closings, ...workload.changes];
	return {
		...workload,
		site: {...site, queues: access.queues},
		jobs,
		changes: changes.sort((a, b) => a.at - b.at),
		notes: [...new Set([...notes, ...partNotes, ...access.notes])],
	};
}
