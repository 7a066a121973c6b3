import {NO_LINE} from '../../formats/accounting/causes.js';
import type {JobRecord} from '../../formats/accounting/job-record.js';
import type {LogBuilder} from '../../formats/accounting/log-builder.js';
import {columnNamed} from '../../formats/slurm/sacct-columns.js';
import {RecordReader} from '../../formats/slurm/sacct-records.js';
import type {Options} from '../../formats/slurm/submit-options.js';
import {parseSlurmDuration} from '../../formats/slurm/values.js';
import type {Live} from '../../model/live.js';
import {gateOfLoggedReason} from '../../model/record.js';
import type {Site} from '../../model/site.js';
import {columnsOf, type Period, slurmTime} from './queries.js';
import {byJob, isUnfinished, type Row, stateIn, timeIn} from './rows.js';

/** How long a job with no limit is taken to run, from the present. */
const UNLIMITED_STANDS_FOR = 86_400;
/** Accounting may be this many seconds behind the controller. */
export const ACCOUNTING_LAG = 120;

const isGate = (reason = '') => gateOfLoggedReason(reason) !== undefined;
/** A requeued job gets a new submit time, so each attempt has a key of its own. */
const keyOf = (name: string, {Submit}: Row) => `${name} ${Submit}`;

/** What squeue's row adds to what was known of the attempt. */
function seenAgain(known: Row | undefined, {Eligible, Start, End, AllocTRES, NodeList, Reason, ...rest}: Row): Row {
	const state = stateIn(rest);
	// Of a job that pends, the times are forecasts and the resources a request.
	if (state === 'PEND') {
		const keepsGate = isGate(known?.Reason) && !isGate(Reason);
		const asked = {ReqTRES: AllocTRES, Partitions: rest.Partition};
		return {...known, ...rest, ...asked, Eligible, Reason: keepsGate ? known?.Reason : Reason};
	}
	// A job that is completing lists only the nodes that it has yet to leave.
	const hosts = rest.State === 'COMPLETING' ? {NodeList, AllocTRES, ...known} : {NodeList, AllocTRES};
	return {
		...hosts,
		...known,
		...rest,
		...(state === 'RUN' && hosts),
		Eligible,
		Start,
		End: state === 'RUN' ? undefined : End,
	};
}

/** What a row of sacct has no room for: the dependency that squeue shows, and what stands in for an unknown run time. */
function besidesItsCells(row: Row, present: number): Partial<JobRecord> {
	const depends = row.Dependency && !row.SubmitLine ? {depends: row.Dependency.replace(/\(\w+\)|_\*/g, '')} : {};
	const given = parseSlurmDuration(row.Timelimit ?? '');
	const limit = Number.isFinite(given) ? given : undefined;
	if (stateIn(row) === 'PEND') return {...depends, limit: limit ?? UNLIMITED_STANDS_FOR};
	if (stateIn(row) !== 'RUN') return depends;
	const soFar = present - (timeIn(row.Start) ?? present);
	return {...depends, state: 'DONE', elapsed: Math.max(soFar + 1, limit ?? soFar + UNLIMITED_STANDS_FOR)};
}

/** What squeue says of a job, as the options that ask for it. */
function optionsIn(row: Row): Options {
	const options = {
		partition: row.Partitions?.includes(',') ? row.Partitions : undefined,
		nice: row.Nice,
		'no-requeue': row.Requeue === '0' ? '' : undefined,
		exclusive: /^(?:user|mcs|topo)$/i.exec(row.OverSubscribe ?? '')?.[0].toLowerCase(),
		nodelist: row.WantedNodes,
		exclude: row.ExcludedNodes,
		gres: row.TresPerNode,
	};
	return new Map(Object.entries(options).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** Every job that squeue and sacct have told of. The controller is believed about what it still remembers. */
export class Sightings {
	readonly reasons = new Map<string, {at: number; reason: string}[]>() satisfies Live['reasons'];
	private readonly rows = new Map<string, Row>();
	/** The attempts that had not ended at the last look. */
	private unfinished = new Set<string>();
	private readonly vanished = new Set<string>();
	private readonly runaways = new Set<string>();
	private unreadable = 0;
	private lookedAt = 0;

	/** The latest time at which anything is said to have happened. */
	static latestIn(queue: readonly Row[]): number {
		const timeOf = (row: Row) => (stateIn(row) === 'PEND' ? row.Submit : stateIn(row) === 'RUN' ? row.Start : row.End);
		return queue.reduce((latest, row) => Math.max(latest, timeIn(timeOf(row)) ?? 0), 0);
	}

	/** Takes in what both commands said at one time. */
	note(queue: readonly Row[], history: readonly Row[], at: number): void {
		const listed = new Map(queue.flatMap(byJob).map(([name, row]) => [keyOf(name, row), {name, row}]));
		this.unreadable = [...queue, ...history].filter(row => !row.JobID).length;
		for (const [name, row] of history.flatMap(byJob)) this.noteAccounted(keyOf(name, row), row, listed, at);
		for (const key of this.unfinished) if (!listed.has(key)) this.noteGone(key);
		this.unfinished = new Set();
		for (const [key, {name, row}] of listed) {
			this.rows.set(key, seenAgain(this.rows.get(key), row));
			this.vanished.delete(key);
			if (isUnfinished(row)) this.unfinished.add(key);
			if (stateIn(row) === 'PEND') this.noteReason(name, row.Reason ?? 'None', at);
		}
		this.lookedAt = at;
	}

	/** The attempts that waited or ran in a period, by key. */
	private during({from, to}: Period) {
		return this.rows
			.entries()
			.filter(([, row]) => (timeIn(row.Submit) ?? 0) <= to && (timeIn(row.End) ?? from) >= from);
	}

	rowsIn(period: Period): Iterable<Row> {
		return this.during(period).map(([, row]) => row);
	}

	/** The same as a log. Undefined if there are none. */
	log(period: Period, cluster: Partial<Site>): LogBuilder | undefined {
		const fields = columnsOf.history.map(column => columnNamed(column).field);
		const reader = new RecordReader(fields, {cluster}, this.rows.size);
		const {log} = reader;
		let isEmpty = true;
		for (const [key, row] of this.during(period)) {
			isEmpty = false;
			const texts = columnsOf.history.map(column => row[column] ?? '');
			const besides = {known: besidesItsCells(row, this.lookedAt), options: optionsIn(row)};
			if (!reader.readTexts(texts, NO_LINE, besides)) continue;
			if (stateIn(row) === 'RUN') log.adjust('still running, taken to run to its limit', NO_LINE);
			else if (this.vanished.has(key)) log.adjust('end unknown, ended when last seen', NO_LINE);
		}
		if (this.runaways.size > 0) log.skip('unfinished, but unknown to the controller', NO_LINE, this.runaways.size);
		if (this.unreadable > 0) log.skip('row not understood', NO_LINE, this.unreadable);
		return isEmpty ? undefined : log;
	}

	private noteAccounted(key: string, row: Row, listed: ReadonlyMap<string, unknown>, at: number): void {
		const known = this.rows.get(key);
		if (!isUnfinished(row)) {
			this.rows.set(key, {...known, ...row, Reason: known?.Reason ?? row.Reason});
			this.vanished.delete(key);
			this.runaways.delete(key);
		} else if (listed.has(key)) {
			const {ReqTRES, Reason, SubmitLine} = row;
			this.rows.set(key, {ReqTRES, Reason, ...known, SubmitLine: SubmitLine ?? known?.SubmitLine});
		} else if (!known && (timeIn(row.Submit) ?? 0) < at - ACCOUNTING_LAG) this.runaways.add(key);
	}

	/** The controller has forgotten the attempt, or has requeued it. */
	private noteGone(key: string): void {
		const row = this.rows.get(key) as Row;
		if (!isUnfinished(row)) return;
		this.rows.set(key, {
			...row,
			State: stateIn(row) === 'RUN' ? 'COMPLETED' : 'CANCELLED',
			End: slurmTime(this.lookedAt),
		});
		this.vanished.add(key);
	}

	private noteReason(name: string, reason: string, at: number): void {
		const said = this.reasons.get(name) ?? [];
		if (said.at(-1)?.reason !== reason) this.reasons.set(name, [...said, {at, reason}]);
	}
}
