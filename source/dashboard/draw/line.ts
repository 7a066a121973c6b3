import sliceAnsi from 'slice-ansi';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import {printable} from '../../base/text.js';
import {type Theme, type Tone, toAscii} from './theme.js';
import {narrow} from './width.js';

/** `target` is what a click on it means. */
export type Span = readonly [text: string, tone?: Tone, target?: string | number];
/** A row of the screen before it is painted. Its text is not trusted. */
export type Line = readonly Span[];

export function widthOf(text: string): number {
	return narrow.test(text) ? text.length : stringWidth(printable(text));
}

export function lineWidth(line: Line): number {
	return line.reduce((sum, [text]) => sum + widthOf(text), 0);
}

export function targetAt(line: Line, column: number): Span[2] {
	let end = 0;
	for (const [text, , target] of line) {
		end += widthOf(text);
		if (column < end) return target;
	}
	return undefined;
}

export const spaces = (count: number) => ' '.repeat(Math.max(0, count));

/** `text` in at most `width` columns, with an ellipsis if it was cut. */
export function clip(text: string, width: number): string {
	if (width <= 0) return '';
	if (narrow.test(text)) return text.trimEnd().length <= width ? text.slice(0, width) : `${text.slice(0, width - 1)}…`;
	const safe = printable(text);
	return stringWidth(safe) <= width ? safe : `${sliceAnsi(safe, 0, width - 1)}…`;
}

/** As `clip`, but between words: half a number would mislead. */
export function clipWords(text: string, width: number): string {
	const cut = clip(text, width);
	const whole = cut.replace(/,? +\S*…$/, '…');
	return widthOf(text) > width && whole.includes(' ') ? whole : cut;
}

/** As `clip`, but it keeps a number at the end, which is what tells hosts apart. */
export function clipName(name: string, width: number): string {
	const number = /\d*$/.exec(name.slice(-(width >> 1)))?.[0] ?? '';
	return clip(name.slice(0, name.length - number.length), width - number.length) + number;
}

/** `text` in exactly `width` columns. */
export function fit(text: string, width: number, align: 'left' | 'right' = 'left'): string {
	const kept = clip(text, width);
	const gap = spaces(width - widthOf(kept));
	return align === 'left' ? kept + gap : gap + kept;
}

/** `line` in exactly `width` columns. */
export function fitLine(line: Line, width: number): Line {
	const spans: Span[] = [];
	let room = width;
	for (const [text, tone] of line) {
		const kept = clip(text, room);
		spans.push([kept, tone]);
		room -= widthOf(kept);
	}
	return [...spans, [spaces(room)]];
}

/** `left` and `right` at the two ends of `width` columns. `left` gives way. */
export function spread(left: Line, right: Line, width: number): Line {
	return [...fitLine(left, width - lineWidth(right)), ...right];
}

/** Lays cells side by side, `across` to a row. */
export const inRows = (cells: readonly Line[], across: number): Line[] =>
	Array.from({length: Math.ceil(cells.length / across)}, (_, row) =>
		cells.slice(row * across, (row + 1) * across).flat(),
	);

export function highlighted(line: Line, isSelected: boolean): Line {
	return isSelected ? line.map(([text]) => [text, 'selected']) : line;
}

/** Breaks `text` between words. Later rows keep its indentation, and `hang` columns more. */
export function wrap(text: string, width: number, hang = 0): string[] {
	if (widthOf(text) <= width) return [text];
	const indent = Math.min(text.length - text.trimStart().length, width >> 2);
	const rows = wrapAnsi(printable(text.trim()), Math.max(1, width - indent - hang), {hard: true}).split('\n');
	return rows.map((row, index) => spaces(index === 0 ? indent : indent + hang) + row);
}

const NARROWEST_COLUMN = 22;

/** As `wrap`, but a row of a table goes on under its last column, if that leaves room. */
export function wrapRow(text: string, width: number): string[] {
	if (widthOf(text) <= width) return [text];
	const [, head, last] = /^(.*\S {2,})(\S.*)$/s.exec(text) ?? [];
	if (!head || width - widthOf(head) < NARROWEST_COLUMN) return wrap(text, width, 2);
	return wrap(last, width - widthOf(head)).map((row, index) => (index === 0 ? head : spaces(widthOf(head))) + row);
}

/** The one way to the terminal: exactly `width` columns, with no escape sequences but the theme's. */
export function paint(line: Line, width: number, theme: Theme): string {
	const shown = theme.ascii ? line.map(([text, tone]): Span => [asciiOfSameWidth(text), tone]) : line;
	let painted = '';
	let run = '';
	let runTone: Tone = 'plain';
	for (const [text, tone = 'plain'] of fitLine(shown, width)) {
		if (tone !== runTone && text !== '') {
			painted += theme.tones[runTone](run);
			run = '';
			runTone = tone;
		}
		run += text;
	}
	return painted + theme.tones[runTone](run);
}

function asciiOfSameWidth(text: string): string {
	return toAscii(printable(text)).padEnd(widthOf(text)).slice(0, widthOf(text));
}
