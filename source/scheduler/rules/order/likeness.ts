import type {OrderField} from '../../../request/order-rule.js';
import type {Fields, Scorer} from './scorer.js';

/** Tells apart the jobs that scorers could take out of the order of their rows, by what a profile and a size do not say. */
export function ownersUnder(scorers: readonly Scorer[], fields: Fields): ((job: number) => number) | undefined {
	const isRead = (field: OrderField, among = scorers) => among.some(({reads}) => reads.has(field));
	const erratic = scorers.filter(({favoursOlder}) => !favoursOlder);
	const marks: ((job: number) => number)[] = [];
	const {submit, eligible, runtime} = fields as Record<OrderField, (job: number) => number>;
	if (isRead('runtime')) marks.push(runtime);
	if (isRead('wait', erratic) || isRead('submit', erratic)) marks.push(submit);
	if (isRead('eligible', erratic)) marks.push(eligible);
	// Jobs that were eligible on submission age in the order of their rows.
	else if (isRead('eligible')) marks.push(job => (eligible(job) === submit(job) ? 0 : eligible(job)));
	if (marks.length <= 1) return marks[0];
	const owners = new Map<string, number>();
	return job => {
		const key = marks.map(markOf => markOf(job)).join();
		if (!owners.has(key)) owners.set(key, owners.size + 1);
		return owners.get(key) as number;
	};
}
