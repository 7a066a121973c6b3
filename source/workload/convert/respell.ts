// The little languages are written anew from their trees, so that no text of the input gets past the renaming.
import {InputError} from '../../base/errors.js';
import {isSized} from '../../base/units.js';
import type {Dependency} from '../../request/dependency.js';
import {parseQuantity} from '../../request/expression.js';
import type {Expression, Request, RequestPart, Usage} from '../../request/syntax.js';

type Rename = (name: string) => string;

export interface Vocabulary {
	/** The new name of a field; undefined for any other word. */
	field(name: string): string | undefined;
	word: Rename;
	/** The fields whose values are names, even where those look like numbers. */
	readonly nameFields: ReadonlyMap<string, Rename>;
	/** Those of them in which a number has been replaced. */
	readonly lostNumbers: ReadonlySet<string>;
}

const nameOf = (node: Expression) => (node.kind === 'name' ? node.name : '');

/** The other reading of a word with hyphens, if all its parts are fields or numbers. */
function differenceText(word: string, {field}: Vocabulary): string | undefined {
	const terms = word.split('-').map(part => parseQuantity(part) ?? field(part));
	return terms.length > 1 && field(word) === undefined && !terms.includes(undefined) ? terms.join(' - ') : undefined;
}

function binaryText({operator, left, right}: Expression & {kind: 'binary'}, words: Vocabulary): string {
	const isEquality = operator === '==' || operator === '!=';
	const isLogical = operator === '&&' || operator === '||';
	const side = (node: Expression, other: Expression) => {
		const rename = isEquality && words.nameFields.get(nameOf(other));
		if (rename && node.kind === 'string') return `'${rename(node.value)}'`;
		if (rename && node.kind === 'number') return rename(node.text);
		if (!isEquality && !isLogical && words.lostNumbers.has(nameOf(node)))
			throw new InputError(`cannot anonymize a rule that takes ${nameOf(node)} for a number: its starts would change`);
		const isChain = node === left && node.kind === 'binary' && node.operator === operator && operator !== '^';
		return isChain ? expressionText(node, words) : operandText(node, words);
	};
	const [first, second] = [side(left, right), side(right, left)];
	const difference = isEquality && differenceText(nameOf(right), words);
	if (!difference) return `${first} ${operator} ${second}`;
	return `${operator === '!=' ? '!' : ''}(${first} == ${second} || ${first} == (${difference}))`;
}

function operandText(node: Expression, words: Vocabulary): string {
	return 'operator' in node ? `(${expressionText(node, words)})` : expressionText(node, words);
}

export function expressionText(node: Expression, words: Vocabulary): string {
	const rename = (name: string) => words.field(name) ?? words.word(name);
	switch (node.kind) {
		case 'number':
			return node.text;
		case 'string':
			return `'${words.word(node.value)}'`;
		case 'name':
			return rename(node.name);
		case 'call':
			return `${node.name === 'defined' && !node.field ? node.name : words.word(`${node.name}()`)}(${rename(node.argument)})`;
		case 'unary':
			return node.operator + operandText(node.operand, words);
		case 'binary':
			return binaryText(node, words);
	}
}

function partText({select, order, usage, span, same}: RequestPart, words: Vocabulary): string {
	const section = (name: string, items: readonly string[]) => (items.length > 0 ? `${name}[${items.join(':')}]` : []);
	const amountText = ({resource, amount, per, duration}: Usage) =>
		`${words.word(resource)}=${amount}${isSized(resource) ? 'M' : ''}${per ? `/${per}` : ''}` +
		(duration === Infinity ? '' : `:duration=${duration}s`);
	const keys = order.map(({resource, leastFirst}) => (leastFirst ? '-' : '') + words.word(resource));
	return [
		select ? `select[${expressionText(select, words)}]` : [],
		section('order', keys),
		usage.map(taken => `rusage[${amountText(taken)}]`),
		span ? `span[${span.kind}${'size' in span ? `=${span.size}` : ''}]` : [],
		section('same', same.map(words.word)),
	]
		.flat()
		.join(' ');
}

export function requestText({kind, options}: Request, words: Vocabulary): string {
	if (kind === 'single') return partText(options[0][0], words);
	const braced = (part: RequestPart) => `${part.count ? `${part.count}*` : ''}{${partText(part, words)}}`;
	return options.map(parts => parts.map(braced).join(' + ')).join(' || ');
}

export function dependencyText(node: Dependency, rename: Rename, parent = node.kind): string {
	if ('job' in node) return `${node.kind}(${rename(node.job)}${node.isPaired ? '[*]' : ''})`;
	if (node.kind === 'not') return `!${dependencyText(node.operand, rename, 'not')}`;
	const sides = [node.left, node.right].map(side => dependencyText(side, rename, node.kind));
	const text = sides.join(node.kind === 'and' ? ' && ' : ' || ');
	return parent === node.kind ? text : `(${text})`;
}
