import {InputError} from '../base/errors.js';

/** Unpacked UTF-8. A chunk may be overwritten once the next is asked for, so copy whatever must be kept. */
export type Chunks = AsyncIterable<Buffer>;

export enum Byte {
	Tab = 9,
	LF = 10,
	CR = 13,
	Space = 32,
	Minus = 45,
	Dot = 46,
	Zero = 48,
	One = 49,
}

const MAX_LINE_MB = 16;

/** Just past the last line ending; 0 if none. A final CR does not count, as its LF may be in the next chunk. */
function lastLineEnd(chunk: Buffer): number {
	return chunk.lastIndexOf(Byte.LF) + 1 || chunk.subarray(0, -1).lastIndexOf(Byte.CR) + 1;
}

/** The same bytes, cut so that every chunk ends with a line ending and a parser need not watch for the end. */
export async function* wholeLines(chunks: Chunks): Chunks {
	let carried = Buffer.alloc(0);
	for await (const chunk of chunks) {
		const end = lastLineEnd(chunk);
		if (end > 0) {
			const first = chunk.indexOf(Byte.LF) + 1 || end;
			yield Buffer.concat([carried, chunk.subarray(0, first)]);
			yield chunk.subarray(first, end);
		}
		carried = Buffer.concat(end > 0 ? [chunk.subarray(end)] : [carried, chunk]);
		if (carried.length > MAX_LINE_MB * 2 ** 20) {
			throw new InputError(`a line is longer than ${MAX_LINE_MB} MB, which is the limit`);
		}
	}
	if (carried.length > 0) yield Buffer.concat([carried, Buffer.of(Byte.LF)]);
}

export const lineBreak = /\r\n?|\n/;

/** For a reader that works on strings. */
export async function forEachLine(chunks: Chunks, read: (text: string) => void): Promise<void> {
	for await (const bytes of wholeLines(chunks))
		for (const text of bytes.toString().split(lineBreak).slice(0, -1)) read(text);
}
