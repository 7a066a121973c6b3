import {formatCount, formatDuration, plural} from '../../base/units.js';
import {type PlanBlock, type PlanView, planView} from '../../debugger/views/plan.js';
import {fit, type Line, type Span, spaces, widthOf} from '../draw/line.js';
import {notice} from '../draw/notice.js';
import type {Tone} from '../draw/theme.js';
import type {Sheet} from './sheet.js';

type Grid = (PlanBlock | undefined)[][];

/** Rows from the bottom up. Running jobs stand on the floor and windows and reservations hang from the ceiling, so holes lie between. */
function gridOf({slots, span, running, reserved, windows}: PlanView, width: number, height: number): Grid {
	const grid: Grid = Array.from({length: height}, () => new Array(width).fill(undefined));
	const rowOf = (level: number) => Math.round((level / slots) * height);
	const columnOf = (time: number) => Math.ceil((time / span) * width);
	for (let column = 0; column < width; column++) {
		const covers = ({from, until}: PlanBlock) => columnOf(from) <= column && column < columnOf(until);
		const placed: [block: PlanBlock, bottom: number][] = [];
		let [floor, ceiling] = [0, slots];
		for (const block of windows.filter(covers)) {
			ceiling = Math.max(0, ceiling - block.slots);
			placed.push([block, ceiling]);
		}
		for (const block of running.filter(covers)) {
			placed.push([block, floor]);
			floor += block.slots;
		}
		for (const block of reserved.filter(covers)) {
			// A job may be reserved inside a window that is for it.
			ceiling = Math.max(ceiling - block.slots, Math.min(floor, slots - block.slots));
			placed.push([block, ceiling]);
		}
		// However thin, the selected job gets a row.
		for (const [block, bottom] of placed.sort(([a], [b]) => Number(a.isSelected) - Number(b.isSelected))) {
			const first = Math.max(0, Math.min(rowOf(bottom), block.isSelected ? height - 1 : height));
			const end = Math.max(rowOf(bottom + block.slots), block.isSelected ? first + 1 : 0);
			for (let row = first; row < end; row++) grid[row][column] = block;
		}
	}
	return grid;
}

/** From the top down. A block is named in the first of its rows that has room. */
function gridLines(view: PlanView, grid: Grid): Line[] {
	const reserved = new Set(view.reserved);
	const tones = new Map<PlanBlock, Tone>();
	const named = new Set<PlanBlock>();
	const stretch = (block: PlanBlock | undefined, length: number, isTop: boolean): Span[] => {
		if (!block) return [['·'.repeat(length), 'faint']];
		const isReserved = reserved.has(block);
		const isWindow = view.windows.includes(block);
		const usual = isWindow ? 'faint' : isReserved ? 'special' : tones.size % 2 ? 'cool' : 'accent';
		const tone = tones.get(block) ?? (block.isSelected ? 'warning' : usual);
		tones.set(block, tone);
		const glyph = isWindow ? '▒' : isReserved ? '░' : isTop ? '▇' : '█';
		const full = `${block.isSelected ? '▸' : ''}${block.label}`;
		const texts = [block.hosts ? `${full} on ${block.hosts}` : full, full, full.split(' (')[0]];
		const label = named.has(block) ? '' : (texts.find(text => widthOf(text) < length) ?? '');
		if (label) named.add(block);
		return [
			[label, block.isSelected ? 'selected' : 'plain'],
			[(block.isSelected && !isReserved ? '■' : glyph).repeat(length - widthOf(label)), tone],
		];
	};
	return grid.toReversed().map((cells, row, rows) => {
		const spans: Span[] = [];
		for (let from = 0, to = 1; from < cells.length; to++) {
			if (to < cells.length && cells[to] === cells[from]) continue;
			spans.push(...stretch(cells[from], to - from, rows[row - 1]?.[from] !== cells[from]));
			from = to;
		}
		return spans;
	});
}

function timeAxis(span: number, width: number): string {
	const ticks = width >= 48 ? 4 : 2;
	const edge = (tick: number) => Math.ceil((tick * width) / ticks);
	return Array.from({length: ticks}, (_, tick) =>
		fit(`│${tick === 0 ? 'now' : `+${formatDuration((tick * span) / ticks)}`}`, edge(tick + 1) - edge(tick)),
	).join('');
}

function selectionText({running, reserved, wanted}: PlanView): string {
	const size = ({label, slots, hosts}: PlanBlock) =>
		`▸${label}: ${hosts ? `all of ${hosts}, ` : ''}${plural(slots, 'slot')}`;
	const length = ({from, until}: PlanBlock) =>
		until === Infinity ? 'with no limit' : `for ${formatDuration(until - from)}`;
	const run = running.find(({isSelected}) => isSelected);
	const reservation = reserved.find(({isSelected}) => isSelected);
	if (run) return `${size(run)}, running ${length(run)}${run.until === Infinity ? '' : ' more at most'}`;
	if (reservation) return `${size(reservation)} ${length(reservation)}, in ${formatDuration(reservation.from)}`;
	return wanted ? `${size(wanted)} ${length(wanted)}, not reserved` : '';
}

function planLines(view: PlanView, width: number, height: number): Line[] {
	const top = formatCount(view.slots);
	const across = Math.max(1, width - top.length - 1);
	const key: Line = [
		['▇', 'accent'],
		[' running  ', 'faint'],
		['░', 'special'],
		[` reserved  ${view.windows.length > 0 ? '▒ window  ' : ''}· free`, 'faint'],
	];
	const footing = [[[selectionText(view)]] satisfies Line, key].slice(0, Math.max(0, height - 5));
	const rows = gridLines(view, gridOf(view, across, Math.max(1, height - 1 - footing.length)));
	const scale = (row: number) => (row === 0 ? top : row === rows.length - 1 ? '0' : '');
	return [
		...rows.map((line, row): Line => [[`${fit(scale(row), top.length, 'right')} `, 'faint'], ...line]),
		[[spaces(top.length + 1) + timeAxis(view.span, across), 'faint']],
		...footing,
	];
}

export const plan: Sheet = {
	key: 'p',
	title: 'Plan',
	does: 'show the plan: jobs against time',
	rank: 4,
	isPicture: true,
	view(scene, size, job) {
		const view = planView(scene, {job});
		const lines =
			view.running.length + view.reserved.length + view.windows.length > 0
				? planLines(view, size.width, size.height)
				: notice(size, 'Nothing runs on an open host, and nothing is reserved.', 'Press space to play.');
		const reserved = `${formatCount(view.reserved.length)}${view.isCut ? '+' : ''} reserved`;
		return {detail: `slots, if jobs last to their limits · ${reserved}`, lines};
	},
};
