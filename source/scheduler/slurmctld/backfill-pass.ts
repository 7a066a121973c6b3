import type {JobProfile} from '../../model/jobs.js';
import type {SiteScheduler} from '../../model/site.js';
import type {SlurmParameters} from '../../model/slurm-settings.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import {type Refusal, refuse, type Verdict} from '../verdict.js';
import {queueOf, SlurmPass} from './slurm-pass.js';

type Setting = keyof SlurmParameters;

/** The settings that cap the entries of one holder in a pass, and who that is. */
const holders = {
	bf_max_job_part: (_: JobProfile, queue: string) => queue,
	bf_max_job_user: ({user}: JobProfile) => user,
	bf_max_job_user_part: ({user}: JobProfile, queue: string) => `${user} ${queue}`,
	bf_max_job_assoc: ({user, account}: JobProfile) => `${user} ${account}`,
} satisfies Partial<Record<Setting, unknown>>;

interface Quota {
	readonly setting: keyof typeof holders;
	/** By holder: their entries so far, and the job of the last that was within the cap. */
	readonly turns: Map<string, {count: number; job: number}>;
}

/** Starts each job that fits around the hosts promised so far, and promises hosts to each other. */
export class BackfillPass extends SlurmPass {
	private readonly depth: number;
	private readonly mostSlices: number;
	private readonly mostStarts: number;
	protected readonly quotas: readonly Quota[];
	private readonly neverReserve: ReadonlySet<string>;
	private readonly reservationsByQueue = new Map<string, number>();
	protected tested = 0;
	private started = 0;
	/** The array, and the queue, of the last element that was refused, and how many have been. */
	private lastArray = Number.NaN;
	private lastQueue: string | undefined = undefined;
	private arrayReservations = 0;

	constructor(scheduler: Scheduler, settings: SiteScheduler) {
		super(scheduler, settings);
		const {parameters} = this;
		this.depth = scheduler.depth;
		this.mostSlices = Math.max(2, parameters.bf_node_space_size || this.depth);
		this.mostStarts = parameters.bf_max_job_start || Infinity;
		this.quotas = (Object.keys(holders) as Quota['setting'][])
			.filter(setting => parameters[setting] > 0 && !(setting === 'bf_max_job_user' && parameters.bf_max_job_assoc > 0))
			.map(setting => ({setting, turns: new Map()}));
		this.neverReserve = new Set(scheduler.site.qos?.filter(({noReserve}) => noReserve).map(({name}) => name));
	}

	override begin(isFull: boolean): void {
		super.begin(isFull);
		for (const {turns} of this.quotas) turns.clear();
		if (this.reservationsByQueue.size > 0) this.reservationsByQueue.clear();
		this.tested = this.started = 0;
		this.lastArray = Number.NaN;
	}

	bar(entry: JobClass): Refusal | undefined {
		for (const {setting, turns} of this.quotas) {
			const own = turns.get(holders[setting](entry.kind.profile, queueOf(entry)));
			if (own && own.count >= this.parameters[setting]) return stoppedBy(setting, own.count, own.job);
		}
		return this.end;
	}

	note(entry: JobClass, job: number, verdict: Verdict, wasBarred: boolean): void {
		if (wasBarred) return void this.leaveArray(entry, job);
		for (const {setting, turns} of this.quotas) {
			const holder = holders[setting](entry.kind.profile, queueOf(entry));
			turns.set(holder, {count: (turns.get(holder)?.count ?? 0) + 1, job});
		}
		if (verdict.kind === 'skipped' || (verdict.kind !== 'starts' && this.lacksSharedResource(entry)))
			return void this.leaveArray(entry, job);
		if (verdict.kind === 'starts') this.started++;
		else this.refused(entry, job);
		this.tested++;
		this.end = this.endAt(job);
	}

	keptOut(_entry: JobClass, delays: Refusal): Refusal {
		return delays;
	}

	passesLikeJobs(_entry: JobClass, _job: number, {kind}: Refusal): boolean {
		return kind === 'skipped' && this.quotas.length === 0;
	}

	/** The next element of its array gets a turn only if this one reserves, and not too many have. */
	protected refused(entry: JobClass, job: number): void {
		const mayGoOn = this.countElement(entry, job);
		if (!this.reserve(entry, job) || !mayGoOn) this.leaveArray(entry, job);
	}

	/** Returns whether its array may have another reservation. A throttled one has no more than could run. */
	protected countElement(entry: JobClass, job: number): boolean {
		const {jobs, limits} = this.scheduler;
		if (jobs.element[job] === 0) return true;
		const isSame = this.lastArray === jobs.id[job] && this.lastQueue === entry.queueName;
		this.arrayReservations = isSame ? this.arrayReservations + 1 : 1;
		this.lastArray = jobs.id[job];
		this.lastQueue = entry.queueName;
		const {throttle} = entry.kind;
		const mayRun = throttle > 0 ? throttle - limits.runningIn(jobs.id[job]) : Infinity;
		return this.arrayReservations < Math.min(mayRun, this.parameters.bf_max_job_array_resv);
	}

	protected get surelyTested(): number {
		return this.tested;
	}

	protected isOver(tested = this.surelyTested, slices = this.plan.promises.sliceCount): boolean {
		return tested >= this.depth || slices >= this.mostSlices || this.started >= this.mostStarts;
	}

	/** Why the pass ends with this job, if it does. */
	protected endAt(job: number): Refusal | undefined {
		if (!this.isOver()) return undefined;
		if (this.surelyTested >= this.depth) return stoppedBy('bf_max_job_test', this.depth, job);
		if (this.started >= this.mostStarts) return stoppedBy('bf_max_job_start', this.mostStarts, job);
		return stoppedBy('bf_node_space_size', this.mostSlices, job);
	}

	/** Returns whether it did. */
	protected reserve(entry: JobClass, job: number): boolean {
		const {plan, parameters, reservationsByQueue} = this;
		const queue = queueOf(entry);
		const inQueue = parameters.bf_job_part_count_reserve > 0 ? (reservationsByQueue.get(queue) ?? 0) : -1;
		if (inQueue >= parameters.bf_job_part_count_reserve || !this.mayKeepHosts(entry, job)) return false;
		if (this.neverReserve.has(entry.kind.profile.qos)) return false;
		if (parameters.bf_one_resv_per_job && plan.reservations.some(other => other.job === job)) return false;
		const reservation = this.reservationFor(entry, job, plan.windowEnd);
		if (reservation.from === Infinity) return false;
		plan.add(reservation);
		if (inQueue >= 0) reservationsByQueue.set(queue, inQueue + 1);
		return true;
	}
}

const stoppedBy = (name: Setting, value: number, job: number) =>
	refuse('notReached', 'PRIORITY', {by: [job], setting: `${name}=${value}`});
