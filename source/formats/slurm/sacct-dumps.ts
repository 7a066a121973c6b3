import {type Chunks, wholeLines} from '../../io/lines.js';
import {isHeading} from './sacct-columns.js';
import {parseHeader} from './sacct-header.js';

const BYTE_ORDER_MARK = '\xef\xbb\xbf';

/** Stricter than for a first header, since a line of a pasted script may also say `jobid`. */
function isHeader(text: string): boolean {
	return (parseHeader(text.replace(BYTE_ORDER_MARK, ''))?.headings.filter(isHeading).length ?? 0) >= 3;
}

/** Where each header begins, in whole lines. */
function* headerStarts(lines: Buffer): Generator<number> {
	const text = lines.toString('latin1');
	const fromId = /jobid[^\r\n]*/gi;
	for (const {index, 0: rest} of text.matchAll(fromId)) {
		let start = index;
		while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
		const before = text.slice(start, index);
		const mark = before.indexOf(BYTE_ORDER_MARK);
		if (isHeader(before + rest)) yield start;
		// After a dump whose last line has no ending, the header goes on that line.
		else if (mark >= 0 && isHeader(before.slice(mark) + rest)) yield start + mark;
		else if (/^jobid\w*\|/i.test(rest) && /[^\s"'=]$/.test(before) && isHeader(rest)) yield index;
	}
}

/** Cuts dumps that are joined end to end apart, at each header. */
export class Dumps {
	isDone = false;
	isAtHeader = false;
	private readonly pieces: AsyncIterator<Buffer | 'header'>;

	constructor(chunks: Chunks) {
		async function* pieces() {
			for await (const lines of wholeLines(chunks)) {
				let from = 0;
				for (const start of headerStarts(lines)) {
					yield lines.subarray(from, start);
					yield 'header' as const;
					from = start;
				}
				yield lines.subarray(from);
			}
		}
		this.pieces = pieces();
	}

	/** What comes before the next header. */
	async *next(): Chunks {
		for (;;) {
			const {done, value} = await this.pieces.next();
			this.isDone = !!done;
			this.isAtHeader = value === 'header';
			if (done || value === 'header') return;
			yield value;
		}
	}
}
