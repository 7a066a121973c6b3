import {
	accessSync,
	type BigIntStats,
	closeSync,
	constants,
	fchmodSync,
	fchownSync,
	lstatSync,
	openSync,
	readlinkSync,
	readSync,
	realpathSync,
	renameSync,
	rmSync,
	writeFileSync,
} from 'node:fs';
import {basename, dirname, join, resolve} from 'node:path';
import {InputError} from '../base/errors.js';
import {fileError} from './file-errors.js';
import {identityOf, noteOutput, refuseInput, replacing, statsOf} from './file-roles.js';
import {hearSignals, onStopSignal} from './stop-signal.js';

export type Pieces = Iterable<string | Uint8Array>;

/** What an output holds, and how to tell an earlier one from somebody's own log, scenario or page. */
export interface OutputKind {
	readonly name: string;
	recognises(head: string): boolean;
}

export const beginningWith = (start: string, name: string): OutputKind => ({
	name: `${name} that xce-sim wrote`,
	recognises: head => head.startsWith(start),
});

function withFile<Result>(path: string, flags: string, use: (descriptor: number) => Result): Result {
	const descriptor = openSync(path, flags);
	try {
		return use(descriptor);
	} finally {
		closeSync(descriptor);
	}
}

function writeAll(descriptor: number, ...parts: Pieces[]): void {
	for (const chunks of parts) for (const chunk of chunks) writeFileSync(descriptor, chunk);
}

/** Where links lead, even if nothing is there yet. */
function targetOf(path: string): string {
	const folder = realpathSync.native(dirname(path));
	const isLink = lstatSync(path, {throwIfNoEntry: false})?.isSymbolicLink();
	return isLink ? targetOf(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/** Gives a file the readers of the one that it replaces, and never more. */
function copyAccess(descriptor: number, {uid, gid, mode}: BigIntStats): void {
	try {
		fchownSync(descriptor, process.getuid?.() === 0 ? Number(uid) : -1, Number(gid));
		fchmodSync(descriptor, Number(mode));
	} catch {
		fchmodSync(descriptor, Number(mode) & ~0o070);
	}
}

/** A file beside the target, which takes its place once it is whole. */
class Draft {
	readonly target: string;
	private readonly path: string;
	private descriptor?: number;

	constructor(
		path: string,
		private readonly existing?: BigIntStats,
	) {
		if (existing) accessSync(path, constants.W_OK);
		this.target = targetOf(path);
		this.path = `${this.target}.${process.pid}.tmp`;
		accessSync(`${dirname(this.target)}/`, constants.W_OK);
	}

	/** The file is made with its first bytes, which may take a whole replay to come. */
	write(chunk: string | Uint8Array): void {
		if (this.descriptor === undefined) {
			this.descriptor = openSync(this.path, 'wx', this.existing ? 0o600 : 0o666);
			if (this.existing) copyAccess(this.descriptor, this.existing);
		}
		writeFileSync(this.descriptor, chunk);
	}

	putInPlace(): void {
		this.write('');
		renameSync(this.path, this.target);
	}

	/** Removes it too, unless it has been put in place. */
	close(): void {
		if (this.descriptor === undefined) return;
		closeSync(this.descriptor);
		this.descriptor = undefined;
		rmSync(this.path, {force: true});
	}
}

/** Such as /dev/stdout, which the shell may have opened to append to. */
const isStdout = (file: BigIntStats) => identityOf(file) === identityOf(statsOf('-', 1) as BigIntStats);

/** The draft that is to replace `path`; none for a pipe, a device or standard output, which are only added to. */
function draftFor(path: string, existing = statsOf(path, 1)): Draft | undefined {
	if (existing?.isDirectory() || path.endsWith('/')) throw new InputError('cannot write: it is a folder', {file: path});
	if (existing) refuseInput(path, existing);
	return !existing || (existing.isFile() && !isStdout(existing)) ? new Draft(path, existing) : undefined;
}

/** What cannot be replaced is written to at once. */
function draftOrWrite(path: string, ...parts: Pieces[]): Draft | undefined {
	const existing = statsOf(path, 1);
	const draft = draftFor(path, existing);
	if (draft) return draft;
	if (existing?.isFile()) writeAll(1, ...parts);
	else withFile(path, 'w', descriptor => writeAll(descriptor, ...parts));
	return undefined;
}

/** Its first text, unpacked. */
function startOfFile(path: string): string {
	const buffer = Buffer.alloc(1024);
	const bytes = buffer.subarray(
		0,
		withFile(path, 'r', descriptor => readSync(descriptor, buffer)),
	);
	const zlib = process.getBuiltinModule('node:zlib');
	try {
		return zlib.gunzipSync(bytes, {finishFlush: zlib.constants.Z_SYNC_FLUSH}).toString('utf8', 0, buffer.length);
	} catch {
		return bytes.toString();
	}
}

/**
 * Refuses a path that cannot be written, an input, and without `force` a file that holds anything but `kind`.
 * Returns what tells it from other outputs; nothing for a device, which any number of them may share.
 */
export function checkOutput(path: string, kind: OutputKind, force: boolean): string | undefined {
	try {
		const existing = statsOf(path, 1);
		const draft = draftFor(path, existing);
		if (draft && existing?.size && !force && !kind.recognises(startOfFile(path)))
			throw new InputError(`will not write over a file that is not ${kind.name}, without --force`, {file: path});
		if (!existing) return draft?.target;
		return existing.isCharacterDevice() && !isStdout(existing) ? undefined : identityOf(existing);
	} catch (error) {
		throw fileError(error, 'write', path);
	}
}

/** `checkOutput` before a command reads anything: from here on, the file is refused as an input or a second output. */
export function claimOutput(path: string, kind: OutputKind): void {
	const identity = checkOutput(path, kind, replacing.isForced);
	if (identity) noteOutput(path, identity);
}

/** A file is replaced by all of `chunks` or not at all, and is never an input. A signal to stop waits for its end. */
export function writeFile(path: string, chunks: Pieces): void {
	let draft: Draft | undefined;
	let release: (() => void) | undefined;
	try {
		draft = draftOrWrite(path, chunks);
		if (!draft) return;
		release = onStopSignal(() => {});
		for (const chunk of chunks) draft.write(chunk);
		draft.putInPlace();
	} catch (error) {
		throw fileError(error, 'write', path);
	} finally {
		draft?.close();
		release?.();
	}
}

/**
 * `writeFile` for what may take long: a signal to stop is heard between chunks, and the half-written file is removed.
 * `tail` is added as it comes, once the file is in place.
 */
export async function streamFile(path: string, chunks: Pieces, tail: Pieces = []): Promise<void> {
	let draft: Draft | undefined;
	let release: (() => Promise<void>) | undefined;
	try {
		draft = draftOrWrite(path, chunks, tail);
		if (!draft) return;
		for (const chunk of chunks) {
			release ??= onStopSignal(() => draft?.close());
			draft.write(chunk);
			await hearSignals();
		}
		draft.putInPlace();
		await release?.();
		for (const chunk of tail) draft.write(chunk);
	} catch (error) {
		throw fileError(error, 'write', path);
	} finally {
		draft?.close();
		await release?.();
	}
}
