import {InputError, restating} from '../base/errors.js';
import {quoted} from '../base/text.js';
import {formatCount} from '../base/units.js';

const MAX_POINTS = 10_000;

/** One value for each varied key, in the order given. */
export type Point = readonly (readonly [key: string, value: string])[];

export const assignmentsOf = (point: Point) => point.map(([key, value]) => `${key}=${value}`);

export const pointName = (point: Point) => assignmentsOf(point).join(' ');

/** Splits at the commas that are outside brackets and quotes. As in YAML, a quote inside a word is only a character. */
function splitValues(text: string): string[] {
	const tokens = text.match(/(?<=^|[\s,:[{])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')|./gs) ?? [];
	const values = [''];
	let depth = 0;
	for (const [index, token] of tokens.entries()) {
		if (/^["']$/.test(token) && /^$|[\s,:[{]/.test(tokens[index - 1] ?? '')) {
			throw new InputError('a quote is not closed');
		}
		if ('[{('.includes(token)) depth++;
		if (']})'.includes(token) && --depth < 0) throw new InputError(`${token} closes no bracket`);
		if (token === ',' && depth === 0) values.push('');
		else values[values.length - 1] += token;
	}
	if (depth > 0) throw new InputError('a bracket is not closed');
	return values.map(value => value.trim());
}

function parseAxis(text: string): [key: string, values: string[]] {
	const named = ({problem}: InputError) => new InputError(`cannot vary ${quoted(text)}: ${problem}`);
	return restating(named, () => {
		const [, key, list] = /^\s*([^=\s][^=]*)=(.*)$/s.exec(text) ?? [];
		if (key === undefined) throw new InputError('expected KEY=A,B…');
		const values = splitValues(list);
		if (values.includes('')) throw new InputError('a value is empty');
		const seen = new Set<string>();
		const again = values.find(value => seen.size === seen.add(value).size);
		if (again) throw new InputError(`${quoted(again)} is given twice`);
		return [key.trim(), values];
	});
}

/** Every combination of what `--vary` gives. The last key changes fastest. */
export function pointsOf(varied: readonly string[]): Point[] {
	const axes = varied.map(parseAxis);
	// Slurm's names are the same in any case, and those of queues and accounts are not.
	const keys = axes.map(([key]) => (key.includes('.') ? key : key.toLowerCase()));
	const again = axes.find((_, index) => keys.indexOf(keys[index]) < index);
	if (again) throw new InputError(`${quoted(again[0])} is varied twice: give all its values in one --vary`);
	const count = axes.reduce((product, [, values]) => product * values.length, 1);
	if (count > MAX_POINTS) {
		throw new InputError(`that makes ${formatCount(count)} points, and the limit is ${formatCount(MAX_POINTS)}`);
	}
	return axes.reduce<Point[]>(
		(points, [key, values]) => points.flatMap(point => values.map((value): Point => [...point, [key, value]])),
		[[]],
	);
}
