import {getOrInsert} from '../../base/maps.js';
import {plural} from '../../base/units.js';
import type {Change} from '../../model/events.js';
import type {JobTable} from '../../model/jobs.js';
import type {HostGroup, Site} from '../../model/site.js';
import type {Workload} from '../../model/workload.js';
import {Renamer} from './renamer.js';

type Edits<T> = {[Key in keyof T]?: (value: NonNullable<T[Key]>) => T[Key]};

/** A copy with each of these keys rewritten, where it is given. */
function edited<T extends object>(fields: T, edits: Edits<T>): T {
	const entries = Object.entries(fields).map(([key, value]) => {
		const edit = edits[key as keyof T];
		return [key, edit && value !== undefined ? edit(value) : value];
	});
	return Object.fromEntries(entries);
}

const each =
	<T extends object>(edits: Edits<NoInfer<T>>) =>
	(items: readonly T[]) =>
		items.map(item => edited(item, edits));
const all = (rename: (name: string) => string) => (names: readonly string[]) => names.map(name => rename(name));
const keys =
	(rename: (name: string) => string) =>
	<Value>(fields: Readonly<Record<string, Value>>) =>
		Object.fromEntries(Object.entries(fields).map(([key, value]) => [rename(key), value]));

function renamedSite<Part extends Partial<Site>>(site: Part, names: Renamer): Part {
	const {term, orderRule, hostList: hosts, user, account, queue, qos} = names;
	const [users, accounts, queues] = [user, account, queue].map(all);
	const weights = keys(names.weighed);
	const attributes = (given: NonNullable<HostGroup['attributes']>) =>
		Object.fromEntries(Object.entries(given).map(([key, is]) => [term(key), typeof is === 'string' ? term(is) : is]));
	const edits: Edits<Site> = {
		hosts: each({name: hosts, resources: keys(term), attributes}),
		shared: keys(term),
		queues: each({
			name: queue,
			hosts,
			preempts: queues,
			partitionQos: qos,
			allowAccounts: accounts,
			denyAccounts: accounts,
			allowQos: all(qos),
			denyQos: all(qos),
			billing: weights,
		}),
		scheduler: scheduler =>
			edited(scheduler, {
				version: version => /^\d+\.\d+/.exec(version)?.[0],
				switches: each({name: names.networkSwitch, hosts}),
			}),
		priority: priority => edited(priority, {resourceWeights: weights}),
		order: orderRule,
		backfillOrder: orderRule,
		accounts: each({name: account, parent: account, users: keys(user)}),
		qos: each({name: qos, preempts: all(qos)}),
		limits: each({
			name: names.limit,
			group: names.group,
			resources: keys(term),
			runMinutes: weights,
			users,
			accounts,
			queues,
			qos: all(qos),
		}),
		maintenance: each({name: names.window, hosts, users, accounts}),
	};
	return edited(site, edits as Edits<Part>);
}

function renamedJobs(jobs: JobTable, names: Renamer): JobTable {
	const texts = new Map([['', 0]]);
	const column = (old: Int32Array, rename: (text: string) => string) => {
		const moved: number[] = [];
		return old.map(index => {
			moved[index] ??= getOrInsert(texts, rename(jobs.texts[index]), () => texts.size);
			return moved[index];
		});
	};
	const profiles = jobs.profiles.map(profile =>
		edited(profile, {
			user: names.user,
			account: names.account,
			command: names.command,
			queue: names.queue,
			queues: queues => queues.split(',').map(names.queue).join(),
			reservation: names.window,
			requiredHosts: names.hostList,
			together: names.group,
			qos: names.qos,
			request: names.request,
			depends: names.depends,
			loggedReason: names.reason,
		}),
	);
	const [title, recordedHosts] = [column(jobs.title, names.title), column(jobs.recordedHosts, names.hostList)];
	return {...jobs, profiles, title, recordedHosts, texts: [...texts.keys()], names: jobs.names.map(names.id)};
}

function renamedChange(change: Change, names: Renamer): Change {
	if ('table' in change) return {...change, table: renamedJobs(change.table, names)};
	if ('hosts' in change) return {...change, hosts: names.hostList(change.hosts)};
	if (!('settings' in change)) return change;
	const settings = renamedSite(change.settings, names);
	if (change.origin === 'cluster') return {...change, settings, text: settings.hosts?.at(-1)?.name ?? 'cluster'};
	if (change.origin === 'window') return {...change, settings};
	// Names may stand anywhere in an assignment, so it is made anew from its result.
	const [key, value] = Object.entries(settings).at(-1) ?? [];
	return {...change, settings, text: `${key}=${key === 'policy' ? value : (JSON.stringify(value) ?? '')}`};
}

/** Causes are free text, so only their sum is kept. */
function withoutCauses(counts: Workload['skipped']): Workload['skipped'] {
	const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
	return total > 0 ? {'before it was anonymized': total} : {};
}

/** The same workload, with the same starts, under names that tell nothing. */
export function anonymized(workload: Workload): Workload {
	const {site, jobs, changes, interventions, window, isClusterInferred, calendar, notes} = workload;
	const made = [...changes, ...(interventions ?? [])].map(({change}) => change);
	const names = new Renamer(
		[site, ...made.flatMap(change => ('settings' in change ? change.settings : []))],
		[jobs, ...made.flatMap(change => ('table' in change ? change.table : []))],
	);
	const renamed = <T extends {change: Change}>(item: T) => ({...item, change: renamedChange(item.change, names)});
	return {
		name: 'anonymous',
		// Jobs go first, since an order rule depends on what became of their owners' names.
		jobs: renamedJobs(jobs, names),
		site: renamedSite(site, names),
		changes: changes.map(renamed),
		interventions: interventions?.map(renamed),
		window,
		isClusterInferred,
		without: workload.without,
		calendar: calendar && {epoch: calendar.epoch, timeZone: 'UTC'},
		skipped: withoutCauses(workload.skipped),
		adjusted: withoutCauses(workload.adjusted),
		notes: notes.length > 0 ? [`Anonymizing left out ${plural(notes.length, 'note')} on how the input was read.`] : [],
	};
}
