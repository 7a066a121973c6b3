import {Accounts} from '../../../model/accounts.js';
import {type JobProfile, type JobTable, profileOf} from '../../../model/jobs.js';
import {type Multifactor, priorityFactors} from '../../../model/site.js';
import type {OrderField} from '../../../request/order-rule.js';
import type {Resources} from '../../cluster/resources.js';
import type {EligibleTimes} from './eligible-times.js';
import type {FairShare} from './fair-share.js';
import {Asked, allottedSlots, mayBeAllottedMore, resourceFactor} from './resource-factors.js';
import type {Scorer} from './scorer.js';

type FactorName = (typeof priorityFactors)[number];

export interface Term {
	/** A factor, or a resource. */
	readonly name: string;
	readonly weight: number;
	/** From 0 to 1, unless a flag leaves it raw. */
	factor(job: number, queue: string): number;
}

interface Sources {
	readonly jobs: JobTable;
	readonly resources: Resources;
	readonly eligibleTimes: EligibleTimes;
	readonly shares: FairShare;
	tasksOf(job: number): number;
	/** The time of the last recomputation. */
	asOf(): number;
}

const HIGHEST_PRIORITY = 2 ** 32 - 1;

const fieldsOf: Record<FactorName, OrderField[]> = {
	age: ['eligible'],
	fairshare: ['fairshare'],
	size: ['tasks'],
	queue: ['queue'],
	qos: ['qos'],
	association: ['account', 'user'],
};

/** Each value as a share of the largest, unless they are to stay raw. */
function scaled<Key>(entries: (readonly [Key, number])[], isRaw: boolean): Map<Key, number> {
	const largest = isRaw ? 1 : entries.reduce((most, [, value]) => Math.max(most, value), 0);
	return new Map(entries.map(([key, value]) => [key, largest > 0 ? Math.max(0, value) / largest : 0]));
}

function sizeFactor({rules, flags = []}: Multifactor, {jobs, resources, tasksOf, asOf}: Sources, asked: Asked) {
	const slots = Math.max(1, resources.totalSlots);
	const hosts = Math.max(1, resources.hosts.count);
	const allotted = allottedSlots(resources, jobs, asked, tasksOf);
	// Slurm scores a new job before it has tried it on any node.
	const slotsOf = (job: number, queue: string) =>
		rules === 'slurm' && jobs.submit[job] < asOf() ? allotted(job, queue) : asked.tasks(job);
	let size: Term['factor'] = job => tasksOf(job) / slots;
	if (flags.includes('SMALL_RELATIVE_TO_TIME'))
		size = (job, queue) =>
			Math.max(slotsOf(job, queue), (asked.hosts(job) * slots) / hosts) / Math.max(1, jobs.limit[job] / 60) / slots;
	else if (rules === 'slurm') size = (job, queue) => (asked.hosts(job) / hosts + slotsOf(job, queue) / slots) / 2;
	const favoursSmall = flags.includes('FAVOR_SMALL');
	return (job: number, queue: string) =>
		favoursSmall ? 1 - Math.min(1, size(job, queue)) : Math.min(1, size(job, queue));
}

/** Each makes a factor, which only those that have a weight need. */
function factorMakers(settings: Multifactor, sources: Sources, asked: Asked): Record<FactorName, () => Term['factor']> {
	const {maxAge, rules, flags = []} = settings;
	const {jobs, resources, eligibleTimes, shares, asOf} = sources;
	const {queues, qos = [], accounts = []} = resources.site;
	const byProfile = (factorOf: (profile: JobProfile) => number | undefined) => {
		const factors = Float64Array.from(jobs.profiles, profile => factorOf(profile) ?? 0);
		return (job: number) => factors[jobs.profile[job]];
	};
	return {
		age() {
			let since = rules === 'slurm' ? eligibleTimes.ignoringThrottle() : (job: number) => eligibleTimes.of(job);
			if (flags.includes('ACCRUE_ALWAYS')) since = job => jobs.submit[job];
			return job => {
				const age = asOf() - since(job);
				return age <= 0 ? 0 : Math.min(1, age / maxAge);
			};
		},
		fairshare: () => job => shares.factorOf(job),
		size: () => sizeFactor(settings, sources, asked),
		queue() {
			const values = queues.map(({name, factor, priority}) => [name, factor ?? priority] as const);
			const factors = scaled(values, flags.includes('NO_NORMAL_PART'));
			return (_, queue) => factors.get(queue) ?? 0;
		},
		qos() {
			const values = qos.map(({name, priority}) => [name, priority] as const);
			const factors = scaled(values, flags.includes('NO_NORMAL_QOS'));
			return byProfile(profile => factors.get(profile.qos));
		},
		association() {
			const values = accounts.flatMap(({name, users = {}}) =>
				Object.entries(users).map(([user, {priority = 0}]) => [`${name}\n${user}`, priority] as const),
			);
			const factors = scaled(values, flags.includes('NO_NORMAL_ASSOC'));
			const tree = new Accounts(accounts);
			return byProfile(profile => factors.get(`${tree.of(profile)}\n${profile.user}`));
		},
	};
}

/** The sum of weight × factor, less `nice`. */
export class MultifactorScorer implements Scorer {
	readonly reads: ReadonlySet<OrderField>;
	readonly profileFields: (keyof JobProfile)[] = ['nice'];
	readonly favoursOlder: boolean;
	/** Those that have a weight. */
	readonly terms: readonly Term[];
	private readonly jobs: JobTable;
	private readonly isWhole: boolean;

	constructor(settings: Multifactor, sources: Sources) {
		const {weights, resourceWeights = {}, flags = [], rules} = settings;
		const asked = new Asked(sources.jobs, sources.tasksOf);
		const makers = factorMakers(settings, sources, asked);
		const factors = priorityFactors.filter(name => weights[name]);
		const resources = Object.keys(resourceWeights).filter(name => resourceWeights[name]);
		this.terms = [
			...factors.map(name => ({name, weight: weights[name] as number, factor: makers[name]()})),
			...resources.map(name => ({
				name,
				weight: resourceWeights[name],
				factor: resourceFactor(sources.resources, asked, name, flags.includes('NO_NORMAL_TRES')),
			})),
		];
		const grows = rules === 'slurm' && !!weights.size && mayBeAllottedMore(sources.resources, sources.jobs);
		const losesByGrowing = grows && flags.includes('FAVOR_SMALL');
		this.reads = new Set([...factors.flatMap(name => fieldsOf[name]), ...(losesByGrowing ? ['submit' as const] : [])]);
		if (weights.size || resources.length > 0) this.profileFields.push('askedTasks', 'askedHosts', 'minHosts');
		if (weights.age && rules === 'slurm') this.profileFields.push('throttle');
		if (resources.length > 0) this.profileFields.push('request', 'queue');
		if (grows) this.profileFields.push('exclusive', 'queue');
		this.favoursOlder = (weights.age ?? 0) >= 0 && !losesByGrowing;
		this.jobs = sources.jobs;
		this.isWhole = rules === 'slurm';
	}

	niceOf(job: number): number {
		return profileOf(this.jobs, job).nice;
	}

	score(job: number, queue = profileOf(this.jobs, job).queue): number {
		const {terms} = this;
		let sum = 0;
		for (let index = 0; index < terms.length; index++) sum += terms[index].weight * terms[index].factor(job, queue);
		sum -= this.niceOf(job);
		return this.isWhole ? Math.min(HIGHEST_PRIORITY, Math.max(1, Math.floor(sum))) : sum;
	}
}
