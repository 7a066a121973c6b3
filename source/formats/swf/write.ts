import {inPieces} from '../../io/pieces.js';
import {Hosts} from '../../model/hosts.js';
import {type Ending, endings, type JobProfile, type JobTable} from '../../model/jobs.js';
import {slotsOf} from '../../model/pool.js';
import {followsRecord} from '../../model/site.js';
import type {Workload} from '../../model/workload.js';

export const SWF_MARK = '; Conversion: xce-sim';
const statuses: Readonly<Record<Ending, number>> = {DONE: 1, FAILED: 0, TIMEOUT: 0, CANCELLED: 5};
const owners = ['user', 'account', 'queue'] as const;

const isNumeric = (name: string) => /^(0|[1-9]\d{0,8})?$/.test(name);
const hasPlainIds = ({id, element}: JobTable) => id.every((value, job) => value >= 0 && element[job] === 0);

/** By profile: the name if all are numbers, else its place among them. */
function numbered(profiles: readonly JobProfile[], key: (typeof owners)[number]): number[] {
	const names = profiles.map(profile => profile[key]);
	const places = new Map([...new Set(names)].filter(Boolean).map((name, index) => [name, index + 1]));
	const areNumbers = names.every(isNumeric);
	return names.map(name => (name === '' ? -1 : areNumbers ? Number(name) : (places.get(name) as number)));
}

function headerOf({site, jobs, calendar}: Workload): string[] {
	const hosts = new Hosts(site.hosts);
	const fields = {
		Version: 2.2,
		MaxJobs: jobs.count,
		MaxRecords: jobs.count,
		MaxNodes: hosts.count,
		MaxProcs: slotsOf(site.hosts),
		...(calendar && {UnixStartTime: calendar.epoch, TimeZoneString: calendar.timeZone}),
		...(!followsRecord(site) && {Note: `the waits are simulated, under ${site.policy}`}),
	};
	return [SWF_MARK, ...Object.entries(fields).map(([key, value]) => `; ${key}: ${value}`)];
}

function* linesOf(workload: Workload): Generator<string> {
	const {jobs} = workload;
	const [users, groups, queues] = owners.map(key => numbered(jobs.profiles, key));
	const keepsIds = hasPlainIds(jobs);
	yield* headerOf(workload);
	for (let job = 0; job < jobs.count; job++) {
		const [submit, start, limit] = [jobs.submit[job], jobs.recordedStart[job], jobs.limit[job]];
		const profile = jobs.profile[job];
		const runtime = jobs.neverRan[job] ? -1 : Math.min(jobs.runtime[job], limit);
		const ending = jobs.runtime[job] > limit ? 'TIMEOUT' : endings[jobs.ending[job]];
		const status = ending === 'DONE' && Number.isNaN(start) ? -1 : statuses[ending];
		const got = `${start >= 0 ? start - submit : -1} ${runtime} ${jobs.recordedTasks[job] || jobs.minTasks[job]} -1 -1`;
		const asked = `${jobs.minTasks[job]} ${limit === Infinity ? -1 : limit} -1`;
		const owner = `${users[profile]} ${groups[profile]} -1 ${queues[profile]}`;
		yield `${keepsIds ? jobs.id[job] : job + 1} ${submit} ${got} ${asked} ${status} ${owner} -1 -1 -1`;
	}
}

/** A workload in the Standard Workload Format, on its own clock. */
export const swfOf = (workload: Workload) => inPieces(linesOf(workload));

/** What this workload has and SWF has no field for. */
export function lostInSwf({site, jobs, changes, window}: Workload): string[] {
	const {policy, placement, hosts, shared, queues, ...settings} = site;
	const any = (...keys: (keyof JobProfile)[]) => jobs.profiles.some(profile => keys.some(key => profile[key]));
	const hasSetting = (value: unknown) => (Array.isArray(value) ? value.length > 0 : value !== undefined);
	const has = {
		'ids other than plain numbers (jobs are numbered from 1)': !hasPlainIds(jobs),
		'names of users, accounts and queues (they are numbered)': jobs.profiles.some(profile =>
			owners.some(key => !isNumeric(profile[key])),
		),
		'job names and commands': jobs.title.some(Boolean) || any('command'),
		'requests and host counts': any('request', 'exclusive', 'exclusiveUser', 'requiredHosts', 'minHosts', 'maxHosts'),
		'lists of queues, reservations and heterogeneous jobs': any('queues', 'reservation', 'together'),
		'task ranges (the minimum is written)': jobs.maxTasks.some((most, job) => most > jobs.minTasks[job]),
		'the lack of a limit (it is read as the run time)': jobs.limit.includes(Infinity),
		'dependencies, holds and throttles': any('depends', 'hold', 'throttle'),
		'begin times': jobs.begin.some((begin, job) => begin > jobs.submit[job]),
		'job priorities and QOS': any('priority', 'nice', 'qos'),
		'timeouts (they are failures)': jobs.ending.some(
			(ending, job) => endings[ending] === 'TIMEOUT' || jobs.runtime[job] > jobs.limit[job],
		),
		'node lists and reasons': jobs.recordedHosts.some(Boolean) || any('loggedReason'),
		'the waits of jobs that never started': jobs.neverRan.includes(1),
		"the hosts' own names and sizes": hosts.some(({name}) => !/^(pool|node\[\d+-\d+\])$/.test(name)),
		resources: Object.keys(shared).length > 0 || hosts.some(group => group.mem ?? group.resources ?? group.attributes),
		'the policy and its settings':
			(!followsRecord(site) && policy !== 'easy') || [queues, ...Object.values(settings)].some(hasSetting),
		events: changes.length > 0,
		'the window': window !== undefined,
	};
	return Object.entries(has).flatMap(([what, isThere]) => (isThere ? what : []));
}
