import {printableJson} from '../base/text.js';
import type {Piece} from '../model/placement-text.js';
import {Byte} from './lines.js';

const CHUNK_BYTES = 64 * 1024;
const CHUNK_PAUSES = 4096;
const QUOTE = 34;
const BACKSLASH = 92;
const TILDE = 126;

const digitPairs = Int32Array.from({length: 100}, (_, pair) => Buffer.from(String(100 + pair)).readUInt16LE(1));

const viewOf = ({buffer, byteOffset, length}: Buffer) => new DataView(buffer, byteOffset, length);

/** Text that is written often, kept as words since copying by the byte takes four times as long. */
export class Phrase {
	readonly length: number;
	/** Its first four bytes, and then the rest. */
	readonly first: number;
	readonly words: number[] = [];

	constructor(text: string) {
		const padded = Buffer.from(`${printableJson(text)}\0\0\0\0`);
		this.length = padded.length - 4;
		this.first = padded.readInt32LE(0);
		for (let at = 4; at < this.length; at += 4) this.words.push(padded.readInt32LE(at));
	}
}

export const phraseOf = (text: string) => new Phrase(text);

/** Text made straight into one reused buffer. */
export class ByteWriter {
	private buffer = Buffer.allocUnsafe(2 * CHUNK_BYTES);
	private view = viewOf(this.buffer);
	private length = 0;
	private capacity = 2 * CHUNK_BYTES;
	private pauses = 0;

	get isFull(): boolean {
		return this.length >= CHUNK_BYTES || this.pauses >= CHUNK_PAUSES;
	}

	/** Pauses fill a chunk too, so that whoever waits for one gets a turn even while nothing is written. */
	pause(): void {
		this.pauses++;
	}

	/** What has been written since the last call. Valid until the next write. */
	take(): Buffer {
		const chunk = this.buffer.subarray(0, this.length);
		this.length = 0;
		this.pauses = 0;
		return chunk;
	}

	phrase(phrase: Phrase): void {
		this.withRoom(phrase.length + 4);
		const {view, length} = this;
		view.setInt32(length, phrase.first, true);
		for (let at = 4; at < phrase.length; at += 4) view.setInt32(length + at, phrase.words[(at >> 2) - 1], true);
		this.length = length + phrase.length;
	}

	hostPiece(piece: Piece): void {
		piece.bytes ??= new Phrase(JSON.stringify(piece.text).slice(1, -1));
		this.phrase(piece.bytes as Phrase);
	}

	text(json: string): void {
		const text = printableJson(json);
		this.length += this.withRoom(3 * text.length).write(text, this.length);
	}

	ascii(text: string): void {
		const buffer = this.withRoom(text.length);
		const {length} = this;
		for (let at = 0; at < text.length; at++) buffer[length + at] = text.charCodeAt(at);
		this.length += text.length;
	}

	/** Part of a JSON string. */
	piece(text: string): void {
		const buffer = this.withRoom(text.length);
		const {length} = this;
		for (let at = 0; at < text.length; at++) {
			const code = text.charCodeAt(at);
			if (code < Byte.Space || code > TILDE || code === QUOTE || code === BACKSLASH) {
				this.text(JSON.stringify(text).slice(1, -1));
				return;
			}
			buffer[length + at] = code;
		}
		this.length += text.length;
	}

	number(value: number): void {
		if (value >>> 0 !== value || value > 0x7fffffff) {
			this.text(String(value));
			return;
		}
		this.withRoom(12);
		const whole = value | 0;
		const upper = (whole / 10_000) | 0;
		if (upper >= 10_000) this.digits((upper / 10_000) | 0, true);
		if (upper > 0) this.digits(upper % 10_000, upper < 10_000);
		this.digits(whole - upper * 10_000, upper === 0);
	}

	/** Four digits at once, without the zeros that would begin a number. */
	private digits(value: number, areFirst: boolean): void {
		const high = (value / 100) | 0;
		const word = digitPairs[high] | (digitPairs[value - 100 * high] << 16);
		const zeros = !areFirst || value > 999 ? 0 : value > 99 ? 1 : value > 9 ? 2 : 3;
		this.view.setInt32(this.length, word >> (8 * zeros), true);
		this.length += 4 - zeros;
	}

	private withRoom(bytes: number): Buffer {
		if (this.length + bytes > this.capacity) this.grow(2 * (this.length + bytes));
		return this.buffer;
	}

	private grow(size: number): void {
		this.buffer = Buffer.concat([this.buffer], size);
		this.view = viewOf(this.buffer);
		this.capacity = size;
	}
}
