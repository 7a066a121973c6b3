import * as z from 'zod';
import {InputError} from '../../base/errors.js';
import {quoted} from '../../base/text.js';
import type {Change, JobRange, TimedChange} from '../../model/events.js';
import {findJobs} from '../../model/job-ids.js';
import type {JobTable} from '../../model/jobs.js';
import type {HostGroup, Site} from '../../model/site.js';
import {type Assignment, assignmentOf} from './assignment.js';
import {EntryError, within} from './entry-error.js';
import {assigned} from './settings.js';
import {changeTypeOf, checkSite, hostGroup, hostNamesOf, requireHosts, scenarioDefaults} from './site.js';
import {commaList, duration, hostList, isMapping, list, mapping, name} from './values.js';

const MAX_SETTING_DEPTH = 4;

/** `{shared: {matlab: 3}}` as `shared.matlab=3`. */
function assignmentsOf(settings: object, path: readonly string[] = []): string[] {
	return Object.entries(settings).flatMap(([key, value]) => {
		const steps = [...path, key];
		if (isMapping(value) && steps.length < MAX_SETTING_DEPTH) {
			return assignmentsOf(value, steps);
		}
		return `${steps.join('.')}=${typeof value === 'object' && value ? JSON.stringify(value) : (value ?? '')}`;
	});
}

const hosts = commaList(hostList).optional();
const jobs = commaList(name).optional();
const actionKeys = {
	add: z
		.preprocess(groups => (isMapping(groups) ? [groups] : groups), list(hostGroup))
		.optional()
		.describe('Hosts that join the cluster, after those that it has.'),
	close: hosts.describe('These hosts finish their jobs and take no more.'),
	open: hosts.describe('These closed or failed hosts take jobs again.'),
	fail: hosts.describe('These hosts go down, and their jobs are requeued.'),
	kill: jobs.describe('These jobs are cancelled.'),
	hold: jobs.describe('These jobs may not start.'),
	release: jobs.describe('These held jobs may start again.'),
	set: z
		.union(
			[
				z.string().transform(assignment => [assignment]),
				z.array(z.string()),
				z.record(z.string(), z.unknown()).transform(settings => assignmentsOf(settings)),
			],
			{error: 'must be KEY=VALUE, a list of those, or a mapping'},
		)
		.optional()
		.describe('Settings that change, such as {policy: easy}.'),
};
const actions = Object.keys(actionKeys) as (keyof typeof actionKeys)[];
const hostChanges = {close: 'HOST_CLOSE', open: 'HOST_OPEN', fail: 'HOST_FAIL'} as const;
const jobChanges = {kill: 'JOB_KILL', hold: 'JOB_HOLD', release: 'JOB_RELEASE'} as const;

export const eventSchema = mapping({at: duration.describe('When it happens.'), ...actionKeys});
type EventEntry = z.output<typeof eventSchema>;

function requireJobs(table: JobTable, spellings: string): JobRange[] {
	return (spellings.match(/(?:[^\s,[]|\[[^\]]*\]?)+/g) ?? [spellings]).flatMap(spelling => {
		const ranges = findJobs(table, spelling);
		if (ranges.length === 0) throw new InputError(`unknown job ${quoted(spelling)}`);
		return ranges;
	});
}

/** A scenario's events as changes, in order of time. Each is checked against the site as it then stands. */
export function changesOf(events: readonly EventEntry[], start: Site, table: JobTable): TimedChange[] {
	let site = start;
	let hostNames: Set<string> | undefined;

	function adopt(settings: Partial<Site>, text: string, origin?: 'cluster'): Change {
		const type = changeTypeOf(site.hosts, settings.hosts);
		site = {...site, ...settings};
		if (settings.hosts) hostNames = undefined;
		return {type, settings, text, ...(origin && {origin})};
	}

	const configure = (assignment: Assignment) => adopt(assigned(site, [assignment]), assignment.text);

	function add(group: HostGroup): Change {
		const hosts = [...site.hosts, group];
		checkSite({...scenarioDefaults, shared: site.shared, hosts});
		return adopt({hosts}, group.name, 'cluster');
	}

	function actionChanges(event: EventEntry, action: (typeof actions)[number]): Change[] {
		if (action === 'add') return (event.add ?? []).map(add);
		if (action === 'set') {
			// The policy goes first, since it resets `reservations`.
			const rank = ({key}: Assignment) => (key === 'policy' ? 0 : 1);
			return (event.set ?? [])
				.map(assignmentOf)
				.sort((a, b) => rank(a) - rank(b))
				.map(configure);
		}
		const target = event[action] as string;
		if (action === 'kill' || action === 'hold' || action === 'release') {
			return [{type: jobChanges[action], jobs: requireJobs(table, target)}];
		}
		hostNames ??= hostNamesOf(site.hosts);
		requireHosts(target, hostNames);
		return [{type: hostChanges[action], hosts: target}];
	}

	const inOrder = [...events.entries()].sort(([, a], [, b]) => a.at - b.at);
	return inOrder.flatMap(([index, event]) => {
		const given = actions.filter(action => event[action] !== undefined);
		if (given.length === 0) throw new EntryError(`an event needs one of ${actions.join(', ')}`, ['events', index]);
		const changes = given.flatMap(action => within(['events', index, action], () => actionChanges(event, action)));
		return changes.map(change => ({at: event.at, change}));
	});
}
