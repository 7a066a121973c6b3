import {firstPassing} from '../base/search.js';
import type {MainReason} from '../model/reason.js';
import {withCause} from './inspect/cause.js';
import type {JobClass} from './queue/job-class.js';
import type {Scheduler} from './scheduler.js';
import {type Refusal, refuse, type Start, type Verdict} from './verdict.js';

/** Hears the main reason of every job that is refused. It may not be told again of one that has not changed. */
export interface Tracker {
	refused(from: number, to: number, reason: MainReason): void;
}

/** Hears one job's verdict in each round, while the scheduler stands at that job's turn. */
export interface Watcher {
	readonly job: number;
	/** Whether the verdict is to say what the job is short of, or whose reservation it would delay. */
	wantsCause(reason: MainReason): boolean;
	turn(verdict: Verdict): void;
}

export interface Listeners {
	/** While it is the same list, they are taken to remember what they were told. */
	readonly trackers: readonly Tracker[];
	/** Of pending jobs. */
	readonly watchers: readonly Watcher[];
	/** Says what keeps a job out of the queue, if anything does. */
	readonly gates: {parkedAt(job: number): MainReason | undefined};
}

let rounds = 0;

const firstFrom = (jobs: readonly number[], job: number) => firstPassing(0, jobs.length, at => jobs[at] >= job);

/**
 * Passes one round's verdicts on. A speed-up may leave out the turn of a job that cannot start, and a pass may stop
 * before it. Such a job is given its verdict here, before anything happens that could change it.
 */
export class Audience {
	private readonly round = ++rounds;
	private readonly trackers: readonly Tracker[];
	private unheard: readonly Watcher[];
	/** In the order of their rows. */
	private readonly startedOutOfTurn: number[] = [];

	/** With `endsRound`, nothing is wanted of the round but the watchers' verdicts. */
	constructor(
		private readonly scheduler: Scheduler,
		private readonly listeners: Listeners,
		private readonly endsRound = false,
	) {
		this.trackers = listeners.trackers;
		this.unheard = listeners.watchers;
	}

	get hasHeardEnough(): boolean {
		return this.endsRound && this.unheard.length === 0;
	}

	/** The verdict of a turn, before it is acted on. */
	hear(jobClass: JobClass, job: number, verdict: Verdict): void {
		if (this.unheard.length > 0) this.tellWatchers(job, verdict);
		if (this.trackers.length === 0 || job <= this.heardUpTo(jobClass)) return;
		if (verdict.kind === 'starts') {
			this.catchUpTrackers(job);
			jobClass.heardInRound = this.round;
			jobClass.heardUpTo = job;
		} else this.tellTrackers(jobClass, job, job + 1, verdict.reason);
	}

	/** One verdict on the members from `first` up to `end`, which have no turns of their own. */
	hearAlike(jobClass: JobClass, first: number, end: number, refusal: Refusal): void {
		for (const watcher of this.unheard) if (watcher.job >= first && watcher.job < end) this.tell(watcher, refusal);
		if (this.trackers.length > 0) this.tellTrackers(jobClass, first, end, refusal.reason);
	}

	/** A job starts outside the walk that is heard, so the jobs like it that are still to be heard may lie on both sides. */
	noteStart(job: number, start: Start): void {
		this.tellWatchers(job, start);
		this.startedOutOfTurn.splice(firstFrom(this.startedOutOfTurn, job), 0, job);
	}

	private tellWatchers(job: number, verdict: Verdict): void {
		for (const watcher of this.unheard) if (watcher.job === job) this.tell(watcher, verdict);
	}

	/** Gives a verdict to each job whose turn is before that of `job`, and has had none; with −1, to all. */
	catchUp(job: number): void {
		this.catchUpWatchers(job);
		if (this.trackers.length > 0) this.catchUpTrackers(job);
	}

	catchUpWatchers(job: number): void {
		if (this.unheard.length === 0) return;
		const {queue, walk, round} = this.scheduler;
		for (const watcher of this.unheard) {
			if (job >= 0 && !walk.before(watcher.job, job)) continue;
			const gate = this.listeners.gates.parkedAt(watcher.job);
			this.tell(watcher, gate ? refuse('skipped', gate) : round.refusalOf(queue.classOf(watcher.job)));
		}
	}

	private tell(watcher: Watcher, verdict: Verdict): void {
		const {scheduler} = this;
		const wantsCause = verdict.kind !== 'starts' && watcher.wantsCause(verdict.reason);
		const told = wantsCause ? withCause(scheduler, watcher.job, verdict as Refusal) : verdict;
		if (scheduler.round.mustRepeat) return;
		this.unheard = this.unheard.filter(other => other !== watcher);
		watcher.turn(told);
	}

	private catchUpTrackers(job: number): void {
		const {queue, walk, round} = this.scheduler;
		const {blocks} = queue.classes;
		for (let block = 0; block < blocks.length; block++) {
			const {classes} = blocks[block];
			for (let at = 0; at < classes.length; at++) {
				const jobClass = classes[at];
				const {members, head, last} = jobClass;
				if (job >= 0 && !walk.before(head, job)) {
					if (walk.isInPriorityOrder) return;
					continue;
				}
				const heard = this.heardUpTo(jobClass);
				if (heard >= last) continue;
				const first = heard < 0 ? head : members.after(heard);
				const end = job < 0 || walk.before(last, job) ? last + 1 : walk.firstNotBefore(jobClass, job);
				if (first < end) this.tellTrackers(jobClass, first, end, round.refusalOf(jobClass).reason);
			}
		}
	}

	private tellRange(from: number, to: number, reason: MainReason): void {
		let first = from;
		const started = this.startedOutOfTurn;
		for (let at = started.length < 2 ? 0 : firstFrom(started, from); at < started.length && started[at] < to; at++) {
			const job = started[at];
			if (job < first) continue;
			if (first < job) for (const tracker of this.trackers) tracker.refused(first, job, reason);
			first = job + 1;
		}
		if (first < to) for (const tracker of this.trackers) tracker.refused(first, to, reason);
	}

	private tellMembers({members}: JobClass, start: number, end: number, reason: MainReason): void {
		members.visit((from, to) => from < end && this.tellRange(from, Math.min(to, end), reason), start);
	}

	private heardUpTo(jobClass: JobClass): number {
		return jobClass.heardInRound === this.round ? jobClass.heardUpTo : -1;
	}

	/** Of the members from `first` up to `end`. A class may have thousands, so only those are visited for whom it is news. */
	private tellTrackers(jobClass: JobClass, first: number, end: number, reason: MainReason): void {
		jobClass.heardInRound = this.round;
		jobClass.heardUpTo = end - 1;
		const isSame = jobClass.told === reason && jobClass.toldTo === this.trackers;
		if (!isSame || jobClass.toldUpTo < end - 1) this.tellNews(jobClass, first, end, reason, isSame);
	}

	private tellNews(jobClass: JobClass, first: number, end: number, reason: MainReason, isSame: boolean): void {
		const {trackers} = this;
		const {members, toldUpTo} = jobClass;
		const continues = isSame && members.after(toldUpTo) >= first;
		const start = continues ? Math.max(first, toldUpTo + 1) : first;
		if (start === end - 1 && start === first) this.tellRange(first, end, reason);
		else this.tellMembers(jobClass, start, end, reason);
		if (continues || first === jobClass.head) {
			jobClass.toldTo = trackers;
			jobClass.told = reason;
			jobClass.toldUpTo = end - 1;
		} else if (!isSame) jobClass.toldUpTo = Math.min(toldUpTo, first - 1);
	}
}
