import type {SiteScheduler} from '../../model/site.js';
import {isFrom, parametersOf} from '../../model/slurm-settings.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import {ArraySet} from '../slurmctld/array-set.js';
import {BackfillPass} from '../slurmctld/backfill-pass.js';
import {refuse, type Verdict} from '../verdict.js';
import {OwedReservations} from './owed-reservations.js';
import {timesUsed} from './switches.js';

const cannotStart = refuse('noRoom', 'NO_RESOURCE');
/** For an element whose array turns out to have been left before its turn. */
const hadNoTurn = refuse('skipped', 'NO_RESOURCE');

/**
 * The same starts as `BackfillPass`, from few of its reservations. No plan outlives its pass, so one is made only when a
 * job that might start could be kept out by it, or when whether the pass gets as far as that job depends on it.
 */
export class LazyBackfillPass extends BackfillPass {
	private readonly owed = new OwedReservations((entry, job) => this.pay(entry, job));
	/** The arrays of which an element has been put off, has had its reservation looked for, and has found none. */
	private readonly putOff = new ArraySet(this.scheduler.jobs);
	private readonly paid = new ArraySet(this.scheduler.jobs);
	private readonly failed = new ArraySet(this.scheduler.jobs);
	/** How many of the turns so far came only if an earlier element of their array reserves. */
	private inDoubt = 0;
	/** The class of the last turn, if that could not fit. Nothing has changed for its next job. */
	private lastRefused: JobClass | undefined = undefined;

	static isWanted({speedUps}: Scheduler, settings: SiteScheduler): boolean {
		return speedUps.lazyBackfill && isFrom(settings, 18) && !parametersOf(settings).bf_one_resv_per_job;
	}

	override begin(isFull: boolean): void {
		super.begin(isFull);
		for (const each of [this.owed, this.putOff, this.paid, this.failed]) each.clear();
		this.inDoubt = 0;
		this.lastRefused = undefined;
	}

	override turn(entry: JobClass, job: number): Verdict {
		if (entry === this.lastRefused) return cannotStart;
		this.lastRefused = undefined;
		const {owed} = this;
		const {fitter} = this.scheduler;
		const {profile, speedUps, preemptor} = entry.kind;
		// The other parts of a heterogeneous job may be in any queue.
		const isPart = profile.together !== '';
		const skip = isPart ? undefined : fitter.skip(entry);
		if (skip) return skip;
		const isSimple = speedUps.lazyBackfill && !preemptor && !isPart;
		do {
			if (!isSimple || fitter.mayFit(entry)) continue;
			this.lastRefused = entry;
			return cannotStart;
		} while (owed.payOldest(isPart ? owed.lines : owed.lineOf(entry).neighbours));
		while (!this.isOver() && this.mayBeOver()) owed.payOldest(owed.lines);
		this.end = this.endAt(job);
		return this.end ?? (this.failed.has(entry, job) ? hadNoTurn : super.turn(entry, job));
	}

	override note(entry: JobClass, job: number, verdict: Verdict, wasBarred: boolean): void {
		if (this.end === undefined) super.note(entry, job, verdict, wasBarred);
	}

	protected override refused(entry: JobClass, job: number): void {
		const {owed} = this;
		const {profile, speedUps} = entry.kind;
		if (!this.putOff.add(entry, job)) this.inDoubt++;
		owed.add(entry, job);
		timesUsed.lazyBackfill++;
		// Quotas count the turns of an array, so those cannot be left in doubt.
		const isUrgent =
			!speedUps.lazyBackfill || profile.together !== '' || (this.quotas.length > 0 && this.putOff.has(entry, job));
		while (isUrgent && owed.payOldest(owed.lineOf(entry).neighbours));
		if (!this.countElement(entry, job)) this.leaveArray(entry, job);
	}

	protected override get surelyTested(): number {
		return this.tested - this.inDoubt;
	}

	/** If all that is owed were to reserve, each with two slices. */
	private mayBeOver(): boolean {
		return this.isOver(this.tested, this.plan.promises.sliceCount + 2 * this.owed.count);
	}

	private pay(entry: JobClass, job: number): void {
		if (!this.paid.add(entry, job)) this.inDoubt--;
		if (this.failed.has(entry, job)) this.tested--;
		else if (!this.reserve(entry, job) && this.failed.add(entry, job)) this.leaveArray(entry, job);
	}
}
