import type {Size} from '../layout.js';
import {type Line, lineWidth, spaces, wrap} from './line.js';

export function centred(lines: readonly Line[], {width, height}: Size): Line[] {
	const above = Array.from({length: Math.max(0, (height - lines.length) >> 1)}, (): Line => []);
	return [...above, ...lines.map((line): Line => [[spaces((width - lineWidth(line)) >> 1)], ...line])];
}

/** What an empty pane says: how things stand, then what to press. */
export function notice(size: Size, state: string, advice: string): Line[] {
	const rows = (text: string, tone: 'plain' | 'faint') => wrap(text, size.width).map((row): Line => [[row, tone]]);
	return centred([...rows(state, 'plain'), ...rows(advice, 'faint')], size);
}
