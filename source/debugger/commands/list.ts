import {jobFields, replayFields} from '../../analysis/conditions.js';
import {tableLines} from '../../base/table.js';
import type {Command} from '../command.js';
import {familyOf, firstWord, resolveLine} from '../command-line.js';
import {diff} from './diff.js';
import {infoHost, infoHosts, infoQueues} from './info-cluster.js';
import {infoJob, infoJobs} from './info-jobs.js';
import {infoLaunch} from './info-launch.js';
import {tableCommands} from './info-tables.js';
import {moveCommands} from './move.js';
import {save} from './save.js';
import {expect, print, source} from './script.js';
import {infoBreakpoints, stopCommands} from './stop.js';
import {trace} from './trace.js';
import {whatIfCommands} from './what-if.js';
import {why} from './why.js';

export const synopsis = ({name, usage}: Command) => `${name} ${usage}`.trim();

function explanation(command: Command): string[] {
	const {usage, summary, examples = []} = command;
	const fields = [
		['  Of the replay:', Object.keys(replayFields).join(' ')],
		['  Of a job:', Object.keys(jobFields).join(' ')],
	];
	return [
		synopsis(command),
		`  ${summary}`,
		...(examples.length > 0 ? ['Examples', ...examples.map(line => `  ${line}`)] : []),
		...(/CONDITION|EXPRESSION/.test(usage) ? ['Fields', ...tableLines(fields)] : []),
	];
}

const help: Command = {
	name: 'help',
	aliases: ['h', '?'],
	usage: '[COMMAND]',
	summary: 'List the commands, or explain one',
	group: 'Keep',
	run({console}, rest) {
		const [word, second] = firstWord(rest);
		if (word) {
			const matches = second ? [resolveLine(commands, rest).command] : familyOf(commands, word);
			return console.print(matches.flatMap(explanation));
		}
		const rows = commands.map(({group, name, summary}, index) => [
			commands[index - 1]?.group === group ? '' : group,
			name,
			summary,
		]);
		console.print([
			...tableLines(rows),
			'help COMMAND gives its arguments and examples. Unique prefixes work, and Enter repeats a step.',
		]);
	},
};

const quit: Command = {
	name: 'quit',
	aliases: ['q', 'exit'],
	usage: '',
	summary: 'Leave',
	group: 'Keep',
	run(debug) {
		debug.hasQuit = true;
	},
};

/** Every command, in the order that help and the manual list them. */
export const commands: readonly Command[] = [
	...moveCommands,
	...stopCommands,
	infoJobs,
	infoJob,
	infoHosts,
	infoHost,
	infoQueues,
	...tableCommands,
	infoLaunch,
	infoBreakpoints,
	why,
	trace,
	print,
	...whatIfCommands,
	diff,
	source,
	expect,
	save,
	help,
	quit,
];
