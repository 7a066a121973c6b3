import {plural} from '../../base/units.js';
import type {Reason} from './shared/definition.js';

export const arrayThrottle: Reason = {
	nature: 'rule',
	glyph: '%',
	legend: {
		name: 'array throttle',
		color: '#ff8ab7',
		meaning: 'Its array was running as many elements as it allowed.',
	},
	sentences: ({obstacles: {throttle}}) => [
		`Its array may run ${plural(throttle, 'element')} at a time, and ${throttle === 1 ? 'one is' : 'that many are'} running.`,
	],
};
