import {power} from '../base/power.js';
import {parseQuantity} from './expression.js';
import type {BinaryOperator, Expression} from './syntax.js';

export type Value = number | string | boolean | undefined;
type Getter<T> = (subject: T) => Value;

/** What the names of an expression mean. Each method returns nothing for a name that it does not know. */
export interface Scope<T> {
	field(name: string): Getter<T> | undefined;
	call?(name: string, argument: string, field: string | undefined): Getter<T> | undefined;
}

export interface CompiledExpression<T> {
	evaluate(subject: T): Value;
	/** Names and calls that the scope does not know, each once. They evaluate to `undefined`. */
	readonly unknownNames: string[];
}

export function isTrue(value: Value): boolean {
	return Boolean(value);
}

/** An attribute such as `80G` is its size. `NaN` where there is no number, which makes every comparison false. */
function toNumber(value: Value): number {
	if (typeof value === 'string')
		return (/^[\d.]/.test(value) ? parseQuantity(value, {sizes: true}) : undefined) ?? Number.NaN;
	return Number(value);
}

function areEqual(left: Value, right: Value): boolean {
	if (left === undefined || right === undefined) return false;
	if (typeof left === typeof right) return left === right;
	return toNumber(left) === toNumber(right) || String(left) === String(right);
}

const orderings = {
	'<': (a: number, b: number) => a < b,
	'<=': (a: number, b: number) => a <= b,
	'>': (a: number, b: number) => a > b,
	'>=': (a: number, b: number) => a >= b,
};

const arithmetic = {
	'+': (a: number, b: number) => a + b,
	'-': (a: number, b: number) => a - b,
	'*': (a: number, b: number) => a * b,
	'/': (a: number, b: number) => a / b,
	'%': (a: number, b: number) => a % b,
	'^': power,
};

function calculate(operation: (a: number, b: number) => number, left: Value, right: Value): Value {
	const [a, b] = [toNumber(left), toNumber(right)];
	const result = operation(a, b);
	return Number.isNaN(a) || Number.isNaN(result) ? undefined : result;
}

class Compiler<T> {
	readonly unknownNames = new Set<string>();

	constructor(private readonly scope: Scope<T>) {}

	compile(node: Expression): Getter<T> {
		switch (node.kind) {
			case 'number':
			case 'string':
				return () => node.value;
			case 'name':
				return this.name(node.name) ?? this.unknown(node.name);
			case 'call':
				return this.scope.call?.(node.name, node.argument, node.field) ?? this.builtInCall(node);
			case 'unary': {
				const operand = this.compile(node.operand);
				if (node.operator === '!') return subject => !isTrue(operand(subject));
				return subject => calculate(arithmetic['-'], 0, operand(subject));
			}
			case 'binary':
				return this.binary(node.operator, node.left, node.right);
		}
	}

	private name(name: string): Getter<T> | undefined {
		return this.scope.field(name) ?? (name === 'true' || name === 'false' ? () => name === 'true' : undefined);
	}

	private unknown(name: string): Getter<T> {
		this.unknownNames.add(name);
		return () => undefined;
	}

	private builtInCall({name, argument, field}: Expression & {kind: 'call'}): Getter<T> {
		if (field !== undefined) return this.unknown(`${name}(${argument}).${field}`);
		if (name !== 'defined') return this.unknown(`${name}(${argument})`);
		const value = this.scope.field(argument);
		return subject => value?.(subject) !== undefined;
	}

	private binary(operator: BinaryOperator, leftNode: Expression, rightNode: Expression): Getter<T> {
		if (operator === '==' || operator === '!=') {
			const equal = this.equality(leftNode, rightNode);
			return operator === '==' ? equal : subject => !equal(subject);
		}
		const left = this.compile(leftNode);
		const right = this.compile(rightNode);
		if (operator === '&&') return subject => isTrue(left(subject)) && isTrue(right(subject));
		if (operator === '||') return subject => isTrue(left(subject)) || isTrue(right(subject));
		if (operator in orderings) {
			const compare = orderings[operator as keyof typeof orderings];
			return subject => compare(toNumber(left(subject)), toNumber(right(subject)));
		}
		const operation = arithmetic[operator as keyof typeof arithmetic];
		return subject => calculate(operation, left(subject), right(subject));
	}

	private isWord(node: Expression): node is Expression & {kind: 'name'} {
		return node.kind === 'name' && !this.name(node.name);
	}

	private isField(node: Expression): boolean {
		return node.kind === 'call' || (node.kind === 'name' && this.scope.field(node.name) !== undefined);
	}

	private equality(first: Expression, second: Expression): Getter<T> {
		const [leftNode, rightNode] = !this.isField(first) && this.isField(second) ? [second, first] : [first, second];
		const left = this.compile(leftNode);
		if (rightNode.kind === 'number') {
			// An attribute or id may only look like a number: `80G`, `007`.
			const {value, text} = rightNode;
			return subject => {
				const found = left(subject);
				return found === text || areEqual(found, value);
			};
		}
		if (this.isWord(rightNode)) {
			const {name} = rightNode;
			const difference = this.subtraction(name);
			if (difference) return subject => areEqual(left(subject), name) || areEqual(left(subject), difference(subject));
			if (leftNode.kind === 'name' || leftNode.kind === 'call') return subject => areEqual(left(subject), name);
		}
		const right = this.compile(rightNode);
		return subject => areEqual(left(subject), right(subject));
	}

	/** The other reading of a word with hyphens, if all its parts are fields or numbers: `end-start`. */
	private subtraction(word: string): Getter<T> | undefined {
		const terms: Getter<T>[] = [];
		for (const part of word.split('-')) {
			const number = parseQuantity(part);
			const term = number === undefined ? this.scope.field(part) : () => number;
			if (!term) return undefined;
			terms.push(term);
		}
		return subject => terms.map(term => term(subject)).reduce((a, b) => calculate(arithmetic['-'], a, b));
	}
}

/** Turns an expression into closures, so that names are looked up once and not at each evaluation. */
export function compileExpression<T>(expression: Expression, scope: Scope<T>): CompiledExpression<T> {
	const compiler = new Compiler(scope);
	const evaluate = compiler.compile(expression);
	return {evaluate, unknownNames: [...compiler.unknownNames]};
}
