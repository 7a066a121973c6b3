import type {JobTable} from '../../model/jobs.js';
import type {Workload} from '../../model/workload.js';

const FEWEST_MISSING = 10;
const LONG_WAIT = 3600;

/** Schedulers number jobs in turn, so jobs that ended before a dump opens leave gaps among its first ids. */
function hasEarlyGaps({id, count}: JobTable, early: number): boolean {
	const numbered = (from: number, step: number) => {
		let job = from;
		while (id[job] < 0) job += step;
		return id[job];
	};
	const [first, middle, last] = [numbered(0, 1), numbered(early, 1), numbered(count - 1, -1)];
	const laterDensity = Math.min((count - early) / (Math.abs(last - middle) + 1), 1);
	return (middle - first) * laterDensity > Math.max(2 * early, early + FEWEST_MISSING);
}

/**
 * A dump holds the jobs that were still there when it opens, so it is complete from its first end.
 * Undefined if nothing shows that jobs are missing before then.
 */
export function completeWindow(jobs: JobTable): Workload['window'] {
	const {count, submit, begin, recordedStart, runtime, cancelledAt} = jobs;
	let [from, lastEnd, opener] = [Number.POSITIVE_INFINITY, 0, -1];
	for (let job = 0; job < count; job++) {
		const end = recordedStart[job] + runtime[job] || cancelledAt[job];
		if (end === 0) continue;
		lastEnd = Math.max(lastEnd, end);
		if (!(recordedStart[job] >= 0)) continue;
		from = Math.min(from, end);
		if (opener < 0 || recordedStart[job] < recordedStart[opener]) opener = job;
	}
	const early = submit.findIndex(time => time >= from);
	if (early <= 0) return undefined;
	// On an empty cluster the first job to start has nothing to wait for.
	const openerWait = recordedStart[opener] - Math.max(submit[opener], begin[opener]);
	if (!hasEarlyGaps(jobs, early) && !(openerWait > LONG_WAIT && early >= FEWEST_MISSING)) return undefined;
	// A long tail with no submissions is the jobs that outlasted the dump's last day, running out.
	const lastSubmit = submit[count - 1];
	const to = lastSubmit > from && lastEnd - lastSubmit > (lastSubmit - from) / 10 ? lastSubmit : lastEnd;
	return to > from ? {from, to} : undefined;
}
