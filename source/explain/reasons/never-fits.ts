import type {Diagnosis} from '../../model/diagnosis.js';
import {excessText} from '../cap-text.js';
import type {Reason, Setting} from './shared/definition.js';
import {shortfallText} from './shared/shortfall-text.js';

function neverText(diagnosis: Diagnosis, {clock}: Setting): string {
	const {shortfall, unknownNames} = diagnosis;
	const {closedWindow} = diagnosis.obstacles;
	if (closedWindow)
		return `It runs only in reservation ${closedWindow.name}, which ended at ${clock(closedWindow.to)}.`;
	if (diagnosis.obstacles.excess) return excessText(diagnosis.obstacles.excess);
	if (!shortfall) return 'Its span[] allows none of its task counts.';
	const isSaid = unknownNames.some(({name}) => shortfall.scope === 'select' || name === shortfall.resource);
	return isSaid ? '' : shortfallText(diagnosis);
}

export const neverFits: Reason = {
	nature: 'stuck',
	glyph: '×',
	legend: {
		name: 'could never fit',
		color: '#a3201a',
		meaning: 'It asked for more than the cluster or a limit allowed.',
	},
	sentences: (diagnosis, setting) => [
		'Can never start.',
		...diagnosis.unknownNames.map(
			({name, nearest}) => `No host has "${name}"${nearest ? `; did you mean "${nearest}"?` : '.'}`,
		),
		neverText(diagnosis, setting),
	],
};
