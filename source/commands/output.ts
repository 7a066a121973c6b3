import {printable, printableJson} from '../base/text.js';
import {type Pieces, streamFile} from '../io/output-file.js';
import {clearProgress} from './progress.js';

async function writeToStdout(chunks: Pieces): Promise<void> {
	// Waiting for each write bounds memory and lets a writer reuse its buffer. Errors go to the stream's listener.
	for (const chunk of chunks) {
		clearProgress();
		if (await new Promise(resolve => process.stdout.write(chunk, resolve))) return;
	}
}

/** Writes to standard output for `-`, and otherwise as `streamFile` does. */
export async function writeOutput(path: string, chunks: Pieces): Promise<void> {
	if (path === '-') await writeToStdout(chunks);
	else await streamFile(path, chunks);
}

/** Lines that may hold text from a log. */
export function printLines(lines: readonly string[]): Promise<void> {
	return writeOutput('-', [lines.map(line => `${printable(line)}\n`).join('')]);
}

/** A line on stderr. */
export function say(line: string): void {
	clearProgress();
	console.error(printable(line));
}

export function printJson(value: unknown, indent = 2): Promise<void> {
	return writeOutput('-', [`${printableJson(JSON.stringify(value, undefined, indent))}\n`]);
}
