import {InputError, restating} from '../../base/errors.js';
import {didYouMean} from '../../base/nearest.js';
import {quoted} from '../../base/text.js';
import {limitScopes, type Site} from '../../model/site.js';
import {requireOwner, wordAt} from '../slurm/words/table.js';
import {type Assignment, assignmentOf} from './assignment.js';
import {parseYaml} from './document.js';
import {isSlurmKey, notSlurm, refuseIdleSettings, schedulerSchema} from './scheduler.js';
import {checkSite, siteSchema} from './site.js';
import {isMapping, validate} from './values.js';

type Mapping = Record<string, unknown>;
type Named = Mapping & {name: string};

const namedLists = ['accounts', 'qos', 'limits', 'maintenance'];

const isNumber = (word: string) => /^\d+$/.test(word);

/** The item that the start of `path` names, and the rest of the path. A name may itself hold dots. */
function findItem(items: Named[], key: string, path: string, mayAdd: boolean): [Named, string] {
	const [step] = path.split('.');
	const named = items.findLast(item => path.startsWith(`${item.name}.`));
	if (named) return [named, path.slice(named.name.length + 1)];
	if (!path.includes('.')) throw new InputError(`expected ${key}.NAME.KEY=VALUE`);
	const rest = path.slice(step.length + 1);
	if (mayAdd) return [items[items.push({name: step}) - 1], rest];
	// A limit's usual name says all that is needed to make it.
	const per = key === 'limits' && limitScopes.find(scope => step === `per-${scope}`);
	if (per) return [items[items.push({name: step, per}) - 1], rest];
	if (items.length === 0) throw new InputError(`there are no ${key}; give them all, as in ${key}=[{…}]`);
	if (isNumber(step) && Number(step) < items.length) return [items[Number(step)], rest];
	const names = items.flatMap(item => item.name ?? []);
	const hint = didYouMean(step, names) || `; give a name, or a position from 0 to ${items.length - 1}`;
	throw new InputError(`${key} has no entry ${quoted(step)}${hint}`);
}

function assign(target: Mapping, path: string, value: unknown, addsQueues: boolean): void {
	const [key] = path.split('.');
	if (key === '' || key in Object.prototype) throw new InputError(`unknown key ${quoted(key)}`);
	if (key === path) {
		// An empty value removes a setting; a key that is not there stays, for the schema to judge.
		if (value === null && key in target) delete target[key];
		else target[key] = value;
		return;
	}
	target[key] ??= {};
	const child = target[key];
	const rest = path.slice(key.length + 1);
	if (typeof child !== 'object') throw new InputError(`${key} has no parts`);
	const [next, nextPath] = Array.isArray(child)
		? findItem(child, key, rest, addsQueues && key === 'queues')
		: [child as Mapping, rest];
	assign(next, nextPath, value, false);
}

/** Its path and its value. A value in brackets or braces is YAML, and an empty one is `null`. */
export function readAssignment({path, value}: Assignment): [path: string, value: unknown] {
	if (path === undefined) throw new InputError('expected KEY=VALUE');
	const trimmed = value.trim();
	return [path, /^[[{"']/.test(trimmed) ? parseYaml(trimmed) : trimmed || null];
}

/** The site with one assignment made, unchecked, and the top-level keys that it changes. */
function drafted(site: Site, assignment: Assignment, addsQueues: boolean): [draft: object, keys: string[]] {
	const {word, owner = ''} = wordAt(assignment.path ?? '') ?? {};
	const [path, value] = readAssignment(assignment);
	if (word) {
		if (word.of) requireOwner(site, word.of, owner);
		if (value !== null && typeof value === 'object') throw new InputError(`${word.name} takes no brackets`);
		const settings = word.write(site, String(value ?? ''), owner);
		return [JSON.parse(JSON.stringify({...site, ...settings})), Object.keys(settings)];
	}
	const draft = structuredClone(site) as Site & Mapping;
	if (namedLists.includes(assignment.key)) draft[assignment.key] ??= [];
	if (isSlurmSetting(path)) Object.assign(draft, {scheduler: draft.scheduler ?? {policy: 'slurm'}});
	assign(draft, path, value, addsQueues);
	if (path === 'scheduler' && isMapping(value)) refuseIdleSettings(validate(schedulerSchema, value));
	return [draft, [assignment.key]];
}

const isSlurmSetting = (path: string) => path.startsWith('scheduler.') && isSlurmKey(path.split('.')[1]);

const choosesScheduler = ({path = ''}: Assignment) =>
	/^(policy|scheduler(\.policy|\.backfill)?|SchedulerType)$/i.test(path);

/** Refuses a setting of Slurm's scheduler that nothing would read. */
function requireEffect({path = '', value}: Assignment, {policy, scheduler}: Site): void {
	const word = wordAt(path.replace(/^scheduler\.parameters\./, ''))?.word;
	if (!word?.needs && !isSlurmSetting(path)) return;
	if (policy !== 'site') {
		const remedy = 'add --policy site, with --cluster slurm.conf or --set SchedulerType=sched/backfill';
		throw new InputError(`only Slurm's scheduler reads it, and the policy is ${policy}: ${remedy}`);
	}
	if (scheduler?.policy !== 'slurm') throw new InputError(notSlurm('it', `${scheduler?.policy}`));
	if (word?.needs === 'backfill' && scheduler.backfill === false && value.trim() !== '-1')
		throw new InputError('backfill is off, so it would have no effect: set SchedulerType=sched/backfill too');
}

/**
 * The top-level keys that assignments such as `queues.normal.priority=5` or `bf_window=2880` change, with their new
 * values. A new policy brings its own number of reservations, unless that is assigned too.
 */
export function assigned(site: Site, assignments: readonly Assignment[]): Partial<Site> {
	// A log's queues are numbers that it does not declare, so there any may be named.
	const addsQueues = site.queues.every(queue => isNumber(queue.name));
	const changed = new Set<keyof Site>();
	const blaming = ({text}: Assignment, work: () => void) =>
		restating(({problem}) => new InputError(`cannot set ${quoted(text)}: ${problem}`), work);
	let current = site;
	for (const [index, assignment] of assignments.entries()) {
		blaming(assignment, () => {
			const [draft, keys] = drafted(current, assignment, addsQueues);
			current = validate(siteSchema, draft);
			for (const key of keys) changed.add(key as keyof Site);
			if (index === assignments.length - 1) checkSite(current);
		});
	}
	// A later choice of scheduler sets earlier settings aside on purpose, as the other side of a comparison does.
	const since = Math.max(0, assignments.findLastIndex(choosesScheduler));
	for (const assignment of assignments.slice(since)) blaming(assignment, () => requireEffect(assignment, current));
	const reset = changed.has('policy') && site.reservations !== undefined ? {reservations: undefined} : {};
	return {...reset, ...Object.fromEntries([...changed].map(key => [key, current[key]]))};
}

export const changeSettings = (site: Site, texts: readonly string[]) => assigned(site, texts.map(assignmentOf));
