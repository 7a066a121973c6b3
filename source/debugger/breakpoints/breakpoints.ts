import type {Condition, Moment} from '../../analysis/conditions.js';
import type {ReplayEvent} from '../../model/events.js';
import {isTrue, type Value} from '../../request/evaluate.js';
import type {Run} from '../../scheduler/index.js';
import type {Timeline} from '../timeline.js';
import type {Subjects, Trigger} from './kinds.js';

export interface Breakpoint {
	readonly number: number;
	/** As it would be typed. */
	readonly text: string;
	/** Absent for a watch. */
	readonly trigger?: Trigger;
	readonly condition?: Condition;
	isEnabled: boolean;
	hits: number;
	/** A watch's last value, or the jobs that it last held for. */
	seen?: Value | Set<number>;
	/** The round at whose end that was. */
	seenAt?: {readonly timeline: Timeline; readonly round: number};
}

export interface Hit {
	readonly breakpoint: Breakpoint;
	/** −1 if it is about no job. */
	readonly job: number;
	/** The event that it stopped before. */
	readonly event?: ReplayEvent;
	/** What a watched value was and is. */
	readonly values?: readonly [Value, Value];
}

/** The breakpoints that stop the replay at one place. There is at least one. */
export type Hits = readonly Hit[];

/** The breakpoints and watches, and the test of whether one of them stops the replay here. They change nothing. */
export class Breakpoints {
	all: Breakpoint[] = [];
	private enabled: Breakpoint[] = [];
	private lastNumber = 0;

	add(text: string, trigger: Trigger | undefined, condition: Condition | undefined): Breakpoint {
		const breakpoint = {number: ++this.lastNumber, text, trigger, condition, isEnabled: true, hits: 0};
		this.all.push(breakpoint);
		return breakpoint;
	}

	/** Readies them for a move from where the timeline stands. Returns whether there are any to test. */
	arm(timeline: Timeline): boolean {
		this.enabled = this.all.filter(({isEnabled}) => isEnabled);
		const isCurrent = ({seenAt}: Breakpoint) => seenAt?.timeline === timeline && seenAt.round === timeline.engine.round;
		for (const breakpoint of this.enabled)
			if (!breakpoint.trigger && !isCurrent(breakpoint)) this.watch(breakpoint, timeline, endOfLastRound(timeline), []);
		return this.enabled.length > 0;
	}

	/** Whether one of those that are armed reads reasons at the end of a round. */
	get needLiveReasons(): boolean {
		return this.enabled.some(({condition, trigger}) => condition?.readsReasons && !trigger?.beforeEvent);
	}

	/** Idle rounds are skipped in one step. This is the first round after `round` that must not be skipped. */
	idleLimit(round: number): number {
		const next = ({trigger}: Breakpoint) => (!trigger || trigger.firesWhenIdle ? round + 1 : (trigger.round ?? 0));
		return Math.min(...this.enabled.map(next).filter(stop => stop > round));
	}

	beforeEvent(timeline: Timeline): Hits | undefined {
		let hits: Hits | undefined;
		let event: ReplayEvent | undefined;
		for (const breakpoint of this.enabled) {
			if (!breakpoint.trigger?.beforeEvent) continue;
			event ??= timeline.engine.peekEvent() as ReplayEvent;
			const job = choose(breakpoint, breakpoint.trigger.beforeEvent(event), () => ({
				...timeline.moment(),
				time: timeline.engine.nextTime,
			}));
			if (job !== undefined) hits = [...(hits ?? []), {breakpoint, job, event}];
		}
		return hits;
	}

	afterRound(timeline: Timeline, starts: readonly Run[]): Hits | undefined {
		let hits: Hits | undefined;
		for (const breakpoint of this.enabled) {
			const {trigger} = breakpoint;
			let hit: Hit | undefined;
			if (trigger) {
				const job = choose(breakpoint, trigger.afterRound?.(timeline, starts), () => timeline.liveMoment());
				if (job !== undefined) hit = {breakpoint, job};
			} else hit = this.watch(breakpoint, timeline, timeline.liveMoment(), starts);
			if (hit) hits = [...(hits ?? []), hit];
		}
		return hits;
	}

	/** A test fires when it comes to hold, for the replay or for another pending job; a value, when it changes. */
	private watch(breakpoint: Breakpoint, timeline: Timeline, moment: Moment, starts: readonly Run[]): Hit | undefined {
		const condition = breakpoint.condition as Condition;
		const {seen} = breakpoint;
		breakpoint.seenAt = {timeline, round: timeline.engine.round};
		if (!condition.readsJob) {
			const value = condition.evaluate(moment);
			breakpoint.seen = value;
			return value === seen || value === false ? undefined : {breakpoint, job: -1, values: [seen as Value, value]};
		}
		const matching = new Set<number>();
		for (const [from, to] of [...starts.map(({job}) => [job, job + 1]), ...moment.engine.state.waiting.ranges]) {
			for (moment.job = from; moment.job < to; moment.job++)
				if (isTrue(condition.evaluate(moment))) matching.add(moment.job);
		}
		breakpoint.seen = matching;
		const job = [...matching].find(candidate => !(seen instanceof Set && seen.has(candidate)));
		return job === undefined ? undefined : {breakpoint, job};
	}
}

/** Watches compare the ends of rounds, so the events since the last one must not count as seen. */
function endOfLastRound(timeline: Timeline): Moment {
	const {round, events} = timeline.engine;
	if (events === 0) return timeline.moment();
	const engine = timeline.before();
	engine.run(round);
	return {...timeline.moment(), engine, outcomes: timeline.outcomes.asOf(engine), time: engine.now};
}

/** The first of the subjects that the condition holds for; −1 if there are none and it holds; else undefined. */
function choose({condition}: Breakpoint, subjects: Subjects, present: () => Moment): number | undefined {
	if (!subjects) return undefined;
	const first = subjects[0]?.[0] ?? -1;
	if (!condition) return first;
	const moment = present();
	if (!condition.readsJob || first < 0) return isTrue(condition.evaluate(moment)) ? first : undefined;
	for (const [from, to] of subjects) {
		for (moment.job = from; moment.job < to; moment.job++) if (isTrue(condition.evaluate(moment))) return moment.job;
	}
	return undefined;
}
