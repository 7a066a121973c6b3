import {ReservingPass} from '../passes/reserving.js';
import {Cursor} from '../queue/class-list.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import type {Verdict} from '../verdict.js';
import {Horizon} from './horizon.js';
import {timesUsed} from './switches.js';

const ASKED_EACH_TIME = 32;

/** The same verdicts as `ReservingPass` from fewer and shorter searches: `earlyEnd`, `horizon` and `resumedSearch`. */
export class QuickReservingPass extends ReservingPass {
	private readonly horizon = new Horizon();
	/** Whether this round is being repeated because no horizon would do. */
	private mustPlanAll = false;
	/** No head between the walk and this can start. */
	private readonly scout = new Cursor();
	/** Classes whose head has started, so that the scout does not come to their other members. */
	private readonly hopefuls: JobClass[] = [];
	private asked = 0;

	static isWanted({depth, speedUps, cluster}: Scheduler): boolean {
		if (depth === 1) return speedUps.earlyEnd && !cluster.resources.countsOnly;
		return speedUps.earlyEnd || speedUps.horizon || speedUps.resumedSearch;
	}

	override run(now: number): void {
		const {depth, queue, leastReservations, speedUps} = this.scheduler;
		// With a depth that the queue is too short to reach, a job that is put off takes no other's place.
		const isLazy = speedUps.horizon && queue.size < depth && leastReservations === 0 && !this.mustPlanAll;
		this.horizon.reset(now, isLazy);
		this.filter = isLazy ? this.horizon : undefined;
		this.mustPlanAll = false;
		this.asked = 0;
		this.scout.reset();
		while (this.hopefuls.length > 0) this.hopefuls.pop();
		super.run(now);
	}

	override turn(jobClass: JobClass, job: number): Verdict {
		const {judge, walk} = this.scheduler;
		if (this.hasReserved(jobClass, walk.number)) return judge.refusal(jobClass);
		const verdict = judge.turn(jobClass, job);
		if (this.horizon.hasPutOff && verdict.kind !== 'skipped') this.checkHorizonFor(jobClass);
		if (verdict.kind === 'starts' && this.hasPlannedFor(jobClass) && job === jobClass.head)
			this.hopefuls.push(jobClass);
		return verdict;
	}

	hasPlannedFor(jobClass: JobClass): boolean {
		const {horizon} = this;
		const {round, now} = this.scheduler;
		if (horizon.isExactFor(jobClass, now)) return true;
		if (jobClass.limit === Infinity) this.mustPlanAll = true;
		else horizon.widen(jobClass.limit);
		round.mustRepeat = true;
		return false;
	}

	protected override reserve(jobClass: JobClass, job: number): boolean {
		const {horizon} = this;
		const {plan, walk, now, depth, leastReservations, speedUps} = this.scheduler;
		// A lone count takes less time to reserve than it takes to find that nothing behind it could start.
		const mayEnd = speedUps.earlyEnd && (depth > 1 || !jobClass.demand.plain);
		if (mayEnd && plan.reservations.length >= leastReservations && !this.anyMayStart(jobClass)) {
			timesUsed.earlyEnd++;
			walk.end();
			return false;
		}
		// Reservations only take room away, so a job like the last cannot fit sooner than that one did.
		const isResumed = this.hasReserved(jobClass, walk.number);
		if (isResumed) timesUsed.resumedSearch++;
		const found = plan.find(job, jobClass, isResumed ? jobClass.reservedFrom : now, horizon.time);
		if (found.from === Infinity) return false;
		if (!horizon.isExactFor(jobClass, found.from)) {
			this.checkHorizonFor(jobClass);
			// The last job like it may have been kept by reserved hosts, which says nothing of other jobs.
			horizon.defer(jobClass, found.from, found.isByCount && !(isResumed && !plan.hosts.isEmpty));
			return false;
		}
		plan.add(found);
		jobClass.reservedInWalk = walk.number;
		// Truncating changes nothing, but spares every class a boxed double.
		jobClass.reservedFrom = Math.trunc(found.from);
		return true;
	}

	/** Whether a job like it has, in this walk. It then cannot start either. */
	private hasReserved({reservedInWalk, kind}: JobClass, walk: number): boolean {
		return reservedInWalk === walk && kind.speedUps.resumedSearch;
	}

	private checkHorizonFor({kind}: JobClass): void {
		if (!kind.speedUps.horizon) this.mustPlanAll = this.scheduler.round.mustRepeat = true;
	}

	/** Whether a job yet to have its turn might start. If none can, planning further would change nothing. */
	private anyMayStart(refused: JobClass): boolean {
		const {hopefuls, scout} = this;
		const {walk, queue, plan} = this.scheduler;
		// Planning a few too many is cheaper than asking before each.
		if (++this.asked > ASKED_EACH_TIME && this.asked % ASKED_EACH_TIME !== 0) return true;
		if (refused.cursor !== refused.last && !refused.kind.speedUps.earlyEnd) return true;
		for (; hopefuls.length > 0; hopefuls.pop()) {
			const jobClass = hopefuls[hopefuls.length - 1];
			const isOpen = jobClass.cursor >= 0 && jobClass !== refused && jobClass.reservedInWalk !== walk.number;
			if (isOpen && plan.slots.admits(jobClass.leastFree, jobClass.limit) && this.mayStart(jobClass)) return true;
		}
		for (scout.catchUp(walk.cursor); ; scout.offset++) {
			const jobClass = queue.classes.seek(scout, plan.slots);
			if (jobClass === undefined) return false;
			if (this.mayStart(jobClass)) return true;
		}
	}

	/** For a job that has enough slots by count. What this rules out stays ruled out for the rest of the walk. */
	private mayStart(jobClass: JobClass): boolean {
		const {fitter, plan} = this.scheduler;
		if (fitter.skip(jobClass)) return false;
		if (jobClass.kind.preemptor || (jobClass.demand.plain && plan.hosts.isEmpty)) return true;
		return fitter.mayFit(jobClass);
	}
}
