import {Accounts} from '../../../model/accounts.js';
import {type JobTable, profileOf} from '../../../model/jobs.js';
import {followsRecord, type Multifactor, type Site} from '../../../model/site.js';
import {checkOrderExpression, type OrderField} from '../../../request/order-rule.js';
import {type SpeedUps, timesUsed} from '../../speed-ups/switches.js';
import {EligibleTimes, type SavedEligibleTimes} from './eligible-times.js';
import {FairShare, type SavedShares} from './fair-share.js';
import {leastTasksIn} from './least-tasks.js';
import {ownersUnder} from './likeness.js';
import {MultifactorScorer} from './multifactor.js';
import {ownScorer} from './own-scorer.js';
import {expressionScorer, type Fields, type RuleScorer, type Scorer} from './scorer.js';

/** What an `Order` carries from one state to the next. Never changed. */
export interface SavedOrder {
	readonly now: number;
	readonly roundTime: number;
	readonly recomputedAt: number;
	readonly step: number;
	readonly eligibleTimes: SavedEligibleTimes;
	readonly shares?: SavedShares;
}

const WEEK = 604_800;
const unweighted: Multifactor = {weights: {}, fairshare: 'fair-tree', halfLife: WEEK, maxAge: WEEK, period: 300};
const namedFields = ['user', 'account', 'queue', 'qos', 'priority'] as const;

/** By profile, the place of its queue priority and job priority among all; lower goes first. */
function rankProfiles({profiles}: JobTable, tierOf: (queue: string) => number): Int32Array {
	const keys = profiles.map(({queue, priority}, profile) => ({profile, tier: tierOf(queue), priority}));
	const compare = (a: (typeof keys)[0], b: (typeof keys)[0]) => b.tier - a.tier || b.priority - a.priority;
	const ranks = new Int32Array(keys.length);
	let rank = 0;
	for (const [index, key] of keys.sort(compare).entries()) {
		if (index > 0 && compare(keys[index - 1], key) !== 0) rank++;
		ranks[key.profile] = rank;
	}
	return ranks;
}

/** Priority order: queue priority, job priority, score, submit time, file order. A rule's score replaces the first two. */
export class Order {
	/** Whether that comes down to the order of the rows. It may cease to, when a job becomes eligible. */
	isRowOrder: boolean;
	/** Seconds between recomputations; 0 if there are none. */
	readonly period: number;
	/** Whether it may differ from one round to the next with no event or recomputation between. */
	readonly variesWithTime: boolean;
	/** The order of the jobs behind the reservations, if they have their own. Members of a class keep their order in it. */
	readonly compareForBackfill: ((a: number, b: number) => number) | undefined = undefined;
	readonly scorer: Scorer | undefined = undefined;
	readonly backfillScorer?: RuleScorer;
	readonly fields: Fields;
	/** Kept if the site has accounts or priorities, or a rule reads it. */
	readonly shares?: FairShare;
	recomputedAt: number;
	private readonly jobs: JobTable;
	private readonly ranks: Int32Array;
	private readonly eligibleTimes: EligibleTimes;
	private readonly scorers: readonly Scorer[];
	private readonly owners?: (job: number) => number;
	/** Seconds between readings of usage, even where no order depends on them. */
	private readonly step: number;
	private readonly followsClock: boolean;
	private now: number;
	private roundTime: number;

	constructor(site: Site, jobs: JobTable, totalSlots: number, speedUps: SpeedUps, saved?: SavedOrder) {
		const settings = site.priority ?? unweighted;
		const tiers = new Map(site.queues.map(queue => [queue.name, queue.priority]));
		const tierOf = (queue: string) => tiers.get(queue) ?? 0;
		const eligibleTimes = new EligibleTimes(jobs, saved?.eligibleTimes);
		const own = site.own?.priority;
		const texts = [own ? undefined : site.order, site.backfillOrder];
		const ruleReadsShares =
			own?.reads.includes('fairshare') || texts.some(text => text && checkOrderExpression(text).has('fairshare'));
		const keepsShares = site.priority || site.accounts?.length || ruleReadsShares || saved?.shares;
		const shares = keepsShares ? new FairShare(settings, site.accounts ?? [], jobs, saved?.shares) : undefined;
		const accounts = new Accounts(site.accounts);
		const tasksOf = leastTasksIn(jobs);
		this.jobs = jobs;
		this.eligibleTimes = eligibleTimes;
		this.shares = shares;
		this.step = settings.period;
		this.now = saved?.now ?? -Infinity;
		this.roundTime = saved?.roundTime ?? -Infinity;
		this.recomputedAt = saved?.recomputedAt ?? -Infinity;
		if (saved?.shares && (saved.step !== this.step || saved.shares.halfLife !== settings.halfLife)) {
			shares?.settle(saved.now, saved.shares.halfLife);
			this.recomputedAt = saved.now;
		}
		shares?.moveTo(this.recomputedAt);
		this.fields = {
			wait: job => Math.max(0, this.roundTime - jobs.submit[job]),
			submit: job => jobs.submit[job],
			eligible: job => eligibleTimes.of(job),
			limit: job => jobs.limit[job],
			runtime: job => jobs.runtime[job],
			tasks: tasksOf,
			priority: job => profileOf(jobs, job).priority,
			tier: job => tierOf(profileOf(jobs, job).queue),
			fairshare: job => shares?.factorOf(job),
			user: job => profileOf(jobs, job).user,
			account: job => accounts.of(profileOf(jobs, job)),
			queue: job => profileOf(jobs, job).queue,
			qos: job => profileOf(jobs, job).qos,
		};
		const [written, backfill] = texts.map(text => (text ? expressionScorer(text, this.fields) : undefined));
		const rule = own ? ownScorer(own, this.fields, jobs) : written;
		if (rule) this.scorer = rule;
		else if (site.priority && shares) {
			const sources = {jobs, totalSlots, eligibleTimes, shares, tasksOf, asOf: () => this.recomputedAt};
			this.scorer = new MultifactorScorer(site.priority, site, sources);
		} else if (followsRecord(site))
			this.scorer = {reads: new Set(['eligible']), favoursOlder: true, score: job => -eligibleTimes.of(job)};
		this.backfillScorer = backfill;
		if (backfill)
			this.compareForBackfill = (a, b) => this.compareWithinRank(a, backfill.score(a), b, backfill.score(b));
		this.scorers = [this.scorer, backfill].filter(each => each !== undefined);
		this.owners = own?.reads.includes('id') ? job => job + 1 : ownersUnder(this.scorers, this.fields);
		this.ranks = rule ? new Int32Array(jobs.profiles.length) : rankProfiles(jobs, tierOf);
		this.period = ruleReadsShares || (site.priority && !rule) ? this.step : 0;
		this.variesWithTime = this.reads('wait');
		this.followsClock = !!shares || this.variesWithTime;
		const isScored = !!(rule || site.priority || (this.scorer && eligibleTimes.isAnyLate));
		this.isRowOrder =
			speedUps.rowOrder && !isScored && jobs.rowsInOrder === jobs.count && this.ranks.every(rank => rank === 0);
		if (this.isRowOrder) timesUsed.rowOrder++;
	}

	/** Equal for profiles that the order does not tell apart. */
	keyOf(profile: number): string | number {
		if (this.scorers.length === 0) return this.ranks[profile];
		const values = this.jobs.profiles[profile];
		const isRead = (field: OrderField) =>
			this.reads(field) || (field === 'queue' && this.reads('tier')) || (field === 'user' && this.reads('account'));
		return JSON.stringify([
			this.ranks[profile],
			this.reads('fairshare') && this.shares?.userOf(profile),
			namedFields.filter(isRead).map(field => values[field]),
		]);
	}

	/** Jobs whose profiles have one key, and that have one size, limit and owner, must always be in the order of their rows. */
	ownerOf(job: number): number {
		return this.owners?.(job) ?? 0;
	}

	/** Called before each event and each round. Returns whether pending jobs may have changed places. */
	advance(now: number, isRound: boolean): boolean {
		return this.followsClock && this.moveTo(now, isRound);
	}

	private moveTo(now: number, isRound: boolean): boolean {
		let hasChanged = false;
		this.now = now;
		const boundary = Math.floor(now / this.step) * this.step;
		if (boundary > this.recomputedAt) {
			this.recomputedAt = boundary;
			this.shares?.moveTo(boundary);
			hasChanged = this.period > 0;
		}
		if (isRound && now !== this.roundTime) {
			this.roundTime = now;
			hasChanged ||= !!this.scorer?.reads.has('wait');
		}
		return hasChanged;
	}

	/** Rows that were kept out of the queue are about to join it. */
	becameEligible(from: number, to: number, now: number): void {
		if (this.eligibleTimes.release(from, to, now) && this.scorer) this.isRowOrder = false;
	}

	/** A job has left the queue. */
	forget(job: number): void {
		this.eligibleTimes.forget(job);
	}

	/** A job takes this many slots from now on, or with a negative count, gives them back. Not called on restoring. */
	use(job: number, slots: number, now: number): void {
		this.shares?.use(job, slots, now);
	}

	save(): SavedOrder {
		const {now, roundTime, recomputedAt, step} = this;
		return {now, roundTime, recomputedAt, step, eligibleTimes: this.eligibleTimes.save(), shares: this.shares?.save()};
	}

	before(a: number, b: number): boolean {
		return this.isRowOrder ? a < b : this.compare(a, b) < 0;
	}

	compare(a: number, b: number): number {
		return this.compareScored(a, this.scoreOf(a), b, this.scoreOf(b));
	}

	scoreOf(job: number): number {
		return this.scorer ? this.scorer.score(job) : 0;
	}

	/** For a sort, which works each score out only once. */
	compareScored(a: number, scoreOfA: number, b: number, scoreOfB: number): number {
		const {profile} = this.jobs;
		return this.ranks[profile[a]] - this.ranks[profile[b]] || this.compareWithinRank(a, scoreOfA, b, scoreOfB);
	}

	private compareWithinRank(a: number, scoreOfA: number, b: number, scoreOfB: number): number {
		const {submit} = this.jobs;
		// Equal infinite scores differ by NaN, which falls through as a tie does.
		return scoreOfB - scoreOfA || submit[a] - submit[b] || a - b;
	}

	private reads(field: OrderField): boolean {
		return this.scorers.some(({reads}) => reads.has(field));
	}
}
