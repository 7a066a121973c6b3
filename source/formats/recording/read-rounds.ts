import {InputError} from '../../base/errors.js';
import {mainReasons} from '../../model/reason.js';
import {compareMoments, type RecordedDecision, type Recording, type RoundMoment} from '../../model/recording.js';
import {type Fields, fieldsOf, listOf, oneOf, refuse, textOf, wholeOf} from './fields.js';

function checkNeed(value: unknown, key: string): void {
	const {resource, amount, per, duration = 0} = fieldsOf(value, key);
	textOf(resource, 'resource');
	if (typeof amount !== 'number' || amount < 0) refuse('amount', 'a number of at least 0', amount);
	oneOf(per, 'per', ['task', 'host', 'job']);
	wholeOf(duration, 'duration');
}

function checkPart(value: unknown, key: string): void {
	const {hosts, takes = []} = fieldsOf(value, key);
	textOf(hosts, 'hosts');
	listOf(takes, 'takes', checkNeed);
}

function checkDecision(value: unknown, key: string): void {
	const decision = fieldsOf(value, key);
	const kind = oneOf(decision.kind, 'kind', ['DISPATCH', 'PEND', 'PREEMPT']);
	if (kind === 'PEND') {
		if (listOf(decision.jobs, 'jobs', textOf).length === 0) refuse('jobs', 'a list of ids', []);
		oneOf(decision.reason, 'reason', mainReasons);
		if (decision.detail === undefined) return;
		const detail = fieldsOf(decision.detail, 'detail');
		for (const list of ['hosts', 'resources']) listOf(detail[list], list, fieldsOf);
		return;
	}
	textOf(decision.job, 'job');
	if (kind === 'PREEMPT') listOf(decision.victims, 'victims', textOf);
	else {
		checkPart(decision, key);
		if (decision.otherParts !== undefined) listOf(decision.otherParts, 'otherParts', checkPart);
	}
}

export function momentIn({at, nth = 1}: Fields): RoundMoment {
	return {at: wholeOf(at, 'at'), nth: wholeOf(nth, 'nth')};
}

/** Before any round. */
const outset: RoundMoment = {at: 0, nth: 0};

/** Keeps rounds as their text, which is a fraction of their size as objects, and parses one when it is asked for. */
export class RecordedRounds implements Recording {
	readonly file: string;
	last = outset;
	lastRound = 0;
	warning?: string;
	private readonly texts: string[] = [];
	private readonly times: number[] = [];
	private readonly nths: number[] = [];
	private readonly lines: number[] = [];

	constructor(file: string) {
		this.file = file;
	}

	get count(): number {
		return this.texts.length;
	}

	add(fields: Fields, text: string, line: number): void {
		const moment = momentIn(fields);
		if (compareMoments(moment, this.last) <= 0) throw new InputError('this round is not later than the one before it');
		listOf(fields.decisions, 'decisions', checkDecision);
		this.lastRound = wholeOf(fields.round, 'round', 1);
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
