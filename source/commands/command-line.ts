import {existsSync} from 'node:fs';
import meow, {type AnyFlags} from 'meow';
import {InputError} from '../model/errors.js';
import {didYouMean} from '../model/nearest.js';
import {quoted} from '../model/text.js';
import {type FlagName, flags} from './flags.js';
import type {Invocation, Subcommand} from './invocation.js';
import {dashboard, run, subcommands, usageOf} from './table.js';

export type CommandLine =
	| {readonly kind: 'version'}
	| {readonly kind: 'help'; readonly command?: Subcommand}
	| {readonly kind: 'call'; readonly command: Subcommand; readonly call: Invocation};

const flagNames = Object.keys(flags) as FlagName[];
const takesValue = (word: string) => flagNames.some(name => word === `--${name}` && flags[name].value);

/** What meow calls a flag. */
const keyOf = (name: string) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/** Only those that are given, since each costs meow a third of a millisecond. */
function meowFlags(argv: readonly string[]): AnyFlags {
	const given = flagNames.filter(name => argv.some(word => word.startsWith(`--${name}`)));
	return {
		...Object.fromEntries(
			given.map(name => [keyOf(name), flags[name].value ? {type: 'string', isMultiple: true} : {type: 'boolean'}]),
		),
		help: {type: 'boolean', shortFlag: 'h'},
		version: {type: 'boolean', shortFlag: 'v'},
	};
}

/** meow would read the `-` of `--jobs -` as an argument. */
function joinDashValues(argv: readonly string[]): string[] {
	return argv.flatMap((word, index) => {
		if (word === '-' && takesValue(argv[index - 1])) return [];
		return argv[index + 1] === '-' && takesValue(word) ? `${word}=-` : word;
	});
}

function findCommand(name: string): Subcommand {
	const command = subcommands.find(known => known.name === name);
	if (command) return command;
	const hint = didYouMean(
		name,
		subcommands.map(known => known.name),
	);
	throw new InputError(`no command or file is called ${quoted(name)}${hint || '; see xce-sim --help'}`);
}

function checkFlags(argv: readonly string[], command: Subcommand): void {
	const allowed = command.flags.map(name => `--${name}`);
	for (const word of argv) {
		if (word === '--') return;
		const [flag] = word.split('=');
		if (!/^-[^\d]/.test(flag) || allowed.includes(flag)) continue;
		const owner = subcommands.find(other => other.flags.some(name => flag === `--${name}`));
		if (owner) throw new InputError(`${flag} is an option of "xce-sim ${owner.name}", not of ${command.name}`);
		const hint = didYouMean(flag, [...allowed, '--help', '--version']) || `; see xce-sim ${command.name} --help`;
		throw new InputError(`unknown option ${quoted(flag)}${hint}`);
	}
}

function flagValue(name: FlagName, given: unknown, argv: readonly string[]): unknown {
	if (!Array.isArray(given)) return given;
	const lacksValue = given.includes('') || given.length < argv.filter(word => word === `--${name}`).length;
	if (lacksValue) throw new InputError(`--${name} needs a value: --${name} ${flags[name].value}`);
	return flags[name].repeats ? given : given.at(-1);
}

export function parseCommandLine(argv: readonly string[], hasTerminal: () => boolean): CommandLine {
	const parsed = meow({
		importMeta: import.meta,
		argv: joinDashValues(argv),
		flags: meowFlags(argv),
		// With these given, meow neither looks for a package.json nor prints and exits by itself.
		pkg: {name: 'xce-sim'},
		description: false,
		autoHelp: false,
		autoVersion: false,
	});
	const [first, ...rest] = parsed.input;
	if (parsed.flags.version) return {kind: 'version'};
	if (first === 'help') return {kind: 'help', command: rest.length > 0 ? findCommand(rest[0]) : undefined};
	const isCommand =
		subcommands.some(({name}) => name === first) || (/^[a-z]+$/i.test(first ?? '') && !existsSync(first));
	const named = isCommand ? findCommand(first) : undefined;
	if (parsed.flags.help) return {kind: 'help', command: named};

	const wantsResults = parsed.flags.json || ['jobs', 'record'].some(name => (parsed.flags[name] as string[])?.length);
	const command = named ?? (!wantsResults && hasTerminal() ? dashboard : run);
	const args = named ? rest : parsed.input;
	checkFlags(argv, command);
	const usage = usageOf(command);
	if (args.length > command.usage.length) {
		throw new InputError(`unexpected argument ${quoted(args[command.usage.length])}: the usage is ${usage}`);
	}
	const missing = command.usage[args.length];
	if (missing && !missing.startsWith('[')) throw new InputError(`${missing} is missing: the usage is ${usage}`);
	const values = Object.fromEntries(
		command.flags.map(name => [
			name,
			flagValue(name, parsed.flags[keyOf(name)] ?? (flags[name].value ? [] : false), argv),
		]),
	);
	return {kind: 'call', command, call: {args, flags: values}};
}
