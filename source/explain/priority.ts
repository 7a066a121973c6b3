import {formatCount} from '../base/units.js';
import type {JobRange} from '../model/events.js';
import {ArrivalScorer, MultifactorScorer, type OrderView, RuleScorer, type SchedulerView} from '../scheduler/index.js';

/** So many significant digits at most, and all of a whole part. */
export function formatScore(score: number, digits = 6): string {
	if (!Number.isFinite(score)) return score > 0 ? '∞' : '-∞';
	if (Math.abs(score) >= 1e15) return score.toExponential(3);
	const rounded = Math.abs(score) >= 10 ** (digits - 1) ? Math.round(score) : Number(score.toPrecision(digits));
	return formatCount(rounded);
}

export interface Breakdown {
	readonly total: string;
	/** What it is made of: weighted factors, or the fields that a rule read. */
	readonly parts: readonly {readonly name: string; readonly value: string}[];
}

function breakDownRule({fields}: OrderView, rule: RuleScorer, job: number): Breakdown {
	const parts = [...rule.reads].map(name => {
		const value = fields[name](job);
		return {name, value: typeof value === 'number' ? formatScore(value) : String(value || 'none')};
	});
	return {total: `${formatScore(rule.score(job))} by ${rule.text}`, parts};
}

/** A job's computed priority; undefined if the site computes none. */
export function priorityOf(order: OrderView, job: number): Breakdown | undefined {
	const {scorer} = order;
	if (scorer instanceof RuleScorer) return breakDownRule(order, scorer, job);
	if (!(scorer instanceof MultifactorScorer)) return undefined;
	const queue = order.bestQueueOf(job);
	const parts = scorer.terms.map(({name, weight, factor}) => ({
		name,
		value: `${formatScore(weight * factor(job, queue), 3)} (${formatScore(weight)} × ${formatScore(factor(job, queue), 3)})`,
	}));
	if (scorer.niceOf(job) !== 0) parts.push({name: 'nice', value: formatScore(-scorer.niceOf(job))});
	const place = queue === order.fields.queue(job) ? '' : ` in ${queue}`;
	return {total: formatScore(order.scoreOf(job)) + place, parts};
}

export function backfillPriorityOf(order: OrderView, job: number): Breakdown | undefined {
	return order.backfillScorer && breakDownRule(order, order.backfillScorer, job);
}

export function priorityTrace(order: OrderView, job: number): string[] {
	const line = (label: string, found?: Breakdown) =>
		found ? [[`  ${label} ${found.total}`, ...found.parts.map(({name, value}) => `${name} ${value}`)].join('  ')] : [];
	return [...line('priority', priorityOf(order, job)), ...line('backfill priority', backfillPriorityOf(order, job))];
}

/** What puts `ahead` before `job`. Of several factors, the one that gives it the largest lead. */
function advantageOf(order: OrderView, ahead: number, job: number): string {
	const {scorer, fields} = order;
	const rank = order.differenceInRank(ahead, job);
	if (rank) return rank;
	const arrival = fields.submit(ahead) === fields.submit(job) ? 'file order' : 'submit time';
	if (!scorer || order.scoreOf(ahead) === order.scoreOf(job)) return arrival;
	if (scorer instanceof ArrivalScorer) return scorer.arrivedBefore(ahead, job) ? arrival : 'nice';
	if (!(scorer instanceof MultifactorScorer)) return scorer instanceof RuleScorer ? 'the order expression' : 'age';
	const [queueAhead, queue] = [order.bestQueueOf(ahead), order.bestQueueOf(job)];
	const leads = scorer.terms.map(({weight, factor}) => weight * (factor(ahead, queueAhead) - factor(job, queue)));
	const largest = Math.max(...leads);
	return scorer.niceOf(job) - scorer.niceOf(ahead) > largest ? 'nice' : scorer.terms[leads.indexOf(largest)].name;
}

/** Visits the eligible jobs that come before a job, class by class. */
export function forEachAhead(scheduler: SchedulerView, job: number, visit: (from: number, to: number) => void): void {
	const isBehind = (member: number) => !scheduler.order.before(member, job);
	let end = Infinity;
	const visitUpToEnd = (from: number, to: number) => from < end && visit(from, Math.min(to, end));
	scheduler.forEachClass(members => {
		if (isBehind(members.first)) return false;
		end = members.size > 1 && isBehind(members.last) ? members.firstWhere(isBehind) : Infinity;
		return members.visit(visitUpToEnd);
	});
}

/** The eligible jobs that come before a job, by what puts them there, from the head of the queue. */
export function jobsAhead(scheduler: SchedulerView, job: number): Map<string, JobRange[]> {
	const {order} = scheduler;
	const groups = new Map<string, JobRange[]>();
	const add = (from: number, to: number) => {
		const advantage = advantageOf(order, from, job);
		// Members of a class that were submitted together have one score, so an array costs no more than a job.
		if (to === from + 1 || order.fields.submit(from) === order.fields.submit(to - 1)) {
			const ranges = groups.get(advantage);
			if (ranges) ranges.push([from, to]);
			else groups.set(advantage, [[from, to]]);
			return;
		}
		const middle = (from + to) >> 1;
		add(from, middle);
		add(middle, to);
	};
	forEachAhead(scheduler, job, add);
	return groups;
}
