import {InputError} from '../base/errors.js';
import {getOrInsert} from '../base/maps.js';
import {Tuples} from '../base/tuples.js';
import {formatCount} from '../base/units.js';
import {defaultProfile, type JobColumns, type JobProfile, type JobTable, jobColumns} from './jobs.js';

const MAX_JOBS = 20_000_000;
export const MAX_TASKS = 2 ** 31 - 1;
/** Unlike rows, profiles are on the heap. */
const MAX_PROFILES = 1_500_000;

export function checkJobCount(count: number, line?: number): void {
	if (count > MAX_JOBS)
		throw new InputError(`more than ${formatCount(MAX_JOBS)} jobs, which is the limit`, line ? {line} : {});
}

function checkProfileCount(count: number): void {
	if (count <= MAX_PROFILES) return;
	const what = 'jobs that differ in owner, queue, request, command or dependency';
	throw new InputError(`more than ${formatCount(MAX_PROFILES)} ${what}, which is the limit`);
}

const columnNames = Object.keys(jobColumns) as (keyof JobColumns)[];

const profileKeys = Object.keys(defaultProfile) as (keyof JobProfile)[];

function withDefaults(fields: Partial<JobProfile>): JobProfile {
	const profile: Record<string, unknown> = {...defaultProfile};
	for (const key of profileKeys) profile[key] = fields[key] ?? profile[key];
	return profile as unknown as JobProfile;
}

function makeColumns(length: number, fill?: (column: JobColumns[keyof JobColumns], name: keyof JobColumns) => void) {
	const entries = columnNames.map(name => {
		const column = new jobColumns[name](length);
		fill?.(column, name);
		return [name, column];
	});
	return Object.fromEntries(entries) as JobColumns;
}

/** The one way in for jobs, whether they come from a log, a scenario, a recording or the debugger. */
export class JobBuilder {
	/** For the optional columns of a row that `add` has made. Replaced as the table grows, so read it afresh. */
	columns: JobColumns;
	count = 0;
	usesUnderscores = false;
	private readonly texts = new Map([['', 0]]);
	private readonly names = new Map<string, number>();
	private readonly tuples = new Tuples(profileKeys.length);
	readonly profiles: JobProfile[] = [];

	constructor(expectedJobs = 64) {
		this.columns = makeColumns(Math.min(Math.max(expectedJobs, 1), MAX_JOBS));
	}

	/** A builder that holds a copy of `jobs`. */
	static from(jobs: JobTable): JobBuilder {
		const builder = new JobBuilder();
		builder.columns = makeColumns(jobs.count + 1, (column, name) => column.set(jobs[name]));
		builder.count = jobs.count;
		for (const name of jobs.names) builder.id(name);
		builder.usesUnderscores = jobs.usesUnderscores;
		for (const text of jobs.texts) builder.text(text);
		for (const profile of jobs.profiles) builder.profile(profile);
		return builder;
	}

	/** The value of the `id` column for an id as it is spelled. */
	id(spelling: string): number {
		if (/^(0|[1-9]\d{0,14})$/.test(spelling)) return Number(spelling);
		return -1 - getOrInsert(this.names, spelling, () => this.names.size);
	}

	/** The value of a column that is an index in `texts`. */
	text(text: string): number {
		return getOrInsert(this.texts, text, () => this.texts.size);
	}

	/** The value of the `profile` column for these fields. */
	profile(fields: Partial<JobProfile>): number {
		const {tuples} = this;
		// Spelled out, since a log calls this for each of millions of rows.
		tuples.set(0, fields.user || undefined);
		tuples.set(1, fields.account || undefined);
		tuples.set(2, fields.queue || undefined);
		tuples.set(3, fields.priority || undefined);
		tuples.set(4, fields.request || undefined);
		tuples.set(5, fields.command || undefined);
		tuples.set(6, fields.qos || undefined);
		tuples.set(7, fields.depends || undefined);
		tuples.set(8, fields.throttle || undefined);
		tuples.set(9, fields.hold || undefined);
		tuples.set(10, fields.exclusive || undefined);
		tuples.set(11, fields.minHosts || undefined);
		tuples.set(12, fields.maxHosts || undefined);
		tuples.set(13, fields.loggedReason || undefined);
		tuples.set(14, fields.launch === 'mpi');
		tuples.set(15, fields.queues || undefined);
		tuples.set(16, fields.nice || undefined);
		tuples.set(17, fields.reservation || undefined);
		tuples.set(18, fields.requiredHosts || undefined);
		tuples.set(19, fields.exclusiveUser || undefined);
		tuples.set(20, fields.noRequeue || undefined);
		tuples.set(21, fields.together || undefined);
		tuples.set(22, fields.askedTasks || undefined);
		tuples.set(23, fields.askedHosts || undefined);
		const index = tuples.find();
		if (index === this.profiles.length) checkProfileCount(this.profiles.push(withDefaults(fields)));
		return index;
	}

	/** Adds a job and returns its row. Arguments, not an object, since logs call this millions of times. */
	add(id: number, profile: number, submit: number, runtime: number, limit: number, min: number, max: number): number {
		const row = this.count;
		if (row === this.columns.id.length) this.reserve(row + 1);
		const {columns} = this;
		columns.id[row] = id;
		columns.profile[row] = profile;
		columns.submit[row] = submit;
		columns.runtime[row] = runtime;
		columns.limit[row] = limit;
		columns.recordedStart[row] = Number.NaN;
		this.setTasks(row, min, max);
		return this.count++;
	}

	/** A minimum above the maximum raises the maximum. */
	setTasks(row: number, min: number, max: number): void {
		this.columns.minTasks[row] = min;
		this.columns.maxTasks[row] = Math.max(min, max);
	}

	/** Turns the row last added into an array with these indices. */
	makeArray(indices: ArrayLike<number>): void {
		const first = this.count - 1;
		this.reserve(first + indices.length);
		this.count = first + indices.length;
		// Memory that is never written costs nothing.
		for (const column of Object.values(this.columns))
			if (column[first] !== 0) column.fill(column[first], first, this.count);
		for (let offset = 0; offset < indices.length; offset++) this.columns.element[first + offset] = indices[offset] + 1;
	}

	/** The table, by submit time and then in the order added. */
	finish(): JobTable {
		const {submit} = this.columns;
		if (this.rowsInOrder() < this.count) {
			const order = Int32Array.from({length: this.count}, (_, row) => row);
			this.keepRows(order.sort((a, b) => submit[a] - submit[b] || a - b));
		}
		return this.table(this.count);
	}

	/** Keeps only these rows, in this order. */
	keepRows(rows: ArrayLike<number>): void {
		const {columns: old, count} = this;
		this.count = rows.length;
		this.columns = makeColumns(rows.length, (column, name) => {
			const source = old[name];
			let used = 0;
			while (used < count && source[used] === 0) used++;
			// Memory that is never written costs nothing.
			if (used === count) return;
			for (let row = 0; row < rows.length; row++) column[row] = source[rows[row]];
		});
	}

	/** The table with its rows as they stand, for a replay under way, whose jobs must keep their indices. */
	table(rowsInOrder = this.rowsInOrder()): JobTable {
		const columns = Object.fromEntries(columnNames.map(name => [name, this.columns[name].subarray(0, this.count)]));
		return {
			...(columns as JobColumns),
			count: this.count,
			rowsInOrder,
			names: [...this.names.keys()],
			texts: [...this.texts.keys()],
			usesUnderscores: this.usesUnderscores,
			profiles: this.profiles,
		};
	}

	private rowsInOrder(): number {
		const {count, columns} = this;
		const {submit} = columns;
		for (let row = 1; row < count; row++) if (submit[row] < submit[row - 1]) return row;
		return count;
	}

	private reserve(rows: number): void {
		if (rows <= this.columns.id.length) return;
		checkJobCount(rows);
		const old = this.columns;
		this.columns = makeColumns(Math.min(2 * rows, MAX_JOBS), (column, name) => column.set(old[name]));
	}
}
