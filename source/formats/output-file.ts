import {
	accessSync,
	closeSync,
	constants,
	fchmodSync,
	fstatSync,
	openSync,
	readSync,
	realpathSync,
	renameSync,
	rmSync,
	type Stats,
	statSync,
	writeFileSync,
} from 'node:fs';
import {dirname} from 'node:path';
import {InputError} from '../model/errors.js';
import {fileError} from './file-errors.js';
import {onStopSignal} from './stop-signal.js';

export type Pieces = Iterable<string | Uint8Array>;
type Inputs = (string | undefined)[];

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

/** Ctrl-C would end the process in the midst of `work`. This lets `cleanUp` run first, without waiting for the work. */
function tidily(work: () => void, cleanUp: () => void): void {
	// Any other thread, and any listener, hears of a signal only between tasks.
	const isAtRisk = process.getBuiltinModule('node:worker_threads').isMainThread && !process.listenerCount('SIGINT');
	try {
		if (isAtRisk) process.getBuiltinModule('node:vm').runInNewContext('work()', {work}, {breakOnSigint: true});
		else work();
	} catch (error) {
		cleanUp();
		const wasInterrupted = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_INTERRUPTED';
		if (wasInterrupted) process.kill(process.pid, 'SIGINT');
		throw error;
	}
}

/** Refuses before long work a folder that would be refused after it. */
export function checkFolderOf(path: string): void {
	try {
		accessSync(dirname(path), constants.W_OK);
	} catch (error) {
		throw fileError(error, 'write', path);
	}
}

/** A file beside the target, which takes its place once it is whole. */
class Draft {
	private readonly target: string;
	private readonly path: string;
	private descriptor?: number;

	constructor(
		path: string,
		private readonly existing?: Stats,
	) {
		if (existing) accessSync(path, constants.W_OK);
		this.target = existing ? realpathSync(path) : path;
		this.path = `${this.target}.${process.pid}.tmp`;
		accessSync(`${dirname(this.target)}/`, constants.W_OK);
	}

	/** The file is made with its first bytes, which may take a whole replay to come. */
	write(chunk: string | Uint8Array): void {
		if (this.descriptor === undefined) {
			this.descriptor = openSync(this.path, 'wx');
			if (this.existing) fchmodSync(this.descriptor, this.existing.mode);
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

function isSameFile(output: Stats, path: string, descriptorOfDash = 0): boolean {
	const other = path === '-' ? fstatSync(descriptorOfDash) : statSync(path, {throwIfNoEntry: false});
	return other?.dev === output.dev && other.ino === output.ino;
}

/** The draft that is to replace `path`. What cannot be replaced is written to at once instead. */
function draftOrWrite(path: string, inputs: Inputs, ...parts: Pieces[]): Draft | undefined {
	const existing = statSync(path, {throwIfNoEntry: false});
	// A pipe or a device.
	if (existing && !existing.isFile()) withFile(path, 'w', descriptor => writeAll(descriptor, ...parts));
	else if (existing && inputs.some(input => input !== undefined && isSameFile(existing, input))) {
		throw new InputError('will not write over the input', {file: path});
	}
	// Such as /dev/stdout, which the shell may have opened to append to.
	else if (existing && isSameFile(existing, '-', 1)) writeAll(1, ...parts);
	else return new Draft(path, existing);
	return undefined;
}

/** A file is replaced by all of `chunks` or not at all, and is never one of the inputs. */
export function writeFile(path: string, chunks: Pieces, inputs: Inputs = []): void {
	let draft: Draft | undefined;
	const replace = () => {
		for (const chunk of chunks) draft?.write(chunk);
		draft?.putInPlace();
	};
	try {
		draft = draftOrWrite(path, inputs, chunks);
		if (draft) tidily(replace, () => draft?.close());
	} catch (error) {
		throw fileError(error, 'write', path);
	} finally {
		draft?.close();
	}
}

const nextTask = () => new Promise(resolve => setImmediate(resolve));

/**
 * `writeFile` for what may take long: it hears any signal to stop between chunks, and leaves no draft.
 * `tail` is added as it comes, once the file is in place.
 */
export async function streamFile(path: string, chunks: Pieces, inputs: Inputs = [], tail: Pieces = []): Promise<void> {
	let draft: Draft | undefined;
	let release: (() => void) | undefined;
	try {
		draft = draftOrWrite(path, inputs, chunks, tail);
		if (!draft) return;
		for (const chunk of chunks) {
			release ??= onStopSignal(() => draft?.close());
			draft.write(chunk);
			await nextTask();
		}
		draft.putInPlace();
		await nextTask();
		release?.();
		for (const chunk of tail) draft.write(chunk);
	} catch (error) {
		throw fileError(error, 'write', path);
	} finally {
		draft?.close();
		release?.();
	}
}

/** The first text of what writing to `path` would replace; empty if nothing. */
export function startOfFile(path: string): string {
	try {
		if (!statSync(path, {throwIfNoEntry: false})?.isFile()) return '';
		const buffer = Buffer.alloc(256);
		return withFile(path, 'r', descriptor => buffer.toString('utf8', 0, readSync(descriptor, buffer)));
	} catch (error) {
		throw fileError(error, 'write', path);
	}
}
