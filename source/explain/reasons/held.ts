import type {Reason} from './shared/definition.js';

export const held: Reason = {
	nature: 'asked',
	glyph: '·',
	legend: {name: 'held', color: '#3ca951', meaning: 'A user or an administrator had put it on hold.'},
	sentences: () => ['On hold until it is released.'],
};
