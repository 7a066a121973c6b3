import {didYouMean} from '../base/nearest.js';
import {formatCount, isSized, pastLimit, typedDuration, typedSize} from '../base/units.js';
import {MAX_TASKS} from '../model/job-builder.js';
import {readExpression} from './expression.js';
import {Scanner} from './scanner.js';
import type {Expression, Request, RequestPart, Span, Usage} from './syntax.js';

const MAX_LENGTH = 10_000;
const resourceName = /[\p{L}_][\p{L}\p{N}_.-]*/uy;
const amountText = /[\w.]+/y;
const sectionStart = /[A-Za-z]+\s*\[/y;
const partStart = /\d+\s*\*\s*\{|\{/y;
const separator = /[:,]/y;

interface Draft {
	select?: Expression;
	order: RequestPart['order'][number][];
	usage: Usage[];
	span?: Span;
	same: string[];
}

/** Takes the next word if `convert` can make something of it. */
function readValue<T>(scanner: Scanner, pattern: RegExp, what: string, convert: (text: string) => T | undefined): T {
	const value = scanner.converted(pattern, convert) ?? scanner.expected(what);
	scanner.take(pattern);
	return value;
}

function readChoice<Choice extends string>(scanner: Scanner, choices: readonly Choice[]): Choice {
	const word = scanner.peek(resourceName) ?? '';
	const choice = choices.find(known => known === word);
	if (!choice) scanner.expected(`${choices.slice(0, -1).join(', ')} or ${choices.at(-1)}`, didYouMean(word, choices));
	scanner.advance(word.length);
	return choice;
}

function readWhole(scanner: Scanner, least: number): number {
	return readValue(scanner, amountText, least ? 'a whole number above 0' : 'a whole number', text => {
		if (!/^\d+$/.test(text) || Number(text) < least) return undefined;
		if (Number(text) > MAX_TASKS) throw pastLimit(text, formatCount(MAX_TASKS));
		return Number(text);
	});
}

function readSelect(scanner: Scanner, draft: Draft): void {
	const right = readExpression(scanner, {sizes: true});
	draft.select = draft.select ? {kind: 'binary', operator: '&&', left: draft.select, right} : right;
}

function readOrder(scanner: Scanner, draft: Draft): void {
	do {
		const leastFirst = scanner.take('-') !== undefined;
		draft.order.push({resource: scanner.need(resourceName, 'a resource name'), leastFirst});
	} while (scanner.take(separator));
}

function readDuration(scanner: Scanner): number {
	return readValue(scanner, /(?:\d+-)?\d+(?::\d+)+|[\w.-]+/y, 'a duration above 0, such as 10m', text => {
		// A bare number is minutes, as in LSF.
		return typedDuration(/^[\d.]+$/.test(text) ? `${text}m` : text) || undefined;
	});
}

function readUsage(scanner: Scanner, draft: Draft): void {
	const taken: Omit<Usage, 'duration'>[] = [];
	const {column: start} = scanner;
	let duration: number | undefined;
	do {
		const {column} = scanner;
		const resource = scanner.need(resourceName, 'a resource name');
		const repeated = [...draft.usage, ...taken].some(usage => usage.resource === resource);
		if (repeated || (resource === 'duration' && duration)) scanner.fail(`expected ${resource} only once`, column);
		if (resource === 'slots') scanner.fail("expected a resource other than slots, which the job's tasks set", column);
		scanner.need('=');
		if (resource === 'duration') {
			duration = readDuration(scanner);
			continue;
		}
		const amount = isSized(resource)
			? readValue(scanner, amountText, 'a size such as 4G', typedSize)
			: readWhole(scanner, 0);
		const per = scanner.take('/') ? {per: readChoice(scanner, ['task', 'host', 'job'])} : {};
		taken.push({resource, amount, ...per});
	} while (scanner.take(separator));
	if (taken.length === 0) scanner.fail('expected a resource for the duration to apply to', start);
	for (const usage of taken) draft.usage.push({...usage, duration: duration ?? Number.POSITIVE_INFINITY});
}

function readSpan(scanner: Scanner, draft: Draft): void {
	if (draft.span) scanner.fail('expected only one span[]');
	const kind = readChoice(scanner, ['hosts', 'ptile', 'block', 'balanced', 'pack']);
	if (kind === 'balanced' || kind === 'pack') {
		draft.span = {kind};
		return;
	}
	scanner.need('=');
	draft.span = {kind, size: readWhole(scanner, 1)};
}

function readSame(scanner: Scanner, draft: Draft): void {
	do draft.same.push(scanner.need(resourceName, 'an attribute name'));
	while (scanner.take(separator));
}

const sections = {
	select: {read: readSelect, next: 'an operator or "]"'},
	order: {read: readOrder, next: '":" or "]"'},
	rusage: {read: readUsage, next: '":" or "]"'},
	span: {read: readSpan, next: '"]"'},
	same: {read: readSame, next: '":" or "]"'},
};
const sectionNames = Object.keys(sections) as (keyof typeof sections)[];

function readSections(scanner: Scanner): RequestPart {
	const draft: Draft = {order: [], usage: [], same: []};
	const atPartEnd = () => scanner.atEnd || scanner.peek('}');
	const atSection = () => scanner.peek(sectionStart) || sectionNames.some(name => name === scanner.peek(resourceName));
	if (!atPartEnd() && !atSection()) readSelect(scanner, draft);
	while (!atPartEnd()) {
		const {read, next} = sections[readChoice(scanner, sectionNames)];
		scanner.need('[');
		if (!scanner.peek(']')) read(scanner, draft);
		scanner.need(']', next);
	}
	return draft;
}

/** `N*{…} + {…}`. Braces around a whole sum, as LSF writes an alternative of compounds, only group it. */
function readSum(scanner: Scanner, grouped = false): RequestPart[] {
	const parts: RequestPart[] = [];
	do {
		const count = scanner.peek(/\d/y) ? readWhole(scanner, 1) : undefined;
		if (count) scanner.need('*');
		scanner.need('{');
		if (!count && !grouped && scanner.peek(partStart)) parts.push(...readSum(scanner, true));
		else parts.push({...(count && {count}), ...readSections(scanner)});
		scanner.need('}');
	} while (scanner.take('+'));
	return parts;
}

/** LSF's resource requirement language. */
export function parseRequest(text: string): Request {
	const scanner = new Scanner(text);
	if (text.length > MAX_LENGTH) scanner.fail(`expected at most ${MAX_LENGTH} characters`, MAX_LENGTH + 1);
	if (!scanner.peek(partStart)) {
		const part = readSections(scanner);
		if (!scanner.atEnd) scanner.expected('a section such as select[…]');
		return {kind: 'single', options: [[part]]};
	}
	const options = [readSum(scanner)];
	while (scanner.take('||')) options.push(readSum(scanner));
	if (!scanner.atEnd) scanner.expected('"+" or "||"');
	if (options.length > 1) return {kind: 'alternative', options};
	return {kind: options[0].length > 1 || options[0][0].count ? 'compound' : 'single', options};
}
