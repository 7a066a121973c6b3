import type {JobTable} from './jobs.js';
import type {MainReason} from './reason.js';

/** The jobs with the sizes that the log says they got, not those that they asked for. */
export function withRecordedSizes(jobs: JobTable): JobTable {
	return {...jobs, minTasks: jobs.recordedTasks, maxTasks: jobs.recordedTasks};
}

/** Whether the log says when the job started, or that it never did. */
export function isOnRecord(jobs: JobTable, job: number): boolean {
	return jobs.recordedStart[job] >= 0 || jobs.neverRan[job] > 0;
}

const gatesByLoggedReason = new Map<string, MainReason>([
	['BeginTime', 'BEGIN_TIME'],
	['Dependency', 'DEPENDENCY'],
	['DependencyNeverSatisfied', 'DEPENDENCY_NEVER'],
	['JobArrayTaskLimit', 'ARRAY_THROTTLE'],
]);

/** Ours for one of Slurm's reason codes, if that says that the job was not eligible. */
export function gateOfLoggedReason(code: string): MainReason | undefined {
	return /held|^JobHold/i.test(code) ? 'HELD' : gatesByLoggedReason.get(code);
}

export function countRecordedStarts({recordedStart, count}: JobTable): number {
	let starts = 0;
	for (let job = 0; job < count; job++) if (recordedStart[job] >= 0) starts++;
	return starts;
}
