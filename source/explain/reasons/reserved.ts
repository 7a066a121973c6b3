import {plural} from '../../base/units.js';
import {jobInProse} from '../wording.js';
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
		const {reservation: held} = diagnosis;
		const whose =
			held &&
			`${jobInProse(setting.jobs, held.job)}, which has ${plural(held.tasks, 'slot')} reserved from ${setting.clock(held.from)}`;
		return [
			`There is room now, but within its time limit it would delay ${whose ?? 'a reservation'}.`,
			outlookText(diagnosis, setting),
		];
	},
};
