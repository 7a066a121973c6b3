// The random sites of `sites.ts`, under Slurm's scheduler and with what only it reads.
import * as fc from 'fast-check';
import {slurmNumbers, slurmSwitches} from '../../source/model/slurm-settings.js';
import {between, everyFeature, listOf, oneTimeIn, record, sitesWith} from './sites.js';

const rarely = arbitrary => oneTimeIn(10, arbitrary);
const yes = fc.constant(true);

/** `depth` is about as many entries as a pass may meet. */
function parametersFor(depth) {
	const numbers = {
		batch_sched_delay: oneTimeIn(3, between(0, 9)),
		sched_interval: oneTimeIn(2, between(0, 40)),
		default_queue_depth: oneTimeIn(4, between(0, depth)),
		requeue_delay: oneTimeIn(2, between(0, 20)),
		bf_interval: fc.option(between(1, 20), {nil: undefined, freq: 4}),
		bf_window: oneTimeIn(2, between(1, 12)),
		bf_resolution: fc.constantFrom(undefined, 1, 2, 5, 10, 30),
		bf_window_linear: oneTimeIn(5, between(1, 40)),
		bf_max_job_test: oneTimeIn(5, between(1, depth)),
		bf_max_job_start: rarely(between(1, 3)),
		sched_max_job_start: rarely(between(1, 3)),
		bf_max_job_array_resv: oneTimeIn(4, between(0, 3)),
		bf_min_age_reserve: rarely(between(1, 40)),
		bf_min_prio_reserve: rarely(between(1, 1000)),
	};
	return record({
		...Object.fromEntries(Object.keys(slurmNumbers).map(name => [name, numbers[name] ?? rarely(between(1, depth))])),
		...Object.fromEntries(slurmSwitches.map(name => [name, oneTimeIn(5, yes)])),
	});
}

const jobExtras = record({
	alsoIn: oneTimeIn(6, fc.subarray(['high', 'low', 'other'], {minLength: 1})),
	required: oneTimeIn(5, listOf(fc.nat(99), 1, 2)),
	nice: rarely(between(1, 500)),
	joinsNext: oneTimeIn(15, yes),
});

const extrasFor = isLarge =>
	record({
		scheduler: record({
			policy: fc.constant('slurm'),
			version: fc.constantFrom(undefined, '17.11', '22.05', '24.11'),
			backfill: oneTimeIn(6, fc.constant(false)),
			select: oneTimeIn(4, fc.constant('cons_res')),
			leastLoaded: rarely(yes),
			parameters: parametersFor(isLarge ? 150 : 8),
		}),
		/** What every time is multiplied by, so that limits span many steps of the plan and may pass its window. */
		stretch: fc.constantFrom(1, 7, 23),
		weights: oneTimeIn(3, listOf(between(1, 3), 4, 4), []),
		hostsOnLeaf: oneTimeIn(3, isLarge ? between(5, 20) : between(1, 4)),
		queues: listOf(
			record({
				range: oneTimeIn(3, fc.tuple(between(0, 5), between(4, 10))),
				leastLoaded: rarely(yes),
				down: oneTimeIn(30, yes),
			}),
			3,
			3,
		),
		noReserve: rarely(yes),
		priorityRules: oneTimeIn(2, fc.constant('slurm')),
		jobs: fc.option(listOf(jobExtras, 31, 31), {nil: [], freq: 3}),
	});

function switchesOf(names, hostsOnLeaf) {
	const leaves = Object.values(Object.groupBy(names, (_, index) => Math.floor(index / hostsOnLeaf)));
	const pairs = Object.values(Object.groupBy(leaves, (_, index) => index >> 1)).map(pair => pair.flat());
	return [leaves, pairs, [names]].flatMap((row, level) =>
		row.map((hosts, index) => ({name: `s${level}-${index}`, hosts: hosts.join(','), level})),
	);
}

function stretched(site, factor) {
	const longer = (entry, ...keys) =>
		entry && {...entry, ...Object.fromEntries(keys.filter(key => entry[key]).map(key => [key, entry[key] * factor]))};
	const longerCaps = caps => caps && Object.fromEntries(Object.entries(caps).map(([key, cap]) => [key, cap * factor]));
	return {
		...site,
		priority: longer(site.priority, 'halfLife', 'maxAge', 'period'),
		jobs: site.jobs.map(job => ({
			...longer(job, 'submit', 'runtime', 'limit', 'begin'),
			usage: job.usage.map(use => longer(use, 'duration')),
		})),
		events: site.events.map(event => longer(event, 'at')),
		limits: site.limits?.map(limit => ({...longer(limit, 'time'), runMinutes: longerCaps(limit.runMinutes)})),
		maintenance: site.maintenance?.map(window => longer(window, 'from', 'to')),
		added: longer(site.added, 'at'),
	};
}

function underSlurm([site, {scheduler, stretch, weights, hostsOnLeaf, queues, noReserve, priorityRules, jobs}]) {
	const names = site.hosts.map(({name}) => name);
	const tenths = ([from, length]) => {
		const first = Math.floor((names.length * from) / 10);
		return names.slice(first, first + Math.ceil((names.length * length) / 10));
	};
	const weighed = host => ({...host, weight: weights[host.group]});
	const extrasOf = index => jobs[index % jobs.length] ?? {};
	const isPart = index => [index, index + 1].every(at => site.jobs[at] && !site.jobs[at].elements);
	const leads = index => isPart(index) && index % 2 === 0 && extrasOf(index).joinsNext;
	const withExtras = (job, index) => {
		const {alsoIn, nice} = extrasOf(index);
		const leavesHostsOpen =
			!(job.span || job.order || job.same || job.request) && job.usage.every(({resource}) => resource !== 'licence');
		const required = leavesHostsOpen ? extrasOf(index).required : undefined;
		const leader = [index, index - 1].find(leads);
		return {
			...job,
			nice,
			queues: job.queue && alsoIn && [...new Set([job.queue, ...alsoIn])],
			requiredHosts: required && [...new Set(required.slice(0, job.min).map(at => names[at % names.length]))].join(','),
			together: leader === undefined ? undefined : `parts${leader}`,
		};
	};
	return stretched(
		{
			...site,
			policy: 'site',
			scheduler: {...scheduler, switches: hostsOnLeaf && switchesOf(names, hostsOnLeaf)},
			reservations: undefined,
			priority: site.priority && {...site.priority, rules: priorityRules},
			hosts: site.hosts.map(weighed),
			added: site.added && {...site.added, hosts: site.added.hosts.map(weighed)},
			queues: site.queues.map((queue, index) => {
				const {range, ...own} = queues[index];
				return {...queue, ...own, hosts: range ? tenths(range) : queue.hosts};
			}),
			qos: site.qos?.map(qos => ({...qos, noReserve: qos.name === 'tin' ? noReserve : undefined})),
			jobs: site.jobs.map(withExtras),
		},
		stretch,
	);
}

export const slurmSitesWith = (features, options = {}) =>
	fc.tuple(sitesWith(features, options), extrasFor(options.isLarge)).map(underSlurm);

/** With every feature, under any scheduler. */
export const anySite = fc.oneof(
	{weight: 2, arbitrary: sitesWith(everyFeature)},
	{weight: 1, arbitrary: slurmSitesWith(everyFeature)},
);
