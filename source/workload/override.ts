import {InputError, unlessRefused} from '../base/errors.js';
import {expandHostList} from '../base/hostlist.js';
import {printable} from '../base/text.js';
import {plural} from '../base/units.js';
import {type Assignment, NO_SCHEDULER} from '../formats/scenario/assignment.js';
import {pruned} from '../formats/scenario/prune.js';
import {type Change, comparePositions, type Position, type TimedChange} from '../model/events.js';
import {JobBuilder, MAX_TASKS} from '../model/job-builder.js';
import type {JobTable} from '../model/jobs.js';
import type {PolicyName, Site} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {parseRequest} from '../request/request.js';

/** What the command line lays over an input's own site, in this order. */
export interface Overrides {
	readonly slots?: number;
	readonly policy?: PolicyName;
	readonly assignments: readonly Assignment[];
	/** Whether to open a snapshot as a plain recording, so that these apply from its first round. */
	readonly fromStart?: boolean;
}

// It loads the YAML parser and the schema, which a plain run of a log does without.
const importSettings = () => import('../formats/scenario/settings.js');

const slotsOnly = {
	request: '',
	exclusive: false,
	exclusiveUser: false,
	requiredHosts: '',
	minHosts: 0,
	maxHosts: 0,
	askedHosts: 0,
};

/** A compound or alternative request leaves behind the task count of its first option. */
function withoutRequests(jobs: JobTable): JobTable {
	const keys = Object.keys(slotsOnly) as (keyof typeof slotsOnly)[];
	if (jobs.profiles.every(profile => keys.every(key => !profile[key]))) return jobs;
	const builder = JobBuilder.from(jobs);
	const plain = jobs.profiles.map(profile => builder.profile({...profile, ...slotsOnly}));
	const parts = jobs.profiles.map(profile => parseRequest(profile.request).options[0]);
	for (let job = 0; job < jobs.count; job++) {
		const profile = jobs.profile[job];
		const total = (own: number) =>
			parts[profile].reduce((sum, part) => Math.min(sum + (part.count ?? own), MAX_TASKS), 0);
		builder.columns.profile[job] = plain[profile];
		builder.setTasks(job, total(jobs.minTasks[job]), total(jobs.maxTasks[job]));
	}
	return builder.table();
}

/** The changes that still mean something on another site, with their settings worked out again from it. */
async function carryOver(changes: readonly TimedChange[], start: Site, isPool: boolean): Promise<TimedChange[]> {
	if (changes.length === 0) return [];
	const [{changeSettings}, {changeTypeOf, hostNamesOf}] = await Promise.all([
		importSettings(),
		import('../formats/scenario/site.js'),
	]);
	let site = start;
	let known = hostNamesOf(site.hosts);
	return changes.flatMap(({at, change}): TimedChange[] => {
		if ('hosts' in change) {
			return expandHostList(change.hosts).every(host => known.has(host)) ? [{at, change}] : [];
		}
		if (!('settings' in change)) return [{at, change}];
		if ((isPool && change.type === 'HOST_ADD') || change.origin === 'window') return [];
		const remade = unlessRefused((): Change => {
			const added = change.origin === 'cluster' && change.settings.hosts?.slice(-1);
			const settings = added ? {hosts: [...site.hosts, ...added]} : changeSettings(site, [change.text]);
			const type = changeTypeOf(site.hosts, settings.hosts);
			site = {...site, ...settings};
			if (settings.hosts) known = hostNamesOf(site.hosts);
			return {...change, type, settings};
		});
		return remade ? [{at, change: remade}] : [];
	});
}

/** A snapshot's past stands, so other settings are a change made where it opens. */
function overrideSnapshot(workload: Workload, opensAt: Position, site: Site, overrides: Overrides): Workload {
	const {slots, policy, assignments} = overrides;
	const namesOf = ({hosts}: Site) => hosts.map(({name}) => name).join();
	if (slots !== undefined || namesOf(site) !== namesOf(workload.site)) {
		throw new InputError('a snapshot has jobs running on its own hosts, so it cannot open on others');
	}
	const isAsked = (key: string) =>
		(policy && (key === 'policy' || key === 'reservations')) ||
		assignments.some(assignment => assignment.key === key) ||
		JSON.stringify(site[key as keyof Site]) !== JSON.stringify(workload.site[key as keyof Site]);
	const settings = Object.fromEntries(Object.entries(site).filter(([key]) => isAsked(key)));
	const text = [...(policy ? [`policy=${policy}`] : []), ...assignments.map(({text}) => text)].join(' ');
	const change: Change = {type: 'CONFIG', settings, ...(text ? {text} : {text: 'cluster', origin: 'cluster'})};
	const {interventions = []} = workload;
	const past = interventions.filter(made => comparePositions(made, opensAt) < 0);
	// A change that has just been made has its round first.
	const place = past.at(-1)?.round === opensAt.round ? {round: opensAt.round + 1, events: 0} : opensAt;
	const dropped = interventions.length - past.length;
	const notes = dropped > 0 ? [`Left out ${plural(dropped, 'change')} made after the snapshot's place.`] : [];
	return {
		...workload,
		interventions: [...past, {...place, change}],
		opensAt: place === opensAt ? {round: place.round, events: place.events + 1} : opensAt,
		notes: [...workload.notes, ...notes],
	};
}

async function unsimulatedNotes(assignments: readonly Assignment[]): Promise<string[]> {
	if (assignments.length === 0) return [];
	const {unsimulatedIn} = await import('../formats/slurm/words/table.js');
	const items = assignments.flatMap(({path = '', value}) => unsimulatedIn(path, value));
	return items.length > 0 ? [`These have no effect here: ${printable(items.join(', '))}.`] : [];
}

export async function override(
	workload: Workload,
	cluster: Partial<Site> | undefined,
	overrides: Overrides,
): Promise<Workload> {
	const {slots, policy, assignments} = overrides;
	let {site} = workload;
	if (cluster) site = pruned({...site, ...cluster}, slots !== undefined);
	const policiesIn = ({limits = [], maintenance = []}: Site) => limits.length + maintenance.length;
	const idle = policiesIn({...workload.site, ...cluster}) - policiesIn(site);
	if (slots !== undefined) site = {...site, queues: site.queues.map(({hosts, ...queue}) => queue)};
	if (policy) site = {...site, policy, reservations: undefined};
	if (assignments.length > 0) site = {...site, ...(await importSettings()).assigned(site, assignments)};
	if (site.policy === 'site' && !site.scheduler) throw new InputError(NO_SCHEDULER);
	if (site === workload.site) return workload;
	if (workload.opensAt && !overrides.fromStart) return overrideSnapshot(workload, workload.opensAt, site, overrides);

	const jobs = slots === undefined ? workload.jobs : withoutRequests(workload.jobs);
	const changes = await carryOver(workload.changes, site, slots !== undefined);
	const dropped = workload.changes.length - changes.length;
	const notes = [...workload.notes];
	if (jobs !== workload.jobs) notes.push('On a plain pool jobs ask for slots only, so their requests are left out.');
	notes.push(...(await unsimulatedNotes(assignments)));
	if (idle > 0)
		notes.push(
			`Left out ${plural(idle, 'limit or window', 'limits or windows')} naming what this cluster does not have.`,
		);
	if (dropped > 0) notes.push(`Left out ${plural(dropped, 'event')} naming what this cluster does not have.`);
	return {...workload, site, jobs, changes, notes};
}
