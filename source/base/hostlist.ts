import {InputError} from './errors.js';
import {quoted} from './text.js';
import {formatCount} from './units.js';

export const MAX_HOSTS = 1_000_000;
const MAX_NAME_LENGTH = 255;

interface Run {
	readonly first: number;
	readonly last: number;
	readonly width: number;
}

/** One name with brackets: literal text and lists of runs, in turn. */
type Pattern = (string | Run[])[];

function refuse(text: string, problem: string): never {
	throw new InputError(`host list ${quoted(text)}: ${problem}`);
}

function parseRun(run: string, text: string): Run {
	const match = /^(\d{1,15})(?:-(\d{1,15}))?$/.exec(run.trim());
	if (!match) refuse(text, 'expected numbers or ranges in the brackets, such as [01-16,20]');
	const [, first, last = first] = match;
	if (Number(last) < Number(first)) refuse(text, `the range ${match[0]} runs backwards`);
	return {first: Number(first), last: Number(last), width: first.length};
}

function parsePatterns(text: string): Pattern[] {
	const patterns: Pattern[] = [[]];
	for (const [token, runs] of text.matchAll(/\[([^[\]]*)\]|[\s,]+|[^\s,[\]]+|[[\]]/g)) {
		const pattern = patterns[patterns.length - 1];
		if (runs !== undefined) pattern.push(runs.split(',').map(run => parseRun(run, text)));
		else if (token === '[' || token === ']') refuse(text, `a "${token}" has no partner`);
		else if (/^[\s,]/.test(token)) patterns.push([]);
		else if (/[:\p{C}]/u.test(token)) refuse(text, 'a host name cannot hold a colon or a control character');
		else pattern.push(token);
	}
	const named = patterns.filter(pattern => pattern.length > 0);
	if (named.length === 0) refuse(text, 'expected a host name');
	return named;
}

function checkedCount(patterns: readonly Pattern[], text: string): number {
	let total = 0;
	for (const pattern of patterns) {
		let count = 1;
		let length = 0;
		for (const piece of pattern) {
			length += typeof piece === 'string' ? piece.length : piece[0].width;
			if (typeof piece !== 'string') count *= piece.reduce((sum, run) => sum + run.last - run.first + 1, 0);
		}
		if (length > MAX_NAME_LENGTH) refuse(text, `a name is longer than ${MAX_NAME_LENGTH} characters`);
		total += count;
	}
	if (total > MAX_HOSTS) refuse(text, `more than ${formatCount(MAX_HOSTS)} hosts, which is the limit`);
	return total;
}

/** How many names a host list has, without making them. */
export function countHostList(text: string): number {
	return checkedCount(parsePatterns(text), text);
}

/** The names of `node[01-16,20],gpu[1-4]`, in order. */
export function expandHostList(text: string): string[] {
	const patterns = parsePatterns(text);
	checkedCount(patterns, text);
	return patterns.flatMap(pattern => pattern.reduce(appendPiece, ['']));
}

function appendPiece(stems: string[], piece: Pattern[number]): string[] {
	if (typeof piece === 'string') return stems.map(stem => stem + piece);
	const names: string[] = [];
	for (const stem of stems) {
		for (const {first, last, width} of piece) {
			for (let number = first; number <= last; number++) names.push(stem + String(number).padStart(width, '0'));
		}
	}
	return names;
}

/** Where the number that ends a name begins; its length if it has none. */
export function numberStart(name: string): number {
	let start = name.length;
	const earliest = Math.max(0, start - 15);
	while (start > earliest && name.charCodeAt(start - 1) >= 48 && name.charCodeAt(start - 1) <= 57) start--;
	return start;
}

/** Names are in the order of these, which is Slurm's: numbers go by value. */
export const sortKeyOf = (name: string) => name.replace(/\d+/g, digits => digits.padStart(20, '0'));

/** The inverse of `expandHostList`. Order is kept, so only neighbours with the same prefix are merged. */
export function compressHostList(names: readonly string[]): string {
	const groups: string[] = [];
	for (let index = 0; index < names.length;) {
		const groupStart = index;
		const cut = numberStart(names[index]);
		const prefix = names[index].slice(0, cut);
		const digitsAt = (at: number) =>
			at < names.length && numberStart(names[at]) === cut && names[at].startsWith(prefix) ? names[at].slice(cut) : '';
		const runs: string[] = [];
		for (let digits = digitsAt(index); digits !== '';) {
			const first = digits;
			let last: string;
			do {
				last = digits;
				digits = digitsAt(++index);
			} while (digits === String(Number(last) + 1).padStart(first.length, '0'));
			runs.push(first === last ? first : `${first}-${last}`);
		}
		if (index === groupStart) index++;
		groups.push(index - groupStart === 1 ? names[groupStart] : `${prefix}[${runs.join(',')}]`);
	}
	return groups.join(',');
}
