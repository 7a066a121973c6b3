import {InputError} from '../../base/errors.js';
import {quoted} from '../../base/text.js';
import {baseName, findJobs} from '../../model/job-ids.js';
import type {JobTable} from '../../model/jobs.js';
import {conditionsOf, parseDependency} from '../../request/dependency.js';
import {findCycle, formatCycle} from './cycle.js';

/** A dependency that names no job, or that leads back to itself. */
export class DependencyError extends InputError {
	constructor(
		problem: string,
		readonly profile: number,
	) {
		super(problem);
	}
}

/** Jobs of one profile wait for the same jobs, so the search goes by profile and an array counts once. */
export function checkDependencies(jobs: JobTable): void {
	if (jobs.profiles.every(({depends}) => depends === '')) return;
	/** For each profile, a job of it that another waits for. */
	const awaited = new Map<number, number>();
	const profilesBySpelling = new Map<string, Set<number>>();

	function profilesOf(spelling: string, waiter: number): Set<number> {
		const profiles = profilesBySpelling.get(spelling) ?? new Set<number>();
		if (profiles.size > 0) return profiles;
		for (const [from, to] of findJobs(jobs, spelling)) {
			for (let job = from; job < to; job++) {
				if (job > from && jobs.profile[job] === jobs.profile[job - 1]) continue;
				profiles.add(jobs.profile[job]);
				awaited.set(jobs.profile[job], job);
			}
		}
		if (profiles.size === 0) throw new DependencyError(`depends on an unknown job, ${quoted(spelling)}`, waiter);
		profilesBySpelling.set(spelling, profiles);
		return profiles;
	}

	function* awaitedBy(profile: number): Generator<number> {
		const {depends} = jobs.profiles[profile];
		if (depends) for (const {job} of conditionsOf(parseDependency(depends))) yield* profilesOf(job, profile);
	}

	const cycle = findCycle(new Set(jobs.profile), awaitedBy);
	if (!cycle) return;
	const nameOf = (profile: number) => baseName(jobs, awaited.get(profile) as number);
	throw new DependencyError(`dependency cycle: ${formatCycle(cycle, nameOf)}`, cycle[0]);
}
