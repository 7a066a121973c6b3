import {parseDuration, parseSize} from '../base/units.js';
import {Scanner} from './scanner.js';
import type {BinaryOperator, Expression} from './syntax.js';

const MAX_NESTING = 100;
const MAX_OPERATORS = 2000;

/** Loosest first. `^` binds tighter than a sign, so it is read with the operand. */
const levels = [/\|\|/y, /&&/y, /==?|!=/y, /[<>]=?/y, /[+-]/y, /[*/%]/y];
const letter = String.raw`[\p{L}\p{N}_.]`;
const word = new RegExp(String.raw`${letter}+(?:\[[\d,*-]+\])?`, 'uy');
const clockDuration = /(?:\d+-)?\d+:\d+(?::\d+)?/y;
const scientific = /\d+(?:\.\d+)?e[+-]?\d{1,2}(?![\w.])/iy;
const identifier = /[\p{L}_][\p{L}\p{N}_]*/uy;
/** The whole right side of `queue == gpu-long`. It may yet be a subtraction, which only the fields can tell. */
const hyphenated = new RegExp(String.raw`${letter}+(?:-${letter}+)+(?:\[[\d,-]+\])?(?=\s*(?:$|[&|)\]}]))`, 'uy');

export interface ExpressionOptions {
	/** `4m` is 4 MB, as in `select[]`, and not 4 minutes. */
	readonly sizes?: boolean;
}

/** A number, a size in MB or a duration in seconds. */
export function parseQuantity(text: string, options: ExpressionOptions = {}): number | undefined {
	if (/^[\d.]+(e[+-]?\d{1,2})?$/i.test(text)) return Number.isFinite(Number(text)) ? Number(text) : undefined;
	const isMinutes = !options.sizes && text.endsWith('m');
	return (isMinutes ? undefined : parseSize(text)) ?? parseDuration(text);
}

class ExpressionParser {
	private nesting = 0;
	private operators = 0;

	constructor(
		private readonly scanner: Scanner,
		private readonly options: ExpressionOptions,
	) {}

	binary(level = 0): Expression {
		if (level === levels.length) return this.signed();
		let left = this.binary(level + 1);
		for (let found = this.scanner.take(levels[level]); found; found = this.scanner.take(levels[level])) {
			const operator = (found === '=' ? '==' : found) as BinaryOperator;
			const name = operator === '==' || operator === '!=' ? this.hyphenatedName() : undefined;
			left = this.join(operator, left, name ?? this.binary(level + 1));
		}
		return left;
	}

	private join(operator: BinaryOperator, left: Expression, right: Expression): Expression {
		if (++this.operators > MAX_OPERATORS) this.scanner.fail(`expected at most ${MAX_OPERATORS} operators`);
		return {kind: 'binary', operator, left, right};
	}

	private hyphenatedName(): Expression | undefined {
		const {column} = this.scanner;
		const name = this.scanner.take(hyphenated);
		return name === undefined ? undefined : {kind: 'name', name, column};
	}

	private signed(): Expression {
		if (++this.nesting > MAX_NESTING) this.scanner.fail(`expected at most ${MAX_NESTING} levels of nesting`);
		const operator = this.scanner.take(/[!-]/y) as '!' | '-' | undefined;
		const expression: Expression = operator ? {kind: 'unary', operator, operand: this.signed()} : this.power();
		this.nesting--;
		return expression;
	}

	private power(): Expression {
		const base = this.operand();
		return this.scanner.take('^') ? this.join('^', base, this.signed()) : base;
	}

	private operand(): Expression {
		const {scanner} = this;
		const {column} = scanner;
		if (scanner.take('(')) {
			const inner = this.binary();
			scanner.need(')', 'an operator or ")"');
			return inner;
		}
		if (scanner.peek(/["']/y)) {
			const text = scanner.take(/"[^"]*"|'[^']*'/y) ?? scanner.fail('expected a closing quote for this one');
			return {kind: 'string', value: text.slice(1, -1)};
		}
		const text = scanner.take(clockDuration) ?? scanner.take(scientific) ?? scanner.need(word, 'a name or a value');
		const value = parseQuantity(text, this.options);
		if (value !== undefined) return {kind: 'number', value, text};
		if (text.includes(':')) scanner.fail('expected a duration such as 30:00, 01:30:00 or 2-12:00', column);
		return scanner.take('(') ? this.call(text, column) : {kind: 'name', name: text, column};
	}

	private call(name: string, column: number): Expression {
		const {scanner} = this;
		const raw = scanner.need(/"[^"]*"|'[^']*'|[^()]+/y, `an argument for ${name}()`).trim();
		const argument = raw.replace(/^(["'])(.*)\1$/s, '$2');
		scanner.need(')');
		if (!scanner.take('.')) return {kind: 'call', name, argument, column};
		return {kind: 'call', name, argument, field: scanner.need(identifier, 'the name of a field'), column};
	}
}

/** Reads one expression and leaves the scanner on whatever follows it. */
export function readExpression(scanner: Scanner, options: ExpressionOptions = {}): Expression {
	return new ExpressionParser(scanner, options).binary();
}

export function parseExpression(text: string, options: ExpressionOptions = {}): Expression {
	const scanner = new Scanner(text);
	const expression = readExpression(scanner, options);
	if (!scanner.atEnd) scanner.expected('an operator such as &&, || or ==');
	return expression;
}
