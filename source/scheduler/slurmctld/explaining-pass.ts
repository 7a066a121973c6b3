import {forEachHost} from '../../model/placement.js';
import {mainReasons} from '../../model/reason.js';
import {setBit} from '../cluster/bitset.js';
import {Next, Walker} from '../passes/pass.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import {type Refusal, refuse, type Verdict} from '../verdict.js';
import {fitsOn} from './fits-on.js';
import type {MainPass} from './main-pass.js';
import type {NodePlan} from './node-plan.js';
import {queueOf, type SlurmPass, stretchEnd} from './slurm-pass.js';

const nextPass = refuse('notReached', 'NEXT_PASS');

/**
 * Gives each job that is left the verdict that a whole pass would, if one were held now. It decides nothing: a job that
 * such a pass would start is waiting for the next real one. Under backfill's `rules`, `main` is followed alongside,
 * since it may start a job that backfill would not.
 */
export class ExplainingPass extends Walker {
	constructor(
		scheduler: Scheduler,
		readonly rules: SlurmPass,
		private readonly main?: MainPass,
	) {
		super(scheduler);
	}

	override run(now: number): void {
		const {round, walk} = this.scheduler;
		if (round.audience === undefined) return;
		this.main?.beginAlongside();
		this.rules.begin(true);
		walk.begin();
		super.run(now);
	}

	override turn(jobClass: JobClass, job: number): Verdict | undefined {
		return this.scheduler.round.hasStarted(job) ? undefined : this.verdictOn(jobClass, job);
	}

	refused(listed: JobClass, job: number, refusal: Refusal): Next {
		const {rules, main} = this;
		const {judge, jobs, round} = this.scheduler;
		const entries = listed.inEachQueue ?? [listed];
		for (const entry of entries) {
			main?.follow(entry, job);
			if (rules.hasLeft(entry, job) || rules.end) continue;
			const bar = rules.bar(entry, job);
			// A job that has room may yet have been tried, and found none around the hosts that are kept.
			const isKnown = entry === listed && refusal.reason !== 'NEXT_PASS';
			const verdict = bar ?? rules.parts.verdictOn(entry, job) ?? (isKnown ? refusal : judge.turn(entry, job));
			rules.note(entry, job, verdict, bar !== undefined);
			if (verdict.kind === 'starts') rules.leaveArray(entry, job);
		}
		const isOrdinary = entries[0] === listed && !rules.parts.partsOf(job);
		const isSettled = rules.end
			? refusal.reason !== 'NEXT_PASS'
			: refusal.kind === 'skipped' && rules.passesLikeJobs(listed, job, refusal);
		if (isOrdinary && isSettled) return Next.OtherJobs;
		const end = stretchEnd(jobs, listed, job);
		if (end > job + 1 && entries.every(entry => rules.end || rules.hasLeft(entry, job))) {
			round.audience?.hearAlike(listed, job + 1, end, this.verdictOn(listed, job + 1));
			listed.cursor = end - 1;
		}
		return Next.LikeJobToo;
	}

	override refusalOf(jobClass: JobClass): Refusal {
		return this.verdictOn(jobClass, jobClass.head);
	}

	override get startsJobs(): boolean {
		return false;
	}

	override get keepsRoom(): boolean {
		return false;
	}

	/** Of a job in several queues, the verdict in that where it is nearest to starting. */
	private verdictOn(listed: JobClass, job: number): Refusal {
		if (listed.inEachQueue === undefined) return this.verdictIn(listed, job);
		const nearness = ({reason}: Refusal) => mainReasons.indexOf(reason);
		const verdicts = listed.inEachQueue.map(entry => ({...this.verdictIn(entry, job), queue: queueOf(entry)}));
		const entries = listed.inEachQueue;
		const isInItsOwnWay = ({reason}: Refusal, at: number) => {
			const earlier = entries.filter((_, index) => index < at && verdicts[index].kind !== 'skipped');
			return reason === 'NEXT_PASS' && earlier.length > 0 && !this.startsAfter(earlier, entries[at], job);
		};
		return verdicts.reduce((best, verdict, at) =>
			nearness(verdict) > nearness(best) && !isInItsOwnWay(verdict, at) ? verdict : best,
		);
	}

	/** Whether an entry would still start once the job's entries in its earlier queues have kept hosts. */
	private startsAfter(earlier: readonly JobClass[], entry: JobClass, job: number): boolean {
		const {rules, main, scheduler} = this;
		if (rules.parts.partsOf(job)) return true;
		if (main === undefined) return !!rules.end || (rules as MainPass).wouldStart(entry, job, earlier);
		if (main.wouldStart(entry, job, earlier)) return true;
		if (rules.bar(entry, job)) return false;
		const plan = scheduler.plan as NodePlan;
		const until = plan.now + entry.limit;
		const left = (plan.hostsLeftUntil(until) ?? scheduler.cluster.resources.everyHost).slice();
		for (const other of earlier) {
			const {from, placement} = rules.reservationFor(other, job, plan.windowEnd);
			if (placement && plan.heldFrom(from) <= until) forEachHost(placement, host => setBit(left, host, false));
		}
		return fitsOn(scheduler, entry, job, left);
	}

	private verdictIn(entry: JobClass, job: number): Refusal {
		const {rules, main} = this;
		const verdict = rules.parts.verdictOn(entry, job, false) ?? this.scheduler.judge.turn(entry, job);
		if (verdict.kind !== 'starts' && verdict.kind !== 'delays') return verdict;
		const refusal = verdict.kind === 'starts' ? rules.bar(entry, job) : rules.keptOut(entry, verdict);
		return refusal === undefined || main?.wouldStart(entry, job) ? nextPass : refusal;
	}
}
