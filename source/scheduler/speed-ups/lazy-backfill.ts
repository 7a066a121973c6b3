import {profileOf} from '../../model/jobs.js';
import type {SiteScheduler} from '../../model/site.js';
import {isFrom, parametersOf} from '../../model/slurm-settings.js';
import {type Bitset, countCommon} from '../cluster/bitset.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import {BackfillPass} from '../slurmctld/backfill-pass.js';
import {type Refusal, refuse, type Verdict} from '../verdict.js';
import {timesUsed} from './switches.js';

const cannotStart = refuse('noRoom', 'NO_RESOURCE');

/** A reservation that has been put off. */
interface Owed {
	readonly entry: JobClass;
	readonly job: number;
	/** Its place among all that the pass has put off. */
	readonly turn: number;
	/** Whether it has had a turn only if an earlier element of its array reserves. */
	readonly isInDoubt: boolean;
}

/** What is owed to the entries that may use one set of hosts, in the order of their turns. */
class Line {
	readonly owed: Owed[] = [];
	paid = 0;
	/** The lines with which it has a host in common, itself among them. */
	readonly neighbours: Line[] = [];

	constructor(readonly hosts: Bitset) {}
}

/**
 * The same starts as `BackfillPass`, from few of its reservations. No plan outlives its pass, so one is made only when a
 * job that might start could be kept out by it, or when whether the pass gets as far as that job depends on it.
 */
export class LazyBackfillPass extends BackfillPass {
	private readonly lines = new Map<Bitset, Line>();
	private turns = 0;
	private owedCount = 0;
	private inDoubt = 0;
	/** The arrays, by id and then queue, of which an element has been put off; and those of which one failed to reserve. */
	private readonly arraysMet = new Map<number, Line[]>();
	private readonly arraysFailed = new Set<string>();

	static isWanted({speedUps}: Scheduler, settings: SiteScheduler): boolean {
		return speedUps.lazyBackfill && isFrom(settings, 18) && !parametersOf(settings).bf_one_resv_per_job;
	}

	override begin(isFull: boolean): void {
		super.begin(isFull);
		if (this.turns === 0) return;
		for (const line of this.lines.values()) line.owed.length = line.paid = 0;
		this.turns = this.owedCount = this.inDoubt = 0;
		this.arraysMet.clear();
		this.arraysFailed.clear();
	}

	override turn(entry: JobClass, job: number): Verdict {
		const {fitter} = this.scheduler;
		// The other parts of a heterogeneous job may be in any queue.
		const isPart = this.isPart(job);
		const skip = isPart ? undefined : fitter.skip(entry);
		if (skip) return skip;
		const neighbours = isPart ? [...this.lines.values()] : this.lineOf(entry).neighbours;
		const isSimple = entry.kind.speedUps.lazyBackfill && !entry.kind.preemptor && !isPart;
		do if (isSimple && !fitter.mayFit(entry)) return cannotStart;
		while (this.payOldest(neighbours, Infinity));
		while (this.owedCount > 0 && !this.endAt(job) && this.mayBeOver(job)) this.payOldest(this.lines.values(), Infinity);
		this.end = this.endAt(job);
		return this.end ?? (this.hasFailed(entry, job) ? this.passOver() : super.turn(entry, job));
	}

	override note(entry: JobClass, job: number, verdict: Verdict, wasBarred: boolean): void {
		if (this.end === undefined) super.note(entry, job, verdict, wasBarred);
	}

	protected override refused(entry: JobClass, job: number): void {
		const {id, element} = this.scheduler.jobs;
		const line = this.lineOf(entry);
		const met = element[job] > 0 ? this.arraysMet.getOrInsert(id[job], []) : undefined;
		const isInDoubt = !!met?.includes(line);
		if (!isInDoubt) met?.push(line);
		line.owed.push({entry, job, turn: this.turns++, isInDoubt});
		this.owedCount++;
		this.inDoubt += Number(isInDoubt);
		timesUsed.lazyBackfill++;
		// Quotas count the turns of an array, so those cannot be left in doubt.
		const isUrgent =
			!entry.kind.speedUps.lazyBackfill || this.isPart(job) || (element[job] > 0 && this.quotas.length > 0);
		while (isUrgent && line.paid < line.owed.length) this.payOldest(line.neighbours, Infinity);
		if (!this.countElement(entry, job)) this.leaveArray(entry, job);
	}

	/** By what is sure. */
	protected override endAt(job: number): Refusal | undefined {
		return super.endAt(job, this.tested - this.inDoubt);
	}

	/** If all that is owed were to reserve, each with two slices. */
	private mayBeOver(job: number): boolean {
		return !!super.endAt(job, this.tested, this.plan.promises.sliceCount + 2 * this.owedCount);
	}

	/** An element whose turn should not have come is treated as one that a rule keeps out. */
	private passOver(): Refusal {
		return refuse('skipped', 'NO_RESOURCE');
	}

	private isPart(job: number): boolean {
		return profileOf(this.scheduler.jobs, job).together !== '';
	}

	private hasFailed(entry: JobClass, job: number): boolean {
		const {id, element} = this.scheduler.jobs;
		return element[job] > 0 && this.arraysFailed.has(`${id[job]} ${entry.kind.queue?.name}`);
	}

	/** Makes the oldest reservation that these lines are owed, if it is from before a turn, and first those that it rests on. */
	private payOldest(lines: Iterable<Line>, before: number): boolean {
		let oldest: Line | undefined;
		let first = before;
		for (const line of lines) {
			if (line.paid === line.owed.length || line.owed[line.paid].turn >= first) continue;
			oldest = line;
			first = line.owed[line.paid].turn;
		}
		if (oldest === undefined) return false;
		while (this.payOldest(oldest.neighbours, first));
		const {entry, job, isInDoubt} = oldest.owed[oldest.paid++];
		this.owedCount--;
		this.inDoubt -= Number(isInDoubt);
		if (isInDoubt && this.hasFailed(entry, job)) this.tested--;
		else if (!this.reserve(entry, job) && this.scheduler.jobs.element[job] > 0) {
			this.arraysFailed.add(`${this.scheduler.jobs.id[job]} ${entry.kind.queue?.name}`);
			this.leaveArray(entry, job);
		}
		return true;
	}

	private lineOf({demand}: JobClass): Line {
		const hosts = demand.options[0].parts[0].inQueue;
		let line = this.lines.get(hosts);
		if (line) return line;
		line = new Line(hosts);
		this.lines.set(hosts, line);
		for (const other of this.lines.values()) {
			if (other !== line && countCommon(hosts, other.hosts) === 0) continue;
			line.neighbours.push(other);
			if (other !== line) other.neighbours.push(line);
		}
		return line;
	}
}
