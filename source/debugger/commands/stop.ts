import {compileCondition} from '../../analysis/conditions.js';
import {InputError} from '../../base/errors.js';
import {tableLines} from '../../base/table.js';
import {wholeNumber} from '../arguments.js';
import type {Breakpoint} from '../breakpoints/breakpoints.js';
import {breakKinds} from '../breakpoints/kinds.js';
import type {Command} from '../command.js';
import {firstWord, resolveWord, unquoted} from '../command-line.js';
import type {Debugger} from '../debugger.js';

/** Those with these numbers; with none, all. */
function chosen({breakpoints}: Debugger, rest: string): Breakpoint[] {
	if (!rest || rest === 'all') return breakpoints.all;
	return rest.split(/[\s,]+/).map(word => {
		const number = wholeNumber(word, "a breakpoint's number");
		const breakpoint = breakpoints.all.find(candidate => candidate.number === number);
		if (!breakpoint) throw new InputError(`no breakpoint ${number}; info breakpoints lists them`);
		return breakpoint;
	});
}

const switchCommand = (name: string, isEnabled: boolean, summary: string): Command => ({
	name,
	usage: '[N…]',
	summary,
	group: 'Stop',
	run(debug, rest) {
		for (const breakpoint of chosen(debug, rest)) breakpoint.isEnabled = isEnabled;
	},
});

function compileBreak(debug: Debugger, line: string) {
	const [, what, test] = /^(.*?)(?:(?:^|\s+)if\b\s*(.*))?$/s.exec(line) as RegExpExecArray;
	const [word, argument] = firstWord(what || (test === undefined ? '' : 'round'));
	const kinds = breakKinds.map(kind => kind.name);
	const name = resolveWord(word, kinds, 'something to break on');
	const trigger = breakKinds.find(kind => kind.name === name)?.trigger(debug, argument);
	const condition = test === undefined ? undefined : compileCondition(unquoted(test), debug.engine);
	if (condition?.readsJob && name === 'round')
		throw new InputError('a round has no job: name one, as in job(4).wait, or use break pend');
	const text = ['break', name, argument, condition && `if ${test}`].filter(Boolean).join(' ');
	return {text, trigger, condition};
}

/** A breakpoint knows jobs by their rows, so it is made again for a new table. Undefined if it names a job that has gone. */
export function compileAgain(debug: Debugger, breakpoint: Breakpoint): Breakpoint | undefined {
	const [, rest] = firstWord(breakpoint.text);
	try {
		const made = breakpoint.trigger ? compileBreak(debug, rest) : {condition: compileCondition(rest, debug.engine)};
		return {...breakpoint, ...made};
	} catch (error) {
		if (!(error instanceof InputError)) throw error;
		debug.console.warn(`Breakpoint ${breakpoint.number} is dropped: ${error.message}`);
		return undefined;
	}
}

export const stopCommands: Command[] = [
	{
		name: 'break',
		usage: `${breakKinds.map(({name, usage}) => `${name} ${usage}`.trim()).join(' | ')} [if CONDITION]`,
		summary: 'Stop before an event, or at the end of a round or of the round of a decision',
		examples: [
			'break dispatch 212',
			'break pend if reason == RESERVED && wait > 2h',
			'break event finish if user == ada',
			'break round 700',
		],
		group: 'Stop',
		run(debug, line) {
			const {text, trigger, condition} = compileBreak(debug, line);
			debug.console.print(`Breakpoint ${debug.breakpoints.add(text, trigger, condition).number}: ${text}`);
		},
	},
	{
		name: 'watch',
		usage: 'CONDITION',
		summary: 'Stop when a condition comes to hold, or a value changes',
		examples: ['watch pending > 100', 'watch job(212).reason'],
		group: 'Stop',
		run(debug, rest) {
			const {number, text} = debug.breakpoints.add(`watch ${rest}`, undefined, compileCondition(rest, debug.engine));
			debug.console.print(`Breakpoint ${number}: ${text}`);
		},
	},
	{
		name: 'delete',
		aliases: ['d'],
		usage: '[N…]',
		summary: 'Remove breakpoints; with no number, all',
		group: 'Stop',
		run(debug, rest) {
			const doomed = chosen(debug, rest);
			debug.breakpoints.all = debug.breakpoints.all.filter(breakpoint => !doomed.includes(breakpoint));
		},
	},
	switchCommand('disable', false, 'Keep breakpoints, but pass them by'),
	switchCommand('enable', true, 'Heed breakpoints again'),
];

export const infoBreakpoints: Command = {
	name: 'info breakpoints',
	usage: '',
	summary: 'The breakpoints and watches',
	group: 'Look',
	run({breakpoints, console}) {
		const rows = breakpoints.all.map(({number, isEnabled, hits, text}) => [
			String(number),
			isEnabled ? 'enabled' : 'disabled',
			String(hits),
			text,
		]);
		console.print(rows.length > 0 ? tableLines([['N', 'STATE', 'HITS', 'WHAT'], ...rows]) : 'no breakpoints');
	},
};
