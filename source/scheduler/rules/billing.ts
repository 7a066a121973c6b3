import {billed, ratesOf} from '../../model/billing.js';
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
	return billed(ratesOf(resources.site, {billing}), name => amounts.get(name) ?? 0);
}
