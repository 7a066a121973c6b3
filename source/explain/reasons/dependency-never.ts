import type {Reason} from './shared/definition.js';
import {someJobs} from './shared/phrases.js';

export const dependencyNever: Reason = {
	nature: 'stuck',
	glyph: '×',
	legend: {
		name: 'failed dependency',
		color: '#5b2a86',
		meaning: 'What it depended on could no longer happen.',
	},
	sentences: ({obstacles}, {jobs}) => [
		`Can never start. It depends on ${obstacles.depends}, which can no longer hold${obstacles.awaited.length > 0 ? ` after how ${someJobs(jobs, obstacles.awaited)} ended` : ''}.`,
	],
};
