import {compare} from '../../analysis/compare/compare.js';
import {type Measured, measure} from '../../analysis/compare/measure.js';
import {figureLines, firstDifferenceText, gainLines, jobLines} from '../../analysis/compare/text.js';
import {type Calendar, formatTime} from '../../base/clock.js';
import {formatDuration, plural} from '../../base/units.js';
import {jobName} from '../../model/job-ids.js';
import type {Workload} from '../../model/workload.js';
import type {Command} from '../command.js';

const SHOWN = 8;
const names = {base: 'original', other: 'branch'};

/** Branches come and go, and each is compared with the same original. */
const originals = new WeakMap<Workload, Measured>();

/** The jobs that only the branch has. */
function addedLines(base: Measured, {jobs, starts}: Measured, calendar?: Calendar): string[] {
	const added = jobs.count - base.jobs.count;
	const lines = Array.from({length: Math.min(added, SHOWN)}, (_, index) => {
		const job = base.jobs.count + index;
		const wait = formatDuration(starts[job] - jobs.submit[job]);
		const fate = Number.isNaN(starts[job])
			? 'never starts'
			: `starts at ${formatTime(starts[job], calendar)}, after ${wait}`;
		return `New job ${jobName(jobs, job)} ${fate}.`;
	});
	return added > SHOWN ? [...lines, `${plural(added - SHOWN, 'more job')} left out.`] : lines;
}

export const diff: Command = {
	name: 'diff',
	usage: '',
	summary: 'Who gains and who loses on the branch, with it and the original both run to the end',
	group: 'What if',
	*run({original, engine, console}) {
		if (!original) return console.warn('there is no branch to compare: make a change first');
		const {calendar} = engine.workload;
		const {workload} = original.engine;
		const base = originals.get(workload) ?? (yield* measure(workload));
		originals.set(workload, base);
		const other = yield* measure(engine.workload);
		const comparison = compare(base, other);
		console.print([
			...figureLines(comparison, names),
			'',
			firstDifferenceText(comparison, names, calendar),
			...addedLines(base, other, calendar),
			...gainLines(comparison, names),
			...jobLines(comparison, names, calendar),
		]);
	},
};
