import type {Reason} from './shared/definition.js';

export const beginTime: Reason = {
	nature: 'asked',
	glyph: '·',
	legend: {name: 'not yet eligible', color: '#97bbf5', meaning: 'It was not allowed to start before a later time.'},
	sentences: ({obstacles: {begin, isRequeued, closedWindow}}, {clock}) => {
		if (closedWindow)
			return [`It runs in reservation ${closedWindow.name}, which begins at ${clock(closedWindow.from)}.`];
		return [`It ${isRequeued ? 'was requeued, and may not begin again' : 'may not begin'} before ${clock(begin)}.`];
	},
};
