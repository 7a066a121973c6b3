import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';

const space = /\s*/y;
const token = /[\p{L}\p{N}_.]+|./suy;

/** A place in a line of text. It always rests on something that is not a space, or on the end. */
export class Scanner {
	position = 0;

	constructor(readonly text: string) {
		this.advance(0);
	}

	get column(): number {
		return this.position + 1;
	}

	get atEnd(): boolean {
		return this.position >= this.text.length;
	}

	advance(length: number): void {
		this.position += length;
		this.position += this.peek(space)?.length ?? 0;
	}

	/** What comes next, if it matches. A pattern must be sticky. */
	peek(wanted: string | RegExp): string | undefined {
		if (typeof wanted === 'string') return this.text.startsWith(wanted, this.position) ? wanted : undefined;
		wanted.lastIndex = this.position;
		return wanted.exec(this.text)?.[0];
	}

	/** What `convert` makes of what comes next. If it refuses, the message has the column. */
	converted<Value>(wanted: RegExp, convert: (text: string) => Value): Value {
		try {
			return convert(this.peek(wanted) ?? '');
		} catch (error) {
			if (error instanceof InputError) this.fail(error.problem);
			throw error;
		}
	}

	take(wanted: string | RegExp): string | undefined {
		const found = this.peek(wanted);
		if (found !== undefined) this.advance(found.length);
		return found;
	}

	need(wanted: string | RegExp, description = `"${wanted}"`): string {
		return this.take(wanted) ?? this.expected(description);
	}

	expected(description: string, hint = ''): never {
		const found = this.peek(token);
		return this.fail(`expected ${description}, found ${found === undefined ? 'the end' : quoted(found)}${hint}`);
	}

	fail(problem: string, column = this.column): never {
		throw new InputError(`column ${column}: ${problem}`);
	}
}
