import {reasonsByName} from '../../explain/reasons/list.js';
import type {Nature} from '../../explain/reasons/shared/definition.js';
import type {Tone} from '../draw/theme.js';

const tonesOfNatures: Record<Nature, Tone | undefined> = {
	asked: 'cool',
	room: 'warning',
	turn: 'accent',
	rule: 'special',
	stuck: 'bad',
	unknown: undefined,
};

const tonesOfStates: Record<string, Tone> = {SUSPENDED: 'warning', RUN: 'good', FAILED: 'bad', TIMEOUT: 'bad'};

const reasons = Object.entries(reasonsByName);
const tones = new Map([
	...reasons.map(([name, {nature}]) => [name, tonesOfNatures[nature]] as const),
	...Object.entries(tonesOfStates),
]);
const glyphs = new Map(reasons.map(([name, {glyph}]) => [name, glyph]));

/** The colour of a main reason or a job's state. */
export function reasonTone(reason: string, otherwise: Tone = 'faint'): Tone {
	return tones.get(reason) ?? otherwise;
}

export function reasonGlyph(reason: string): string {
	return glyphs.get(reason) ?? '·';
}
