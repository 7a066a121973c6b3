import {DAY, HOUR, MINUTE} from '../../base/units.js';
import {clamp} from '../../debugger/views/clamp.js';
import type {Workload} from '../../model/workload.js';

const speeds = [
	1,
	5,
	15,
	MINUTE,
	5 * MINUTE,
	10 * MINUTE,
	30 * MINUTE,
	HOUR,
	3 * HOUR,
	12 * HOUR,
	DAY,
	3 * DAY,
	7 * DAY,
	30 * DAY,
];
const SECONDS_TO_PLAY = 400;

/** The slowest speed that plays a workload in a few minutes. */
export function speedFor({jobs}: Workload, totalSlots: number): number {
	let [span, work] = [0, 0];
	for (let job = 0; job < jobs.count; job++) {
		span = Math.max(span, jobs.submit[job] - jobs.submit[0] + jobs.runtime[job]);
		work += jobs.runtime[job] * Math.min(jobs.minTasks[job], totalSlots);
	}
	return (
		speeds.find(speed => speed * SECONDS_TO_PLAY >= Math.max(span, work / totalSlots)) ?? speeds[speeds.length - 1]
	);
}

export function changedSpeed(speed: number, notches: number): number {
	return speeds[clamp(speeds.indexOf(speed) + notches, speeds.length - 1)];
}
