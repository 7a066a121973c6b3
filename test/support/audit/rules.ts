// What a site's policies allow, from the scenario alone. A run is {job, start, shares}, with `since` while it is
// suspended; `shares` are [host name, tasks]. Each rule returns its faults as sentences.
import {amountFor, isEligible} from '../naive/placement.js';

const sum = numbers => numbers.reduce((total, number) => total + number, 0);
const tasksOf = run => sum(run.shares.map(([, tasks]) => tasks));
const isOn = (run, host) => run.shares.some(([name]) => name === host);
export const isActive = run => run.since === undefined;

function accountsOf(site, job) {
	const parent = site.accounts?.find(({name}) => name === job.account)?.parent;
	return parent ? [job.account, ...accountsOf(site, {account: parent})] : [job.account];
}

/** How much a run has of a resource, on one host or in all. */
function amountOf({site, now}, run, resource, host) {
	const shares = run.shares.filter(([name]) => host === undefined || name === host);
	if (resource === 'slots') return tasksOf({shares});
	if (resource === 'hosts') return shares.length;
	if (resource === 'jobs') return Math.min(1, shares.length);
	const use = run.job.usage.find(each => each.resource === resource);
	// What a job would give back early, it gives back when it is suspended.
	const isEarly = use?.duration < (run.job.limit ?? Infinity);
	if (!use || (isEarly && (run.wasSuspended || now >= run.start + use.duration))) return 0;
	if (!(resource in site.shared) || use.per === 'task') return sum(shares.map(([, tasks]) => amountFor(use, tasks)));
	return isOn({shares}, run.shares[0][0]) ? amountFor(use, tasksOf(run)) : 0;
}

/** Whether `run`, one of `runs`, overfills anything. A suspended job keeps only its memory. */
export function roomFaults(world, runs, run) {
	const faults = [];
	const resources = ['slots', ...run.job.usage.map(use => use.resource)];
	const check = (resource, host, capacity) => {
		const holders = runs.filter(other => isActive(other) || resource === 'mem');
		const used = sum(holders.map(other => amountOf(world, other, resource, host)));
		if (used > capacity) faults.push(`${host ?? 'the cluster'} has ${used} of ${capacity} ${resource} in use`);
	};
	for (const resource of resources)
		if (resource in world.site.shared) check(resource, undefined, world.site.shared[resource]);
	for (const host of world.hosts.filter(({name}) => isOn(run, name))) {
		for (const resource of resources)
			if (!(resource in world.site.shared)) check(resource, host.name, host[resource] ?? 0);
		const keepsToItself = ({job}) =>
			job.exclusiveUser || world.site.queues.find(({name}) => name === job.queue)?.exclusiveUser;
		const strangers = runs.filter(other => isOn(other, host.name) && other.job.user !== run.job.user);
		if (strangers.length > 0 && [run, ...strangers].some(keepsToItself)) faults.push(`${host.name} has two users`);
		const sharers = runs.filter(other => isActive(other) && isOn(other, host.name));
		if (sharers.length > 1 && sharers.some(({job}) => job.exclusive))
			faults.push(`${host.name} is shared with an exclusive job`);
	}
	return faults;
}

/** Who answers for a run under a limit: nobody, if the limit is for other jobs. */
function holdersOf(site, {per, users, accounts, queues}, {job, shares}) {
	const line = accountsOf(site, job).filter(account => accounts?.includes(account) ?? true);
	if (line.length === 0 || users?.includes(job.user) === false || queues?.includes(job.queue) === false) return [];
	const several = {account: line, host: shares.map(([host]) => host), cluster: ['the cluster'], job: [job.name]};
	return several[per] ?? [job[per]];
}

const kindsOf = limit => [
	...['slots', 'jobs', 'hosts', 'mem', 'licence', 'billing'].filter(key => key in limit),
	...Object.keys(limit.runMinutes ?? {}).map(key => `${key} minutes`),
];

function billOf(world, run) {
	const weights = world.site.queues.find(({name}) => name === run.job.queue)?.billing ?? {slots: 1};
	const atStart = [
		{...world, now: run.start},
		{...run, wasSuspended: false},
	];
	return sum(Object.entries(weights).map(([resource, weight]) => weight * amountOf(...atStart, resource)));
}

/** As of the last update; a job with no limit has a year. */
function secondsLeft({site, now}, {job, start, end, since}) {
	if (job.limit === undefined) return 365 * 86_400;
	if (end === undefined) return job.limit;
	const shiftedStart = end - Math.min(job.runtime, job.limit);
	const updated = now - (now % (site.priority?.period ?? 300));
	return job.limit - Math.max(0, (since ?? updated) - Math.max(start, shiftedStart));
}

function useOf(world, limit, kind, runs, holder) {
	const [resource, isMinutes] = kind.split(' ');
	const minutesOf = some =>
		Math.ceil(sum(some.map(run => amountOf(world, run, resource) * secondsLeft(world, run))) / 60);
	if (isMinutes) return minutesOf(runs.slice(0, -1)) + minutesOf(runs.slice(-1));
	if (kind === 'billing') return sum(runs.map(run => billOf(world, run)));
	if (limit.distinctHosts) return new Set(runs.flatMap(({shares}) => shares.map(([host]) => host))).size;
	return sum(runs.map(run => amountOf(world, run, kind, limit.per === 'host' ? holder : undefined)));
}

/** A suspended job still counts. */
export function limitFaults(world, runs, run) {
	const {site} = world;
	const faults = [];
	const own = (site.limits ?? []).filter(limit => holdersOf(site, limit, run).length > 0);
	for (const limit of own) {
		const before = own.filter(({group, rank}) => group && group === limit.group && rank < limit.rank).flatMap(kindsOf);
		for (const holder of holdersOf(site, limit, run)) {
			if ((run.job.limit ?? Infinity) > limit.time) faults.push(`its limit is over ${limit.time}`);
			const held = runs.filter(other => holdersOf(site, limit, other).includes(holder));
			for (const kind of kindsOf(limit).filter(each => !before.includes(each))) {
				const used = useOf(world, limit, kind, held, holder);
				const most = limit[kind] ?? limit.runMinutes[kind.split(' ')[0]];
				if (used > most) faults.push(`${holder} has ${used} ${kind}, over a cap of ${most}`);
			}
		}
	}
	const siblings = runs.filter(({job}) => job.id === run.job.id).length;
	return siblings > run.job.throttle ? [...faults, `${siblings} elements run at once`] : faults;
}

/** Whether a run that goes on from now to the end of its limit meets a window that is not for it. */
export function windowFaults({site, now}, run, worked = 0) {
	const until = now + (run.job.limit ?? Infinity) - worked;
	const isOwner = ({users = [], accounts = []}) =>
		users.includes(run.job.user) || accountsOf(site, run.job).some(account => accounts.includes(account));
	const bars = ({name, entry = 'magnetic', from, to, hosts, ...owners}) =>
		from < until &&
		now < to &&
		(hosts?.some(host => isOn(run, host)) ?? true) &&
		!(name && name === run.job.reservation) &&
		!(entry === 'magnetic' && isOwner(owners));
	return (site.maintenance ?? []).filter(bars).map(({from}) => `it runs into the window from ${from}`);
}

const homeOf = (site, {reservation}) =>
	site.maintenance?.find(({name, entry}) => name === reservation && entry && entry !== 'flex');

export function hostFaults({site, hosts, closed}, {job, shares}) {
	const mayUse = name =>
		homeOf(site, job)?.hosts?.includes(name) !== false &&
		!closed.has(name) &&
		hosts.some(host => host.name === name && isEligible(site, job, host));
	const lacking = job.requiredHosts?.split(',').filter(host => !isOn({shares}, host)) ?? [];
	return [
		...shares.flatMap(([name]) => (mayUse(name) ? [] : `it may not use ${name}`)),
		...lacking.map(host => `it lacks ${host}`),
		...(site.queues.find(({name}) => name === job.queue)?.down ? ['its queue is down'] : []),
	];
}

export function sizeFaults(run) {
	const {min, max, hosts} = run.job;
	const isSized = tasksOf(run) >= min && tasksOf(run) <= max;
	const isSpread = !hosts || (run.shares.length >= hosts.min && run.shares.length <= hosts.max);
	return isSized && isSpread ? [] : [`it has ${tasksOf(run)} tasks on ${run.shares.length} hosts`];
}

const hasMet = {
	started: ({state, hasStarted}) => state !== 'PEND' && hasStarted,
	ended: ({state}) => state === 'DONE' || state === 'FAILED',
	done: ({state}) => state === 'DONE',
	exit: ({state}) => state === 'FAILED',
};

export function eligibilityFaults({site, jobs, now}, job) {
	const holds = ({kind, id, isPaired, isNegated = false}) =>
		jobs.filter(other => other.id === id && (!isPaired || other.index === job.index)).every(hasMet[kind]) !== isNegated;
	const {operator, conditions} = job.depends ?? {operator: '&&', conditions: []};
	return [
		job.state !== 'PEND' && `it is ${job.state ?? 'not submitted'}`,
		(now < homeOf(site, job)?.from || now >= homeOf(site, job)?.to) && 'its reservation is not open',
		job.isHeld && 'it is held',
		now < job.begin && `it begins at ${job.begin}`,
		!conditions[operator === '&&' ? 'every' : 'some'](holds) && 'its dependency is not met',
	].filter(Boolean);
}

/** Under Slurm's scheduler, no part of a heterogeneous job starts without the others that are eligible. */
export function partFaults(world, {together}, started) {
	const others = world.jobs.filter(job => together && job.together === together && !started.includes(job));
	return others.flatMap(job => (eligibilityFaults(world, job).length === 0 ? `it starts without ${job.name}` : []));
}
