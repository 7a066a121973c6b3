import {InputError} from '../../base/errors.js';
import {Byte} from '../../io/lines.js';

const MAX_JOB_MB = 256;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

enum Mark {
	Quote = 34,
	OpenList = 91,
	Backslash = 92,
	CloseList = 93,
	Open = 123,
	Close = 125,
}

/**
 * Cuts the items of `jobs` out of JSON as it streams by, each with its line, since a month of `sacct --json` is longer
 * than any string can be. Documents may follow one another, with a shell's prompts between.
 */
export class JobSplitter {
	hasList = false;
	private line = 1;
	private depth = 0;
	private isAtLineStart = true;
	private isInText = false;
	private isEscaped = false;
	/** The start of the last text of the outermost object. */
	private key = '';
	/** The depth of the list of jobs while inside it; else 0. */
	private listDepth = 0;
	private job?: {line: number; pieces: Buffer[]; bytes: number};

	constructor(private readonly onJob: (job: unknown, line: number) => void) {}

	read(bytes: Buffer): void {
		let from = 0;
		for (let at = 0; at < bytes.length; at++) {
			const byte = bytes[at];
			if (byte === Byte.LF) this.line++;
			if (this.isInText) this.readText(byte);
			else if (this.depth === 0) this.readOutside(byte, bytes[at + 1]);
			else if (byte === Mark.Quote) {
				this.isInText = true;
				this.key = '';
			} else if (byte === Mark.Open || byte === Mark.OpenList) {
				if (this.depth++ === this.listDepth) {
					this.job = {line: this.line, pieces: [], bytes: 0};
					from = at;
				} else if (this.depth === 2 && byte === Mark.OpenList && this.key === 'jobs') this.openList();
			} else if (byte === Mark.Close || byte === Mark.CloseList) {
				if (--this.depth === this.listDepth) this.closeJob(bytes.subarray(from, at + 1));
				else if (this.depth < this.listDepth) this.listDepth = 0;
			}
		}
		if (!this.job) return;
		this.job.pieces.push(Buffer.from(bytes.subarray(from)));
		this.job.bytes += bytes.length - from;
		if (this.job.bytes > MAX_JOB_MB * 2 ** 20)
			throw new InputError(`a job is larger than ${MAX_JOB_MB} MB, which is the limit`, {line: this.job.line});
	}

	end(): void {
		if (this.depth > 0)
			throw new InputError('the JSON is cut off, or a bracket or a quote has no partner', {
				line: this.job?.line ?? this.line,
			});
	}

	private readText(byte: number): void {
		if (this.isEscaped) this.isEscaped = false;
		else if (byte === Mark.Backslash) this.isEscaped = true;
		else if (byte === Mark.Quote) this.isInText = false;
		else if (this.depth === 1 && this.key.length < 8) this.key += String.fromCharCode(byte);
	}

	/** A document begins a line. It may be the bare list, as `jq .jobs` gives it, but `[ada@login ~]$` is none. */
	private readOutside(byte: number, next: number): void {
		const isList = byte === Mark.OpenList && (next <= Byte.Space || next === Mark.Open);
		if (this.isAtLineStart && (byte === Mark.Open || isList)) {
			this.depth = 1;
			if (isList) this.openList();
		} else if (byte === Byte.LF || byte === Byte.CR) this.isAtLineStart = true;
		else if (byte > Byte.Space && !BYTE_ORDER_MARK.includes(byte)) this.isAtLineStart = false;
	}

	private openList(): void {
		this.listDepth = this.depth;
		this.hasList = true;
	}

	private closeJob(last: Buffer): void {
		if (!this.job) return;
		const {line, pieces} = this.job;
		this.job = undefined;
		let job: unknown;
		try {
			job = JSON.parse(Buffer.concat([...pieces, last]).toString());
		} catch {
			throw new InputError('the job that begins here is not valid JSON', {line});
		}
		this.onJob(job, line);
	}
}
