import {inputFlags} from './flags.js';
import {optionsOf, type Subcommand} from './invocation.js';
import {dashboard, subcommands, usageOf} from './table.js';

const WIDTH = 80;
const INDENT = '  ';

type Row = readonly [name: string, summary: string];

/** Help is our own narrow text, and loading what measures any text would double the time to print it. */
const wrap = (text: string, width: number) =>
	text.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, 'g'), '$1\n');
const paragraph = (text: string) => wrap(text, WIDTH);

function section(title: string, lines: readonly string[]): string[] {
	return lines.length > 0 ? [[title, ...lines.map(line => INDENT + line)].join('\n')] : [];
}

function columns(rows: readonly Row[]): string[] {
	const width = Math.max(...rows.map(([name]) => name.length)) + 2;
	return rows.flatMap(([name, summary]) =>
		wrap(summary, WIDTH - INDENT.length - width)
			.split('\n')
			.map((line, index) => (index > 0 ? '' : name).padEnd(width) + line),
	);
}

function aboutFile({usage: [first]}: Subcommand): string[] {
	if (first !== 'FILE' && first !== '[FILE]') return [];
	const demo = first === 'FILE' ? '' : ' Without FILE, a demo is replayed.';
	return [paragraph(`FILE is a log, a scenario or a recording, plain or gzipped, or - for standard input.${demo}`)];
}

/** Those that every replaying command shares come last, apart. */
function options(command: Subcommand): string[] {
	const isShared = inputFlags.every(name => command.flags.includes(name));
	const rows = (shared: boolean) =>
		optionsOf(command)
			.filter(({name}) => (isShared && inputFlags.includes(name)) === shared)
			.map(({name, value, summary}): Row => [`--${name} ${value ?? ''}`.trim(), summary]);
	const always: Row[] = [
		['-h, --help', 'show this help'],
		['-v, --version', 'show the version'],
	];
	return [
		...section('Options', columns([...rows(false), ...always])),
		...section('What to replay', columns(rows(true))),
	];
}

export function commandHelp(command: Subcommand): string {
	return [
		paragraph(command.summary),
		...section('Usage', [`${usageOf(command)}${command.flags.length > 0 ? ' [OPTIONS]' : ''}`]),
		...(command.about ? [paragraph(command.about)] : []),
		...aboutFile(command),
		...section('Examples', command.examples),
		...options(command),
	].join('\n\n');
}

export function programHelp(description: string): string {
	return [
		description,
		...section('Usage', [
			'xce-sim [FILE] [OPTIONS]          the dashboard; without a terminal, run',
			'xce-sim COMMAND [FILE] [OPTIONS]',
		]),
		...aboutFile(dashboard),
		...section('Commands', columns(subcommands.map(({name, summary}) => [name, summary]))),
		...section('Examples', [...dashboard.examples, 'xce-sim run --help']),
		...options(dashboard),
		paragraph('Exit status: 0 done; 1 a mismatch or a failed expect; 2 bad usage or bad input.'),
	].join('\n\n');
}
