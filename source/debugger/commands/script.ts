import {compileCondition} from '../../analysis/conditions.js';
import {InputError} from '../../base/errors.js';
import {readScript} from '../../io/text-file.js';
import {isTrue} from '../../request/evaluate.js';
import type {Command} from '../command.js';
import type {Debugger} from '../debugger.js';

const DEEPEST_SOURCE = 20;

/** About the selected job, where it names none. */
function evaluate(debug: Debugger, text: string) {
	const condition = compileCondition(text, debug.engine);
	if (condition.readsJob && debug.selectedJob < 0)
		throw new InputError('no job is selected: name one, as in job(4).start');
	return condition.evaluate({...debug.timeline.moment(), job: debug.selectedJob});
}

/** The values behind a condition, so that a failure explains itself. */
function operandsOf(debug: Debugger, text: string): string[] {
	const operands = new Set(text.replace(/"[^"]*"|'[^']*'/g, '').match(/\bjob\([^)]*\)\.\w+|\b[a-zA-Z]+\b/g));
	return [...operands].flatMap(operand => {
		try {
			return `${operand} is ${evaluate(debug, operand) ?? 'not set'}`;
		} catch (error) {
			if (error instanceof InputError) return [];
			throw error;
		}
	});
}

export const print: Command = {
	name: 'print',
	aliases: ['p'],
	usage: 'EXPRESSION',
	summary: 'The value of an expression, such as job(4).wait',
	examples: ['print job(212).wait', 'print pending + running'],
	group: 'Look',
	keepsQuotes: true,
	run: (debug, rest) => debug.console.print(String(evaluate(debug, rest) ?? 'not set')),
};

export const expect: Command = {
	name: 'expect',
	usage: 'CONDITION',
	summary: "Check a condition; if it fails, a script's exit status is 1",
	examples: ['expect job(101).wait < 1h'],
	group: 'Keep',
	run(debug, rest) {
		if (isTrue(evaluate(debug, rest))) return debug.console.print(`ok: ${rest}`);
		debug.failedExpectations++;
		debug.console.print(`FAILED: expect ${rest} (${[...operandsOf(debug, rest), debug.place].join('; ')})`);
	},
};

let depth = 0;

export const source: Command = {
	name: 'source',
	usage: 'FILE',
	summary: 'Run the commands in a file',
	group: 'Keep',
	*run(debug, file) {
		if (!file) throw new InputError('expected a file');
		if (depth === DEEPEST_SOURCE) throw new InputError(`files source each other more than ${DEEPEST_SOURCE} deep`);
		depth++;
		try {
			yield* debug.executeScript(readScript(file), file);
		} finally {
			depth--;
		}
	},
};
