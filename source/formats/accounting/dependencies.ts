import {unlessRefused} from '../../base/errors.js';
import {getOrInsert} from '../../base/maps.js';
import {JobBuilder} from '../../model/job-builder.js';
import {attemptsOf, findJobs, rowsIn} from '../../model/job-ids.js';
import type {JobTable} from '../../model/jobs.js';
import {conditionsOf, parseDependency, splitAtCommas} from '../../request/dependency.js';
import {forEachRelease} from '../../request/dependency-times.js';

/** Of the jobs that a singleton waits for. Earlier ones are all but sure to have ended by the time that these have. */
const MOST_NAMESAKES = 100;

const NO_SUCH_JOB = 'dependency on no earlier job of the log, left out';
const DELAYED = 'delay of a dependency not modelled, beyond the logged eligible time';

/** The minutes in `after:7+10`. */
const delays = /(?<=:[\d_]+)\+\d+(?=[:,?]|$)/g;

const isSingleton = (depends: string) => /(?:^|,)singleton(?:,|$)/i.test(depends);

/** The conditions of Slurm's `afterok:7:8,singleton`, all of which must hold. Any other dependency is one condition. */
function partsOf(depends: string): string[] {
	if (!/^(?:singleton$|singleton,|[a-z]+:)[^?]*$/i.test(depends)) return [depends];
	return splitAtCommas(depends).flatMap(clause => {
		const [kind, ...ids] = clause.split(':');
		return ids.length > 0 ? ids.map(id => `${kind}:${id}`) : [kind];
	});
}

/** By row, for each singleton: the ids of the earlier jobs of its name and user that it may have to wait for. */
function namesakesOf({profiles, profile, title, id, neverRan, count}: JobTable): Map<number, number[]> {
	const byRow = new Map<number, number[]>();
	const singles = profiles.map(({depends}) => isSingleton(depends));
	if (!singles.includes(true)) return byRow;
	const latest = new Map<string, number[]>();
	for (let job = 0; job < count; job++) {
		if (title[job] === 0 || id[job] <= 0) continue;
		const earlier = getOrInsert(latest, `${title[job]} ${profiles[profile[job]].user}`, () => []);
		if (singles[profile[job]])
			byRow.set(job, byRow.get(id[job - 1] === id[job] ? job - 1 : -1) ?? earlier.filter(other => other !== id[job]));
		// One that ran has outlasted all before it.
		if (singles[profile[job]] && !neverRan[job]) earlier.length = 0;
		if (earlier.at(-1) !== id[job] && earlier.push(id[job]) > MOST_NAMESAKES) earlier.shift();
	}
	return byRow;
}

/**
 * The jobs with the conditions that a replay can judge. Only earlier jobs may be waited for, which rules out cycles.
 * `leftOut` is told of each job that loses one, and `Eligible` still says how long that took.
 */
export function withSoundDependencies(jobs: JobTable, leftOut: (job: number, cause: string) => void): JobTable {
	if (jobs.profiles.every(({depends}) => depends === '')) return jobs;
	const namesakes = namesakesOf(jobs);
	const merged = new JobBuilder();
	// A requeued job has been there since its first attempt.
	const firstRows = new Map(
		attemptsOf(jobs)
			.toReversed()
			.map(([row, last]) => [last, row]),
	);
	const firstRowOf = (row: number) => firstRows.get(row) ?? row;
	function isBefore(other: string, job: number): boolean {
		const found = findJobs(jobs, other);
		const end = found.at(-1)?.[1] ?? Infinity;
		return (
			end <= firstRowOf(job) ||
			(end < Infinity && firstRows.size > 0 && rowsIn(found).every(row => firstRowOf(row) < firstRowOf(job)))
		);
	}
	function soundProfile(job: number) {
		const profile = jobs.profiles[jobs.profile[job]];
		const isSound = (part: string) =>
			unlessRefused(() => conditionsOf(parseDependency(part)))?.every(condition => isBefore(condition.job, job));
		const undelayed = profile.depends.replace(delays, '');
		const asked = undelayed ? partsOf(undelayed) : [];
		const parts = asked.flatMap(part => (isSingleton(part) && namesakes.get(job)?.map(id => `afterany:${id}`)) || part);
		const kept = parts.filter(isSound);
		const isWhole = kept.length === parts.length;
		const depends = isWhole && !namesakes.has(job) ? undelayed : kept.join();
		return {
			index: merged.profile({...profile, depends}),
			cause: isWhole ? undelayed !== profile.depends && DELAYED : NO_SUCH_JOB,
		};
	}
	const known: ReturnType<typeof soundProfile>[] = [];
	const profile = jobs.profile.map((own, job) => {
		if (known[own] === undefined || (namesakes.has(job) && namesakes.get(job) !== namesakes.get(job - 1)))
			known[own] = soundProfile(job);
		const {cause} = known[own];
		if (cause) leftOut(job, cause);
		return known[own].index;
	});
	const sound = {...jobs, profile, profiles: merged.profiles};
	// Where a log does not say when a job became eligible, its dependency does.
	forEachRelease(sound, (job, time) => {
		if (jobs.begin[job] === 0 && time > jobs.submit[job] && time <= jobs.recordedStart[job]) jobs.begin[job] = time;
	});
	return sound;
}
