import {excessText} from '../cap-text.js';
import type {Reason} from './shared/definition.js';
import {someJobs} from './shared/phrases.js';

export const limit: Reason = {
	nature: 'rule',
	glyph: '‖',
	legend: {name: 'site limit', color: '#ff725c', meaning: 'Its user, account or queue had reached a limit.'},
	sentences: ({obstacles: {excess, awaited}}, {jobs}) => [
		excess ? excessText(excess) : '',
		excess?.cap.isRunMinutes ? 'What is in use falls as the running jobs near their time limits.' : '',
		awaited.length > 0 ? `It waits for ${someJobs(jobs, awaited)} to end.` : '',
	],
};
