#!/usr/bin/env node
import {inspect} from 'node:util';
import manifest from './package.json' with {type: 'json'};
import {InputError} from './source/base/errors.js';
import {printable} from './source/base/text.js';
import {parseCommandLine} from './source/commands/command-line.js';
import {commandHelp, programHelp} from './source/commands/help.js';
import {clearProgress, showActivity} from './source/commands/progress.js';
import {fileError} from './source/io/file-errors.js';
import {replacing} from './source/io/file-roles.js';

function hasTerminal(): boolean {
	// Loaded only here, as it brings all of Node's networking with it.
	const {isatty} = process.getBuiltinModule('node:tty');
	return isatty(0) && isatty(1);
}

async function main(): Promise<number> {
	const line = parseCommandLine(process.argv.slice(2), hasTerminal);
	showActivity();
	if (line.kind === 'call') {
		replacing.isForced = line.call.flags.force ?? false;
		return (await line.command.load()).default(line.call);
	}
	if (line.kind === 'version') process.stdout.write(`${manifest.version}\n`);
	else process.stdout.write(`${line.command ? commandHelp(line.command) : programHelp(manifest.description)}\n`);
	return 0;
}

/** Anything but bad input is a bug, and keeps its stack trace. */
function report(error: unknown): number {
	if (error instanceof InputError) {
		console.error(`xce-sim: ${printable(error.message)}`);
		return 2;
	}
	// Left uncaught, it would come with its line of the bundle, which is pages long.
	console.error('xce-sim: stopped on a fault of its own. Please report it, with the command line and what follows.');
	for (const line of inspect(error).split('\n')) console.error(printable(line));
	return process.exit(1);
}

process.on('uncaughtException', error => process.exit(report(error)));
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
	process.exit(error.code === 'EPIPE' ? 0 : report(fileError(error, 'write', 'stdout')));
});
process.exitCode = await main().finally(clearProgress).catch(report);
