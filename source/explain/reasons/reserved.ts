import {plural} from '../../base/units.js';
import type {Diagnosis} from '../../model/diagnosis.js';
import {briefly, jobInProse} from '../wording.js';
import type {Reason} from './shared/definition.js';
import {outlookText} from './shared/phrases.js';

export const reserved: Reason = {
	nature: 'rule',
	glyph: '━',
	legend: {
		name: 'room reserved',
		color: '#efb118',
		meaning: 'There was room, but it was being kept for a job ahead.',
	},
	sentences: (diagnosis, setting) => {
		const {job, from, tasks} = diagnosis.reservation as NonNullable<Diagnosis['reservation']>;
		const {kept} = diagnosis;
		const what = kept ? `all of ${briefly(kept.hosts)}` : plural(tasks, 'slot');
		const rounded = kept && kept.from < from ? ` (${setting.clock(kept.from)} by bf_resolution)` : '';
		const whose = `${jobInProse(setting.jobs, job)}, which has ${what} reserved from ${setting.clock(from)}${rounded}`;
		return [
			job === diagnosis.job
				? 'There is room now, but it keeps the start that it was promised until something ends or changes.'
				: `There is room now, but within its time limit it would delay ${whose}.`,
			outlookText(diagnosis, setting),
		];
	},
};
