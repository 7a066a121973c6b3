import type {Zone} from '../../base/zone.js';
import type {JobRecord} from './job-record.js';

type Times = Pick<JobRecord, 'submit' | 'eligible' | 'start' | 'end' | 'elapsed' | 'suspended'>;

function notBefore(zone: Zone, wall: number | undefined, earliest = 0): number | undefined {
	if (wall === undefined || wall === Number.POSITIVE_INFINITY) return wall;
	const first = zone.toUnix(wall);
	return first < earliest ? zone.toUnix(wall, true) : first;
}

/**
 * Turns a job's wall times into Unix times, in place. In a repeated hour they are taken so that they are in order,
 * and so that the run lasts as long as `elapsed` says.
 */
export function toUnixTimes(job: Times, zone: Zone): void {
	if (zone.name === 'UTC') return;
	const {start, end, elapsed, suspended = 0} = job;
	job.submit = notBefore(zone, job.submit);
	job.eligible = notBefore(zone, job.eligible, job.submit);
	job.start = notBefore(zone, start, job.submit);
	job.end = notBefore(zone, end, job.start ?? job.submit);
	if (start === undefined || end === undefined || elapsed === undefined) return;
	const error = (job.end ?? 0) - (job.start ?? 0) - elapsed - suspended;
	if (error > 0 && zone.toUnix(start, true) - (job.start ?? 0) === error) job.start = zone.toUnix(start, true);
	else if (error < 0) job.end = zone.toUnix(end, true);
}
