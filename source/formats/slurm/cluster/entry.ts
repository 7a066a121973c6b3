import {parseTime} from '../../../base/clock.js';
import {InputError, type Place, restating} from '../../../base/errors.js';
import {countHostList} from '../../../base/hostlist.js';
import {quoted} from '../../../base/text.js';
import {formatCount, pastLimit, typedSize} from '../../../base/units.js';
import {lineBreak} from '../../../io/lines.js';
import {MAX_TASKS} from '../../../model/job-builder.js';
import {parseSlurmDuration} from '../values.js';

export type Kind =
	| 'settings'
	| 'node'
	| 'nodeset'
	| 'outage'
	| 'partition'
	| 'reservation'
	| 'association'
	| 'share'
	| 'qos'
	| 'event'
	| 'switch'
	| 'nearby switch';

export interface Field {
	/** As the file spells it. */
	readonly key: string;
	readonly value: string;
	readonly place: Place;
}

const MAX_WEIGHT = 9_999_999_999;
const nothing = /^(|\(null\)|n\/a|none|unknown|unlimited|infinite|-1)$/i;

/** A spreadsheet may save 1 as `1.00` or `1E+00`. */
function wholeNumber(text: string, most: number): number | undefined {
	if (!/^\d+(\.\d+)?(e\+?\d+)?$/i.test(text)) return undefined;
	if (Number(text) > most) throw pastLimit(text, formatCount(most));
	return Number.isInteger(Number(text)) ? Number(text) : undefined;
}

/** A node, a partition, a row of a table or the settings: fields by name, in any case, each with where it was read. */
export class Entry {
	private readonly fields = new Map<string, Field>();

	constructor(
		readonly kind: Kind,
		readonly place: Place,
	) {}

	/** `name` is what it is looked up by, where Slurm has several words for one thing. */
	set(field: Field, name = field.key): this {
		this.fields.set(name.toLowerCase(), field);
		return this;
	}

	/** A copy, with the other's fields in place of its own. */
	with(other: Entry): Entry {
		const merged = new Entry(other.kind, other.place);
		for (const {fields} of [this, other]) for (const [name, field] of fields) merged.fields.set(name, field);
		return merged;
	}

	/** Of all its fields, or of some by their names in lower case. */
	copy(isKept = (_name: string) => true): Entry {
		const copy = new Entry(this.kind, this.place);
		for (const [name, field] of this.fields) if (isKept(name)) copy.set(field, name);
		return copy;
	}

	field(name: string): Field | undefined {
		return this.fields.get(name.toLowerCase());
	}

	/** Absent too where Slurm has a word for no value or no limit. */
	text(name: string): string | undefined {
		const value = this.field(name)?.value;
		return value === undefined || nothing.test(value) ? undefined : value;
	}

	list(name: string): string[] {
		return (this.text(name) ?? '').split(',').flatMap(item => item.trim() || []);
	}

	/** Whether the value, in any case, holds this. */
	says(name: string, pattern: RegExp): boolean {
		return pattern.test(this.text(name)?.toLowerCase() ?? '');
	}

	/** `convert` declines with `undefined`, or with an InputError that says why. */
	read<T>(name: string, what: string, convert: (text: string) => T | undefined): T | undefined {
		if (this.text(name) === undefined) return undefined;
		const {key, value, place} = this.field(name) as Field;
		const placed = ({problem}: InputError) => new InputError(`${key}: ${problem}`, place);
		const converted = restating(placed, () => convert(value));
		if (converted === undefined) throw new InputError(`${key} must be ${what}, not ${quoted(value)}`, place);
		return converted;
	}

	count(name: string): number | undefined {
		return this.read(name, 'a whole number', text => wholeNumber(text, MAX_TASKS));
	}

	/** Weights and priorities are unsigned 32-bit numbers, more than a count may be. */
	weight(name: string): number | undefined {
		return this.read(name, 'a whole number', text => wholeNumber(text, MAX_WEIGHT));
	}

	size(name: string): number | undefined {
		return this.read(name, 'a size in MB', typedSize);
	}

	/** A bare number is minutes. */
	duration(name: string): number | undefined {
		return this.read(name, 'minutes or a time such as 1-12:00:00', parseSlurmDuration);
	}

	/** Unix time. */
	time(name: string, timeZone: string): number | undefined {
		return this.read(name, 'a date and time such as 2025-03-01T09:00:00', text =>
			/^\d{9}|^\d{4}-/.test(text) ? parseTime(text, {epoch: 0, timeZone}) : undefined,
		);
	}

	hostList(name: string): string | undefined {
		return this.read(name, 'a host list', text => (countHostList(text) ? text : undefined));
	}

	/** Every entry but the settings has one. */
	get name(): string {
		const name = this.field('name');
		if (name?.value) return name.value;
		throw new InputError(`${name?.key ?? 'the name'} is empty`, this.place);
	}
}

/** What a command printed, or a file holds. */
export interface ClusterText {
	/** For messages, and to find what a slurm.conf includes. */
	readonly file: string;
	readonly text: string;
}

export interface ClusterReader {
	/** Whether a file that starts with this text is meant to be one, sound or not. */
	recognises(head: string): boolean;
	read(source: ClusterText): Entry[];
}

export function linesOf(text: string): string[] {
	return text.replace(/^\ufeff/, '').split(lineBreak);
}
