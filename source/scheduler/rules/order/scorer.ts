import type {JobProfile} from '../../../model/jobs.js';
import {compileExpression, type Value} from '../../../request/evaluate.js';
import {parseExpression} from '../../../request/expression.js';
import {checkOrderExpression, type OrderField} from '../../../request/order-rule.js';

/** Each field of a job, as the order sees it at present. */
export type Fields = Readonly<Record<OrderField, (job: number) => Value>>;

/** A priority function. The highest score goes first, and ties go by submission. */
export interface Scorer {
	/** All that a score depends on. Jobs alike in these share a class, so the fewer the faster. */
	readonly reads: ReadonlySet<OrderField>;
	/** And what else of a profile it depends on. */
	readonly profileFields?: readonly (keyof JobProfile)[];
	/** Whether, all else being equal, a job that became eligible earlier never scores less. */
	readonly favoursOlder: boolean;
	/** In the job's own queue, unless another is given. Never `NaN`. */
	score(job: number, queue?: string): number;
}

/** A rule in place of all other priority. A job for which it has no value goes last. */
export class RuleScorer implements Scorer {
	readonly favoursOlder = false;

	constructor(
		readonly text: string,
		readonly reads: ReadonlySet<OrderField>,
		private readonly evaluate: (job: number) => Value,
	) {}

	score(job: number): number {
		const score = Number(this.evaluate(job));
		return Number.isNaN(score) ? -Infinity : score;
	}
}

/** An `order` or `backfillOrder` expression. */
export function expressionScorer(text: string, fields: Fields): RuleScorer {
	const field = (name: string) => (Object.hasOwn(fields, name) ? fields[name as OrderField] : undefined);
	const reads = checkOrderExpression(text);
	return new RuleScorer(text, reads, compileExpression(parseExpression(text), {field}).evaluate);
}
