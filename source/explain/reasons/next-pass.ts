import type {Reason} from './shared/definition.js';

export const nextPass: Reason = {
	nature: 'turn',
	glyph: '→',
	legend: {
		name: 'next pass',
		color: '#97bbf5',
		meaning: "It could have started, but the scheduler's next pass was yet to come.",
	},
	sentences: ({nextPass: time}, {clock}) => [
		`It could start now, but Slurm starts jobs only in its passes. The next that is sure to reach it is at ${clock(time)}.`,
	],
};
