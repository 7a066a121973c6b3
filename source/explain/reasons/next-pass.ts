import type {Reason} from './shared/definition.js';

export const nextPass: Reason = {
	nature: 'turn',
	glyph: '→',
	legend: {
		name: 'next pass',
		color: '#97bbf5',
		meaning: "It could have started, but the scheduler's next pass was yet to come.",
	},
	sentences: ({nextPasses: {main, backfill}}, {clock}) => {
		const due = Object.entries({main, backfill})
			.filter(([, time]) => time !== Infinity)
			.sort(([, a], [, b]) => a - b)
			.map(([pass, time], index) => `the next ${pass} pass ${index === 0 ? 'is due ' : ''}at ${clock(time)}`);
		return [
			`It could start now, but Slurm starts jobs only in its passes${due.length > 0 ? `: ${due.join(', and ')}` : ', and none is due until something changes'}.`,
		];
	},
};
