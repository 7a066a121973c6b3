import {createInterface} from 'node:readline';
import {setImmediate} from 'node:timers/promises';
import {isatty} from 'node:tty';
import {InputError} from '../base/errors.js';
import {printable} from '../base/text.js';
import {plural} from '../base/units.js';
import type {Work} from '../base/work.js';
import {Debugger} from '../debugger/debugger.js';
import {noteInput} from '../io/file-roles.js';
import {readScript} from '../io/text-file.js';
import type {Workload} from '../model/workload.js';
import {loadInput, openingOf} from './input.js';
import type {Invocation} from './invocation.js';
import {say, writeOutput} from './output.js';
import {clearProgress} from './progress.js';

/** Runs command lines, writing what they print as they go. */
class Repl {
	readonly debug: Debugger;
	isBusy = false;
	isInterrupted = false;
	private output = '';

	constructor(workload: Workload) {
		const print = (lines: string | readonly string[]) => {
			for (const line of typeof lines === 'string' ? [lines] : lines) this.output += `${printable(line)}\n`;
		};
		this.debug = new Debugger(workload, {print, warn: say, showsLog: true});
	}

	async drive(work: Work): Promise<void> {
		clearProgress();
		this.isBusy = true;
		this.isInterrupted = false;
		try {
			for (const _slice of work) {
				await this.flush();
				await setImmediate();
				if (this.isInterrupted) break;
			}
			if (this.isInterrupted) this.debug.console.print(`stopped ${this.debug.place}`);
		} finally {
			this.isBusy = false;
			clearProgress();
			await this.flush();
		}
	}

	private async flush(): Promise<void> {
		const {output} = this;
		this.output = '';
		if (output) await writeOutput('-', [output]);
	}
}

/** Commands may still be on their way down a pipe while earlier ones run. */
async function runPiped(repl: Repl): Promise<void> {
	noteInput('-');
	let number = 0;
	for await (const line of createInterface({input: process.stdin, crlfDelay: Infinity})) {
		await repl.drive(repl.debug.executeScript([line], 'stdin', ++number));
		if (repl.debug.hasQuit) return;
	}
}

async function converse(repl: Repl): Promise<void> {
	const {debug} = repl;
	const {name, site, jobs} = debug.engine.workload;
	const completer = (line: string) => [debug.complete(line), line];
	const editor = createInterface({input: process.stdin, output: process.stdout, prompt: '(xce) ', completer});
	editor.on('SIGINT', () => {
		if (repl.isBusy) repl.isInterrupted = true;
		else if (editor.line) editor.write(null, {ctrl: true, name: 'u'});
		else editor.close();
	});
	clearProgress();
	console.log(printable(`${name} · ${site.policy} · ${plural(jobs.count, 'job')}. Type help for the commands.`));
	editor.prompt();
	for await (const line of editor) {
		await repl.drive(debug.execute(line)).catch(error => {
			if (!(error instanceof InputError)) throw error;
			say(error.message);
		});
		if (debug.hasQuit) break;
		editor.prompt();
	}
	editor.close();
}

export default async function repl(call: Invocation): Promise<number> {
	const {script = '-'} = call.flags;
	if (script === '-' && call.args[0] === '-')
		throw new InputError('standard input cannot hold both the workload and the commands: give --script');
	const lines = script === '-' ? undefined : readScript(script);
	const opening = openingOf(call);
	const runner = new Repl(await loadInput(call));
	if (opening) await runner.drive(runner.debug.execute(opening));
	if (lines) await runner.drive(runner.debug.executeScript(lines, script));
	else await (isatty(0) ? converse(runner) : runPiped(runner));
	return runner.debug.failedExpectations > 0 ? 1 : 0;
}
