import * as z from 'zod';
import {typedDuration, WEEK} from '../../base/units.js';
import {
	type Limit,
	limitScopes,
	preemptModes,
	priorityFactors,
	priorityFlags,
	windowEntries,
} from '../../model/site.js';
import {checkOrderExpression} from '../../request/order-rule.js';
import {
	amounts,
	choice,
	commaList,
	dictionary,
	duration,
	flag,
	hostList,
	isMapping,
	list,
	mapping,
	name,
	names,
	namesOrNone,
	parseReal,
	period,
	priority,
	real,
	scalar,
	size,
	slurmPriority,
	whole,
} from './values.js';

const weights = Object.fromEntries(
	priorityFactors.map(factor => [factor, real.optional().describe(`What a full ${factor} factor is worth.`)]),
);

const multifactor = mapping({
	weights: mapping(weights).default({}).describe('Priority is the sum of each weight times its factor, from 0 to 1.'),
	fairshare: choice(['fair-tree', 'classic']).default('fair-tree').describe('How usage becomes a factor.'),
	halfLife: duration.default(WEEK).describe('Past usage halves in this time; 0 keeps it for ever.'),
	maxAge: period.default(WEEK).describe('The wait at which the age factor is full.'),
	period: period.default(300).describe('How often priorities are worked out again.'),
	phase: duration.optional().describe('How long after a multiple of the period each one begins.'),
	rules: choice(['slurm']).optional().describe('With slurm, priorities are whole numbers, worked out as Slurm does.'),
	resourceWeights: dictionary(real)
		.optional()
		.describe("What it is worth to ask for all that the job's queue has, such as {slots: 1000, gpu: 4000}."),
	dampening: scalar('a number above 0', value => parseReal(value) || undefined)
		.optional()
		.describe('Divides the exponent of the classic factor. Default: 1.'),
	flags: namesOrNone
		.pipe(list(choice(priorityFlags)) as z.ZodType<(typeof priorityFlags)[number][], string[]>)
		.optional()
		.describe("Slurm's PriorityFlags, and FAVOR_SMALL for its PriorityFavorSmall."),
});

const orderRule = scalar('an expression such as "-limit"', rule => {
	checkOrderExpression(rule);
	return rule.trim();
});

const shares = whole(0).default(1).describe('Its part of what its siblings share.');
const sharesParent = flag.optional().describe('As Fairshare=parent: it has no shares of its own.');
const member = mapping({
	shares,
	sharesParent,
	priority: slurmPriority.optional().describe('Its association factor is this over the highest.'),
	usage: scalar('slot-seconds, such as 3600 or 100h', value => parseReal(value) ?? typedDuration(value))
		.optional()
		.describe('Slot-seconds used before the replay begins.'),
});

/** `[ada, bo]` and `{ada: 2, bo: }` are short for `{ada: {shares: …}, …}`. */
function spelledOut(users: unknown): unknown {
	if (isMapping(users)) {
		return Object.fromEntries(Object.entries(users).map(([user, of]) => [user, isMapping(of) ? of : {shares: of}]));
	}
	const listed = names.safeParse(users).data;
	return listed ? Object.fromEntries(listed.map(user => [user, {}])) : users;
}

const account = mapping({
	name: name.describe('What jobs call it.'),
	parent: name.optional().describe('The account above it. Default: the root.'),
	shares,
	sharesParent,
	users: z.preprocess(spelledOut, dictionary(member)).optional().describe('Its users, such as {ada: {shares: 1}}.'),
});

export const qosKeys = {
	name: name.describe('What jobs call it.'),
	priority: priority.default(0).describe('Its qos factor is this over the highest.'),
	usageFactor: real.optional().describe("What its jobs' usage is multiplied by. Default: 1."),
	preempts: namesOrNone.optional().describe('The QOS whose running jobs make way for its own.'),
	preemptMode: choice(preemptModes).optional().describe('What becomes of its preempted jobs.'),
	preemptExemptTime: duration.optional().describe('How long its jobs run before they may be preempted.'),
	noReserve: flag.optional().describe("Under Slurm's scheduler, its jobs reserve nothing."),
};

export const limitKeys = {
	name: name.optional().describe('Shown in reasons. Default: per-user, per-queue and so on.'),
	per: choice(limitScopes).describe('Who has the cap: each user, account and so on, or each job alone.'),
	slots: whole(0).optional().describe('The most slots in use.'),
	jobs: whole(0).optional().describe('The most running jobs.'),
	hosts: whole(0).optional().describe("The most hosts, counting each job's."),
	distinctHosts: flag.optional().describe('A host that several jobs share counts once.'),
	billing: real.optional().describe('The most billing in use.'),
	runMinutes: dictionary(real)
		.optional()
		.describe('The most that amount times minutes left may add up to, such as {slots: 60000}.'),
	mem: size.optional().describe('The most memory in use.'),
	resources: amounts.optional().describe('Caps on other resources, such as {gpu: 2}; these may also be keys here.'),
	time: period.optional().describe('The longest time limit that a job may have.'),
	users: names.optional().describe('Only jobs of these users count.'),
	accounts: names.optional().describe('Only jobs of these accounts, or of those below them, count.'),
	queues: names.optional().describe('Only jobs of these queues count.'),
	qos: names.optional().describe('Only jobs with these QOS count.'),
	group: name.optional().describe("Of a job's limits in one group, only the lowest rank holds for each resource."),
	rank: priority.optional().describe('Its rank in its group.'),
};

/** Moves `gpu: 2` into `resources`. Whether there is such a resource is for the whole site to tell. */
function gatherResources(entry: unknown): unknown {
	if (!isMapping(entry) || !isMapping(entry.resources ?? {})) return entry;
	const isResource = ([key, value]: [string, unknown]) =>
		!Object.hasOwn(limitKeys, key) && (value === null || size.safeParse(value).success) && !/^\d|:/.test(key);
	const direct = Object.entries(entry).filter(isResource);
	if (direct.length === 0) return entry;
	const caps = Object.entries({...(entry.resources as object), ...Object.fromEntries(direct)});
	const rest = Object.entries(entry).filter(pair => !isResource(pair));
	return {...Object.fromEntries(rest), resources: Object.fromEntries(caps.filter(([, cap]) => cap !== null))};
}

const limit = z.preprocess(
	gatherResources,
	mapping(limitKeys).refine(
		({per, billing, runMinutes}) => per !== 'host' || (billing ?? runMinutes) === undefined,
		'billing and runMinutes cannot be capped for each host',
	),
);

function withNames(limits: z.output<typeof limit>[]): Limit[] {
	const taken = new Set(limits.map(({name}) => name));
	const counts = new Map<string, number>();
	function freeName(stem: string): string {
		let nth = counts.get(stem) ?? 1;
		const spelled = () => (nth > 1 ? `${stem}-${nth}` : stem);
		while (taken.has(spelled())) nth++;
		counts.set(stem, nth + 1);
		return spelled();
	}
	return limits.map(({name, ...rest}) => ({name: name ?? freeName(`per-${rest.per}`), ...rest}));
}

const window = mapping({
	name: name.optional().describe('Shown in reasons.'),
	from: duration.describe('When it begins.'),
	to: duration.describe('When it ends.'),
	hosts: commaList(hostList).optional().describe('Default: all.'),
	users: names.optional().describe('These users may run in it, which makes it an advance reservation.'),
	accounts: names.optional().describe('These accounts may run in it, which makes it an advance reservation.'),
	entry: choice(windowEntries)
		.optional()
		.describe('With named, only jobs that name it run in it; flex and magnetic are as in Slurm.'),
});

export const policyKeys = {
	guarantee: flag.optional().describe('Under conservative, a job never starts later than it was first promised.'),
	priority: multifactor.optional().describe('Multifactor priority, which sorts after queue priority.'),
	order: orderRule.optional().describe('An expression that replaces all other priority, highest first.'),
	backfillOrder: orderRule.optional().describe('The same, for the jobs behind the reservations.'),
	accounts: list(account).optional().describe('The tree that fair share and limits use.'),
	qos: list(mapping(qosKeys)).optional().describe('The qualities of service that jobs may ask for.'),
	limits: list(limit).transform(withNames).optional().describe('Caps on what jobs may have.'),
	maintenance: list(window).optional().describe('Windows that keep out any job whose limit would run into them.'),
};
