import {InputError} from '../../base/errors.js';
import {plural} from '../../base/units.js';
import {Byte, type Chunks, lineBreak, wholeLines} from '../../io/lines.js';
import {peek} from '../../io/open-input.js';
import type {Input, Reading} from '../reader.js';
import {isFreeText} from './sacct-columns.js';
import {Dumps} from './sacct-dumps.js';
import {fitPieces} from './sacct-fit.js';
import {bareRow} from './sacct-header.js';
import {fitRow, type Layout, layoutOf, ruleLine, splitRow, withoutPadding} from './sacct-layout.js';
import {RecordReader} from './sacct-records.js';

/** A script pasted into a submit line makes a row of many lines, but not of more than this. */
const MOST_LINES_IN_ROW = 1000;

const SHORT_ROW_BYTES = 80;
const TOP_BITS = 0x80808080 | 0;

/** Reads one dump after another. */
class Tables {
	private readonly reader: RecordReader;
	private layout!: Layout;
	/** The last line read, of the whole file. */
	line = 0;
	/** The lines so far of a row that a line break in a value has split. */
	private broken?: {pieces: string[]; line: number; lines: number};
	private readonly strays = {count: 0, first: 0};

	constructor(private readonly input: Input) {
		// Room that is never written costs nothing, and growing costs a copy.
		this.reader = new RecordReader([], input, Math.ceil(input.expectedBytes / SHORT_ROW_BYTES) || undefined);
	}

	async read(layout: Layout, head: string, chunks: Chunks): Promise<void> {
		this.layout = layout;
		this.reader.useColumns(layout.columns.map(({field}) => field));
		const isTabbed = layout.delimiter === '\t' && head.includes('\t"');
		if (/^[,;]$/.test(layout.delimiter) || isTabbed || /"jobid(?:raw)?"/i.test(head)) await this.readQuoted(chunks);
		else {
			const lastAbove = this.line + layout.linesAbove;
			for await (const lines of wholeLines(chunks)) this.readLines(lines, lastAbove);
		}
		this.dropBroken();
	}

	/** Rows with one plain cell for each column, which are nearly all, are read where they lie. */
	private readLines(bytes: Buffer, lastAbove: number): void {
		const {columns, delimiter, isClosed} = this.layout;
		const {cells} = this.reader;
		const {from, to} = cells;
		const mark = Buffer.from(delimiter);
		const [first, width, last] = [mark[0] ?? -1, mark.length, columns.length - 1];
		const [firsts, lastWord] = [Math.imul(mark[0] ?? 0, 0x01010101), bytes.length - 4];
		for (let start = 0, at = 0; start < bytes.length; start = at) {
			cells.pointAt(bytes);
			const {view} = cells;
			let column = 0;
			from[0] = start;
			for (; ; at++) {
				for (; at < lastWord; at += 4) {
					// The top bit of the first byte of four that is the delimiter's, or no greater than CR.
					const word = view.getInt32(at, true);
					const unlike = word ^ firsts;
					const found = ((((unlike - 0x01010101) | 0) & ~unlike) | (((word - 0x0e0e0e0e) | 0) & ~word)) & TOP_BITS;
					if (found === 0) continue;
					at += (31 - Math.clz32(found & ~((found - 1) | 0))) >> 3;
					break;
				}
				const byte = bytes[at];
				if (byte === first && (width === 1 || isAt(bytes, at, mark))) {
					if (column <= last) to[column] = at;
					at += width - 1;
					if (++column <= last) from[column] = at + 1;
				} else if (byte === Byte.LF || byte === Byte.CR) break;
			}
			const end = at;
			at += bytes[end] === Byte.CR && bytes[end + 1] === Byte.LF ? 2 : 1;
			if (++this.line <= lastAbove) continue;
			if (column === last) to[last] = end;
			const isPlain = !this.broken && (isClosed ? column === last + 1 && to[last] + width === end : column === last);
			if (!isPlain || this.reader.read(this.line) !== undefined) this.readOtherLine(bytes, start, end);
		}
	}

	/** A spreadsheet puts quotes round values that hold the delimiter. */
	private async readQuoted(chunks: Chunks): Promise<void> {
		const {parse, CsvError} = await import('csv-parse');
		const {delimiter, linesAbove} = this.layout;
		const before = this.line;
		this.line += linesAbove;
		const parser = parse({
			bom: true,
			delimiter,
			record_delimiter: ['\r\n', '\n', '\r'],
			from_line: linesAbove + 1,
			relax_quotes: true,
			relax_column_count: true,
			max_record_size: 2 ** 24,
			on_record: (pieces: string[], {lines}) => {
				this.line = before + lines;
				this.readPieces(pieces);
				return null;
			},
		});
		const {pipeline} = await import('node:stream/promises');
		async function* copies(): Chunks {
			for await (const chunk of wholeLines(chunks)) yield Buffer.from(chunk);
		}
		try {
			await pipeline(copies(), parser.resume());
		} catch (error) {
			if (error instanceof CsvError) throw new InputError('a quote is opened and not closed', {line: this.line + 1});
			throw error;
		}
	}

	finish(): Reading {
		const reading = this.reader.log.finish(this.input);
		const {count, first} = this.strays;
		if (count === 0) return reading;
		const note = `Passed over ${plural(count, 'line that is', 'lines that are')} no row (first on line ${first}).`;
		return {...reading, notes: [...reading.notes, note]};
	}

	private readOtherLine(bytes: Buffer, start: number, end: number): void {
		const {spans, delimiter} = this.layout;
		const text = bytes.toString('utf8', start, end);
		if (!spans) this.readPieces(splitRow(text, delimiter));
		else if (text.trim() !== '' && !ruleLine.test(text.trim())) {
			// sacct pads by bytes.
			const cut = (at: number) => Math.min(start + at, end);
			if (/\d/.test(text) && spans.every(([, to]) => cut(to) === end || bytes[cut(to)] === Byte.Space))
				this.reader.readTexts(
					spans.map(([from, to]) => bytes.toString('utf8', cut(from), cut(to)).trim()),
					this.line,
				);
			else if (/^\s*\d/.test(text)) this.reader.log.skip('row out of line with the header', this.line);
			else this.passOver(this.line);
		}
	}

	private readPieces(pieces: string[]): void {
		const {columns} = this.layout;
		const {broken, line} = this;
		if (!broken && pieces.every(piece => piece.trim() === '')) return;
		const cells = fitRow(pieces, this.layout);
		if (cells || (pieces.length >= columns.length && !broken)) {
			this.dropBroken();
			const plain = withoutPadding(pieces, columns);
			if (cells || plain.length === columns.length) this.reader.readTexts(cells ?? plain, line);
			else this.reader.log.skip('more fields than columns', line);
		} else if (!broken) this.broken = {pieces, line, lines: 1};
		else if (this.mayGoOn(broken.pieces) && ++broken.lines <= MOST_LINES_IN_ROW) {
			broken.pieces.push(`${broken.pieces.pop()}\n${pieces[0]}`);
			broken.pieces = broken.pieces.concat(pieces.slice(1));
			const whole = fitRow(broken.pieces, this.layout);
			if (!whole) return;
			this.broken = undefined;
			this.reader.readTexts(whole, broken.line);
		} else {
			this.dropBroken();
			this.readPieces(pieces);
		}
	}

	/** Whether the pieces are the start of a row, up to somewhere in a column of free text. */
	private mayGoOn(pieces: string[]): boolean {
		const {columns, delimiter} = this.layout;
		return columns.some(
			(column, at) => isFreeText(column) && fitPieces(pieces, columns.slice(0, at + 1), delimiter || ' '),
		);
	}

	/** What does not begin like a row is a prompt, a warning, or the rest of a last column. */
	private dropBroken(): void {
		if (!this.broken) return;
		const {pieces, line} = this.broken;
		const isRow = (pieces.length > 1 || /^\d/.test(pieces[0])) && this.layout.columns[0].looks.test(pieces[0].trim());
		if (isRow) this.reader.log.skip('fewer fields than columns', line);
		else this.passOver(line);
		this.broken = undefined;
	}

	private passOver(line: number): void {
		this.strays.count++;
		this.strays.first ||= line;
	}
}

function isAt(bytes: Buffer, at: number, mark: Buffer): boolean {
	for (let offset = 1; offset < mark.length; offset++) if (bytes[at + offset] !== mark[offset]) return false;
	return true;
}

export async function readSacct(input: Input): Promise<Reading> {
	const tables = new Tables(input);
	const dumps = new Dumps(input.chunks);
	for (let isFirst = true; !dumps.isDone; isFirst = false) {
		const [bytes, chunks] = await peek(dumps.next());
		const head = bytes.toString();
		let layout: Layout;
		try {
			layout = layoutOf(head, input.columns);
		} catch (error) {
			if (!(error instanceof InputError)) throw error;
			const lines = head.split(lineBreak);
			const isPreamble = isFirst && dumps.isAtHeader && !lines.some(line => bareRow.test(line));
			if (!isPreamble) throw new InputError(error.problem, {line: error.place.line && tables.line + error.place.line});
			tables.line += lines.length - 1;
			continue;
		}
		await tables.read(layout, head, chunks);
	}
	return tables.finish();
}
