import * as z from 'zod';
import {InputError} from '../../base/errors.js';
import {countHostList, expandHostList, MAX_HOSTS} from '../../base/hostlist.js';
import {didYouMean} from '../../base/nearest.js';
import {quoted} from '../../base/text.js';
import {formatCount} from '../../base/units.js';
import {MAX_TASKS} from '../../model/job-builder.js';
import {type AttributeValue, type HostGroup, policyNames, preemptModes, type Site} from '../../model/site.js';
import {NO_SCHEDULER} from './assignment.js';
import {checkPolicies} from './check-policies.js';
import {EntryError, type Path, within} from './entry-error.js';
import {limitKeys, policyKeys} from './policies.js';
import {resourcesOf, weighableOf} from './prune.js';
import {schedulerSchema} from './scheduler.js';
import {
	amounts,
	choice,
	commaList,
	dictionary,
	flag,
	hostList,
	list,
	mapping,
	name,
	names,
	namesOrNone,
	period,
	priority,
	real,
	scalar,
	size,
	slurmPriority,
	unknownKey,
	whole,
} from './values.js';

/** Only a value that would be spelled the same again becomes a number, so rack `007` keeps its name. */
function attributeValue(value: string): AttributeValue {
	if (/^(true|false)$/i.test(value)) return value.toLowerCase() === 'true';
	return Number.isFinite(Number(value)) && String(Number(value)) === value ? Number(value) : value;
}

export const hostGroup = mapping({
	name: hostList.describe('A host, or a list of identical ones such as "node[01-64]".'),
	slots: whole(1).describe('Tasks that each host runs at once.'),
	mem: size.optional().describe('Memory of each host, such as 128G.'),
	resources: amounts.optional().describe('What each host has for rusage[] to take, such as {gpu: 4}.'),
	attributes: dictionary(scalar('a word, a number, true or false', attributeValue))
		.optional()
		.describe('What select[] and same[] can ask about, such as {type: x86_64}.'),
	weight: slurmPriority.optional().describe("Slurm's scheduler takes the lightest hosts first. Default: 1."),
});

const queue = mapping({
	name: name.describe('What jobs call it.'),
	priority: priority.default(0).describe('Jobs of a higher queue go first.'),
	hosts: commaList(hostList).optional().describe('The hosts that its jobs may use. Default: all.'),
	factor: real.optional().describe('Its queue factor is this over the highest. Default: its priority.'),
	preempts: z
		.union([z.tuple([]), names], {error: 'must be a queue, or a list of queues'})
		.optional()
		.describe('The queues whose running jobs make way for its own.'),
	preemptMode: choice(preemptModes)
		.optional()
		.describe("What becomes of its preempted jobs. Default: the preempting queue's mode, or requeue."),
	exclusive: flag.optional().describe('Every job in it takes its hosts whole.'),
	exclusiveUser: flag.optional().describe('Its jobs share hosts only with jobs of their own user.'),
	partitionQos: name.optional().describe("A limit that is set on this QOS in Slurm's words holds for its jobs too."),
	down: flag.optional().describe('It starts no job.'),
	allowAccounts: namesOrNone.optional().describe('It starts only jobs of these accounts, or of those below them.'),
	denyAccounts: namesOrNone.optional().describe('It starts no job of these accounts, or of those below them.'),
	allowQos: namesOrNone.optional().describe('It starts only jobs with these QOS.'),
	denyQos: namesOrNone.optional().describe('It starts no job with these QOS.'),
	leastLoaded: flag.optional().describe("Under Slurm's scheduler, its jobs go to the least loaded hosts."),
	billing: dictionary(real)
		.optional()
		.describe('What a unit of slots, mem (1 MB), hosts or a resource is billed at. Default: {slots: 1}.'),
	mode: choice(preemptModes).optional().describe('Short for preemptMode.'),
}).transform(({mode, ...rest}) => (mode ? {...rest, preemptMode: mode} : rest));

/** The keys of a site, each optional, since a cluster file or `--set` may give only some. */
export const siteKeys = {
	policy: choice(policyNames).optional().describe('Default: first-fit.'),
	reservations: whole(0).optional().describe("How many jobs may reserve in a round, in place of the policy's number."),
	scheduler: schedulerSchema.optional().describe("The cluster's own scheduler, which the site policy stands for."),
	interval: period
		.optional()
		.describe('Rounds fall on multiples of this. Default: a round whenever something happens.'),
	placement: choice(['balanced', 'pack'])
		.optional()
		.describe('How a request without span[] is placed. Default: balanced.'),
	hosts: list(hostGroup).optional().describe('The hosts, in the order in which they are tried.'),
	shared: amounts.optional().describe('Resources of the whole cluster, such as {matlab: 6}.'),
	queues: list(queue).optional().describe('A job that names no queue goes to the first.'),
	...policyKeys,
};

export const scenarioDefaults: Site = {policy: 'first-fit', placement: 'balanced', hosts: [], shared: {}, queues: []};

/** Every host's name, once it is known that none is declared twice and that there are not too many. */
export function hostNamesOf(groups: readonly HostGroup[]): Set<string> {
	const names = new Set<string>();
	let slots = 0;
	for (const [index, group] of groups.entries()) {
		const refuse = (problem: string) => new EntryError(problem, ['hosts', index, 'name']);
		const hosts = countHostList(group.name);
		slots += hosts * group.slots;
		if (names.size + hosts > MAX_HOSTS) throw refuse(`more than ${formatCount(MAX_HOSTS)} hosts, which is the limit`);
		if (slots > MAX_TASKS) throw refuse(`more than ${formatCount(MAX_TASKS)} slots, which is the limit`);
		for (const host of expandHostList(group.name)) {
			if (names.has(host)) throw refuse(`host ${quoted(host)} is declared twice`);
			names.add(host);
		}
	}
	return names;
}

export function requireHosts(hosts: string, known: ReadonlySet<string>): void {
	const unknown = expandHostList(hosts).find(host => !known.has(host));
	if (unknown !== undefined) throw new InputError(`unknown host ${quoted(unknown)}${didYouMean(unknown, known)}`);
}

/** What it is to go from one list of hosts to another. Those that there are keep their places, since jobs may be running on them. */
export function changeTypeOf(
	before: readonly HostGroup[],
	after: readonly HostGroup[] = before,
): 'HOST_ADD' | 'CONFIG' {
	if (after === before) return 'CONFIG';
	const [old, all] = [before, after].map(groups => [...hostNamesOf(groups)]);
	if (old.every((host, index) => host === all[index])) return all.length > old.length ? 'HOST_ADD' : 'CONFIG';
	throw new InputError('hosts can be added at the end or closed, but not removed or renamed');
}

const MAX_LISTED_HOSTS = 10 * MAX_HOSTS;

function checkHostLists(site: Site, known: ReadonlySet<string>): void {
	const firstPaths = new Map<string, Path>();
	let listed = 0;
	const lists = [
		[['queues'], site.queues],
		[['maintenance'], site.maintenance],
		[['scheduler', 'switches'], site.scheduler?.switches],
	] as const;
	for (const [keys, entries = []] of lists) {
		for (const [index, {hosts}] of entries.entries()) {
			if (hosts === undefined || firstPaths.has(hosts)) continue;
			const path = [...keys, index, 'hosts'];
			firstPaths.set(hosts, path);
			listed += within(path, () => countHostList(hosts));
			if (listed <= MAX_LISTED_HOSTS) continue;
			const most = formatCount(MAX_LISTED_HOSTS);
			throw new EntryError(`queues and windows list more than ${most} hosts in all, which is the limit`, path);
		}
	}
	for (const [hosts, path] of firstPaths) within(path, () => requireHosts(hosts, known));
}

function checkWeighed(site: Site): void {
	const weighable = [...weighableOf(site)];
	const check = (path: Path, given: object = {}, known = weighable) => {
		const unknown = Object.keys(given).find(resource => !known.includes(resource));
		if (unknown !== undefined) throw new EntryError(unknownKey(unknown, known), [...path, unknown]);
	};
	check(['priority', 'resourceWeights'], site.priority?.resourceWeights);
	for (const [index, {billing}] of site.queues.entries()) check(['queues', index, 'billing'], billing);
	for (const [index, {runMinutes}] of (site.limits ?? []).entries())
		if (runMinutes) check(['limits', index, 'runMinutes'], runMinutes, [...weighable, 'billing']);
}

/** What no single key can tell: that the parts of a site agree. */
export function checkSite(site: Site): void {
	if (site.hosts.length === 0) throw new EntryError('hosts is missing: list at least one host', ['hosts']);
	if (site.policy === 'site' && !site.scheduler) throw new EntryError(NO_SCHEDULER, ['policy']);
	const hostNames = hostNamesOf(site.hosts);
	checkHostLists(site, hostNames);
	const resources = resourcesOf(site);
	for (const [index, limit] of (site.limits ?? []).entries()) {
		const unknown = Object.keys(limit.resources ?? {}).find(resource => !resources.has(resource));
		if (unknown === undefined) continue;
		throw new EntryError(unknownKey(unknown, [...Object.keys(limitKeys), ...resources]), ['limits', index, unknown]);
	}
	checkWeighed(site);
	checkPolicies(site);
	const ofHosts = new Set(site.hosts.flatMap(group => Object.keys(group.resources ?? {})));
	for (const resource of Object.keys(site.shared)) {
		if (!ofHosts.has(resource)) continue;
		throw new EntryError(`${quoted(resource)} is both shared and a resource of hosts`, ['shared', resource]);
	}
}

/** A whole site, as a recording keeps it. Read it with `validate`, then `checkSite`. */
export const siteSchema: z.ZodType<Site> = mapping(siteKeys).transform(given => ({...scenarioDefaults, ...given}));
