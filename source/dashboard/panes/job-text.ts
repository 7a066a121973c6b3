import {plural} from '../../base/units.js';
import type {JobView, StretchView, WaitView} from '../../debugger/views/types.js';
import {clipWords, fit, highlighted, type Line, lineWidth, type Span, spaces, widthOf, wrap} from '../draw/line.js';
import type {Tone} from '../draw/theme.js';
import {reasonGlyph, reasonTone} from './reason-tone.js';

export type Choice = {readonly time: number} | {readonly suggestion: number};

export interface JobText {
	readonly lines: readonly Line[];
	/** What can be selected, each with its first row and the row after its last. */
	readonly choices: readonly {readonly choice: Choice; readonly start: number; readonly end: number}[];
}

/** Labelled values, as many to a row as fit. */
function factLines(facts: JobView['facts'], width: number): Line[] {
	const lines: Span[][] = [];
	for (const [indented, value] of facts) {
		const label = indented.trim();
		const [head, ...rest] = wrap(value, width - label.length - 1);
		const fact: Span[] = [[`${label} `, 'faint'], [head]];
		const last = lines.at(-1);
		if (last && lineWidth(last) + 2 + lineWidth(fact) <= width) last.push(['  '], ...fact);
		else lines.push(fact);
		for (const row of rest) lines.push([[' '.repeat(label.length + 1) + row]]);
	}
	return lines;
}

const traceTones = {heading: 'accent', success: 'good', refusal: 'warning'} as const;

/** The wait from left to right, and under it a mark where the replay stands. */
function barLines({bar: reasons, nowAt}: WaitView, width: number): Line[] {
	const bar = Array.from({length: width}, (_, cell): Span => {
		const reason = reasons[Math.floor(((cell + 0.5) * reasons.length) / width)];
		return [reasonGlyph(reason), reasonTone(reason)];
	});
	if (nowAt === undefined) return [bar];
	const cell = Math.min(width - 1, Math.floor(nowAt * width));
	return [bar, [[cell + 5 > width ? `${spaces(cell - 4)}now ↑` : `${spaces(cell)}↑ now`, 'faint']]];
}

/** Nothing, if not even the first id fits. */
function blockersIn(text: string, room: number): string {
	return room > widthOf(text.split(' ', 2).join(' ')) + 1 || room >= widthOf(text) ? clipWords(text, room) : '';
}

function stretchLines(stretches: readonly StretchView[], width: number, isWhole: (place: number) => boolean): Line[][] {
	const column = (stretch: StretchView, key: 'reason' | 'lasted' | 'began', align?: 'right') =>
		fit(stretch[key], Math.max(...stretches.map(each => widthOf(each[key]))), align);
	return stretches.map((stretch, place) => {
		const {reason, inTheWay} = stretch;
		const head: Line = [
			[`${reasonGlyph(reason)} ${column(stretch, 'reason')} `, reasonTone(reason)],
			[`${column(stretch, 'lasted', 'right')} `],
			[`from ${column(stretch, 'began')}  `, 'faint'],
		];
		if (lineWidth(head) + widthOf(inTheWay) <= width || !inTheWay || !isWhole(place))
			return [[...head, [blockersIn(inTheWay, width - lineWidth(head))]]];
		return [head, ...wrap(inTheWay, width - 2).map((row): Line => [[`  ${row}`]])];
	});
}

/** `selected` is a place among the choices. Unless it is `roomy`, there are no blank rows, and only the selected stretch is given whole. */
export function jobText(view: JobView, width: number, roomy: boolean, selected = -1): JobText {
	const {sentence, hosts, wait, facts, trace} = view;
	const lines: Line[] = [];
	const choices: JobText['choices'][number][] = [];
	const rows = (text: string, tone: Tone, hang = 0, room = width) =>
		text ? wrap(text, room, hang).map((row): Line => [[row, tone]]) : [];
	const part = (...more: Line[]) => lines.push(...(roomy && more.length > 0 ? [[]] : []), ...more);
	const offer = (choice: Choice, text: readonly Line[]) => {
		const isSelected = choices.length === selected;
		const marked = (line: Line, row: number): Line => [[isSelected && row === 0 ? '▸' : ' '], ...line];
		lines.push(...text.map((line, row) => highlighted(marked(line, row), isSelected)));
		choices.push({choice, start: lines.length - text.length, end: lines.length});
	};
	lines.push(...rows(sentence, 'strong'), ...hosts.flatMap(text => rows(text, 'plain', 2)));
	if (wait === 'working') part([['Working out its whole wait…', 'faint']]);
	else if (wait === 'when paused') part([['Pause to see its whole wait.', 'faint']]);
	else if (wait) {
		const {cause, summary, stretches, unlisted, overtaking, suggestions, nothingHelps} = wait;
		lines.push(...cause.flatMap(text => rows(text, 'plain', 2)));
		part(...rows(summary, 'focus'), ...barLines(wait, width));
		const texts = stretchLines(stretches, width - 1, place => roomy || place === selected);
		for (const [place, text] of texts.entries()) offer({time: stretches[place].from}, text);
		if (unlisted > 0) lines.push([[` and ${plural(unlisted, 'shorter stretch', 'shorter stretches')}`, 'faint']]);
		lines.push(...rows(overtaking, 'plain'));
		if (!suggestions) part([['Trying what would help…', 'faint']]);
		else if (suggestions.length === 0) part(...rows(nothingHelps, 'faint'));
		else {
			part([
				['What would help', 'focus'],
				[' · t tries the first', 'faint'],
			]);
			for (const [suggestion, text] of suggestions.entries()) offer({suggestion}, rows(text, 'good', 2, width - 1));
		}
	}
	part(...factLines(facts, width));
	if (trace.length > 0)
		lines.push([], ...trace.flatMap(([text, role]) => rows(text, role ? traceTones[role] : 'plain', 2)));
	return {lines, choices};
}
