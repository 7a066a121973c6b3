import {memo} from 'react';
import {formatCount} from '../../base/units.js';
import type {RoundRow, RoundsView} from '../../debugger/views/types.js';
import {clipWords, highlighted, type Line, type Span, spread, widthOf} from '../draw/line.js';
import {notice} from '../draw/notice.js';
import {inside, Pane, type PaneProps} from '../draw/pane.js';
import type {Tone} from '../draw/theme.js';
import {reasonTone} from './reason-tone.js';

const keywords =
	/((?<= {2})[A-Z_]{4,}$|\b(?:JOB|HOST)_[A-Z]+\b|\bCONFIG\b|\bTIMER\b|\bMISMATCH\b|\bDISPATCH\b|\bPEND\b|\bPREEMPT\b|\bRESUME\b|\bpreempt \d+|\bdispatch \d+|\bpend\b)/;

function toneOf(keyword: string): Tone {
	if (/^(dispatch 0|JOB_FINISH|TIMER)$/.test(keyword)) return 'faint';
	if (/^(MISMATCH|preempt)/i.test(keyword)) return 'bad';
	if (/^(dispatch|resume)/i.test(keyword)) return 'good';
	return /^pend/i.test(keyword) ? 'warning' : reasonTone(keyword, 'accent');
}

/** A reason at the end is kept, and a count of the rest needs no ellipsis. */
function shortened(text: string, width: number): string {
	if (widthOf(text) <= width) return text;
	const [, head, reason = ''] = /^(.*?)( {2}[A-Z_]+)?$/s.exec(text) as RegExpExecArray;
	return clipWords(head, width - reason.length).replace(/(\+[\d,]+)…$/, '$1') + reason;
}

function lineOf({rounds, text, repeats}: RoundRow, gutter: number, width: number): Line {
	const label = rounds ? `${rounds.padEnd(gutter)} ` : '  ↳ ';
	const count = repeats > 1 ? ` ×${formatCount(repeats)} identical` : '';
	const words = shortened(text, width - label.length - count.length)
		.split(keywords)
		.map((part, index): Span => [part, index % 2 ? toneOf(part) : 'plain']);
	return spread([[label, 'faint'], ...words], [[count, 'special']], width);
}

/** A narrower pane has room for only the first round of a run. */
const WIDTH_FOR_RANGES = 70;

export const RoundsPane = memo(({view, ...pane}: PaneProps & {view: RoundsView}) => {
	const inner = inside(pane.area);
	const {held, below} = view;
	const rows = view.rows.map(row =>
		inner.width < WIDTH_FOR_RANGES ? {...row, rounds: row.rounds.split('–')[0]} : row,
	);
	const gutter = Math.max(0, ...rows.map(row => row.rounds.length));
	const lines =
		rows.length === 0
			? notice(inner, 'No round has run yet.', 'Press s for one round, or n for one event.')
			: rows.map((row, place) =>
					highlighted(lineOf(row, gutter, inner.width), held?.selected === (held?.first ?? 0) + place),
				);
	const detail = held ? 'enter goes there, G follows' : below > 0 ? `${formatCount(below)} more below` : undefined;
	return <Pane {...pane} title="Rounds" detail={detail} lines={lines} scroll={held && {...held, shown: rows.length}} />;
});
