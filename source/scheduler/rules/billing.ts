import type {Placement} from '../../model/placement.js';
import {sharesOf} from '../../model/placement.js';
import type {Queue} from '../../model/site.js';
import type {Resources} from '../cluster/resources.js';

/** What a second of an allocation costs in a queue: the sum of its weighted resources, or as the site's flags say. */
export function billingOf(resources: Resources, {billing}: Pick<Queue, 'billing'> = {}, placement: Placement): number {
	if (!billing) return placement.tasks;
	const amounts = new Map([['slots', placement.tasks]]);
	if (billing.hosts) amounts.set('hosts', sharesOf(placement).size);
	resources.forEachStretch(placement, ({name}, from, to, amount) =>
		amounts.set(name, (amounts.get(name) ?? 0) + (to - from) * amount),
	);
	const flags = resources.site.priority?.flags ?? [];
	const isSummed = (name: string) =>
		Object.hasOwn(resources.site.shared, name) ||
		(flags.includes('MAX_TRES_GRES') ? !['slots', 'mem', 'hosts'].includes(name) : !flags.includes('MAX_TRES'));
	let [sum, largest] = [0, 0];
	for (const [name, amount] of amounts) {
		const cost = Object.hasOwn(billing, name) ? amount * billing[name] : 0;
		if (isSummed(name)) sum += cost;
		else largest = Math.max(largest, cost);
	}
	return sum + largest;
}
