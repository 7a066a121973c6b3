import {Phase} from '../../engine/state.js';
import {longestWaits} from '../../explain/why/longest.js';
import {suggest} from '../../explain/why/suggest.js';
import {longestLines, suggestionLines, waitLines} from '../../explain/why/text.js';
import {jobOf} from '../arguments.js';
import type {Command} from '../command.js';

export const why: Command = {
	name: 'why',
	usage: '[JOB]',
	summary: 'Why a job pends or waited, and what would have helped; with no job, the longest waits',
	examples: ['why 212'],
	group: 'Look',
	*run(debug, rest) {
		const {engine, timeline, console} = debug;
		if (!rest) {
			const {jobs, waits} = yield* longestWaits(engine.workload);
			return console.print(longestLines(jobs, waits, engine.workload.calendar));
		}
		const job = jobOf(debug, rest);
		debug.select(job);
		const wait = yield* timeline.waitOf(job, engine.state.phases[job] === Phase.Pending ? engine.now : undefined);
		console.print(waitLines(wait));
		console.print(suggestionLines(wait, yield* suggest(wait)));
	},
};
