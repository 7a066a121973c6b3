import {Tuples} from '../../../base/tuples.js';
import {WEEK} from '../../../base/units.js';
import {Accounts} from '../../../model/accounts.js';
import {type JobProfile, type JobTable, profileOf} from '../../../model/jobs.js';
import {followsRecord, type Multifactor, type Site} from '../../../model/site.js';
import {checkOrderExpression, type OrderField} from '../../../request/order-rule.js';
import type {Resources} from '../../cluster/resources.js';
import {type SpeedUps, timesUsed} from '../../speed-ups/switches.js';
import {ArrivalScorer} from './arrival.js';
import {EligibleTimes, type SavedEligibleTimes} from './eligible-times.js';
import {FairShare, type SavedShares} from './fair-share.js';
import {leastTasksIn} from './least-tasks.js';
import {ownersUnder} from './likeness.js';
import {MultifactorScorer} from './multifactor.js';
import {ownScorer} from './own-scorer.js';
import {Periods} from './periods.js';
import {Ranks} from './ranks.js';
import {expressionScorer, type Fields, type RuleScorer, type Scorer} from './scorer.js';

/** What an `Order` carries from one state to the next. Never changed. */
export interface SavedOrder {
	readonly now: number;
	readonly roundTime: number;
	readonly recomputedAt: number;
	readonly eligibleTimes: SavedEligibleTimes;
	readonly shares?: SavedShares;
}

const unweighted: Multifactor = {weights: {}, fairshare: 'fair-tree', halfLife: WEEK, maxAge: WEEK, period: 300};
const namedFields = ['user', 'account', 'queue', 'qos', 'priority'] as const;

/** Priority order: rank, score, submit time, file order. A rule's score replaces the rank. */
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
	/** When usage is read, even where no order depends on it. */
	readonly periods: Periods;
	recomputedAt: number;
	private readonly jobs: JobTable;
	/** None under a rule. */
	private readonly ranks: Ranks | undefined;
	private readonly bestRanks: Float64Array;
	/** By row: its score, which holds while its mark is `scoring`. */
	private readonly scores: Float64Array;
	private readonly scoredIn: Int32Array;
	private scoring = 1;
	private readonly keyFields: readonly (keyof JobProfile)[];
	private readonly keys: Tuples;
	private readonly eligibleTimes: EligibleTimes;
	private readonly scorers: readonly Scorer[];
	private readonly owners?: (job: number) => number;
	private readonly followsClock: boolean;
	private now: number;
	private roundTime: number;

	constructor(site: Site, jobs: JobTable, resources: Resources, speedUps: SpeedUps, saved?: SavedOrder) {
		const settings = site.priority ?? unweighted;
		const ranks = new Ranks(site, jobs.profiles);
		const eligibleTimes = new EligibleTimes(jobs, saved?.eligibleTimes);
		const own = site.own?.priority;
		const texts = [own ? undefined : site.order, site.backfillOrder];
		const ruleReadsShares =
			own?.reads.includes('fairshare') || texts.some(text => text && checkOrderExpression(text).has('fairshare'));
		const keepsShares = site.priority || site.accounts?.length || ruleReadsShares || saved?.shares;
		const periods = new Periods(settings, jobs);
		const shares = keepsShares ? new FairShare(settings, periods, site.accounts ?? [], jobs, saved?.shares) : undefined;
		const accounts = new Accounts(site.accounts);
		const tasksOf = leastTasksIn(jobs);
		this.jobs = jobs;
		this.eligibleTimes = eligibleTimes;
		this.shares = shares;
		this.periods = periods;
		this.now = saved?.now ?? -Infinity;
		this.roundTime = saved?.roundTime ?? -Infinity;
		this.recomputedAt = saved?.recomputedAt ?? -Infinity;
		if (saved?.shares && shares?.settle(saved.now, saved.shares.accrual)) this.recomputedAt = saved.now;
		shares?.moveTo(this.recomputedAt);
		this.fields = {
			wait: job => Math.max(0, this.roundTime - jobs.submit[job]),
			submit: job => jobs.submit[job],
			eligible: job => eligibleTimes.of(job),
			limit: job => jobs.limit[job],
			runtime: job => jobs.runtime[job],
			tasks: tasksOf,
			priority: job => profileOf(jobs, job).priority,
			tier: job => ranks.tierOf(profileOf(jobs, job).queue),
			fairshare: job => shares?.factorOf(job),
			user: job => profileOf(jobs, job).user,
			account: job => accounts.of(profileOf(jobs, job)),
			queue: job => profileOf(jobs, job).queue,
			qos: job => profileOf(jobs, job).qos,
		};
		const [written, backfill] = texts.map(text => (text ? expressionScorer(text, this.fields) : undefined));
		const rule = own ? ownScorer(own, this.fields, jobs) : written;
		const isAnyNice = jobs.profiles.some(({nice}) => nice !== 0);
		if (rule) this.scorer = rule;
		else if (site.priority && shares) {
			const sources = {jobs, resources, eligibleTimes, shares, tasksOf, asOf: () => this.recomputedAt};
			this.scorer = new MultifactorScorer(site.priority, sources);
		} else if (isAnyNice) this.scorer = new ArrivalScorer(jobs);
		else if (followsRecord(site))
			this.scorer = {reads: new Set(['eligible']), favoursOlder: true, score: job => -eligibleTimes.of(job)};
		this.backfillScorer = backfill;
		if (backfill)
			this.compareForBackfill = (a, b) => this.compareWithinRank(a, backfill.score(a), b, backfill.score(b));
		this.scorers = [this.scorer, backfill].filter(each => each !== undefined);
		this.owners = own?.reads.includes('id') ? job => job + 1 : ownersUnder(this.scorers, this.fields);
		this.ranks = rule ? undefined : ranks;
		this.bestRanks = rule ? new Float64Array(jobs.profiles.length) : ranks.best;
		this.scores = new Float64Array(this.scorer ? jobs.count : 0);
		this.scoredIn = new Int32Array(this.scores.length);
		this.keyFields = this.fieldsRead();
		this.keys = new Tuples(this.keyFields.length + 3);
		this.period = ruleReadsShares || (site.priority && !rule) ? periods.length : 0;
		this.variesWithTime = this.reads('wait');
		this.followsClock = !!shares || this.variesWithTime;
		const isScored = !!(rule || site.priority || isAnyNice || (this.scorer && eligibleTimes.isAnyLate));
		this.isRowOrder =
			speedUps.rowOrder &&
			!isScored &&
			jobs.rowsInOrder === jobs.count &&
			this.bestRanks.every(rank => rank === this.bestRanks[0]);
		if (this.isRowOrder) timesUsed.rowOrder++;
	}

	/** Equal for profiles that the order does not tell apart. */
	keyOf(profile: number): number {
		const {keys, keyFields, bestRanks} = this;
		const values = this.jobs.profiles[profile];
		if (this.scorers.length === 0 && !values.queues) return bestRanks[profile];
		keys.set(0, bestRanks[profile]);
		keys.set(1, values.queues);
		keys.set(2, this.reads('fairshare') && this.shares?.userOf(profile));
		for (let index = 0; index < keyFields.length; index++) keys.set(index + 3, values[keyFields[index]]);
		return -1 - keys.find();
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
		const boundary = this.periods.startAt(now);
		if (boundary > this.recomputedAt) {
			this.recomputedAt = boundary;
			this.shares?.moveTo(boundary);
			hasChanged = this.period > 0;
		}
		if (isRound && now !== this.roundTime) {
			this.roundTime = now;
			hasChanged ||= !!this.scorer?.reads.has('wait');
		}
		if (hasChanged) this.scoring++;
		return hasChanged;
	}

	/** Rows that were kept out of the queue are about to join it. */
	becameEligible(from: number, to: number, now: number): void {
		if (!this.eligibleTimes.release(from, to, now) || !this.scorer) return;
		this.isRowOrder = false;
		this.scoredIn.fill(0, from, to);
	}

	/** A job has left the queue. */
	forget(job: number): void {
		this.eligibleTimes.forget(job);
		if (this.scorer) this.scoredIn[job] = 0;
	}

	save(): SavedOrder {
		const {now, roundTime, recomputedAt} = this;
		return {now, roundTime, recomputedAt, eligibleTimes: this.eligibleTimes.save(), shares: this.shares?.save()};
	}

	before(a: number, b: number): boolean {
		return this.isRowOrder ? a < b : this.compare(a, b) < 0;
	}

	compare(a: number, b: number): number {
		return this.compareScored(a, this.scoreOf(a), b, this.scoreOf(b));
	}

	/** As `compare`, for each job in one of its queues. */
	compareEntries(a: number, queueOfA: string, b: number, queueOfB: string): number {
		return (
			this.rankIn(a, queueOfA) - this.rankIn(b, queueOfB) ||
			this.compareWithinRank(a, this.scoreIn(a, queueOfA), b, this.scoreIn(b, queueOfB))
		);
	}

	/** Lower goes first, whatever the scores. */
	rankIn(job: number, queue: string): number {
		const profile = this.jobs.profile[job];
		return this.ranks && !this.isOnlyQueue(job, queue) ? this.ranks.in(profile, queue) : this.bestRanks[profile];
	}

	scoreIn(job: number, queue: string): number {
		return this.scorer && !this.isOnlyQueue(job, queue) ? this.scorer.score(job, queue) : this.scoreOf(job);
	}

	/** In its best queue. */
	scoreOf(job: number): number {
		if (!this.scorer) return 0;
		if (this.scoredIn[job] !== this.scoring) {
			this.scores[job] = this.scorer.score(job, this.bestQueueOf(job));
			this.scoredIn[job] = this.scoring;
		}
		return this.scores[job];
	}

	/** The queue by which a job is listed. */
	bestQueueOf(job: number): string {
		const {queue, queues} = profileOf(this.jobs, job);
		const tied = queues ? this.ranks?.bestQueues.get(this.jobs.profile[job]) : undefined;
		if (!tied) return queue;
		let [best] = tied;
		for (let at = 1; this.scorer && at < tied.length; at++)
			if (this.scorer.score(job, tied[at]) > this.scorer.score(job, best)) best = tied[at];
		return best;
	}

	/** What puts one of two jobs first whatever their scores, if anything does. */
	differenceInRank(a: number, b: number): string | undefined {
		return this.ranks?.difference(this.jobs.profile[a], this.jobs.profile[b]);
	}

	/** For a sort, which works each score out only once. */
	compareScored(a: number, scoreOfA: number, b: number, scoreOfB: number): number {
		const {profile} = this.jobs;
		return this.bestRanks[profile[a]] - this.bestRanks[profile[b]] || this.compareWithinRank(a, scoreOfA, b, scoreOfB);
	}

	private compareWithinRank(a: number, scoreOfA: number, b: number, scoreOfB: number): number {
		const {submit} = this.jobs;
		// Equal infinite scores differ by NaN, which falls through as a tie does.
		return scoreOfB - scoreOfA || submit[a] - submit[b] || a - b;
	}

	private isOnlyQueue(job: number, name: string): boolean {
		const {queue, queues} = profileOf(this.jobs, job);
		return !queues && queue === name;
	}

	private fieldsRead(): (keyof JobProfile)[] {
		const isRead = (field: OrderField) =>
			this.reads(field) || (field === 'queue' && this.reads('tier')) || (field === 'user' && this.reads('account'));
		return [...namedFields.filter(isRead), ...this.scorers.flatMap(({profileFields = []}) => profileFields)];
	}

	private reads(field: OrderField): boolean {
		return this.scorers.some(({reads}) => reads.has(field));
	}
}
