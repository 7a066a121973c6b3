import type {Reason} from './shared/definition.js';
import {outlookText} from './shared/phrases.js';

export const unexplained: Reason = {
	nature: 'unknown',
	glyph: '·',
	legend: {
		name: 'unexplained',
		color: '#9498a0',
		meaning: 'It would have fitted; the log does not show what held it back.',
	},
	sentences: (diagnosis, setting) => [
		'There is room for it and for every job ahead of it; nothing in the log accounts for the wait.',
		diagnosis.obstacles.loggedReason && `The log's own reason is "${diagnosis.obstacles.loggedReason}".`,
		outlookText(diagnosis, setting),
	],
};
