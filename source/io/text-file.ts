import {readFileSync, statSync} from 'node:fs';
import {InputError} from '../base/errors.js';
import {fileError} from './file-errors.js';
import {noteInput} from './file-roles.js';
import {type Chunks, lineBreak} from './lines.js';

export const MAX_TEXT_MB = 32;

function checkSize(bytes: number, what: string, file?: string): void {
	if (bytes > MAX_TEXT_MB * 2 ** 20)
		throw new InputError(`larger than ${MAX_TEXT_MB} MB, which is the limit for ${what}`, file ? {file} : {});
}

/** The whole of an input that cannot be read piece by piece. `what` names it if it is too large. */
export async function wholeText(chunks: Chunks, what: string): Promise<string> {
	const pieces: Buffer[] = [];
	let bytes = 0;
	for await (const chunk of chunks) {
		bytes += chunk.length;
		checkSize(bytes, what);
		pieces.push(Buffer.from(chunk));
	}
	return Buffer.concat(pieces).toString();
}

export function readScript(path: string, what = 'a script'): string[] {
	try {
		noteInput(path);
		checkSize(statSync(path).size, what, path);
		return new TextDecoder().decode(readFileSync(path)).split(lineBreak);
	} catch (error) {
		throw fileError(error, 'read', path);
	}
}
