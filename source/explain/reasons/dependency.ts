import type {Reason} from './shared/definition.js';
import {someJobs} from './shared/phrases.js';

export const dependency: Reason = {
	nature: 'asked',
	glyph: '→',
	legend: {name: 'dependency', color: '#a463f2', meaning: 'It was waiting for another job.'},
	sentences: ({obstacles}, {jobs}) => [
		`It depends on ${obstacles.depends}${obstacles.awaited.length > 0 ? `, and waits for ${someJobs(jobs, obstacles.awaited)}` : ', which does not hold yet'}.`,
	],
};
