import type {Work} from '../base/work.js';
import type {JobRange} from '../model/events.js';
import {findJobs, jobName} from '../model/job-ids.js';
import type {Workload} from '../model/workload.js';
import {compileAgain} from './commands/stop.js';
import type {Debugger} from './debugger.js';
import {moveForward} from './mover.js';
import {Timeline} from './timeline.js';

/** A job's row in the new table, given its row in the old. */
export type Renumbering = (job: number) => number | undefined;

/** Round numbers shift when a poll reports something late, so a place is found again by its time. */
function* atTheSamePlace({engine: old}: Timeline, workload: Workload): Work<Timeline> {
	const timeline = new Timeline(workload);
	const {at, nth} = old.moment;
	if (old.round > 0) yield* moveForward(timeline, {time: at - 1});
	yield* moveForward(timeline, {position: {round: timeline.engine.round + nth, events: old.events}, time: old.now});
	return timeline;
}

/**
 * Puts a later poll of a live cluster in place of the last. A debugger that stood at the present moves on to the new
 * one, unless a breakpoint stops it; one that was stepped back stays. It must not be on a branch.
 */
export function* refresh(debug: Debugger, workload: Workload, onSwap: (rowOf: Renumbering) => void): Work {
	const {isComplete: wasAtPresent, workload: old} = debug.engine;
	const rowOf: Renumbering = job => findJobs(workload.jobs, jobName(old.jobs, job)).at(-1)?.[0];
	const rowsOf = ([from, to]: JobRange) => Array.from({length: to - from}, (_, offset) => rowOf(from + offset) ?? []);
	const {tracing, breakpoints} = debug;
	debug.timeline = yield* atTheSamePlace(debug.timeline, workload);
	if (debug.selectedJob >= 0) debug.selectedJob = rowOf(debug.selectedJob) ?? -1;
	if (tracing.jobs !== 'all') {
		const rows = tracing.jobs.flatMap(rowsOf).flat();
		tracing.jobs = rows.map(job => [job, job + 1]);
	}
	breakpoints.all = breakpoints.all.flatMap(breakpoint => compileAgain(debug, breakpoint) ?? []);
	onSwap(rowOf);
	if (wasAtPresent) yield* debug.catchUp();
}
