import {InputError} from '../base/errors.js';
import type {Ask, OfferedHost, OwnPolicy, QueuedJob} from '../model/own-policy.js';
import type {Workload} from '../model/workload.js';
import {orderFields} from '../request/order-rule.js';
import {requireKnown} from './known.js';

export type JobField = keyof QueuedJob;
/** Fair share is kept only on request, since recomputing it holds rounds of its own. */
export type UsualField = Exclude<JobField, 'fairshare'>;

/** One's own rules. Each function must give the same score whenever it is given the same values. */
export interface Policy<Field extends JobField = UsualField> {
	/** Takes the place of all other priority. The highest goes first, and ties go by submission. */
	readonly priority?: (job: Pick<QueuedJob, Field>) => number;
	/** The fields that `priority` is given: by default, all but `fairshare`. The fewer, the faster. */
	readonly reads?: readonly Field[];
	/** The highest is tried first, after what a request's own `order[]` says. Ties go in the order declared. */
	readonly hostOrder?: (host: OfferedHost, ask: Ask) => number;
}

const jobFields = ['id', ...orderFields] as const;

/** A score that is no number would leave the order undefined. */
function checked<Subject, More>(name: string, score: (subject: Subject, more: More) => number) {
	return (subject: Subject, more?: More) => {
		const value = score(subject, more as More);
		if (typeof value === 'number' && !Number.isNaN(value)) return value;
		throw new InputError(`${name} must return a number, but returned ${value} for ${JSON.stringify(subject)}`);
	};
}

export function withPolicy<Field extends JobField>(workload: Workload, policy: Policy<Field>): Workload {
	requireKnown('option', Object.keys(policy), ['priority', 'reads', 'hostOrder']);
	const {priority, hostOrder, reads = jobFields.filter(name => name !== 'fairshare')} = policy;
	requireKnown('field', reads, jobFields);
	if (!priority && !hostOrder) return workload;
	if (workload.site.policy === 'recorded')
		throw new InputError("this replay follows its log's own starts: load it with a policy, such as {policy: 'easy'}");
	const own: OwnPolicy = {
		priority: priority && {reads: [...reads], score: checked('priority', priority)},
		hostOrder: hostOrder && checked('hostOrder', hostOrder),
	};
	return {...workload, site: {...workload.site, own}};
}
