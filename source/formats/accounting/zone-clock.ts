import {DAY} from '../../base/units.js';
import {type Zone, zoneNamed} from '../../base/zone.js';
import type {JobRecord} from './job-record.js';

/** Turns the readings of a zone's wall clock into Unix times. */
export class ZoneClock {
	private readonly zone: Zone;

	constructor(timeZone = 'UTC') {
		this.zone = zoneNamed(timeZone);
	}

	/** `wall` is the reading as if it were UTC. Of an hour that is repeated, the first, or with `later` the second. */
	private toUnix(wall: number, later = false): number {
		if (this.zone.name === 'UTC') return wall;
		const day = Math.floor(wall / DAY);
		const [before, after] = [this.zone.offsetOn(day - 1), this.zone.offsetOn(day + 2)];
		if (before === after) return wall - before;
		const holds = (offset: number) => this.zone.offsetAt(wall - offset) === offset;
		return wall - (holds(after) && (later || !holds(before)) ? after : before);
	}

	/**
	 * Turns a job's wall times into Unix times, in place. In a repeated hour they are taken so that they are in order,
	 * and so that the run lasts as long as `elapsed` says.
	 */
	settle(job: Pick<JobRecord, 'submit' | 'eligible' | 'start' | 'end' | 'elapsed' | 'suspended'>): void {
		if (this.zone.name === 'UTC') return;
		const {start, end, elapsed, suspended = 0} = job;
		job.submit = this.notBefore(job.submit);
		job.eligible = this.notBefore(job.eligible, job.submit);
		job.start = this.notBefore(start, job.submit);
		job.end = this.notBefore(end, job.start ?? job.submit);
		if (start === undefined || end === undefined || elapsed === undefined) return;
		const error = (job.end ?? 0) - (job.start ?? 0) - elapsed - suspended;
		if (error > 0 && this.toUnix(start, true) - (job.start ?? 0) === error) job.start = this.toUnix(start, true);
		else if (error < 0) job.end = this.toUnix(end, true);
	}

	private notBefore(wall: number | undefined, earliest = 0): number | undefined {
		if (wall === undefined || wall === Number.POSITIVE_INFINITY) return wall;
		const first = this.toUnix(wall);
		return first < earliest ? this.toUnix(wall, true) : first;
	}
}
