import type {Work} from '../base/work.js';
import type {Debugger} from './debugger.js';

/** Where a debugger's words go. They may hold text from a log, so make them `printable`. */
export interface Console {
	print(lines: string | readonly string[]): void;
	/** A command was understood, but declined. */
	warn(line: string): void;
	/** Whether rounds are printed as they go by. A screen that has a pane for them says no. */
	readonly showsLog: boolean;
}

export interface Command {
	/** One word, or two for a family such as `info jobs`. */
	readonly name: string;
	/** Taken as they are, before any prefix is tried. */
	readonly aliases?: readonly string[];
	/** Its arguments. `JOB`, `HOST` and lower-case words are completed. If it is empty, any argument is refused. */
	readonly usage: string;
	readonly summary: string;
	/** Whole lines, which work on the demo five hours in. */
	readonly examples?: readonly string[];
	readonly group: 'Move' | 'Stop' | 'Look' | 'What if' | 'Keep';
	/** Whether an empty line does it again. */
	readonly repeats?: boolean;
	/** Whether an argument that is all in quotes is a string, so that they are not taken off. */
	readonly keepsQuotes?: boolean;
	/** `rest` is the line after its name. */
	// biome-ignore lint/suspicious/noConfusingVoidType: a quick command is a plain function, a long one a generator
	run(debug: Debugger, rest: string): Work | void;
}
