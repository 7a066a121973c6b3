import {activity} from '../base/activity.js';
import type {Change, Position, ReplayEvent} from '../model/events.js';
import {submissionEnd} from '../model/jobs.js';
import type {RoundMoment} from '../model/recording.js';
import {followsRecord} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {mayPreempt, type Tracker, type Watcher} from '../scheduler/index.js';
import {applyChange, describeChange} from './changes.js';
import type {Observer} from './observer.js';
import {listenersIn, Review} from './review.js';
import {initialState, type SavedState} from './saved-state.js';
import {MutableState, type State} from './state.js';

const ROUNDS_A_REPORT = 16;
const MOST_ROUNDS_A_JOB = 10;

/** What a replay does next. Events of one instant come in this order. */
export enum Next {
	Finish,
	Timer,
	Change,
	Submission,
	Intervention,
	Round,
	/** A round of the interval in which nothing can have changed. */
	IdleRound,
	End,
}

/** All that is needed to go on from a place in a replay. Restored in any engine, it gives the same decisions. */
export interface Checkpoint extends Position {
	readonly now: number;
	readonly moment: RoundMoment;
	readonly roundDue: number;
	readonly isRoundForced: boolean;
	readonly nextChange: number;
	readonly nextIntervention: number;
	readonly state: SavedState;
}

function mayRequeue({site, changes, interventions = []}: Workload): boolean {
	const requeues = ({change}: {change: Change}) =>
		change.type === 'HOST_FAIL' || ('settings' in change && !!(change.settings.queues ?? change.settings.qos));
	return mayPreempt(site) || changes.some(requeues) || interventions.some(requeues);
}

/** The clock of a replay: it applies events, holds rounds, and tells its observers. */
export class Engine implements Position {
	readonly workload: Workload;
	/** Whether a job that has started could yet have to wait again. */
	readonly mayRequeue: boolean;
	/** The time of what it last did. */
	now: number;
	round = 0;
	events = 0;
	/** The time of what `peek` found, unless that was the end. */
	nextTime = 0;
	readonly review = new Review(this, () => this.own);
	private own: MutableState;
	private lastRoundTime = 0;
	private roundsInInstant = 0;
	private roundsSinceEvent = 0;
	private nextEventTime = 0;
	private roundDue = Infinity;
	private isRoundForced = false;
	/** Before this time another round, with no event before it, would decide just what the last did. */
	private settledUntil = 0;
	private nextChange = 0;
	private nextIntervention = 0;
	private readonly observers: Observer[] = [];
	private trackers: readonly Tracker[] = [];
	private watchers: readonly Watcher[] = [];
	private hasEventObserver = false;
	/** Whether anything may happen but submissions, ends and the state's timers. */
	private hasOtherEvents: boolean;

	/** With `needsHosts` false, the caller will not ask which hosts a job got, so they need not always be chosen. */
	constructor(workload: Workload, needsHosts = true) {
		this.workload = workload;
		this.mayRequeue = mayRequeue(workload);
		this.own = new MutableState(initialState(workload, needsHosts), this.observers);
		const {changes, interventions, live} = workload;
		this.hasOtherEvents = changes.length > 0 || !!interventions || !!live || this.own.scheduler.order.period > 0;
		const firstTime = Math.min(workload.jobs.submit[0] ?? Infinity, changes[0]?.at ?? Infinity);
		this.now = firstTime === Infinity ? 0 : Math.trunc(firstTime);
	}

	/** Returns the function that stops it observing. */
	observe(observer: Observer): () => void {
		const refresh = () => {
			this.trackers = this.observers.flatMap(({tracker}) => tracker ?? []);
			this.watchers = this.observers.flatMap(({watcher}) => watcher ?? []);
			this.hasEventObserver = this.observers.some(({event}) => event);
		};
		this.observers.push(observer);
		this.settledUntil = 0;
		refresh();
		return () => {
			this.observers.splice(this.observers.indexOf(observer), 1);
			refresh();
		};
	}

	get state(): State {
		return this.own;
	}

	get isComplete(): boolean {
		return this.peek() === Next.End;
	}

	/** Of the last round. */
	get moment(): RoundMoment {
		return {at: this.lastRoundTime, nth: this.roundsInInstant};
	}

	/** Of the round that `peek` found. */
	get nextMoment(): RoundMoment {
		return {at: this.nextTime, nth: this.nextTime === this.lastRoundTime ? this.roundsInInstant + 1 : 1};
	}

	peek(): Next {
		const {own: state} = this;
		const end = state.endings.soonestTime;
		const submission = state.nextJob < state.firstAdded ? state.jobs.submit[state.nextJob] : Infinity;
		const next = submission < end ? Next.Submission : Next.Finish;
		const time = next === Next.Finish ? end : submission;
		if (this.hasOtherEvents || state.timers !== undefined) return this.peekAmongAll(next, time);
		return this.roundOr(next, time);
	}

	/** Given the first of the jobs' own events. */
	private peekAmongAll(jobEvent: Next, jobTime: number): Next {
		const {own: state, workload} = this;
		this.nextTime = this.now;
		if (this.isRoundForced) return Next.Round;
		if (workload.interventions && this.roundsToIntervention() === 0) {
			if (workload.interventions[this.nextIntervention].events <= this.events) return Next.Intervention;
		}
		let next = jobEvent;
		let time = jobTime;
		const timer = state.timers?.next ?? Infinity;
		const change = this.nextChange < workload.changes.length ? workload.changes[this.nextChange].at : Infinity;
		const other = Math.min(timer, change);
		if (other < time || (other === time && next === Next.Submission)) {
			next = other === timer ? Next.Timer : Next.Change;
			time = other;
		}
		if (workload.live && time > workload.live.present) {
			if (this.now < workload.live.present) {
				next = Next.Timer;
				time = workload.live.present;
			} else if (followsRecord(state.site)) time = Infinity;
		}
		const period = state.scheduler.order.period > 0 ? state.nextPeriod(this.now) : Infinity;
		// Priority periods alone never keep a replay going.
		if (time !== Infinity && (period < time || (period === time && next !== Next.Finish))) {
			next = Next.Timer;
			time = period;
		}
		return this.roundOr(next, time);
	}

	/** The event at `time`, unless a round comes before it. */
	private roundOr(event: Next, time: number): Next {
		const {own: state, roundDue} = this;
		if (state.interval > 0 && this.events === 0 && state.waiting.size > 0 && time !== Infinity) {
			const tick = (Math.floor(this.now / state.interval) + 1) * state.interval;
			if (tick < time && tick < roundDue) return this.tickAt(tick, time);
		}
		const isRoundFirst = roundDue < time;
		const soonest = isRoundFirst ? roundDue : time;
		// Truncating changes nothing, but V8 then passes times on as small integers, not as boxed doubles.
		// One `Infinity` here would undo that, and throw away all compiled code just as someone begins to go back.
		this.nextTime = Math.trunc(soonest === Infinity ? 0 : soonest);
		return isRoundFirst ? Next.Round : soonest === Infinity ? Next.End : event;
	}

	private tickAt(time: number, eventTime: number): Next {
		this.nextTime = time;
		this.nextEventTime = eventTime;
		return time < this.settledUntil ? Next.IdleRound : Next.Round;
	}

	/** The event that is next; undefined if a round or the end is. */
	peekEvent(): ReplayEvent | undefined {
		const next = this.peek();
		const {own: state, nextTime: time} = this;
		if (next === Next.Change || next === Next.Intervention) return describeChange(this.changeDue(next), time);
		if (next === Next.Submission) {
			return {
				type: 'JOB_PUSH',
				time,
				jobs: [[state.nextJob, submissionEnd(state.jobs, state.nextJob, state.firstAdded)]],
				detail: '',
			};
		}
		if (next === Next.Timer) {
			const detail = time === this.workload.live?.present ? 'the present' : 'priority period';
			return state.timers?.describe(time) ?? {type: 'TIMER', time, jobs: [], detail};
		}
		if (next !== Next.Finish) return undefined;
		const {job, serial} = state.endings.soonest;
		return {
			type: serial === 0 ? 'JOB_FINISH' : 'TIMER',
			time,
			jobs: [[job, job + 1]],
			detail: serial === 0 ? '' : 'duration ends',
		};
	}

	/** Does what `peek` has just found. Idle rounds pass all at once, up to round `lastRound` and time `lastTime`. */
	perform(next: Next, lastRound = Infinity, lastTime = Infinity): void {
		if (next === Next.Round) this.runRound();
		else if (next === Next.IdleRound) this.passIdleRounds(lastRound, lastTime);
		else if (next !== Next.End) this.applyEvent(next);
	}

	/** Runs to the end, or until `lastRound` is over. */
	run(lastRound = Infinity): void {
		for (let next = this.peek(); next !== Next.End && this.round < lastRound; next = this.peek())
			this.perform(next, lastRound);
	}

	save(): Checkpoint {
		const {round, events, now, moment, roundDue, isRoundForced, nextChange, nextIntervention} = this;
		return {
			round,
			events,
			now,
			moment,
			roundDue,
			isRoundForced,
			nextChange,
			nextIntervention,
			state: this.own.save(),
		};
	}

	restore(checkpoint: Checkpoint): void {
		this.round = checkpoint.round;
		this.events = checkpoint.events;
		this.now = checkpoint.now;
		this.lastRoundTime = checkpoint.moment.at;
		this.roundsInInstant = checkpoint.moment.nth;
		this.roundDue = checkpoint.roundDue;
		this.nextChange = checkpoint.nextChange;
		this.nextIntervention = checkpoint.nextIntervention;
		this.isRoundForced = checkpoint.isRoundForced;
		this.settledUntil = 0;
		this.roundsSinceEvent = 0;
		this.rebuild(checkpoint.state);
		for (const observer of this.observers) observer.restored?.();
	}

	private rebuild(saved: SavedState): MutableState {
		this.own = new MutableState(saved, this.observers, this.own);
		this.own.control.plan.now = this.now;
		this.hasOtherEvents ||= this.isRoundForced || this.own.scheduler.order.period > 0;
		return this.own;
	}

	private changeDue(next: Next): Change {
		const {changes, interventions = []} = this.workload;
		return (next === Next.Change ? changes[this.nextChange] : interventions[this.nextIntervention]).change;
	}

	private roundsToIntervention(): number {
		return (this.workload.interventions?.[this.nextIntervention]?.round ?? Infinity) - this.round;
	}

	private applyEvent(next: Next): void {
		const event = this.hasEventObserver ? this.peekEvent() : undefined;
		const {own: state, nextTime: now} = this;
		this.now = now;
		this.events++;
		state.control.advance(now, false);
		if (next !== Next.Finish) state.eligibility.clock = now;
		state.control.noteEvent(next === Next.Submission, next === Next.Timer);
		if (next === Next.Finish) state.expire(state.endings.soonest);
		else if (next === Next.Timer) state.fireTimers(now);
		else if (next === Next.Submission) {
			const from = state.nextJob;
			state.nextJob = submissionEnd(state.jobs, from, state.firstAdded);
			state.submit(from, state.nextJob, now);
		} else this.applyChange(next);
		const {interval} = this.own;
		if (this.review.guide !== undefined) this.roundDue = this.review.guide.nextRound;
		else this.roundDue = interval > 0 ? Math.min(this.roundDue, Math.ceil(now / interval) * interval) : now;
		if (event !== undefined) for (const observer of this.observers) observer.event?.(event);
	}

	private applyChange(next: Next): void {
		applyChange(this.changeDue(next), this.own, this.now, saved => this.rebuild(saved));
		this.isRoundForced = next === Next.Intervention;
		if (this.isRoundForced) this.nextIntervention++;
		else this.nextChange++;
	}

	private runRound(): void {
		const {own: state, observers} = this;
		const now = this.nextTime;
		this.now = now;
		const {control: scheduler} = state;
		const {trackers, watchers} = this;
		scheduler.advance(now, true);
		const {guide} = this.review;
		if (guide !== undefined) this.review.follow(guide);
		else if (trackers.length + watchers.length === 0) scheduler.decide(now);
		else {
			const listeners = listenersIn(state, trackers, watchers);
			scheduler.decide(now, trackers.length + listeners.watchers.length > 0 ? listeners : undefined);
			for (let index = 0; index < observers.length; index++) observers[index].decided?.();
		}
		if (this.review.reviewer !== undefined || this.workload.opensAt !== undefined) this.review.settle();
		const {starts, evictions} = scheduler.moves;
		// A product, not a branch: a branch first taken late in a replay throws the compiled code away.
		this.roundsInInstant = this.roundsInInstant * (now === this.lastRoundTime ? 1 : 0) + 1;
		this.lastRoundTime = now;
		this.round++;
		if (this.round % ROUNDS_A_REPORT === 0) activity.listener?.('Replaying', state.nextJob, state.firstAdded);
		if (this.events > 0) this.roundsSinceEvent = 0;
		else if (now === this.roundDue) this.checkProgress();
		this.events = 0;
		if (!this.isRoundForced) state.eligibility.clock = now;
		this.isRoundForced = false;
		state.applyMoves(now);
		if (guide !== undefined) this.roundDue = guide.nextRound;
		else this.roundDue = state.needsRound ? now : scheduler.nextDue(now);
		if (state.interval > 0) this.settledUntil = starts.length === 0 ? scheduler.steadyUntil(now) : 0;
		for (let index = 0; index < observers.length; index++) observers[index].round?.(starts, evictions);
	}

	/** A round that is due with no event before it starts a job, or follows one that did, so there can be only so many. */
	private checkProgress(): void {
		const {waiting, runningCount} = this.own;
		if (++this.roundsSinceEvent <= 100 + MOST_ROUNDS_A_JOB * (waiting.size + runningCount)) return;
		throw new Error(`the replay is stuck: ${this.roundsSinceEvent} rounds with no event, up to round ${this.round}`);
	}

	private passIdleRounds(lastRound: number, lastTime: number): void {
		const first = this.nextTime;
		const interval = this.own.interval;
		const inTime =
			Math.floor(
				(Math.min(this.nextEventTime - 1, this.settledUntil - 1, this.roundDue - 1, lastTime) - first) / interval,
			) + 1;
		const count = Math.max(1, Math.min(inTime, lastRound - this.round, this.roundsToIntervention()));
		this.round += count;
		this.now = first + (count - 1) * interval;
		this.own.control.advance(this.now, true);
		this.lastRoundTime = this.now;
		this.roundsInInstant = 1;
		for (const observer of this.observers) observer.idleRounds?.(count);
	}
}
