import {differsFromRecording} from '../../analysis/verify/as-recorded.js';
import {InputError} from '../../base/errors.js';
import type {Engine} from '../../engine/engine.js';
import {eventTypes, type JobRange, type ReplayEvent} from '../../model/events.js';
import type {Run} from '../../scheduler/index.js';
import {jobsOf, nothing, wholeNumber} from '../arguments.js';
import {resolveWord} from '../command-line.js';
import type {Debugger} from '../debugger.js';
import type {Timeline} from '../timeline.js';

/** The jobs that a stop could be about, for the condition to choose from. Empty: it is about no job. */
export type Subjects = readonly JobRange[] | undefined;

/** When a breakpoint may stop the replay, its condition aside. Each method returns undefined for "not now". */
export interface Trigger {
	beforeEvent?(event: ReplayEvent): Subjects;
	afterRound?(timeline: Timeline, starts: readonly Run[]): Subjects;
	/** Whether it may fire in a round in which nothing changes, so that those must pass one by one. */
	readonly firesWhenIdle?: boolean;
	/** The only round in which it fires. */
	readonly round?: number;
}

export interface BreakKind {
	readonly name: string;
	readonly usage: string;
	trigger(debug: Debugger, argument: string): Trigger;
}

const contains = (ranges: readonly JobRange[], job: number) => ranges.some(([from, to]) => from <= job && job < to);

/** Only a round that starts something preempts; after an idle one, the moves are an earlier round's. */
const evictionsWith = ({state}: Engine, starts: readonly Run[]) =>
	starts.length > 0 ? state.scheduler.moves.evictions : [];

const namedJobs = (debug: Debugger, argument: string) => (argument ? jobsOf(debug, argument) : undefined);

/** Stops after a round that did something to one of the named jobs; with none named, to any job. */
const decisionKind = (name: string, jobsIn: (engine: Engine, starts: readonly Run[]) => number[]): BreakKind => ({
	name,
	usage: '[JOB]',
	trigger(debug, argument) {
		const named = namedJobs(debug, argument);
		return {
			afterRound({engine}, starts) {
				const found = jobsIn(engine, starts).filter(job => !named || contains(named, job));
				return found.length > 0 ? found.map(job => [job, job + 1]) : undefined;
			},
		};
	},
});

function eventTypeOf(word: string) {
	const short = eventTypes.find(type => type.endsWith(`_${word.toUpperCase()}`));
	return short ?? resolveWord(word, eventTypes, 'a type of event');
}

export const breakKinds: readonly BreakKind[] = [
	{
		name: 'event',
		usage: '[TYPE]',
		trigger(_, argument) {
			const type = argument && eventTypeOf(argument);
			return {beforeEvent: event => (!type || event.type === type ? event.jobs : undefined)};
		},
	},
	{
		name: 'round',
		usage: '[N]',
		trigger(_, argument) {
			if (!argument) return {afterRound: () => [], firesWhenIdle: true};
			const round = wholeNumber(argument, 'a round');
			if (round === 0) throw new InputError('rounds count from 1');
			return {afterRound: ({engine}) => (engine.round === round ? [] : undefined), round};
		},
	},
	decisionKind('dispatch', (_, starts) => starts.map(run => run.job)),
	{
		name: 'pend',
		usage: '[JOB]',
		trigger(debug, argument) {
			const named = namedJobs(debug, argument);
			return {
				afterRound({engine: {state}}) {
					const pending = named ? state.pendingAmong(named) : state.waiting.ranges;
					return pending.length > 0 ? pending : undefined;
				},
				firesWhenIdle: true,
			};
		},
	},
	decisionKind('preempt', (engine, starts) =>
		evictionsWith(engine, starts).flatMap(({run, forJob}) => [run.job, forJob]),
	),
	{
		name: 'mismatch',
		usage: '',
		trigger({engine: {workload}}, argument) {
			nothing(argument);
			if (!workload.recording) throw new InputError('only a recording has decisions to differ from');
			return {
				afterRound: ({engine}, starts) =>
					differsFromRecording(engine, starts, evictionsWith(engine, starts)) ? [] : undefined,
			};
		},
	},
];
