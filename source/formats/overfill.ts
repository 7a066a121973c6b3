import type {JobTable} from '../model/jobs.js';

/** Real logs overlap a little, through rounded times and suspended jobs. */
const TOLERATED_SHARE = 0.01;

/** Whether the log's own schedule needs more slots than these, for more than a trace of its work. */
export function overfills({count, recordedStart, runtime, recordedTasks}: JobTable, slots: number): boolean {
	const steps = new Map<number, number>();
	const step = (time: number, tasks: number) => steps.set(time, (steps.get(time) ?? 0) + tasks);
	for (let job = 0; job < count; job++) {
		if (!(recordedStart[job] >= 0)) continue;
		step(recordedStart[job], recordedTasks[job]);
		step(recordedStart[job] + runtime[job], -recordedTasks[job]);
	}
	let [used, since, work, excess] = [0, 0, 0, 0];
	for (const time of Float64Array.from(steps.keys()).sort()) {
		work += used * (time - since);
		excess += Math.max(0, used - slots) * (time - since);
		used += steps.get(time) as number;
		since = time;
	}
	return excess > TOLERATED_SHARE * work;
}
