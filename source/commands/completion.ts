import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import {formats} from '../formats/formats.js';
import {slurmPaths} from '../formats/slurm/words/table.js';
import {policyNames} from '../model/site.js';
import {bash} from './completion/bash.js';
import {fish} from './completion/fish.js';
import type {Completed, Value} from './completion/grammar.js';
import {zsh} from './completion/zsh.js';
import type {FlagName} from './flags.js';
import {type Command, optionsOf, type Subcommand} from './invocation.js';
import {writeOutput} from './output.js';

const shells = new Map(Object.entries({bash, zsh, fish}));
const settings = slurmPaths();
const choices: Partial<Record<FlagName, Value>> = {
	set: settings,
	with: settings,
	vary: settings,
	policy: policyNames,
	format: formats.map(({name}) => name),
};

function valueFor(placeholder: string): Value {
	if (placeholder === 'SHELL') return [...shells.keys()];
	return /FILE|OUT|PATH/.test(placeholder) ? 'file' : [];
}

function completed(command: Subcommand): Completed {
	const options = optionsOf(command).map(({name, summary, repeats, value}) => ({
		name,
		summary,
		repeats,
		value: value === undefined ? undefined : (choices[name] ?? valueFor(value)),
	}));
	return {
		name: command.name,
		summary: command.summary,
		argument: valueFor(command.usage[0] ?? ''),
		options: [...options, {name: 'help', summary: 'show the help'}, {name: 'version', summary: 'show the version'}],
	};
}

/** The first command is the one that runs when none is named. */
export function completionOf(commands: readonly Subcommand[]): Command {
	return async ({args: [name]}) => {
		const script = shells.get(name);
		const names = [...shells.keys()];
		if (!script)
			throw new InputError(`SHELL must be one of ${names.join(', ')}, not ${quoted(name)}${didYouMean(name, names)}`);
		await writeOutput('-', [script(commands.map(completed))]);
		return 0;
	};
}
