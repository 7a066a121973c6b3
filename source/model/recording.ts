import {InputError} from '../base/errors.js';
import {expandHostList} from '../base/hostlist.js';
import {firstPassing} from '../base/search.js';
import {quoted} from '../base/text.js';
import type {JobRange} from './events.js';
import type {Hosts} from './hosts.js';
import {MAX_TASKS} from './job-builder.js';
import {appendHost, type Need, type Placement, RANGE, slotsOnly} from './placement.js';
import {formatRuns} from './placement-text.js';
import type {MainReason, PendingReason} from './reason.js';

/** A round, named so that it can be found under other settings too: its time, and which round of that instant it is. */
export interface RoundMoment {
	readonly at: number;
	readonly nth: number;
}

export function compareMoments(a: RoundMoment, b: RoundMoment): number {
	return a.at - b.at || a.nth - b.nth;
}

/** One part of a request as it was placed. */
export interface RecordedPart {
	/** `node[01-02]:4 node03:2`. */
	readonly hosts: string;
	readonly takes?: readonly (Omit<Need, 'shared' | 'duration'> & Partial<Need>)[];
}

export type ReasonDetail = Omit<PendingReason, 'main'>;

/** Jobs are named as `JobLabels` names them. */
export type RecordedDecision =
	| ({
			readonly kind: 'DISPATCH';
			readonly job: string;
			/** For a job that names several. */
			readonly queue?: string;
			readonly otherParts?: readonly RecordedPart[];
	  } & RecordedPart)
	/** `detail` is the rest of the first job's reason. */
	| {
			readonly kind: 'PEND';
			readonly jobs: readonly string[];
			readonly reason: MainReason;
			readonly detail?: ReasonDetail;
	  }
	| {readonly kind: 'PREEMPT'; readonly job: string; readonly victims: readonly string[]};

export type RecordedDispatch = Extract<RecordedDecision, {kind: 'DISPATCH'}>;

export type RecordedPreemption = Extract<RecordedDecision, {kind: 'PREEMPT'}>;

/**
 * The rounds of a recording that have decisions, in order. They are kept as their text, which is a fraction of their
 * size as objects, and one is parsed when it is asked for.
 */
export class Recording {
	/** The last round that it speaks for; `at` is infinite if it goes to the end of the replay. */
	last: RoundMoment = {at: 0, nth: 0};
	/** Set if the file is cut off. */
	warning?: string;
	private readonly texts: string[] = [];
	private readonly times: number[] = [];
	private readonly nths: number[] = [];
	private readonly lines: number[] = [];

	constructor(readonly file: string) {}

	get count(): number {
		return this.texts.length;
	}

	/** `text` is the round's line of the file, already known to be sound. */
	add(moment: RoundMoment, text: string, line: number): void {
		this.last = moment;
		this.texts.push(text);
		this.times.push(moment.at);
		this.nths.push(moment.nth);
		this.lines.push(line);
	}

	momentOf(index: number): RoundMoment {
		return {at: this.times[index], nth: this.nths[index]};
	}

	lineOf(index: number): number {
		return this.lines[index];
	}

	decisionsOf(index: number): readonly RecordedDecision[] {
		return JSON.parse(this.texts[index]).decisions;
	}
}

/** The index of the round recorded at a moment, or −1. */
export function roundAt(recording: Recording, moment: RoundMoment): number {
	const order = (index: number) => compareMoments(recording.momentOf(index), moment);
	const index = firstPassing(0, recording.count, at => order(at) >= 0);
	return index < recording.count && order(index) === 0 ? index : -1;
}

/** Takes the decisions of a replay as they are made. */
export interface DecisionSink {
	dispatch(job: number, placement: Placement, hosts: Hosts): void;
	preempt(job: number, victims: readonly number[]): void;
	pend(jobs: readonly JobRange[], reason: MainReason, detail?: ReasonDetail): void;
}

/** Whether it is one part that takes nothing but slots. */
export function isPlain({ranges, needs}: Placement): boolean {
	return ranges[ranges.length - 1] === 0 && needs.length === 0;
}

export function partsOf(placement: Placement, hosts: Hosts): RecordedPart[] {
	const {ranges, needs} = placement;
	const lastPart = ranges[ranges.length - 1];
	if (isPlain(placement)) return [{hosts: formatRuns(ranges, hosts)}];
	return Array.from({length: lastPart + 1}, (_, part) => {
		const own = Array.from(ranges).filter((_, at) => ranges[at - (at % RANGE) + 3] === part);
		const takes = needs[part]?.map(({resource, amount, per, shared, duration}) => ({
			resource,
			amount,
			per,
			shared: shared || undefined,
			duration: duration === Infinity ? undefined : duration,
		}));
		return {hosts: formatRuns(own, hosts), takes: takes?.length ? takes : undefined};
	});
}

export function partsIn({hosts, takes, otherParts = []}: RecordedDispatch): RecordedPart[] {
	return [{hosts, takes}, ...otherParts];
}

/** The inverse of `partsOf`. Throws an InputError for a host that the site does not have. */
export function placementFrom(parts: readonly RecordedPart[], hosts: Hosts): Placement {
	const ranges: number[] = [];
	let tasks = 0;
	for (const [index, part] of parts.entries()) {
		for (const word of part.hosts.split(' ')) {
			const [, list, each] = /^(.+):([1-9]\d*)$/.exec(word) ?? [];
			if (!list) throw new InputError(`expected HOSTS:TASKS, not ${quoted(word)}`);
			for (const name of expandHostList(list)) {
				const host = hosts.indexOf(name);
				if (host === undefined) throw new InputError(`there is no host ${quoted(name)}`);
				appendHost(ranges, host, Number(each), index);
				tasks += Number(each);
			}
		}
	}
	if (tasks > MAX_TASKS) throw new InputError('it has more tasks than any job can');
	const needs = parts.map(({takes = []}) =>
		takes.map(need => ({...need, shared: need.shared ?? false, duration: need.duration ?? Infinity})),
	);
	return {tasks, ranges, needs: needs.some(part => part.length > 0) ? needs : slotsOnly};
}
