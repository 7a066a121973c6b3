import {InputError} from '../../base/errors.js';
import {countHostList} from '../../base/hostlist.js';
import {getOrInsert} from '../../base/maps.js';
import {quoted} from '../../base/text.js';
import {formatCount, MAX_SECONDS} from '../../base/units.js';
import type {JobRange} from '../../model/events.js';
import {expandIndices, type IndexRun, indexRun} from '../../model/index-runs.js';
import {JobBuilder, MAX_TASKS} from '../../model/job-builder.js';
import {JobLabels, parseLabel} from '../../model/job-labels.js';
import {defaultProfile, endings, type JobProfile, type JobTable, jobColumns} from '../../model/jobs.js';
import {parseDependency} from '../../request/dependency.js';
import {parseRequest} from '../../request/request.js';
import {plainColumns, textColumns} from './columns.js';
import {type Fields, oneOf, refuse, textOf, unknownKey, wholeOf} from './fields.js';

const leastOf: Readonly<Record<string, number>> = {limit: 1, minTasks: 1, maxTasks: 1};
const columns = new Map(
	plainColumns.map(({name}) => {
		const most =
			name === 'ending' ? endings.length - 1 : jobColumns[name] === Float64Array ? 2 * MAX_SECONDS : MAX_TASKS;
		return [name as string, {name, least: leastOf[name] ?? 0, most}];
	}),
);
const profileKeys = Object.keys(defaultProfile) as (keyof JobProfile)[];

function runsOf(ranges: readonly number[][], label: string): IndexRun[] {
	const isSound = ranges.every(
		([low, high], at) => low <= high && high < MAX_TASKS && low > (ranges[at - 1]?.[1] ?? -1),
	);
	if (!isSound) refuse('job', `an array with rising indices, below ${formatCount(MAX_TASKS)}`, label);
	return ranges.map(([low, high]) => indexRun(low, high));
}

/** Takes the jobs of a recording through the builder that every job goes through. */
export class JobReader {
	private readonly profiles = new Map<string, number>();

	constructor(readonly builder = new JobBuilder()) {}

	add(fields: Fields): void {
		const {builder} = this;
		const label = textOf(fields.job, 'job');
		const {base, indices} = parseLabel(label, builder.usesUnderscores);
		if (!base) refuse('job', 'an id', label);
		const row = builder.add(builder.id(base), 0, 0, 0, Infinity, 1, 1);
		let profileKey = '';
		for (const key in fields) {
			const column = columns.get(key);
			if (column) builder.columns[column.name][row] = wholeOf(fields[key], key, column.least, column.most);
			else if (key === 'title' || key === 'recordedHosts')
				builder.columns[key][row] = builder.text(textOf(fields[key], key));
			else if (Object.hasOwn(defaultProfile, key)) profileKey += key + JSON.stringify(fields[key]);
			else if (key !== 'job' && key !== 'event') unknownKey(key, [...columns.keys(), ...textColumns, ...profileKeys]);
		}
		if (fields.recordedHosts) countHostList(fields.recordedHosts as string);
		builder.columns.profile[row] = getOrInsert(this.profiles, profileKey, () => this.addProfile(fields));
		builder.setTasks(row, builder.columns.minTasks[row], builder.columns.maxTasks[row]);
		if (indices) builder.makeArray(expandIndices(runsOf(indices, label), row));
	}

	private addProfile(fields: Fields): number {
		const given = profileKeys.filter(key => fields[key] !== undefined);
		for (const key of given) {
			const type = typeof defaultProfile[key];
			if (type !== 'undefined' && typeof fields[key] !== type) refuse(key, `a ${type}`, fields[key]);
		}
		const profile: Partial<JobProfile> = Object.fromEntries(given.map(key => [key, fields[key]]));
		if (profile.request) parseRequest(profile.request);
		if (profile.depends) parseDependency(profile.depends);
		for (const key of ['throttle', 'minHosts', 'maxHosts', 'askedTasks', 'askedHosts'] as const)
			wholeOf(profile[key] ?? 0, key, 0, MAX_TASKS);
		wholeOf(profile.nice ?? 0, 'nice', -(2 ** 32), 2 ** 32);
		if (profile.requiredHosts) countHostList(profile.requiredHosts);
		if (profile.queues) oneOf(profile.queue, 'queue', profile.queues.split(','));
		if (profile.launch !== undefined) oneOf(profile.launch, 'launch', ['default', 'mpi']);
		return this.builder.profile(profile);
	}
}

export function rangesOf(jobs: JobTable, label: string): JobRange[] {
	const ranges = JobLabels.of(jobs).find(label);
	if (ranges) return ranges;
	throw new InputError(`there is no job ${quoted(label)}`);
}

/** The table with rows added to it, or else put in the place of those with the same ids. */
export function withRows(old: JobTable, rows: readonly Fields[], areNew: boolean): {table: JobTable; jobs: JobRange[]} {
	const reader = new JobReader(JobBuilder.from(old));
	const {builder} = reader;
	for (const row of rows) reader.add(row);
	if (areNew) return {table: builder.table(), jobs: [[old.count, builder.count]]};
	const jobs = rows.flatMap(({job}) => rangesOf(old, job as string));
	const kept = Int32Array.from({length: old.count}, (_, row) => row);
	let replacement = old.count;
	for (const [from, to] of jobs) for (let job = from; job < to; job++) kept[job] = replacement++;
	builder.keepRows(kept);
	return {table: builder.table(), jobs};
}
