import type {Reason} from './shared/definition.js';
import {someJobs} from './shared/phrases.js';

export const otherPart: Reason = {
	nature: 'asked',
	glyph: '→',
	legend: {
		name: 'other part',
		color: '#a463f2',
		meaning: 'There was room for it, but not for all the parts that had to start with it.',
	},
	sentences: ({ahead}, {jobs}) => [
		`There is room for it alone, but it must start together with ${someJobs(jobs, ahead)}, and they cannot all start now.`,
	],
};
