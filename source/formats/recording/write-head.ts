import {ByteWriter, type Phrase, phraseOf} from '../../io/byte-writer.js';
import type {Change, JobRange, Position} from '../../model/events.js';
import {formatJobRanges} from '../../model/job-ids.js';
import {JobLabels} from '../../model/job-labels.js';
import {alikeEnd, defaultProfile, type JobProfile, type JobTable} from '../../model/jobs.js';
import type {Workload} from '../../model/workload.js';
import {plainColumns, textColumns} from './columns.js';
import {REPLAY_FORMAT, REPLAY_VERSION} from './version.js';

const [PUSH, JOB, QUOTE, LINE_END] = ['{"event":"JOB_PUSH",', '"job":"', '"', '\n'].map(phraseOf);

/** The fields that are not at their defaults, and the brace that ends a job. */
function profileText(profile: JobProfile): Phrase {
	const given = Object.entries(profile).filter(([key, value]) => value !== defaultProfile[key as keyof JobProfile]);
	return phraseOf(given.length > 0 ? `,${JSON.stringify(Object.fromEntries(given)).slice(1)}` : '}');
}

class RowWriter {
	private readonly columns;
	private readonly profiles: Phrase[];

	constructor(
		private readonly jobs: JobTable,
		private readonly out: ByteWriter,
	) {
		this.columns = plainColumns.map(({name, absent}) => ({
			key: phraseOf(`,"${name}":`),
			values: jobs[name],
			absent,
		}));
		this.profiles = jobs.profiles.map(profileText);
	}

	/** Writes a job, or the alike elements of an array, without the opening brace. Returns the next row. */
	write(job: number, to: number, label?: (from: number, to: number) => string): number {
		const {jobs, out, columns} = this;
		const end = alikeEnd(jobs, job, to);
		if (!label && jobs.element[job] === 0 && jobs.id[job] >= 0) {
			out.phrase(JOB);
			out.number(jobs.id[job]);
			out.phrase(QUOTE);
		} else out.text(`"job":${JSON.stringify(label?.(job, end) ?? formatJobRanges(jobs, [[job, end]]))}`);
		for (let index = 0; index < columns.length; index++) {
			const {key, values, absent} = columns[index];
			const value = values[job];
			// Reading raises the maximum to the minimum again.
			const implied = values === jobs.maxTasks ? jobs.minTasks[job] : absent;
			if (value === implied || Number.isNaN(value)) continue;
			out.phrase(key);
			out.number(value);
		}
		if (jobs.texts.length > 1) {
			for (const name of textColumns)
				if (jobs[name][job]) out.text(`,"${name}":${JSON.stringify(jobs.texts[jobs[name][job]])}`);
		}
		out.phrase(this.profiles[jobs.profile[job]]);
		return end;
	}
}

function writeRows(out: ByteWriter, table: JobTable, ranges: readonly JobRange[]): void {
	const [rows, labels] = [new RowWriter(table, out), JobLabels.of(table)];
	let opening = '{';
	for (const [from, to] of ranges) {
		for (let job = from; job < to; opening = ',{') {
			out.text(opening);
			job = rows.write(job, to, (first, end) => labels.label(first, end));
		}
	}
}

function writeChange(out: ByteWriter, when: {at: number} | {after: Position}, change: Change, jobs: JobTable): void {
	const {type: event, origin, ...fields} = {origin: undefined, ...change};
	if ('table' in change) {
		out.text(`${JSON.stringify({event, ...when}).slice(0, -1)},"rows":[`);
		writeRows(out, change.table, change.jobs);
		out.text(']}\n');
		return;
	}
	const named = 'jobs' in change ? {jobs: JobLabels.of(jobs).labels(change.jobs)} : fields;
	// A setting that is taken away is written as null.
	out.text(`${JSON.stringify({event, ...when, ...named}, (_, value) => value ?? null)}\n`);
}

/** The header and every input event: all that it takes to run the replay again. */
export function* headOf(workload: Workload, opensAt?: Position): Generator<Buffer> {
	const {name, site, calendar, skipped, adjusted, notes, jobs, changes, interventions = []} = workload;
	const out = new ByteWriter();
	const log = {
		window: workload.window,
		inferred: workload.isClusterInferred,
		underscores: jobs.usesUnderscores || undefined,
	};
	const about = {source: name, jobs: jobs.count, opensAt, site, calendar, ...log, skipped, adjusted, notes};
	out.text(`${JSON.stringify({format: REPLAY_FORMAT, version: REPLAY_VERSION, ...about})}\n`);
	const rows = new RowWriter(jobs, out);
	for (let job = 0; job < jobs.count;) {
		out.phrase(PUSH);
		job = rows.write(job, jobs.count);
		out.phrase(LINE_END);
		if (out.isFull) yield out.take();
	}
	let table = jobs;
	const timed = changes.map(({at, change}) => [{at}, change] as const);
	const placed = interventions.map(({round, events, change}) => [{after: {round, events}}, change] as const);
	for (const [when, change] of [...timed, ...placed]) {
		writeChange(out, when, change, table);
		if ('table' in change) ({table} = change);
	}
	yield out.take();
}
