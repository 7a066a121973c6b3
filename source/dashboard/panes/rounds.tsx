import {memo} from 'react';
import {formatCount} from '../../base/units.js';
import {type LogLine, plainText, type Role} from '../../debugger/log-text.js';
import type {RoundRow, RoundsView} from '../../debugger/views/types.js';
import {clipWords, highlighted, type Line, type Span, spread, widthOf} from '../draw/line.js';
import {notice} from '../draw/notice.js';
import {inside, Pane, type PaneProps} from '../draw/pane.js';
import type {Tone} from '../draw/theme.js';
import {reasonTone} from './reason-tone.js';

const tones: Partial<Record<Role, Tone>> = {
	event: 'accent',
	routine: 'faint',
	start: 'good',
	preemption: 'bad',
	pend: 'warning',
	mismatch: 'bad',
};

const spanOf = ([text, role]: LogLine[number]): Span => [
	text,
	role ? (tones[role] ?? reasonTone(role, 'accent')) : 'plain',
];

/** Cuts between words, but keeps a reason or a mismatch at the end, and the gap before it. */
function shortened(line: LogLine, width: number): LogLine {
	if (widthOf(plainText(line)) <= width) return line;
	const tail = line.at(-1)?.[1] ? line.slice(-2) : [];
	const head = line.slice(0, line.length - tail.length);
	// A count of the rest, such as +12, needs no ellipsis.
	const cut = clipWords(plainText(head), width - plainText(tail).length).replace(/(\+[\d,]+)…$/, '$1');
	const whole = head.filter((_, index) => cut.startsWith(plainText(head.slice(0, index + 1))));
	return [...whole, [cut.slice(plainText(whole).length)], ...tail];
}

function lineOf({rounds, line, repeats}: RoundRow, gutter: number, width: number): Line {
	const label = rounds ? `${rounds.padEnd(gutter)} ` : '  ↳ ';
	const count = repeats > 1 ? ` ×${formatCount(repeats)} identical` : '';
	const words = shortened(line, width - label.length - count.length).map(spanOf);
	return spread([[label, 'faint'], ...words], [[count, 'special']], width);
}

/** A narrower pane has room for only the first round of a run. */
const WIDTH_FOR_RANGES = 70;

export const RoundsPane = memo(({view, ...pane}: PaneProps & {view: RoundsView}) => {
	const inner = inside(pane.area);
	const {scrolled, below} = view;
	const rows = view.rows.map(row =>
		inner.width < WIDTH_FOR_RANGES ? {...row, rounds: row.rounds && String(row.round)} : row,
	);
	const gutter = Math.max(0, ...rows.map(row => row.rounds.length));
	const lines =
		rows.length === 0
			? notice(inner, 'No round has run yet.', 'Press s for one round, or n for one event.')
			: rows.map((row, place) =>
					highlighted(lineOf(row, gutter, inner.width), scrolled?.selected === (scrolled?.first ?? 0) + place),
				);
	const detail = scrolled ? 'enter goes there, G follows' : below > 0 ? `${formatCount(below)} more below` : undefined;
	return (
		<Pane
			{...pane}
			title="Rounds"
			detail={detail}
			lines={lines}
			scroll={scrolled && {...scrolled, shown: rows.length}}
		/>
	);
});
