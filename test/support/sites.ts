// Small random sites, crowded enough that jobs queue and instants coincide, as plain data.
import * as fc from 'fast-check';

export const between = (min, max) => fc.integer({min, max});
export const oneTimeIn = (times, arbitrary, otherwise = undefined) =>
	fc.oneof({weight: times - 1, arbitrary: fc.constant(otherwise)}, {weight: 1, arbitrary});
export const listOf = (arbitrary, minLength, maxLength) => fc.array(arbitrary, {minLength, maxLength, size: 'max'});
export const record = fields => fc.record(fields, {noNullPrototype: true});
const type = fc.constantFrom('x86_64', 'aarch64');

const hostGroup = record({
	count: between(1, 3),
	slots: between(2, 6),
	mem: fc.constantFrom(4, 8, 16),
	gpu: fc.constantFrom(undefined, 2, 4),
	type,
	rack: fc.constantFrom('left', 'right'),
});

const use = (resource, most, per) =>
	record({resource: fc.constant(resource), amount: between(1, most), per: fc.constantFrom(undefined, ...per)});
const usage = fc
	.tuple(
		oneTimeIn(2, use('mem', 3, ['task', 'host'])),
		oneTimeIn(5, use('gpu', 2, ['task', 'host'])),
		oneTimeIn(5, use('licence', 2, ['task', 'job'])),
		oneTimeIn(4, between(1, 12)),
	)
	.map(([mem, gpu, licence, duration]) => [mem, gpu, licence].filter(Boolean).map(each => ({...each, duration})));

const plainJob = {
	submit: oneTimeIn(2, between(0, 20), 0),
	runtime: between(0, 20),
	limit: fc.option(between(1, 30), {nil: undefined, freq: 8}),
	min: fc.oneof(between(1, 3), between(1, 8)),
};

/** What each feature adds to a job. */
const jobFeatures = {
	queues: {queue: fc.constantFrom('high', 'low', 'other'), priority: oneTimeIn(3, between(1, 3), 0)},
	arrays: {elements: oneTimeIn(4, between(1, 4))},
	ranges: {extraTasks: oneTimeIn(3, between(1, 8), 0)},
	usage: {usage: oneTimeIn(2, usage, [])},
	select: {
		select: oneTimeIn(4, fc.oneof(record({type}), record({memAbove: fc.constantFrom(2, 4)}))),
		order: oneTimeIn(4, record({resource: fc.constantFrom('mem', 'slots'), leastFirst: fc.boolean()})),
	},
	spans: {
		span: oneTimeIn(
			2,
			fc.oneof(
				record({kind: fc.constantFrom('balanced', 'pack')}),
				record({kind: fc.constantFrom('hosts', 'ptile', 'block'), size: between(1, 3)}),
			),
		),
		same: oneTimeIn(5, fc.constantFrom('rack', 'type')),
	},
};

const event = record({
	action: fc.constantFrom('close', 'open', 'fail', 'kill', 'hold', 'release'),
	which: between(0, 7),
	after: between(1, 40),
});

/** What each feature adds to a site. */
const siteFeatures = {
	queues: {highHosts: oneTimeIn(2, listOf(between(0, 7), 1, 4))},
	interval: {interval: oneTimeIn(2, between(1, 7))},
	events: {events: listOf(event, 0, 6)},
};

export const allFeatures = Object.keys({...jobFeatures, ...siteFeatures});

const userNames = ['ada', 'bo', 'cy'];
const accountNames = ['science', 'physics', 'arts'];
const some = names => fc.subarray(names, {minLength: 1, maxLength: 2});
const preemptMode = fc.constantFrom(undefined, 'requeue', 'cancel', 'suspend');

const condition = record({
	kind: fc.constantFrom('done', 'ended', 'ended', 'exit', 'started'),
	which: between(0, 29),
	isPaired: fc.boolean(),
	isNegated: oneTimeIn(8, fc.constant(true)),
});

const limit = record({
	per: fc.constantFrom('user', 'account', 'queue', 'qos', 'host', 'cluster', 'job'),
	cap: fc.oneof(
		{weight: 3, arbitrary: record({slots: between(2, 10)})},
		{weight: 2, arbitrary: record({jobs: between(1, 4)})},
		...[{hosts: between(1, 4)}, {mem: between(2, 12)}, {licence: between(1, 4)}, {time: between(10, 30)}].map(cap => ({
			weight: 1,
			arbitrary: record(cap),
		})),
	),
	users: oneTimeIn(5, some(userNames)),
	accounts: oneTimeIn(8, some(accountNames)),
	queues: oneTimeIn(5, some(['high', 'low', 'other'])),
});

const window = record({
	from: between(0, 50),
	length: between(1, 20),
	hosts: fc.option(listOf(between(0, 7), 1, 3), {nil: undefined, freq: 4}),
	users: oneTimeIn(3, some(userNames)),
	accounts: oneTimeIn(5, some(accountNames)),
});

const weight = fc.constantFrom(0, 100, 1000);
const orderRule = fc.constantFrom('-limit', 'tasks', 'wait * tasks');

const rankedLimit = record({
	per: fc.constantFrom('user', 'account', 'qos', 'cluster', 'job'),
	cap: fc.oneof(
		record({slots: between(2, 10)}),
		record({billing: between(4, 20)}),
		record({hosts: between(1, 3), distinctHosts: fc.constant(true)}),
		record({runMinutes: fc.oneof(record({slots: between(1, 3)}), record({hosts: between(1, 2)}))}),
	),
	queues: oneTimeIn(4, some(['high', 'low', 'other'])),
	group: oneTimeIn(2, fc.constant('slurm')),
	rank: between(0, 1),
});

/** Slurm's rules for limits, reservations and exclusive users. */
const slurmRules = record({
	limits: listOf(rankedLimit, 0, 2),
	billing: listOf(oneTimeIn(2, record({slots: between(1, 3), mem: between(0, 1), hosts: between(0, 2)})), 3, 3),
	hasExclusiveUsers: oneTimeIn(3, fc.constant(true)),
	entry: fc.constantFrom(undefined, 'named', 'named', 'flex', 'magnetic'),
});

/** The policies of real sites, which the naive model does not know. They go with `allFeatures`. */
const policyFeatures = {
	owners: {
		job: {
			user: fc.constantFrom(...userNames),
			account: fc.constantFrom(...accountNames),
			qos: fc.constantFrom('gold', 'tin'),
		},
		site: {
			accounts: fc.constant([
				{name: 'science', shares: 3, users: {ada: {shares: 1}, bo: {shares: 2, usage: 30}}},
				{name: 'physics', parent: 'science', shares: 1},
				{name: 'arts', shares: 1},
			]),
			qos: fc.constant([
				{name: 'gold', priority: 10},
				{name: 'tin', priority: 1},
			]),
		},
	},
	order: {
		site: {
			priority: oneTimeIn(
				3,
				record({
					weights: record({age: weight, fairshare: weight, size: weight, queue: weight, qos: weight}),
					fairshare: fc.constantFrom('fair-tree', 'classic'),
					halfLife: fc.constantFrom(0, 20),
					maxAge: fc.constant(40),
					period: between(1, 9),
				}),
			),
			order: oneTimeIn(8, orderRule),
			backfillOrder: oneTimeIn(6, orderRule),
		},
	},
	guarantee: {site: {guarantee: oneTimeIn(2, fc.constant(true))}},
	limits: {site: {limits: listOf(limit, 0, 3)}},
	eligibility: {
		job: {
			depends: oneTimeIn(5, record({operator: fc.constantFrom('&&', '||'), conditions: listOf(condition, 1, 2)})),
			throttle: oneTimeIn(2, between(1, 2)),
			hold: oneTimeIn(20, fc.constant(true)),
			begin: oneTimeIn(8, between(1, 40)),
			exit: oneTimeIn(6, fc.constant(1)),
		},
	},
	preemption: {
		site: {preemption: oneTimeIn(2, record({chained: fc.boolean(), modes: listOf(preemptMode, 3, 3)}))},
	},
	qosPreemption: {
		site: {qosPreemption: oneTimeIn(4, record({preemptMode, preemptExemptTime: oneTimeIn(2, between(1, 9))}))},
	},
	wholeHosts: {
		job: {
			exclusive: oneTimeIn(8, fc.constant(true)),
			hosts: oneTimeIn(6, record({min: between(1, 3), extra: between(0, 2)})),
		},
	},
	windows: {site: {maintenance: oneTimeIn(2, listOf(window, 1, 2), [])}},
	slurmRules: {
		site: {slurmRules: oneTimeIn(2, slurmRules)},
		job: {namesWindow: oneTimeIn(4, fc.constant(true)), noRequeue: oneTimeIn(8, fc.constant(true))},
	},
	growth: {site: {added: oneTimeIn(4, record({at: between(1, 40), group: hostGroup}))}},
};

function withQosPreemption({qosPreemption: victims, ...site}) {
	if (!victims) return site;
	const [gold, tin] = site.qos;
	return {
		...site,
		qos: [
			{...gold, preempts: ['tin']},
			{...tin, ...victims},
		],
	};
}

function withSlurmRules({slurmRules: rules, ...site}) {
	if (!rules) return site;
	const [first, ...others] = site.maintenance ?? [];
	return {
		...site,
		limits: [...(site.limits ?? []), ...rules.limits.map(({cap, ...scope}) => ({...scope, ...cap}))],
		queues: site.queues.map((queue, index) => ({
			...queue,
			billing: rules.billing[index],
			exclusiveUser: rules.hasExclusiveUsers && index === 1,
		})),
		maintenance: first ? [{...first, name: 'course', entry: rules.entry}, ...others] : [],
		jobs: site.jobs.map(job => ({
			...job,
			reservation: first && job.namesWindow ? 'course' : undefined,
			exclusiveUser: rules.hasExclusiveUsers && job.id % 5 === 1,
		})),
	};
}

/** Requests that only the engine itself can judge. */
const unusualRequests = {
	request: oneTimeIn(
		5,
		fc.constantFrom(
			'1*{rusage[mem=3]} + 2*{span[hosts=1]}',
			'2*{rusage[gpu=1] span[hosts=1]} + 3*{rusage[mem=2/task]}',
			'{rusage[gpu=2] span[hosts=1]} || {rusage[mem=2/task] span[ptile=1]}',
			'6*{span[hosts=2]} || 2*{rusage[licence=2]}',
			'rusage[licence=1/host]',
			'rusage[mem=4/job]',
			'rusage[mem=3/job:gpu=1] order[-mem]',
		),
	),
};

/** Past the engine's thresholds: over 32 hosts, 128 classes of like jobs and 32 reservations. */
const large = {
	groups: listOf(
		fc.tuple(hostGroup, between(14, 33)).map(([group, count]) => ({...group, count})),
		3,
		3,
	),
	licences: between(10, 60),
	job: {
		submit: fc.oneof(between(0, 3), between(0, 40)),
		min: fc.oneof(between(1, 4), between(1, 24), between(1, 90)),
	},
};

export const everyFeature = [...allFeatures, ...Object.keys(policyFeatures)];

/** A job waits only for those listed before it, so there is no cycle. */
function withPolicies({depends, hosts, throttle, ...job}, index, jobs) {
	const aim = ({which, isPaired, ...condition}) => {
		const {id, elements} = jobs[which % index];
		return {...condition, id, isPaired: isPaired && elements !== undefined && elements === job.elements};
	};
	const hasBounds = hosts && !job.span && hosts.min <= job.min;
	return {
		...job,
		...(depends && index > 0 && {depends: {...depends, conditions: depends.conditions.map(aim)}}),
		...(hasBounds && {hosts: {min: hosts.min, max: hosts.min + hosts.extra}}),
		...(throttle && job.elements && {throttle}),
	};
}

function withPreemption(queues, preemption) {
	if (!preemption) return queues;
	const victims = [['low', 'other'], preemption.chained ? ['other'] : undefined];
	return queues.map((queue, index) => ({...queue, preempts: victims[index], preemptMode: preemption.modes[index]}));
}

const hostsOf = ({count, ...host}, group) =>
	Array.from({length: count}, (_, index) => ({...host, group, name: `${'abcd'[group]}${index + 1}`}));

const policy = fc.oneof(
	record({policy: fc.constantFrom('fcfs', 'first-fit', 'easy', 'conservative')}),
	record({policy: fc.constant('easy'), reservations: oneTimeIn(2, between(0, 3))}),
);

function assemble({policy, groups, jobs: drafts, licences, highHosts, events = [], preemption, ...settings}) {
	const hosts = groups.flatMap(hostsOf);
	const hostName = which => hosts[which % hosts.length].name;
	const jobs = drafts.map(({extraTasks = 0, ...job}, index) => ({
		id: index + 1,
		priority: 0,
		usage: [],
		max: job.min + extraTasks,
		...job,
	}));
	const aim = ({action, which, after}) => {
		if (['close', 'open', 'fail'].includes(action)) return {at: after - 1, action, target: hostName(which)};
		const job = jobs[which % jobs.length];
		return {at: job.submit + after, action, target: job.id};
	};
	const queues = [
		{name: 'high', priority: 2, hosts: highHosts && [...new Set(highHosts.map(hostName))]},
		{name: 'low', priority: 1},
		{name: 'other', priority: 1},
	];
	const {limits, maintenance, added} = settings;
	return {
		...policy,
		...settings,
		hosts,
		shared: {licence: licences},
		queues: withPreemption(queues, preemption),
		jobs: jobs.map(withPolicies),
		events: events.map(aim),
		limits: limits?.map(({cap, ...scope}) => ({...scope, ...cap})),
		maintenance: maintenance?.map(({length, hosts, ...window}) => ({
			...window,
			to: window.from + length,
			hosts: hosts && [...new Set(hosts.map(hostName))],
		})),
		added: added && {at: added.at, hosts: hostsOf(added.group, 3)},
	};
}

/** Sites that use these features, beside the policies, limits and default placements. */
export function sitesWith(features, {isLarge = false, hasUnusualRequests = false} = {}) {
	const {job: largeJob, ...largeSite} = isLarge ? large : {};
	const added = (table, part) =>
		Object.assign({}, ...features.map(feature => table[feature] ?? policyFeatures[feature]?.[part]));
	return record({
		policy,
		placement: fc.constantFrom('balanced', 'pack'),
		groups: listOf(hostGroup, 2, 3),
		licences: between(3, 8),
		...largeSite,
		jobs: listOf(
			record({...plainJob, ...largeJob, ...added(jobFeatures, 'job'), ...(hasUnusualRequests && unusualRequests)}),
			...(isLarge ? [300, 340] : [1, 30]),
		),
		...added(siteFeatures, 'site'),
	})
		.map(assemble)
		.map(withSlurmRules)
		.map(withQosPreemption);
}

/** Sites that an SWF log can describe: equal hosts, packed, and limits no lower than run times. */
export const logSites = fc.tuple(sitesWith([]), between(1, 4), between(1, 5)).map(([site, count, slots]) => ({
	...site,
	reservations: undefined,
	placement: 'pack',
	hosts: Array.from({length: count}, (_, index) => ({name: `${index}`, slots})),
	jobs: site.jobs.map(job => ({...job, limit: Math.max(job.limit ?? 0, job.runtime, 1)})),
}));
