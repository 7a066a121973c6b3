import {InputError} from '../../../base/errors.js';
import {quoted} from '../../../base/text.js';
import {DAY} from '../../../base/units.js';
import type {Site} from '../../../model/site.js';
import {Entry, type Kind} from '../cluster/entry.js';
import {Facts} from '../cluster/facts.js';

export const ownerKinds = ['partition', 'qos', 'account'] as const;
export type OwnerKind = (typeof ownerKinds)[number];

/** A setting under Slurm's name, with values in Slurm's syntax. */
export interface Word {
	readonly name: string;
	/** Absent for a setting of the whole cluster. */
	readonly of?: OwnerKind;
	/** The keys of the site that change. */
	write(site: Site, value: string, owner: string): Partial<Site>;
	/** Undefined where Slurm cannot say what the site has. A part of a longer line is read with that line. */
	read?(site: Site, owner: string): string | undefined;
	/** For a list: whether an item has an effect here, and whether one that `read` does not give stays on the line. */
	readonly items?: {isSimulated(item: string): boolean; stays?(item: string, site: Site): boolean};
	/** For one that only Slurm's scheduler reads, or only its backfill pass. */
	readonly needs?: 'slurm' | 'backfill';
}

export function entryOf(kind: Kind, fields: Readonly<Record<string, string | undefined>>): Entry {
	const entry = new Entry(kind, {});
	for (const [key, value] of Object.entries(fields)) if (value !== undefined) entry.set({key, value, place: {}});
	return entry;
}

/** As if files held just these, so that a typed value goes through the code that reads Slurm's files. */
export const factsOf = (...entries: Entry[]) =>
	new Facts([{file: '', text: 'ClusterName=typed'}], 'UTC', () => entries);

export const itemsOf = (list: string) => list.split(',').flatMap(item => item.trim() || []);
export const keyOf = (item: string) => item.split('=')[0].toLowerCase();

export function isYes(name: string, value: string): boolean {
	if (/^(yes|true|1|no|false|0|)$/i.test(value)) return /^[yt1]/i.test(value);
	throw new InputError(`${name} must be yes or no, not ${quoted(value)}`);
}

export function slurmTime(seconds: number): string {
	if (seconds === Infinity) return 'UNLIMITED';
	const clock = new Date((seconds % DAY) * 1000).toISOString().slice(11, 19);
	return seconds >= DAY ? `${Math.floor(seconds / DAY)}-${clock}` : clock;
}

const tresNames = new Map([
	['slots', 'cpu'],
	['hosts', 'node'],
	['mem', 'mem'],
	['billing', 'billing'],
]);

export function tresName({shared, hosts}: Site, resource: string): string {
	if (Object.hasOwn(shared, resource)) return `license/${resource}`;
	const [, kind, type] = /^([^_]+)_(.+)/.exec(resource) ?? [];
	const isTyped = kind && hosts.some(({resources = {}}) => Object.hasOwn(resources, kind));
	return tresNames.get(resource) ?? `gres/${isTyped ? `${kind}:${type}` : resource}`;
}
