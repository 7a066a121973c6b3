import * as z from 'zod';
import {InputError, restating} from '../../base/errors.js';
import {quoted} from '../../base/text.js';
import {wholeText} from '../../io/text-file.js';
import {JobBuilder} from '../../model/job-builder.js';
import type {JobTable} from '../../model/jobs.js';
import {plainPolicies, type Site} from '../../model/site.js';
import type {Input, Reading} from '../reader.js';
import type {ClusterText} from '../slurm/cluster/entry.js';
import {checkPolicies} from './check-policies.js';
import {checkDependencies, DependencyError} from './dependencies.js';
import {lineOf, parseYaml} from './document.js';
import {EntryError, within} from './entry-error.js';
import {changesOf, eventSchema} from './events.js';
import {addJob, type Declarations, type JobEntry, jobKeys, jobSchema} from './job.js';
import {aboutLog, type LogEntry, logSchema} from './log.js';
import {refuseIdleSettings} from './scheduler.js';
import {checkSite, scenarioDefaults, siteKeys} from './site.js';
import {entryValidator, list, mapping, text, validate} from './values.js';

const scenarioKeys = {
	...siteKeys,
	jobs: list(jobSchema).optional().describe('The jobs, in any order.'),
	events: list(eventSchema).optional().describe('What is done to the cluster and its jobs on the way.'),
	log: logSchema.optional().describe('The jobs come from a log, so ids may repeat and queues need not be declared.'),
	$schema: text.optional().describe('For editors; ignored.'),
};
export const scenarioSchema = mapping(scenarioKeys);
const outlineSchema = mapping({...scenarioKeys, jobs: list(z.unknown()).optional()});

/** The error is let go, since its stack holds the whole document, and finding the line parses another. */
function attempt<T>(work: () => T): {result: T} | Pick<EntryError, 'problem' | 'path'> {
	try {
		return {result: work()};
	} catch (error) {
		if (error instanceof EntryError) return {problem: error.problem, path: error.path};
		throw error;
	}
}

/** Gives `use` a scenario's checked parts, and puts a line to any fault that either finds. */
function withScenario<T>(source: string, use: (parts: ReturnType<typeof partsOf>) => T): T {
	const outcome = attempt(() => use(partsOf(source)));
	if ('result' in outcome) return outcome.result;
	throw new InputError(outcome.problem, {line: lineOf(source, outcome.path)});
}

function partsOf(source: string) {
	const {jobs = [], events = [], log, $schema, ...settings} = validate(outlineSchema, parseYaml(source) ?? {});
	refuseIdleSettings(settings.scheduler);
	return {jobs, events, log, settings};
}

function tableOf(entries: readonly unknown[], site: Declarations, log?: LogEntry): JobTable {
	if (entries.length === 0) throw new EntryError('jobs is missing: list at least one job', ['jobs']);
	const readJob = entryValidator(jobKeys, 'jobs');
	const builder = new JobBuilder(entries.length);
	builder.usesUnderscores = log?.underscores ?? false;
	const used = new Set<number>();
	let given: Set<unknown> | undefined;
	let highest = 0;
	const nextFreeId = () => {
		given ??= new Set(entries.map(entry => (entry as {id?: unknown} | null)?.id));
		while (given.has(String(highest + 1))) highest++;
		return String(highest + 1);
	};
	const add = (raw: unknown) => {
		const entry = readJob(raw);
		const mustBeNew = !log && entry.id !== undefined;
		entry.id ??= nextFreeId();
		const id = builder.id(entry.id);
		if (mustBeNew && used.size === used.add(id).size)
			throw new EntryError(`job id ${quoted(entry.id)} is used twice`, ['id']);
		highest = Math.max(highest, id);
		addJob(builder, entry as JobEntry & {id: string}, log ? undefined : site);
	};
	const profileOfEntry = entries.map((raw, index) => {
		within(['jobs', index], () => add(raw));
		return builder.columns.profile[builder.count - 1];
	});
	const table = builder.finish();
	try {
		checkDependencies(table);
	} catch (error) {
		if (!(error instanceof DependencyError)) throw error;
		throw new EntryError(error.problem, ['jobs', profileOfEntry.indexOf(error.profile), 'depends']);
	}
	return table;
}

export async function readScenario({chunks, cluster}: Input): Promise<Reading> {
	return withScenario(await wholeText(chunks, 'a scenario'), ({jobs: entries, events, log, settings}) => {
		// Events are checked against the hosts that they were written for: the scenario's own, if it has any.
		const hosts = settings.hosts ?? cluster?.hosts ?? [];
		const site = {...scenarioDefaults, ...settings, hosts};
		if (settings.hosts || !cluster) checkSite(site);
		else checkPolicies(site);
		const jobs = tableOf(
			entries,
			{queues: [], ...cluster, ...settings, hosts: cluster?.hosts ? [...hosts, ...cluster.hosts] : hosts},
			log,
		);
		return {site, jobs, changes: changesOf(events, site, jobs), ...aboutLog(log)};
	});
}

/**
 * The settings that scenarios give as cluster files, a later one's keys replacing an earlier one's. Jobs and events are
 * ignored. Unless `isWhole`, it is for the caller to check the site that they become part of.
 */
export function readClusters(texts: readonly ClusterText[], isWhole: boolean): Partial<Site> {
	let cluster: Partial<Site> = isWhole ? {shared: {}, queues: []} : {};
	for (const [index, {file, text}] of texts.entries()) {
		const add = ({settings}: ReturnType<typeof partsOf>) => {
			cluster = {...cluster, ...(settings.policy && {reservations: undefined}), ...settings};
			if (isWhole && index === texts.length - 1) checkSite({...scenarioDefaults, ...cluster});
		};
		const inFile = ({problem, place}: InputError) => new InputError(problem, {file, ...place});
		restating(inFile, () => withScenario(text, add));
	}
	const policy = plainPolicies.find(name => name === cluster.policy);
	return policy ? {scheduler: {policy, reservations: cluster.reservations}, ...cluster} : cluster;
}
