import {jobName} from '../../../model/job-ids.js';
import type {JobTable} from '../../../model/jobs.js';
import type {OwnPolicy, QueuedJob} from '../../../model/own-policy.js';
import {type Fields, RuleScorer} from './scorer.js';

/** A program's priority function, as a rule over the fields that it is given. */
export function ownScorer({reads, score}: NonNullable<OwnPolicy['priority']>, fields: Fields, jobs: JobTable) {
	const readers = reads.map(name => (name === 'id' ? (job: number) => jobName(jobs, job) : fields[name]));
	const evaluate = (job: number) => {
		const given: Record<string, unknown> = {};
		for (let index = 0; index < reads.length; index++) given[reads[index]] = readers[index](job);
		return score(given as unknown as QueuedJob);
	};
	return new RuleScorer('the priority function', new Set(reads.filter(name => name !== 'id')), evaluate);
}
