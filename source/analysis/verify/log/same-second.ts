import {unlessRefused} from '../../../base/errors.js';
import {expandHostList} from '../../../base/hostlist.js';
import {getOrInsert} from '../../../base/maps.js';
import type {JobTable} from '../../../model/jobs.js';
import {startOf} from './follower.js';

/**
 * A log's times are whole seconds, so it does not say whether what happened in the second of a pass came before it.
 * These are its jobs with all of that put a second later, but for what the starts show to have come before:
 * an end on one of their hosts, and a submission that is not later than one of theirs.
 */
export function withPassesFirst(jobs: JobTable, byStart: Int32Array): JobTable {
	const {submit, recordedHosts, texts} = jobs;
	const [begin, runtime] = [jobs.begin.slice(), jobs.runtime.slice()];
	const startsAt = Map.groupBy(byStart, job => startOf(jobs, job));
	const names = new Map<number, ReadonlySet<string>>();
	const hostsOf = (job: number) =>
		getOrInsert(
			names,
			recordedHosts[job],
			at => new Set(texts[at] ? unlessRefused(() => expandHostList(texts[at])) : []),
		);
	for (let job = 0; job < jobs.count; job++) {
		const eligible = Math.max(submit[job], begin[job]);
		const started = startsAt.get(eligible);
		const isLast = started && (eligible > submit[job] ? !started.includes(job) : (started.at(-1) as number) < job);
		if (isLast) begin[job] = eligible + 1;
	}
	for (const job of byStart) {
		const started = runtime[job] > 0 ? startsAt.get(startOf(jobs, job) + runtime[job]) : undefined;
		if (!started || hostsOf(job).size === 0) continue;
		if (started.every(other => hostsOf(other).isDisjointFrom(hostsOf(job)))) runtime[job]++;
	}
	return {...jobs, begin, runtime};
}
