import {firstPassing} from '../../base/search.js';
import type {JobTable} from '../../model/jobs.js';
import {amountOn} from '../../model/placement.js';
import {parametersOf, type SlurmParameters, type SlurmSettings} from '../../model/slurm-settings.js';
import type {Reservation} from '../plan/plan.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import type {Refusal, Verdict} from '../verdict.js';
import {ArraySet} from './array-set.js';
import type {NodePlan} from './node-plan.js';
import {Parts} from './parts.js';

export const queueOf = (entry: JobClass) => entry.queueName;

const firstOfAnother = (id: JobTable['id'], job: number, end: number) =>
	firstPassing(job, end, row => id[row] !== id[job]);

/** The row after the last of a job's class and array that follow it with no gap. */
export function stretchEnd(jobs: JobTable, {members, last}: JobClass, job: number): number {
	const {id, element} = jobs;
	if (job === last || element[job] === 0) return job + 1;
	const end = members.edgeAfter(job);
	return id[end - 1] === id[job] ? end : firstOfAnother(id, job, end);
}

/**
 * The rules of one of Slurm's passes. They are asked about entries: a job in one of its queues, given as its class in
 * that queue. `DecidingPass` starts jobs by them, and `ExplainingPass` gives reasons.
 */
export abstract class SlurmPass {
	/** Set once the pass has ended: the verdict on the entries that it has not reached. */
	end: Refusal | undefined = undefined;
	readonly parts: Parts;
	protected readonly parameters: SlurmParameters;
	protected readonly plan: NodePlan;
	/** The arrays whose other elements get no turn. */
	private readonly arraysLeft: ArraySet;

	constructor(
		protected readonly scheduler: Scheduler,
		settings: SlurmSettings,
	) {
		this.parameters = parametersOf(settings);
		this.arraysLeft = new ArraySet(scheduler.jobs);
		this.parts = new Parts(scheduler);
		this.plan = scheduler.plan as NodePlan;
	}

	/** `isFull` is false for a main pass that goes only as deep as `default_queue_depth`. */
	begin(_isFull: boolean): void {
		this.end = undefined;
		this.arraysLeft.clear();
		this.parts.begin();
		this.plan.reset(this.scheduler.now);
	}

	hasLeft(entry: JobClass, job: number): boolean {
		return this.arraysLeft.has(entry, job);
	}

	leaveArray(entry: JobClass, job: number): void {
		this.arraysLeft.add(entry, job);
	}

	/** The verdict on an entry that the pass will not try. It changes nothing. */
	abstract bar(entry: JobClass, job: number): Refusal | undefined;

	/** The verdict on one that it does try. */
	turn(entry: JobClass, job: number): Verdict {
		return this.parts.verdictOn(entry, job) ?? this.scheduler.judge.turn(entry, job);
	}

	/** Counts an entry's turn and, if it was tried and refused, keeps hosts for it. */
	abstract note(entry: JobClass, job: number, verdict: Verdict, wasBarred: boolean): void;

	/** The verdict on an entry that has room only on hosts which this pass has kept. */
	abstract keptOut(entry: JobClass, delays: Refusal): Refusal;

	/** Whether, after this verdict, the turns of the jobs like it would change nothing and give the same. */
	abstract passesLikeJobs(entry: JobClass, job: number, refusal: Refusal): boolean;

	/** What backfill would reserve for an entry, up to `last`. The jobs that it may preempt are taken to be gone. */
	reservationFor(entry: JobClass, job: number, last = Infinity): Reservation {
		const {plan} = this;
		const notBefore = this.parts.notBefore(job);
		if (entry.kind.preemptor === undefined || this.parts.partsOf(job)) return plan.find(job, entry, notBefore, last);
		const find = () => plan.find(job, entry, notBefore, last);
		return this.scheduler.preemption.withoutVictims(job, plan.now, queueOf(entry), find);
	}

	/** Whether a job is old enough, and of high enough priority, to have hosts kept for it. */
	protected mayKeepHosts(entry: JobClass, job: number): boolean {
		const {bf_min_prio_reserve: priority, bf_min_age_reserve: age} = this.parameters;
		const {queue, now} = this.scheduler;
		if (priority > 0 && queue.order.scorer && queue.order.scoreIn(job, queueOf(entry)) < priority) return false;
		return age === 0 || now - (queue.order.fields.eligible(job) as number) >= age;
	}

	/** A licence that is short holds up no other job. */
	protected lacksSharedResource(entry: JobClass): boolean {
		return entry.needsShared && isShortOfShared(entry);
	}
}

function isShortOfShared({choices}: JobClass): boolean {
	return choices.every(({option, counts}) =>
		option.parts.some(({sharedNeeds, count}) =>
			sharedNeeds.some(need => need.pool.free[0] < amountOn(need, count || counts.least, true)),
		),
	);
}
