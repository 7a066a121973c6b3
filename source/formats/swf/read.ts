import {InputError} from '../../base/errors.js';
import {quoted} from '../../base/text.js';
import {formatCount, MAX_SECONDS} from '../../base/units.js';
import {Byte, wholeLines} from '../../io/lines.js';
import {JobBuilder, MAX_TASKS} from '../../model/job-builder.js';
import {endings} from '../../model/jobs.js';
import {type Format, type Input, type Reading, siteOfLog} from '../reader.js';
import {SwfHeader} from './header.js';

// Enums, because the bundler writes their values in place, while a constant is looked up at each use.
enum Field {
	Id = 0,
	Submit = 1,
	Wait = 2,
	Runtime = 3,
	Allocated = 4,
	Requested = 7,
	Limit = 8,
	Status = 10,
	User = 11,
	Group = 12,
	Queue = 14,
	Count = 18,
}

/** Those that are read. */
const fieldNames: Readonly<Partial<Record<number, string>>> = {
	[Field.Id]: 'job number',
	[Field.Submit]: 'submit time',
	[Field.Wait]: 'wait time',
	[Field.Runtime]: 'run time',
	[Field.Allocated]: 'allocated processors',
	[Field.Requested]: 'requested processors',
	[Field.Limit]: 'requested time',
	[Field.Status]: 'status',
	[Field.User]: 'user',
	[Field.Group]: 'group',
	[Field.Queue]: 'queue',
};

const FAILED = endings.indexOf('FAILED');
const CANCELLED = endings.indexOf('CANCELLED');
const isPartial = (status: number) => status >= 2 && status <= 4;
/** Few rows are shorter. Room that is never written costs nothing, and growing costs a copy. */
const SHORT_ROW_BYTES = 48;

/**
 * Reads the usual row, of digits and −1s, and returns where its fields end; −1 for any other line.
 * It is kept small, so that it is compiled early.
 */
function scanPlainRow(bytes: Buffer, start: number, row: Float64Array): number {
	let at = start;
	let byte = bytes[at];
	for (let field = 0; field < Field.Count; field++) {
		while (byte === Byte.Space || byte === Byte.Tab) byte = bytes[++at];
		if (byte === Byte.Minus) {
			if (bytes[at + 1] !== Byte.One) return -1;
			row[field] = -1;
			at += 2;
			byte = bytes[at];
		} else {
			let value = byte - Byte.Zero;
			if (value >>> 0 > 9) return -1;
			for (byte = bytes[++at]; (byte - Byte.Zero) >>> 0 <= 9; byte = bytes[++at])
				value = value * 10 + (byte - Byte.Zero);
			row[field] = value;
		}
		if (byte <= Byte.Space) continue;
		if (byte !== Byte.Dot) return -1;
		do byte = bytes[++at];
		while ((byte - Byte.Zero) >>> 0 <= 9);
		if (byte > Byte.Space) return -1;
	}
	return at;
}

function lineEnd(bytes: Buffer, from: number): number {
	let at = from;
	while (bytes[at] !== Byte.LF && bytes[at] !== Byte.CR) at++;
	return at;
}

function withoutZeros(counts: Record<string, number>): Record<string, number> {
	return Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
}

class SwfParser {
	private readonly header = new SwfHeader();
	private readonly builder: JobBuilder;
	private readonly row = new Float64Array(Field.Count);
	private readonly profiles = new Map<number | string, number>();
	/** Rows of one stretch of a job that was checkpointed or swapped out. */
	private readonly partialRows = new Set<number>();
	private line = 1;
	private highestId = -1;
	/** The row of each id, kept only once ids stop rising. */
	private rowsById?: Map<number, number>;
	private copies = 0;
	private parts = 0;
	private withStart = 0;
	private noSubmit = 0;
	private noRuntime = 0;
	private noSize = 0;
	private noLimit = 0;
	private lowLimit = 0;

	constructor(expectedBytes: number) {
		this.builder = new JobBuilder(Math.ceil(expectedBytes / SHORT_ROW_BYTES) || undefined);
	}

	readLines(bytes: Buffer): void {
		for (let start = 0; start < bytes.length; this.line++) {
			const fieldsEnd = scanPlainRow(bytes, start, this.row);
			const end = lineEnd(bytes, fieldsEnd < 0 ? start : fieldsEnd);
			if (fieldsEnd >= 0 || this.readOtherLine(bytes.toString('utf8', start, end).trim())) this.addJob();
			start = end + (bytes[end] === Byte.CR && bytes[end + 1] === Byte.LF ? 2 : 1);
		}
	}

	finish(cluster: Input['cluster']): Reading {
		const {header} = this;
		const skipped = withoutZeros({
			'no submit time': this.noSubmit,
			'no run time': this.noRuntime,
			'no size': this.noSize,
			'duplicate record': this.copies,
			'part of a job that has a row of its own': this.parts,
		});
		if (this.builder.count === 0) {
			const causes = Object.entries(skipped).map(([cause, count]) => `${formatCount(count)} with ${cause}`);
			throw new InputError(`no jobs to replay${causes.length > 0 ? `: skipped ${causes.join(', ')}` : ''}`);
		}
		const jobs = this.builder.finish();
		const {hosts, ...forRecord} = cluster?.hosts && !header.statesSize ? {hosts: cluster.hosts} : header.machine(jobs);
		return {
			site: siteOfLog(this.withStart * 2 > jobs.count, hosts),
			jobs,
			...forRecord,
			changes: [],
			calendar: header.calendar(jobs.submit[0]),
			skipped,
			adjusted: withoutZeros({'no limit, given its run time': this.noLimit, 'limit raised to run time': this.lowLimit}),
			notes: header.notes,
		};
	}

	/** A comment, a blank, an unusual row or a bad one. Returns whether it was a row. */
	private readOtherLine(text: string): boolean {
		if (text.startsWith(';')) this.header.readComment(text, this.line, this.builder.count > 0);
		const words = text.replace(/[;#].*/s, '').match(/\S+/g);
		if (!words) return false;
		for (const [field, word] of words.slice(0, Field.Count).entries()) {
			if (!fieldNames[field]) continue;
			if (!/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(word)) this.refuse(field, `a number, not ${quoted(word)}`);
			this.row[field] = Math.trunc(Number(word)) || 0;
		}
		if (words.length >= Field.Count) return true;
		throw new InputError(`expected ${Field.Count} fields, found ${words.length}`, {line: this.line});
	}

	private refuse(field: number, expected: string): never {
		throw new InputError(`field ${field + 1} (${fieldNames[field]}) must be ${expected}`, {line: this.line});
	}

	private atMost(field: number, largest: number): number {
		const value = this.row[field];
		return value > largest ? this.refuse(field, `at most ${formatCount(largest)}`) : value;
	}

	private addJob(): void {
		const {row, builder} = this;
		const submit = this.atMost(Field.Submit, MAX_SECONDS);
		const runtime = this.atMost(Field.Runtime, MAX_SECONDS);
		const allocated = this.atMost(Field.Allocated, MAX_TASKS);
		const tasks = row[Field.Requested] > 0 ? this.atMost(Field.Requested, MAX_TASKS) : allocated;
		if (submit < 0 || runtime < 0 || tasks <= 0) {
			this.noSubmit += submit < 0 ? 1 : 0;
			this.noRuntime += submit >= 0 && runtime < 0 ? 1 : 0;
			this.noSize += submit >= 0 && runtime >= 0 ? 1 : 0;
			return;
		}
		if (row[Field.Id] > this.highestId && !this.rowsById) this.highestId = row[Field.Id];
		else if (row[Field.Id] >= 0 && this.isToldAlready(tasks)) return;
		const limit = this.atMost(Field.Limit, MAX_SECONDS);
		// Sums, not branches: a branch first taken late in a log throws the compiled code away.
		this.noLimit += limit <= 0 ? 1 : 0;
		this.lowLimit += limit > 0 && limit < runtime ? 1 : 0;
		const id = row[Field.Id] >= 0 ? this.atMost(Field.Id, 999_999_999_999_999) : builder.id(String(row[Field.Id]));
		const job = builder.add(id, this.profile(), submit, runtime, Math.max(limit, runtime, 1), tasks, tasks);
		const {columns} = builder;
		const wait = this.atMost(Field.Wait, MAX_SECONDS);
		const status = row[Field.Status];
		if (isPartial(status)) this.partialRows.add(job);
		this.withStart += wait >= 0 ? 1 : 0;
		columns.recordedStart[job] = wait >= 0 ? submit + wait : Number.NaN;
		columns.recordedTasks[job] = allocated > 0 ? allocated : tasks;
		columns.ending[job] = status === 0 ? FAILED : status === 5 ? CANCELLED : 0;
	}

	/** Whether the row is of a job that an earlier row gave. Another job may have its id, but not from another log. */
	private isToldAlready(tasks: number): boolean {
		const {row, builder} = this;
		const {id, submit, runtime, minTasks} = builder.columns;
		this.rowsById ??= new Map(Array.from({length: builder.count}, (_, job) => [id[job], job]));
		const job = this.rowsById.get(row[Field.Id]);
		if (job !== undefined) {
			const isPart = isPartial(row[Field.Status]);
			const isCopy =
				submit[job] === row[Field.Submit] && runtime[job] === row[Field.Runtime] && minTasks[job] === tasks;
			if (isPart ? !this.partialRows.has(job) : isCopy) {
				this[isPart ? 'parts' : 'copies']++;
				return true;
			}
			const line = this.header.secondLine;
			if (line)
				throw new InputError(`a second log is joined on here, with another job ${id[job]}: replay each by itself`, {
					line,
				});
		}
		this.rowsById.set(row[Field.Id], builder.count);
		return false;
	}

	private profile(): number {
		const user = Math.max(this.row[Field.User], -1) + 1;
		const group = Math.max(this.row[Field.Group], -1) + 1;
		const queue = Math.max(this.row[Field.Queue], -1) + 1;
		const small = user < 0x2000 && group < 0x800 && queue < 0x40;
		const key = small ? (user << 17) | (group << 6) | queue : `${user} ${group} ${queue}`;
		return this.profiles.get(key) ?? this.addProfile(key);
	}

	private addProfile(key: number | string): number {
		const [user, account, queue] = [Field.User, Field.Group, Field.Queue].map(field =>
			this.row[field] < 0 ? '' : `${this.row[field]}`,
		);
		const profile = this.builder.profile({user, account, queue});
		this.profiles.set(key, profile);
		return profile;
	}
}

/** The Standard Workload Format of the Parallel Workloads Archive. */
export const swf: Format = {
	name: 'swf',
	recognises: head => /^\s*(?:#.*[\r\n]\s*)*(?:;|-?[\d.]+\s)/.test(head),
	async read({chunks, expectedBytes, cluster}: Input) {
		const parser = new SwfParser(expectedBytes);
		for await (const lines of wholeLines(chunks)) parser.readLines(lines);
		return parser.finish(cluster);
	},
};
