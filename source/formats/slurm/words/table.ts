import {InputError} from '../../../base/errors.js';
import {didYouMean, nearest} from '../../../base/nearest.js';
import {quoted} from '../../../base/text.js';
import type {Site} from '../../../model/site.js';
import {requireDeclared} from '../../scenario/check-policies.js';
import {qosKeys} from '../../scenario/policies.js';
import {siteKeys} from '../../scenario/site.js';
import {limitWords} from './limits.js';
import {ownersOf, ownerWords} from './owners.js';
import {priorityWords} from './priority.js';
import {schedulerWords} from './scheduler.js';
import {itemsOf, type OwnerKind, ownerKinds, type Word} from './word.js';

export const slurmWords: readonly Word[] = [...schedulerWords, ...priorityWords, ...ownerWords, ...limitWords];

const wordsOf = (kind?: OwnerKind) => slurmWords.filter(({of}) => of === kind);
const namesOf = (kind?: OwnerKind) => wordsOf(kind).map(({name}) => name);

/** What can be completed: the cluster's settings, and with a site those of its owners. */
export function slurmPaths(site?: Site): string[] {
	const owned = (kind: OwnerKind) =>
		site ? ownersOf(site, kind).flatMap(({name}) => namesOf(kind).map(key => `${kind}.${name}.${key}`)) : [];
	return [...namesOf(), ...ownerKinds.flatMap(owned)];
}

/** sacctmgr has a long and a short name for most limits. */
const shortened = (key: string) =>
	key
		.toLowerCase()
		.replace(/(duration)?perjob$/, '')
		.replace(/per(u)ser$|per(a)ccount$/, 'p$1$2')
		.replace(/^shares?$/, 'fairshare');

const named = (key: string, kind?: OwnerKind) => wordsOf(kind).find(({name}) => name.toLowerCase() === shortened(key));

/** The word of Slurm's that a path means. Undefined for one of our own keys, or for a slip that is nearer to those. */
export function wordAt(path: string): {word: Word; owner: string} | undefined {
	if (!path.includes('.')) {
		const word = named(path);
		if (word) return {word, owner: ''};
		const meant = nearest(path, [...Object.keys(siteKeys), ...namesOf()]);
		if (meant && named(meant)) throw new InputError(`unknown key ${quoted(path)}${didYouMean(path, [meant])}`);
		return undefined;
	}
	const [first, ...steps] = path.split('.');
	const kind = ownerKinds.find(each => each === first.toLowerCase());
	const key = steps.pop() as string;
	const ownKeys = first === 'qos' ? Object.keys(qosKeys) : [];
	if (!kind || ownKeys.includes(key)) return undefined;
	if (steps.length === 0) throw new InputError(`expected ${kind}.NAME.KEY=VALUE`);
	const word = named(key, kind);
	if (word) return {word, owner: steps.join('.')};
	const hint = didYouMean(key, [...namesOf(kind), ...ownKeys]) || `; the keys here are ${namesOf(kind).join(', ')}`;
	throw new InputError(`unknown key ${quoted(key)}${hint}`);
}

export function requireOwner(site: Site, kind: OwnerKind, owner: string): void {
	const [owners, label] = [ownersOf(site, kind), kind === 'qos' ? 'QOS' : kind];
	const source = {partition: 'slurm.conf', qos: '"sacctmgr -P show qos"', account: '"sacctmgr -P show assoc tree"'};
	if (owners.length === 0) throw new InputError(`no ${label} is declared: give ${source[kind]} to --cluster`);
	requireDeclared(label, owner, owners);
}

/** The items of a typed list that have no effect here. */
export function unsimulatedIn(path: string, value: string): string[] {
	const items = named(path)?.items;
	return items ? itemsOf(value.replace(/["']/g, '')).filter(item => !items.isSimulated(item)) : [];
}
