import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import {compileExpression} from './evaluate.js';
import {parseExpression} from './expression.js';

/** What `order` and `backfillOrder` can read of a job. */
export const orderFields = [
	'wait',
	'submit',
	'eligible',
	'limit',
	'runtime',
	'tasks',
	'priority',
	'tier',
	'fairshare',
	'user',
	'account',
	'queue',
	'qos',
] as const;
export type OrderField = (typeof orderFields)[number];

/** Returns the fields that the expression reads. Throws an `InputError` for bad syntax or an unknown name. */
export function checkOrderExpression(text: string): Set<OrderField> {
	const reads = new Set<OrderField>();
	const field = (name: string) => {
		const found = orderFields.find(known => known === name);
		if (found) reads.add(found);
		return found && (() => undefined);
	};
	const [unknown] = compileExpression(parseExpression(text), {field}).unknownNames;
	if (unknown === undefined) return reads;
	const hint = didYouMean(unknown, orderFields) || `; the fields are ${orderFields.join(', ')}`;
	throw new InputError(`unknown field ${quoted(unknown)}${hint}`);
}
