import * as yaml from 'js-yaml';
import {InputError} from '../../base/errors.js';
import {lineBreak} from '../../io/lines.js';
import {MAX_TEXT_MB} from '../../io/text-file.js';
import type {Path} from './entry-error.js';

const {types} = yaml as unknown as {types: Record<'null' | 'merge', yaml.Type>};
/** Every value stays text until its key says what it is, so that `007` and `1e3` survive as ids. */
const schema = yaml.FAILSAFE_SCHEMA.extend({implicit: [types.null, types.merge]});
const options = {schema, maxTotalMergeKeys: 5_000_000};

/** Common causes of a syntax error, which the parser's own words do not name. */
const slips = [
	[/\u00a0/, '; here or just above is a no-break space where a plain one belongs'],
	[/^```/, '; remove the ``` lines'],
	[/[{[,]\s*\w+:\s+[^\s"',{[]+\[/, '; inside {…}, a value with brackets needs quotes'],
] as const;

const MAX_DEPTH = 100;
const MAX_EXPANDED_MB = 2 * MAX_TEXT_MB;

/** A few lines of aliases can stand for a document of any size, or for one without end. */
function checkAliases(document: unknown): void {
	const known = new Map<object, {length: number; depth: number}>();
	function measure(value: unknown, above: number): {length: number; depth: number} {
		if (typeof value !== 'object' || value === null) return {length: String(value ?? '').length + 1, depth: 0};
		const seen = known.get(value);
		if (above + (seen?.depth ?? 0) > MAX_DEPTH)
			throw new InputError(`an alias holds itself, or aliases nest more than ${MAX_DEPTH} deep, which is the limit`);
		if (seen) return seen;
		const size = {length: 1, depth: 1};
		for (const child of Object.values(value)) {
			const {length, depth} = measure(child, above + 1);
			size.length += length;
			size.depth = Math.max(size.depth, depth + 1);
		}
		if (size.length > MAX_EXPANDED_MB * 2 ** 20)
			throw new InputError(`with its aliases written out it is larger than ${MAX_EXPANDED_MB} MB, which is the limit`);
		known.set(value, size);
		return size;
	}
	measure(document, 0);
}

export function parseYaml(text: string): unknown {
	let documents: unknown[];
	try {
		documents = yaml.loadAll(text, null, options).filter(document => document !== null);
	} catch (error) {
		if (!(error instanceof yaml.YAMLException)) throw error;
		const index = error.mark?.line ?? 0;
		// The parser often notices a slip only on the line after it.
		const nearby = text.split(lineBreak, index + 1).slice(-2);
		const hint = slips.find(([pattern]) => nearby.some(line => pattern.test(line)))?.[1] ?? '';
		throw new InputError(`bad YAML: ${error.reason}${hint}`, {line: index + 1});
	}
	if (documents.length > 1) throw new InputError(`expected one YAML document, found ${documents.length}`);
	if (/&[^\s&]/.test(text) && /\*[^\s\]]/.test(text)) checkAliases(documents[0]);
	return documents[0];
}

interface Node {
	readonly value: unknown;
	/** From 1: where a scalar ends, or where the first scalar in a collection does. */
	readonly line: number;
	/** A list's items, or a mapping's keys and values in turn. */
	readonly children: readonly Node[];
}

const leaf: readonly Node[] = [];

/** What cannot be on the way to `path` is left without its children, which would take more memory than the jobs. */
function treeOf(text: string, path: Path): Node | undefined {
	const steps = new Set<unknown>(path.flatMap(step => [step, Number(step)]));
	const open: Node[][] = [[]];
	const listener = (event: yaml.EventType, {result, line}: yaml.State) => {
		if (event === 'open') return void open.push([]);
		const children = open.pop() as Node[];
		// The parser opens a node to try it as a key, and then again for the same value.
		const isWrapper = children.length === 1 && children[0].value === result;
		const node = isWrapper ? children[0] : {value: result, line: children[0]?.line ?? line + 1, children};
		const siblings = open[open.length - 1];
		const mayLead =
			open.length === 1 || siblings.length === 0 || steps.has(siblings.length) || steps.has(siblings.at(-1)?.value);
		siblings.push(mayLead ? node : {...node, children: leaf});
	};
	yaml.loadAll(text, null, {...options, listener});
	return open[0].find(node => node.value !== null);
}

/** The line of the value at `path`, or of its nearest ancestor. It parses again, which only an error pays for. */
export function lineOf(text: string, path: Path): number {
	let node = treeOf(text, path);
	let line = node?.line ?? 1;
	for (const step of path) {
		const children = node?.children ?? [];
		const isList = Array.isArray(node?.value);
		const at = isList ? Number(step) : children.findIndex((child, index) => index % 2 === 0 && child.value === step);
		if (!children[at]) break;
		line = Math.max(line, children[at].line);
		node = children[isList ? at : at + 1];
	}
	return line;
}
