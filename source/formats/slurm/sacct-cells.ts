import {Byte} from '../../io/lines.js';
import type {Interner} from '../accounting/interner.js';
import type {Field} from './sacct-columns.js';
import {parseSlurmDuration, parseWallTime, wallSeconds} from './values.js';

enum Sign {
	Colon = 58,
	T = 84,
}

/** Two digits as a number; `NaN` if they are not. */
function pair(bytes: Buffer, at: number): number {
	const tens = bytes[at] - Byte.Zero;
	const ones = bytes[at + 1] - Byte.Zero;
	return tens >>> 0 > 9 || ones >>> 0 > 9 ? Number.NaN : tens * 10 + ones;
}

/** The digits in a range as a number; `NaN` if there are none, too many, or anything else. */
function digits(bytes: Buffer, from: number, to: number): number {
	let value = to > from && to - from <= 15 ? 0 : Number.NaN;
	for (let at = from; at < to; at++) {
		const digit = bytes[at] - Byte.Zero;
		if (digit >>> 0 > 9) return Number.NaN;
		value = value * 10 + digit;
	}
	return value;
}

/** One row, as ranges of bytes. The usual spellings are read in place; any other becomes a string first. */
export class Cells {
	private bytes: Buffer = Buffer.alloc(0);
	view: DataView = new DataView(new ArrayBuffer(0));
	/** By column, with one more that stays empty, for the fields that the table lacks. */
	readonly from: Int32Array;
	readonly to: Int32Array;
	/** Whether the row's times are Unix times already. */
	hasZone = false;
	private readonly columnOf: Int32Array;

	constructor(fields: readonly (Field | undefined)[], fieldCount: number) {
		this.from = new Int32Array(fields.length + 1);
		this.to = new Int32Array(fields.length + 1);
		this.columnOf = Int32Array.from({length: fieldCount}, (_, field) =>
			fields.includes(field) ? fields.indexOf(field) : fields.length,
		);
	}

	/** Says which bytes the ranges are of. */
	pointAt(bytes: Buffer): void {
		if (bytes === this.bytes) return;
		this.bytes = bytes;
		this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
	}

	fill(texts: readonly string[]): void {
		this.pointAt(Buffer.from(texts.join('')));
		for (let column = 0, at = 0; column < texts.length; column++) {
			this.from[column] = at;
			at += Buffer.byteLength(texts[column]);
			this.to[column] = at;
		}
	}

	has(field: Field): boolean {
		return this.columnOf[field] < this.from.length - 1;
	}

	text(field: Field): string {
		const column = this.columnOf[field];
		return this.bytes.toString('utf8', this.from[column], this.to[column]).trim();
	}

	/** Undefined for an empty cell. */
	value<T>(field: Field, interner: Interner<T>): T | undefined {
		const from = this.from[this.columnOf[field]];
		const to = this.to[this.columnOf[field]];
		return to > from ? interner.get(this.bytes, this.view, from, to) : undefined;
	}

	/** `NaN` unless it is all digits. */
	whole(field: Field): number {
		return digits(this.bytes, this.from[this.columnOf[field]], this.to[this.columnOf[field]]);
	}

	/** Wall-clock seconds. Undefined if empty, `Infinity` for `Unknown` or `None`, `NaN` if it is no time. */
	time(field: Field): number | undefined {
		const {bytes} = this;
		const at = this.from[this.columnOf[field]];
		const length = this.to[this.columnOf[field]] - at;
		if (length === 0) return undefined;
		if (length !== 19 || bytes[at + 10] !== Sign.T || bytes[at + 4] !== Byte.Minus) return this.otherTime(field);
		const year = pair(bytes, at) * 100 + pair(bytes, at + 2);
		const [month, day] = [pair(bytes, at + 5), pair(bytes, at + 8)];
		return (
			wallSeconds(year, month, day, pair(bytes, at + 11), pair(bytes, at + 14), pair(bytes, at + 17)) ?? Number.NaN
		);
	}

	duration(field: Field): number | undefined {
		const {bytes} = this;
		const from = this.from[this.columnOf[field]];
		const at = this.to[this.columnOf[field]] - 8;
		if (at + 8 === from) return undefined;
		if (at >= from && bytes[at + 2] === Sign.Colon && bytes[at + 5] === Sign.Colon) {
			const days = at === from ? 0 : bytes[at - 1] === Byte.Minus ? digits(bytes, from, at - 1) : Number.NaN;
			const seconds = days * 86_400 + pair(bytes, at) * 3600 + pair(bytes, at + 3) * 60 + pair(bytes, at + 6);
			if (seconds >= 0) return seconds;
		}
		return parseSlurmDuration(this.text(field));
	}

	private otherTime(field: Field): number | undefined {
		const text = this.text(field);
		if (text === '') return undefined;
		if (/^(?:none|unknown|n\/a|0)$/i.test(text)) return Number.POSITIVE_INFINITY;
		// SLURM_TIME_FORMAT can make them Unix times, or give them a zone.
		const isUnix = /^\d{9,11}$/.test(text);
		if (!isUnix && !/^\d{4}-.*:\d\d(?:Z|[+-]\d\d:?\d\d)$/.test(text)) return parseWallTime(text) ?? Number.NaN;
		this.hasZone = true;
		return isUnix ? Number(text) : Date.parse(text) / 1000;
	}
}
