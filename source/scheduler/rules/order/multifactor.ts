import type {JobTable} from '../../../model/jobs.js';
import {type Multifactor, priorityFactors, type Site} from '../../../model/site.js';
import type {OrderField} from '../../../request/order-rule.js';
import type {EligibleTimes} from './eligible-times.js';
import type {FairShare} from './fair-share.js';
import type {Scorer} from './scorer.js';

type FactorName = (typeof priorityFactors)[number];

export interface Term {
	readonly name: FactorName;
	readonly weight: number;
	/** From 0 to 1. */
	factor(job: number): number;
}

interface Sources {
	readonly jobs: JobTable;
	readonly totalSlots: number;
	readonly eligibleTimes: EligibleTimes;
	readonly shares: FairShare;
	tasksOf(job: number): number;
	/** The time of the last recomputation. */
	asOf(): number;
}

const fieldOf = {
	age: 'eligible',
	fairshare: 'fairshare',
	size: 'tasks',
	queue: 'queue',
	qos: 'qos',
	association: 'account',
} as const;

/** A job's factor as a share of the largest value that any queue, or any QOS, has. */
function shareOfLargest(jobs: JobTable, field: 'queue' | 'qos', values: Map<string, number>): Term['factor'] {
	const largest = Math.max(0, ...values.values());
	const factors = Float64Array.from(jobs.profiles, profile =>
		largest > 0 ? Math.max(0, values.get(profile[field]) ?? 0) / largest : 0,
	);
	return job => factors[jobs.profile[job]];
}

/** The sum of weight × factor. */
export class MultifactorScorer implements Scorer {
	readonly reads: ReadonlySet<OrderField>;
	readonly favoursOlder: boolean;
	/** Those that have a weight. */
	readonly terms: readonly Term[];

	constructor({weights, maxAge}: Multifactor, {queues, qos = []}: Site, sources: Sources) {
		const {jobs, totalSlots, eligibleTimes, shares, tasksOf, asOf} = sources;
		const factors: Record<FactorName, Term['factor']> = {
			age(job) {
				const age = asOf() - eligibleTimes.of(job);
				return age <= 0 ? 0 : Math.min(1, age / maxAge);
			},
			association: () => 0,
			fairshare: job => shares.factorOf(job),
			size: job => Math.min(1, tasksOf(job) / Math.max(1, totalSlots)),
			queue: shareOfLargest(jobs, 'queue', new Map(queues.map(each => [each.name, each.factor ?? each.priority]))),
			qos: shareOfLargest(jobs, 'qos', new Map(qos.map(({name, priority}) => [name, priority]))),
		};
		this.terms = priorityFactors
			.map(name => ({name, weight: weights[name] ?? 0, factor: factors[name]}))
			.filter(({weight}) => weight !== 0);
		this.reads = new Set(this.terms.map(({name}) => fieldOf[name]));
		this.favoursOlder = (weights.age ?? 0) >= 0;
	}

	score(job: number): number {
		const {terms} = this;
		let sum = 0;
		for (let index = 0; index < terms.length; index++) sum += terms[index].weight * terms[index].factor(job);
		return sum;
	}
}
