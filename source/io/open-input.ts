import {closeSync, fstatSync, openSync, readSync} from 'node:fs';
import {activity} from '../base/activity.js';
import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';
import {fileError} from './file-errors.js';
import {noteInput} from './file-roles.js';
import {type Chunks, lineBreak} from './lines.js';

const CHUNK_BYTES = 256 * 1024;
const HEAD_BYTES = 64 * 1024;
/** Real logs shrink some tens of times. */
const MAX_UNPACKING = {times: 250, pastMegabytes: 256};

export interface Progress {
	/** Bytes of the file as it is stored. */
	readonly bytes: number;
	/** Absent for a pipe. */
	readonly total?: number;
}

export interface OpenInput {
	readonly file: string;
	/** The text that the content starts with. */
	readonly head: string;
	readonly chunks: Chunks;
	readonly expectedBytes: number;
}

/** Fills the buffer unless the file ends first. Reading by descriptor works in a worker too, unlike `process.stdin`. */
async function fill(descriptor: number, buffer: Buffer): Promise<Buffer> {
	let length = 0;
	while (length < buffer.length) {
		try {
			const bytes = readSync(descriptor, buffer, length, buffer.length - length, null);
			if (bytes === 0) break;
			length += bytes;
		} catch (error) {
			if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
			await new Promise(resolve => setTimeout(resolve, 5));
		}
	}
	return buffer.subarray(0, length);
}

async function* readChunks(descriptor: number, total?: number, onProgress?: (progress: Progress) => void): Chunks {
	const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
	for (let bytes = 0, length = CHUNK_BYTES; length === CHUNK_BYTES;) {
		const chunk = await fill(descriptor, buffer);
		length = chunk.length;
		bytes += length;
		onProgress?.({bytes, total});
		activity.listener?.('Reading', bytes, total);
		yield chunk;
	}
}

/** The first bytes, and all the chunks again. */
export async function peek(chunks: Chunks): Promise<[head: Buffer, chunks: Chunks]> {
	const iterator = chunks[Symbol.asyncIterator]();
	let head = Buffer.alloc(0);
	while (head.length < HEAD_BYTES) {
		const next = await iterator.next();
		if (next.done) break;
		head = Buffer.concat([head, next.value]);
	}
	async function* again(): Chunks {
		yield head;
		yield* {[Symbol.asyncIterator]: () => iterator};
	}
	return [head, again()];
}

async function* gunzip(chunks: Chunks): Chunks {
	const [{createGunzip}, {pipeline}] = await Promise.all([import('node:zlib'), import('node:stream')]);
	let [packed, unpacked] = [0, 0];
	async function* copies(): Chunks {
		for await (const chunk of chunks) {
			packed += chunk.length;
			yield Buffer.from(chunk);
		}
	}
	const {times, pastMegabytes} = MAX_UNPACKING;
	// An error on either side destroys the stream, and so reaches whoever iterates it.
	for await (const chunk of pipeline(copies(), createGunzip({chunkSize: CHUNK_BYTES}), () => {})) {
		unpacked += chunk.length;
		if (unpacked > pastMegabytes * 2 ** 20 && unpacked > times * packed)
			throw new InputError(`it unpacks to over ${times} times its size, which is the limit: unpack it first`);
		yield chunk;
	}
}

async function* toUtf8(chunks: Chunks, encoding: string): Chunks {
	const decoder = new TextDecoder(encoding);
	for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, {stream: true}));
}

async function* skip(chunks: Chunks, bytes: number): Chunks {
	let from = bytes;
	for await (const chunk of chunks) {
		yield chunk.subarray(from);
		from = 0;
	}
}

const GZIP = '1f8b';
/** What may stand between a file's bytes and its text, outermost first, by the bytes that announce it. */
const wrappings: readonly (readonly [magic: string, unwrap: (chunks: Chunks) => Chunks])[] = [
	[GZIP, gunzip],
	['fffe', chunks => toUtf8(chunks, 'utf-16le')],
	['feff', chunks => toUtf8(chunks, 'utf-16be')],
	['efbbbf', chunks => skip(chunks, 3)],
];
const otherArchives = {'425a68': 'bzip2', fd377a58: 'xz', '28b52ffd': 'zstd', '504b0304': 'zip', [GZIP]: 'gzip twice'};

function startsWith(head: Buffer, magic: string): boolean {
	return head.toString('hex', 0, magic.length / 2) === magic;
}

/** A gzip file ends with its unpacked size. */
function unpackedSize(descriptor: number, size: number): number {
	const trailer = Buffer.alloc(4);
	if (size > trailer.length) readSync(descriptor, trailer, 0, trailer.length, size - trailer.length);
	return Math.min(trailer.readUInt32LE(), 30 * size);
}

/** Opens a file, or standard input for `-`, and gives its unpacked content to `read`. */
export async function withInput<T>(
	path: string,
	read: (input: OpenInput) => Promise<T>,
	onProgress?: (progress: Progress) => void,
): Promise<T> {
	const file = path === '-' ? 'stdin' : path;
	let descriptor = 0;
	try {
		noteInput(path);
		if (path !== '-') descriptor = openSync(path, 'r');
		const stats = fstatSync(descriptor);
		const size = stats.isFile() ? stats.size : 0;
		let [head, chunks] = await peek(readChunks(descriptor, size || undefined, onProgress));
		const expectedBytes = startsWith(head, GZIP) ? unpackedSize(descriptor, size) : size;
		for (const [magic, unwrap] of wrappings) if (startsWith(head, magic)) [head, chunks] = await peek(unwrap(chunks));
		for (const [magic, archive] of Object.entries(otherArchives)) {
			if (startsWith(head, magic)) throw new InputError(`packed with ${archive}: unpack it first`);
		}
		const text = head.toString('utf8', 0, HEAD_BYTES);
		if (text.includes('\0')) throw new InputError('not UTF-8 text: it holds zero bytes');
		if (head.length < HEAD_BYTES && text.trim() === '') throw new InputError('the file is empty');
		return await read({file, head: text, chunks, expectedBytes});
	} catch (error) {
		if (error instanceof InputError) throw new InputError(error.problem, {file, ...error.place});
		throw fileError(error, 'read', file);
	} finally {
		if (descriptor !== 0) closeSync(descriptor);
	}
}

/** An input's first line, for a message. */
export const quotedStart = (head: string) => quoted(head.trimStart().split(lineBreak, 1)[0]);
