import {formatCount} from '../../base/units.js';
import {HostState} from '../../debugger/views/host-state.js';
import type {HostGroupView, HostMarks, HostsView} from '../../debugger/views/hosts.js';
import {bar, heatCell} from '../draw/charts.js';
import {clipName, fit, inRows, type Line, lineWidth, type Span, widthOf} from '../draw/line.js';
import type {Tone} from '../draw/theme.js';

const loadTone = (share: number): Tone => (share >= 1 ? 'good' : 'warning');

const looks: Record<HostState, {glyph: string; tone: Tone; word: string}> = {
	[HostState.Idle]: {glyph: '·', tone: 'faint', word: 'idle'},
	[HostState.Busy]: {glyph: '▇', tone: 'good', word: 'busy'},
	[HostState.Stranded]: {glyph: '!', tone: 'bad', word: 'stranded'},
	[HostState.Held]: {glyph: '░', tone: 'special', word: 'held'},
	[HostState.InWindow]: {glyph: '▒', tone: 'cool', word: 'in a window'},
	[HostState.Closed]: {glyph: '×', tone: 'bad', word: 'closed'},
};
const lookOf = (state: HostState) => looks[state];
const MARK = '*';

function signOf(isMarked: boolean, hasCursor: boolean): Span {
	return [hasCursor ? '▸' : isMarked ? MARK : ' ', 'focus'];
}

function hostBar(state: HostState, share: number, width: number): Line {
	const {glyph, tone} = looks[state];
	if (state === HostState.Closed) return bar(share, width, tone, glyph, glyph);
	if (state <= HostState.Busy) return bar(share, width, loadTone(share));
	const [[busy]] = bar(share, width, tone);
	const full = Math.min(busy.length, width - 1);
	return [
		[busy.slice(0, full), loadTone(share)],
		[glyph.repeat(width - full), tone],
	];
}

/** A bar for each host, in columns, if they fit. */
function hostBars(view: HostsView, width: number, height: number): Line[] | undefined {
	const {names, slots, used, states, marks, cursor} = view;
	if (names.length === 0) return undefined;
	const across = Math.ceil(names.length / height);
	const down = Math.ceil(names.length / across);
	const nameWidth = Math.min(16, Math.max(...names.map(widthOf)));
	const room = Math.floor((width + 1) / across) - 2 - nameWidth - 1;
	if (room < 4) return undefined;
	const digits = formatCount(Math.max(...slots)).length;
	const countWidth = room >= 2 * digits + 8 ? 2 * digits + 2 : 0;
	const cell = (host: number): Line => [
		signOf(!!marks?.hosts?.[host], cursor?.host === host),
		[
			fit(clipName(names[host], nameWidth), nameWidth),
			cursor?.host === host ? 'selected' : used[host] > 0 ? 'plain' : 'faint',
		],
		[' '],
		...hostBar(states[host], used[host] / slots[host], room - countWidth),
		[`${fit(`${formatCount(used[host])}/${formatCount(slots[host])}`, countWidth, 'right')} `, 'faint'],
	];
	return Array.from({length: down}, (_, row) =>
		Array.from({length: across}, (_, column) => column * down + row)
			.filter(host => host < names.length)
			.flatMap(host => cell(host).map(([text, tone]): Span => [text, tone, host])),
	);
}

/** Rows of `across` cells, `size` wide, for `each` hosts apiece. A star would hide the map, so unmarked cells are dimmed. */
function heatRows(view: HostsView, {from, to}: HostGroupView, each: number, across: number, size: number): Line[] {
	const {slots, used, states, marks, cursor} = view;
	const cells: Line[] = [];
	for (let start = from; start < to; start += each) {
		const end = Math.min(to, start + each);
		let [busy, all, state, isMarked] = [0, 0, HostState.Idle, false];
		for (let host = start; host < end; host++) {
			busy += used[host];
			all += slots[host];
			state = Math.max(state, states[host]);
			isMarked ||= !!marks?.hosts?.[host];
		}
		const {glyph, tone} =
			state === HostState.Busy ? {glyph: heatCell(busy / all), tone: loadTone(busy / all)} : looks[state];
		const hasCursor = !!cursor && start <= cursor.host && cursor.host < end;
		const shown = !marks?.hosts ? tone : !isMarked ? 'faint' : tone === 'faint' ? 'strong' : tone;
		if (size > 1)
			cells.push([
				[hasCursor ? '▸' : ' ', 'focus', start],
				[glyph.repeat(size - 1), shown, start],
			]);
		else cells.push([hasCursor ? ['▸', 'selected', start] : [glyph, shown, start]]);
	}
	return inRows(cells, across);
}

/** A cell for each host, under its group's name if there is room for that, or else a cell for several. */
function heatMap(view: HostsView, width: number, height: number): Line[] {
	const widestName = view.groups.reduce((most, {name}) => Math.max(most, widthOf(name)), 0);
	const labelWidth = Math.min(width >> 1, widestName) + 1;
	for (const size of [3, 2, 1]) {
		const across = Math.floor((width - labelWidth) / size);
		const rowCount = view.groups.reduce((rows, {from, to}) => rows + Math.ceil((to - from) / across), 0);
		if (rowCount > (size === 3 ? height / 2 : height)) continue;
		return view.groups.flatMap(group =>
			heatRows(view, group, 1, across, size).map(
				(row, index): Line => [[`${fit(index === 0 ? group.name : '', labelWidth - 1)} `, 'faint'], ...row],
			),
		);
	}
	const count = view.slots.length;
	const all = {name: '', from: 0, to: count};
	if (count <= width * height || height === 1) return heatRows(view, all, Math.ceil(count / width / height), width, 1);
	const each = Math.ceil(count / width / (height - 1));
	return [...heatRows(view, all, each, width, 1), [[`each cell is ${formatCount(each)} hosts`, 'faint']]];
}

/** How many hosts are in each state, with its glyph, in as many rows as that takes. */
function legend({states}: HostsView, width: number): Line[] {
	const counts = Object.values(looks).map(() => 0);
	for (const state of states) counts[state]++;
	const rows: Span[][] = [[]];
	for (const [state, count] of counts.entries()) {
		if (count === 0) continue;
		const {glyph, tone, word} = lookOf(state);
		const item: Line = [
			[glyph, tone],
			[` ${formatCount(count)} ${word}  `, 'faint'],
		];
		if (lineWidth(rows[rows.length - 1]) + lineWidth(item) - 2 > width) rows.push([]);
		rows[rows.length - 1].push(...item);
	}
	return rows;
}

function marksLine({lead, where, hosts}: HostMarks, isStarred: boolean): Line {
	if (hosts && !isStarred) return [[`undimmed: ${lead} ${where}`, 'faint']];
	return [
		[hosts ? `${MARK} ` : '', 'focus'],
		[`${lead} ${where}`, 'faint'],
	];
}

function captions(view: HostsView, width: number, isStarred: boolean): Line[] {
	const {cursor, marks, states} = view;
	const lines: Line[] = [];
	if (cursor)
		lines.push([signOf(false, true), [`${cursor.name} ${lookOf(states[cursor.host]).word}  `, 'strong'], [cursor.use]]);
	lines.push(...legend(view, width));
	if (marks) lines.push(marksLine(marks, isStarred));
	return lines;
}

/** Every host, and what the signs mean, in at most `height` rows. */
export function hostMap(view: HostsView, width: number, height: number): Line[] {
	const below = (isStarred: boolean) =>
		captions(view, width, isStarred).slice(0, Math.max(Math.sign(height - 1), height - 3));
	const starred = below(true);
	const bars = hostBars(view, width, height - starred.length);
	return bars ? [...bars, ...starred] : [...heatMap(view, width, height - starred.length), ...below(false)];
}
