import {InputError} from '../../base/errors.js';
import {getOrInsert} from '../../base/maps.js';
import {quoted} from '../../base/text.js';
import type {Change, JobRange} from '../../model/events.js';
import {JobBuilder} from '../../model/job-builder.js';
import {findJobs} from '../../model/job-ids.js';
import {defaultProfile, endings, type JobProfile, type JobTable, profileOf} from '../../model/jobs.js';
import type {Site} from '../../model/site.js';
import {assignmentOf} from './assignment.js';
import {checkDependencies} from './dependencies.js';
import {addJob, checkNames, hostBounds, jobKeys, jobSchema, queueAmong, tasksFor} from './job.js';
import {readAssignment} from './settings.js';
import {mapping, validate} from './values.js';

/** `KEY=VALUE` words. A value may hold spaces, as a request does: it runs to the next key outside brackets and quotes. */
export function splitAssignments(text: string): string[] {
	const words = text.match(/(?:"[^"]*"|'[^']*'|\[[^\]]*\]|\{[^}]*\}|\S)+/g) ?? [];
	const assignments: string[] = [];
	for (const word of words) {
		if (assignments.length === 0 || /^[\w.-]+=(?!=)/.test(word)) assignments.push(word);
		else assignments[assignments.length - 1] += ` ${word}`;
	}
	if (assignments.length === 0) throw new InputError('expected KEY=VALUE');
	return assignments;
}

/** A job's keys as a scenario spells them, from `tasks=4 limit=1h`. */
export function parseJobFields(text: string): Record<string, unknown> {
	const fieldOf = (assignment: string) =>
		/^request=[{[]/.test(assignment)
			? ['request', assignment.slice('request='.length)]
			: readAssignment(assignmentOf(assignment));
	return Object.fromEntries(splitAssignments(text).map(fieldOf));
}

/** The change that submits a new job now. */
export function submission(
	jobs: JobTable,
	site: Site,
	now: number,
	fields: Record<string, unknown>,
): Extract<Change, {table: JobTable}> {
	if ('submit' in fields) throw new InputError('a job is submitted at the present time: go there first');
	const entry = validate(jobSchema, fields);
	const id = entry.id ?? String(jobs.id.reduce((highest, other) => Math.max(highest, other), 0) + 1);
	if (findJobs(jobs, id).length > 0) throw new InputError(`there is a job ${quoted(id)} already`);
	const builder = JobBuilder.from(jobs);
	addJob(builder, {...entry, id, submit: now}, site);
	const table = builder.table();
	if (entry.depends) checkDependencies(table);
	return {type: 'JOB_PUSH', jobs: [[jobs.count, builder.count]], table};
}

const {id, submit, array, hold, name, ending, recorded, ...changeable} = jobKeys;
/** An empty value takes these away. */
const removable = [
	'request',
	'depends',
	'qos',
	'throttle',
	'exclusive',
	'queues',
	'nice',
	'reservation',
	'requiredHosts',
	'exclusiveUser',
	'noRequeue',
	'together',
	'askedTasks',
	'askedHosts',
] as const;
const updateSchema = mapping({...changeable, runtime: changeable.runtime.optional()});

/** The table with these fields of these jobs changed. */
export function withFields(
	jobs: JobTable,
	site: Site,
	ranges: readonly JobRange[],
	fields: Record<string, unknown>,
): JobTable {
	if ('hold' in fields) throw new InputError('to change that, use the commands hold and release');
	const {tasks, runtime, limit, exit, begin, hosts, ...given} = validate(updateSchema, fields);
	checkNames(given, site);
	const ofProfile: Partial<JobProfile> = {
		...given,
		...(given.queue && {queues: ''}),
		...(given.queues && {queues: given.queues, queue: queueAmong(given.queues, given.queue)}),
		...(tasks && !given.askedTasks && {askedTasks: 0}),
		...('hosts' in fields && !given.askedHosts && {askedHosts: 0}),
		...Object.fromEntries(removable.filter(key => fields[key] === null).map(key => [key, defaultProfile[key]])),
		...('hosts' in fields && hostBounds(hosts)),
	};
	const builder = JobBuilder.from(jobs);
	const {columns} = builder;
	const profiles = new Map<number, number>();
	const changed = (old: number) => builder.profile({...jobs.profiles[old], ...ofProfile});
	for (const [from, to] of ranges) {
		for (let job = from; job < to; job++) {
			columns.profile[job] = getOrInsert(profiles, jobs.profile[job], changed);
			const outgrown = hosts && jobs.maxTasks[job] < hosts.min;
			const counts = tasks ?? (outgrown && tasksFor(hosts, ofProfile.request ?? profileOf(jobs, job).request));
			if (counts) builder.setTasks(job, counts.min, counts.max);
		}
		if (runtime !== undefined) columns.runtime.fill(runtime, from, to);
		if ('begin' in fields) columns.begin.fill(begin ?? 0, from, to);
		if (limit !== undefined) columns.limit.fill(limit, from, to);
		if (exit !== undefined) columns.ending.fill(endings.indexOf(exit ? 'FAILED' : 'DONE'), from, to);
	}
	const table = builder.table();
	if (given.depends) checkDependencies(table);
	return table;
}
