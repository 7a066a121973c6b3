// Checks of a recording's lines. They run for every job and round, which a schema would be too slow for.
import {InputError} from '../../base/errors.js';
import {didYouMean} from '../../base/nearest.js';
import {quoted} from '../../base/text.js';
import {formatCount} from '../../base/units.js';
import type {Position} from '../../model/events.js';

export type Fields = Readonly<Record<string, unknown>>;

export function refuse(key: string, what: string, found: unknown): never {
	if (found === undefined) throw new InputError(`${key} is missing`);
	throw new InputError(
		`${key} must be ${what}, not ${quoted(typeof found === 'string' ? found : JSON.stringify(found))}`,
	);
}

export function fieldsOf(value: unknown, key: string): Fields {
	return typeof value === 'object' && value && !Array.isArray(value)
		? (value as Fields)
		: refuse(key, 'an object', value);
}

export function textOf(value: unknown, key: string): string {
	return typeof value === 'string' ? value : refuse(key, 'text', value);
}

export function wholeOf(value: unknown, key: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
	if (Number.isInteger(value) && (value as number) >= least && (value as number) <= most) return value as number;
	return refuse(key, `a whole number from ${formatCount(least)} to ${formatCount(most)}`, value);
}

export function listOf<Item>(value: unknown, key: string, read: (item: unknown, key: string) => Item): Item[] {
	return Array.isArray(value) ? value.map(item => read(item, key)) : refuse(key, 'a list', value);
}

export function oneOf<Name extends string>(value: unknown, key: string, names: readonly Name[]): Name {
	return names.includes(value as Name) ? (value as Name) : refuse(key, `one of ${names.join(', ')}`, value);
}

export function positionOf(value: unknown, key: string): Position {
	const {round, events} = fieldsOf(value, key);
	return {round: wholeOf(round, 'round'), events: wholeOf(events, 'events')};
}

export function unknownKey(key: string, known: readonly string[]): never {
	throw new InputError(`unknown key ${quoted(key)}${didYouMean(key, known) || '; it may be from a later release'}`);
}
