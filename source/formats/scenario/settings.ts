import {InputError, restating} from '../../base/errors.js';
import {didYouMean} from '../../base/nearest.js';
import {quoted} from '../../base/text.js';
import {limitScopes, type Site} from '../../model/site.js';
import {type Assignment, assignmentOf} from './assignment.js';
import {parseYaml} from './document.js';
import {checkSite, siteSchema} from './site.js';
import {validate} from './values.js';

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

/**
 * The top-level keys that assignments such as `queues.normal.priority=5` change, with their new values.
 * A new policy brings its own number of reservations, unless that is assigned too.
 */
export function assigned(site: Site, assignments: readonly Assignment[]): Partial<Site> {
	// A log's queues are numbers that it does not declare, so there any may be named.
	const addsQueues = site.queues.every(queue => isNumber(queue.name));
	const changed = new Set<keyof Site>();
	let current = site;
	for (const [index, assignment] of assignments.entries()) {
		const named = ({problem}: InputError) => new InputError(`cannot set ${quoted(assignment.text)}: ${problem}`);
		restating(named, () => {
			const [path, value] = readAssignment(assignment);
			const draft = structuredClone(current) as Site & Mapping;
			const top = assignment.key;
			if (namedLists.includes(top)) draft[top] ??= [];
			assign(draft, path, value, addsQueues);
			current = validate(siteSchema, draft);
			changed.add(top as keyof Site);
			if (index === assignments.length - 1) checkSite(current);
		});
	}
	const reset = changed.has('policy') && site.reservations !== undefined ? {reservations: undefined} : {};
	return {...reset, ...Object.fromEntries([...changed].map(key => [key, current[key]]))};
}

export const changeSettings = (site: Site, texts: readonly string[]) => assigned(site, texts.map(assignmentOf));
