import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import {parseExpression} from './expression.js';
import type {Expression} from './syntax.js';

export interface JobCondition {
	readonly kind: 'done' | 'ended' | 'exit' | 'started';
	/** As it is spelled, without `[*]`. */
	readonly job: string;
	/** Whether each element of an array waits only for the element of `job` with its own index. */
	readonly isPaired: boolean;
}

export type Dependency =
	| {readonly kind: 'and' | 'or'; readonly left: Dependency; readonly right: Dependency}
	| {readonly kind: 'not'; readonly operand: Dependency}
	| JobCondition;

const kindOf = new Map<string, JobCondition['kind']>([
	['done', 'done'],
	['ended', 'ended'],
	['exit', 'exit'],
	['started', 'started'],
	['afterok', 'done'],
	['afterany', 'ended'],
	['afternotok', 'exit'],
	['after', 'started'],
	['aftercorr', 'done'],
]);
const callNames = [...kindOf.keys()];
const slurmClause = /^\s*[a-z]+\s*:/i;
const plainId = /^[^\s,[\]()&|!"':]+(?:\[[\d,*-]+\])?$/;

/** Balanced, so that a list of thousands of jobs makes no deep tree. */
function joined(kind: 'and' | 'or', terms: readonly Dependency[]): Dependency {
	if (terms.length === 1) return terms[0];
	const half = terms.length >> 1;
	return {kind, left: joined(kind, terms.slice(0, half)), right: joined(kind, terms.slice(half))};
}

function condition(name: string, spelling: string): JobCondition {
	const kind = kindOf.get(name.toLowerCase());
	if (!kind) {
		const hint = didYouMean(name, callNames) || '; expected done, ended, exit or started';
		throw new InputError(`unknown condition ${quoted(name)}${hint}`);
	}
	const job = spelling.trim().replace(/(?:_?\[\*\]|_\*)$/, '');
	if (job === '') throw new InputError(`expected a job after ${name}`);
	return {kind, job, isPaired: job !== spelling.trim() || name.toLowerCase() === 'aftercorr'};
}

/** Splits at commas that are not part of an id such as `7[1,3]`. */
export function splitAtCommas(text: string): string[] {
	const pieces = [''];
	for (const [token] of text.matchAll(/[\d,-]+\]?|[^\d,-]+/g)) {
		const [head, ...rest] = token.endsWith(']') ? [token] : token.split(',');
		pieces[pieces.length - 1] += head;
		for (const piece of rest) pieces.push(piece);
	}
	return pieces;
}

/** `afterok:7:8,afterany:9`, where a comma means all and a question mark any. */
function parseSlurmList(text: string): Dependency {
	const isAny = text.includes('?');
	if (isAny && splitAtCommas(text).length > 1)
		throw new InputError('use either "," or "?" between conditions, not both');
	const terms = (isAny ? text.split('?') : splitAtCommas(text)).flatMap(clause => {
		const [name, ...jobs] = clause.trim().split(':');
		if (jobs.length === 0) throw new InputError(`expected a condition such as afterok:7, found ${quoted(name)}`);
		if (/\+\d+\s*(:|$)/.test(clause)) throw new InputError('a delay such as +10 is not supported: use begin');
		return jobs.map(job => condition(name.trim(), job));
	});
	return joined(isAny ? 'or' : 'and', terms);
}

function fromExpression(expression: Expression): Dependency {
	switch (expression.kind) {
		case 'number':
			return condition('done', expression.text);
		case 'string':
			return condition('done', expression.value);
		case 'name':
			return condition('done', expression.name);
		case 'call':
			if (expression.field) throw new InputError(`column ${expression.column}: a condition has no fields`);
			return joined(
				'and',
				splitAtCommas(expression.argument).map(job => condition(expression.name, job)),
			);
		case 'unary':
			if (expression.operator === '!') return {kind: 'not', operand: fromExpression(expression.operand)};
			break;
		case 'binary':
			if (expression.operator === '&&' || expression.operator === '||') {
				const [left, right] = [expression.left, expression.right].map(fromExpression);
				return {kind: expression.operator === '&&' ? 'and' : 'or', left, right};
			}
	}
	const hint = expression.operator === '-' ? '; an id with a hyphen goes inside done(…)' : '';
	throw new InputError(`expected &&, || or ! between conditions, found ${quoted(expression.operator)}${hint}`);
}

/** LSF's `done(7) && !exit(8)`, or Slurm's `afterok:7,afterany:8`. A bare id means `done`. */
export function parseDependency(text: string): Dependency {
	if (slurmClause.test(text)) return parseSlurmList(text);
	const ids = splitAtCommas(text).map(id => id.trim());
	if (!ids.every(id => plainId.test(id))) return fromExpression(parseExpression(text));
	return joined(
		'and',
		ids.map(id => condition('done', id)),
	);
}

/** Its conditions, from left to right. */
export function conditionsOf(dependency: Dependency, found: JobCondition[] = []): JobCondition[] {
	if ('job' in dependency) found.push(dependency);
	else if (dependency.kind === 'not') conditionsOf(dependency.operand, found);
	else conditionsOf(dependency.right, conditionsOf(dependency.left, found));
	return found;
}
