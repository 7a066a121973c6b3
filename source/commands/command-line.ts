import {existsSync} from 'node:fs';
import meow, {type AnyFlags} from 'meow';
import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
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
	const names = subcommands.map(known => known.name);
	const hint = didYouMean(name, names);
	throw new InputError(`no command or file is called ${quoted(name)}${hint || '; see xce-sim --help'}`);
}

function checkFlags(argv: readonly string[], command: Subcommand): void {
	const allowed = command.flags.map(name => `--${name}`);
	for (const word of argv) {
		if (word === '--') return;
		const [flag] = word.split('=');
		if (!/^-[^\d]/.test(flag) || allowed.includes(flag)) continue;
		const owners = subcommands.filter(other => other.flags.some(name => flag === `--${name}`)).map(({name}) => name);
		if (owners.length > 0)
			throw new InputError(`${flag} is not an option of ${command.name}, but of ${owners.join(', ')}`);
		const hint = didYouMean(flag, [...allowed, '--help', '--version']) || `; see xce-sim ${command.name} --help`;
		throw new InputError(`unknown option ${quoted(flag)}${hint}`);
	}
}

/** What was most likely meant by an argument too many. */
function adviceFor(extra: string, argv: readonly string[], command: Subcommand): string {
	const flag = argv[argv.lastIndexOf(extra) - 2];
	if (flagNames.some(name => flag === `--${name}` && flags[name].repeats))
		return `${flag} takes one value, so give it again before each`;
	const meant = subcommands.find(({name}) => name === extra);
	if (meant) return `the command comes first, as in ${usageOf(meant)}`;
	if (command.flags.includes('out') && /\.html?$/i.test(extra)) return 'the page to write comes after --out';
	return `the usage is ${usageOf(command)}`;
}

function checkArguments(args: readonly string[], argv: readonly string[], command: Subcommand): void {
	const extra = args[command.usage.length];
	if (extra !== undefined)
		throw new InputError(`unexpected argument ${quoted(extra)}: ${adviceFor(extra, argv, command)}`);
	const missing = command.usage[args.length];
	if (missing && !missing.startsWith('['))
		throw new InputError(`${missing} is missing: the usage is ${usageOf(command)}`);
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
	if (parsed.flags.version || (first === 'version' && !existsSync(first))) return {kind: 'version'};
	if (first === 'help') return {kind: 'help', command: rest.length > 0 ? findCommand(rest[0]) : undefined};
	const isCommand =
		subcommands.some(({name}) => name === first) || (/^[a-z]+$/i.test(first ?? '') && !existsSync(first));
	const named = isCommand ? findCommand(first) : undefined;
	if (parsed.flags.help) return {kind: 'help', command: named};

	const wantsResults = parsed.flags.json || ['jobs', 'record'].some(name => (parsed.flags[name] as string[])?.length);
	const command = named ?? (!wantsResults && hasTerminal() ? dashboard : run);
	const args = named ? rest : parsed.input;
	checkFlags(argv, command);
	checkArguments(args, argv, command);
	const values = Object.fromEntries(
		command.flags.map(name => [
			name,
			flagValue(name, parsed.flags[keyOf(name)] ?? (flags[name].value ? [] : false), argv),
		]),
	);
	return {kind: 'call', command, call: {args, flags: values}};
}
