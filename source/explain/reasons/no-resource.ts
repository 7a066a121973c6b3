import type {Reason} from './shared/definition.js';
import {outlookText} from './shared/phrases.js';
import {shortfallText} from './shared/shortfall-text.js';

export const noResource: Reason = {
	nature: 'room',
	glyph: '■',
	legend: {
		name: 'no room',
		color: '#4269d0',
		meaning: 'Running jobs held the slots, memory or GPUs that it needed.',
	},
	sentences: (diagnosis, setting) => [shortfallText(diagnosis), outlookText(diagnosis, setting)],
};
