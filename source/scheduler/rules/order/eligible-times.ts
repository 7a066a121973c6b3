import {RangeSet} from '../../../base/range-set.js';
import type {JobTable} from '../../../model/jobs.js';

export type SavedEligibleTimes = readonly (readonly [from: number, to: number, time: number])[];

/** Since when each pending job has been eligible: its submission, its begin time, or its release by whatever held it. */
export class EligibleTimes {
	private readonly jobs: JobTable;
	private readonly released = new RangeSet();
	/** By row; 0 for a job that nothing held. */
	private releases: Float64Array | undefined = undefined;

	constructor(jobs: JobTable, saved: SavedEligibleTimes = []) {
		this.jobs = jobs;
		for (const [from, to, time] of saved) this.release(from, to, time);
	}

	/** Whether any job is known to become eligible after its submission. */
	get isAnyLate(): boolean {
		const {begin, submit, count} = this.jobs;
		for (let job = 0; job < count; job++) if (begin[job] > submit[job]) return true;
		return this.released.size > 0;
	}

	of(job: number): number {
		const time = Math.max(this.jobs.submit[job], this.jobs.begin[job]);
		return this.releases ? Math.max(time, this.releases[job]) : time;
	}

	/** A log has a task eligible when its array's throttle lets it through, but Slurm counts its age from the array's. */
	ignoringThrottle(): (job: number) => number {
		const {id, begin, submit, count, profile, profiles} = this.jobs;
		if (!profiles.some(({throttle}) => throttle > 0)) return job => this.of(job);
		const begins = new Map<number, number>();
		for (let job = 0; job < count; job++)
			if (profiles[profile[job]].throttle > 0)
				begins.set(id[job], Math.min(begin[job], begins.get(id[job]) ?? Infinity));
		return job =>
			profiles[profile[job]].throttle > 0
				? Math.max(submit[job], begins.get(id[job]) as number, this.releases?.[job] ?? 0)
				: this.of(job);
	}

	/** Returns whether that is later than any of them was eligible before. */
	release(from: number, to: number, now: number): boolean {
		let isLater = false;
		for (let job = from; job < to; job++) {
			if (now <= this.of(job)) continue;
			this.releases ??= new Float64Array(this.jobs.count);
			if (this.releases[job] === 0) this.released.add(job, job + 1);
			this.releases[job] = now;
			isLater = true;
		}
		return isLater;
	}

	forget(job: number): void {
		if (this.releases === undefined || this.releases[job] === 0) return;
		this.releases[job] = 0;
		this.released.remove(job, job + 1);
	}

	save(): SavedEligibleTimes {
		const {releases} = this;
		const saved: [number, number, number][] = [];
		if (!releases) return saved;
		this.released.visit((from, to) => {
			for (let first = from, end = from + 1; first < to; first = end++) {
				while (end < to && releases[end] === releases[first]) end++;
				saved.push([first, end, releases[first]]);
			}
		});
		return saved;
	}
}
