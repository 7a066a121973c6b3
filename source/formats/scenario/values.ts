import * as z from 'zod';
import {InputError} from '../../base/errors.js';
import {countHostList} from '../../base/hostlist.js';
import {didYouMean} from '../../base/nearest.js';
import {quoted} from '../../base/text.js';
import {formatCount, isSized, typedDuration, typedSize} from '../../base/units.js';
import {MAX_TASKS} from '../../model/job-builder.js';
import {EntryError} from './entry-error.js';

function mustBe(what: string, found: unknown): string {
	if (found === undefined) return 'is missing';
	if (found === null) return `must be ${what}, but is empty`;
	const kind = Array.isArray(found) ? 'a list' : 'a mapping';
	return `must be ${what}, not ${typeof found === 'object' ? kind : quoted(String(found))}`;
}

/** A single value, read from its text. `convert` declines with `undefined`, or with an InputError that says why. */
export function scalar<T>(what: string, convert: (text: string) => T | undefined) {
	return z
		.union([z.string(), z.number(), z.boolean()], {error: issue => mustBe(what, issue.input)})
		.transform((input, context) => {
			let message: string;
			try {
				const text = String(input);
				if (text.includes('\ufffd')) throw new InputError('the file is not UTF-8; save it as UTF-8');
				const value = convert(text);
				if (value !== undefined) return value;
				message = mustBe(what, input);
			} catch (error) {
				if (!(error instanceof InputError)) throw error;
				message = `is not valid: ${error.problem}`;
			}
			context.issues.push({code: 'custom', message, input});
			return z.NEVER;
		});
}

export function parseWhole(text: string, least: number): number | undefined {
	const value = /^[+-]?\d+(\.0*)?(e\+?\d+)?$/i.test(text.trim()) ? Number(text) : Number.NaN;
	return value >= least && value <= MAX_TASKS ? value + 0 : undefined;
}

export function parseReal(text: string): number | undefined {
	return /^\+?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?$/i.test(text.trim()) && Number(text) < 1e30 ? Number(text) : undefined;
}

export function whole(least: number) {
	return scalar(`a whole number from ${formatCount(least)} to ${formatCount(MAX_TASKS)}`, text =>
		parseWhole(text, least),
	);
}

export function choice<const Name extends string>(names: readonly Name[]) {
	const error = ({input}: {input?: unknown}) =>
		mustBe(`one of ${names.join(', ')}`, input) + (typeof input === 'string' ? didYouMean(input, names) : '');
	return z.enum(names, {error});
}

export const text = scalar('text', value => value);
export const name = scalar('a name', value => value.trim() || undefined);
export const priority = whole(-MAX_TASKS);
/** Slurm's priorities and weights have 32 bits and no sign. */
export const slurmPriority = scalar('a whole number from 0 to 4,294,967,295', value =>
	/^\d+$/.test(value) && Number(value) < 2 ** 32 ? Number(value) : undefined,
);
export const duration = scalar('a duration such as 90, 10m, 1h30m or 01:30:00', typedDuration);
export const period = scalar('a duration of at least 1s', value => typedDuration(value) || undefined);
export const real = scalar('a number of at least 0', parseReal);
export const flag = scalar('true or false', value =>
	/^(true|yes|false|no)$/i.test(value) ? /^[ty]/i.test(value) : undefined,
);
export const size = scalar('a size such as 512M or 64G', typedSize);
export const hostList = scalar('a host list such as "node[01-16]"', value =>
	countHostList(value) ? value : undefined,
);

export function list<Item extends z.ZodType>(item: Item) {
	return z.array(item, {error: issue => mustBe('a list', issue.input)});
}

/** A list, or its items in one value with commas between. Either way the result is read from that one value. */
export function commaList<Joined extends z.ZodType<unknown, string | number | boolean>>(joined: Joined) {
	const items = z.array(z.union([z.string(), z.number()])).transform(values => values.join(','));
	const either = z.union([z.string(), z.number(), z.boolean(), items], {
		error: issue => mustBe('a value or a list of values', issue.input),
	});
	return either.pipe(joined as z.ZodType<z.output<Joined>, string | number | boolean>);
}

/** One name or several. */
export const names = commaList(
	scalar('a name, or a list of names', value => {
		const listed = value.split(',').map(item => item.trim());
		return listed.includes('') ? undefined : listed;
	}),
);

export const namesOrNone = z.union([z.tuple([]), names], {error: 'must be a name, or a list of names'});

export function isMapping(value: unknown): value is Record<string, unknown> {
	return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function dictionary<Value extends z.ZodType>(value: Value) {
	return z.record(z.string(), value, {error: issue => mustBe('a mapping of names to values', issue.input)});
}

const count = whole(0);
export const amounts = dictionary(text).transform((given, context) => {
	const entries = Object.entries(given).map(([resource, input]) => {
		const {data, error} = (isSized(resource) ? size : count).safeParse(input);
		const builtIn = resource === 'slots' || resource === 'mem';
		const message = builtIn ? 'is a key of its own, beside the name' : error?.issues[0].message;
		if (message) context.issues.push({code: 'custom', message, input, path: [resource]});
		return [resource, data ?? 0] as const;
	});
	return Object.fromEntries(entries);
});

export function unknownKey(key: string, known: readonly string[]): string {
	let hint = didYouMean(key, known) || `; the keys here are ${known.join(', ')}`;
	if (key.includes(':')) hint = '; a colon needs a space after it';
	if (/^\d/.test(key)) hint = '; inside {…}, a value with commas needs quotes';
	return `unknown key ${quoted(key)}${hint}`;
}

/** A mapping with only these keys. One that is left empty counts as absent. */
export function mapping<Shape extends z.ZodRawShape>(shape: Shape) {
	const known = Object.keys(shape);
	const error: z.core.$ZodErrorMap = issue =>
		issue.code === 'unrecognized_keys'
			? unknownKey(issue.keys[0], known)
			: mustBe(`a mapping with keys such as ${known.slice(0, 3).join(', ')}`, issue.input);
	const withoutEmpty = (input: unknown) =>
		input && known.some(key => (input as Record<string, unknown>)[key] === null)
			? Object.fromEntries(Object.entries(input).filter(([key, value]) => value !== null || !known.includes(key)))
			: input;
	return z.preprocess(withoutEmpty, z.strictObject(shape, {error}));
}

/** The value as the schema reads it, or an EntryError for its first fault. */
export function validate<Schema extends z.ZodType>(
	schema: Schema,
	value: unknown,
	whole = 'the scenario',
): z.output<Schema> {
	const result = schema.safeParse(value);
	if (result.success) return result.data;
	// A misspelt key also leaves a key missing, and the misspelling is the cause.
	const unknown = result.error.issues.find(issue => issue.code === 'unrecognized_keys');
	if (unknown) throw new EntryError(unknown.message, [...unknown.path, unknown.keys[0]]);
	const [{path, message}] = result.error.issues;
	const key = path.findLast(step => typeof step === 'string') ?? whole;
	throw new EntryError(`${typeof path.at(-1) === 'number' ? `each entry of ${key}` : key} ${message}`, path);
}

const MOST_REMEMBERED = 4096;

/**
 * Does what `validate(mapping(shape), entry)` does, for the entries of a long list: each key's schema reads each of its
 * values once, or is compiled if they are many. An entry with a fault goes the long way, for the message.
 */
export function entryValidator<Shape extends Record<string, z.ZodType>>(shape: Shape, listName: string) {
	const schema = mapping(shape);
	const readers = new Map(Object.entries(shape).map(([key, own]) => [key, {own, known: new Map<unknown, unknown>()}]));
	const absent = Object.entries(shape).map(([key, own]) => ({key, ...own.safeParse(undefined)}));
	const required = absent.filter(({success}) => !success).map(({key}) => key);
	const defaults = Object.fromEntries(absent.map(({key, data}) => [key, data]));
	return (entry: unknown): z.output<typeof schema> => {
		if (!entry || typeof entry !== 'object') return validate(schema, entry, `each entry of ${listName}`);
		const read: Record<string, unknown> = {...defaults};
		for (const key in entry) {
			const given = (entry as Record<string, unknown>)[key];
			const reader = readers.get(key);
			const repeats = reader && reader.known.size < MOST_REMEMBERED;
			let value = repeats ? reader.known.get(given) : undefined;
			if (reader && value === undefined) {
				value = reader.own.safeParse(given).data;
				if (repeats && reader.known.set(given, value).size === MOST_REMEMBERED) reader.own = z.compile(reader.own);
			}
			if (value === undefined) return validate(schema, entry);
			read[key] = value;
		}
		return required.every(key => key in entry) ? (read as z.output<typeof schema>) : validate(schema, entry);
	};
}
