import {InputError} from '../../base/errors.js';
import {mainReasons} from '../../model/reason.js';
import {compareMoments, type Recording, type RoundMoment} from '../../model/recording.js';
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
		textOf(decision.queue ?? '', 'queue');
		if (decision.otherParts !== undefined) listOf(decision.otherParts, 'otherParts', checkPart);
	}
}

export function momentIn({at, nth = 1}: Fields): RoundMoment {
	return {at: wholeOf(at, 'at'), nth: wholeOf(nth, 'nth')};
}

/** Checks a round's line, adds it, and returns its number. */
export function addRound(recording: Recording, fields: Fields, text: string, line: number): number {
	const moment = momentIn(fields);
	if (compareMoments(moment, recording.last) <= 0)
		throw new InputError('this round is not later than the one before it');
	listOf(fields.decisions, 'decisions', checkDecision);
	recording.add(moment, text, line);
	return wholeOf(fields.round, 'round', 1);
}
