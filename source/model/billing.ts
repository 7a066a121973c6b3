import type {Queue, Site} from './site.js';

/** What a unit of one resource is billed at. Of those that are not summed, only the dearest counts. */
export interface Rate {
	readonly resource: string;
	readonly weight: number;
	readonly isSummed: boolean;
}

export function ratesOf({priority, shared}: Site, {billing}: Pick<Queue, 'billing'> = {}): Rate[] {
	const flags = priority?.flags ?? [];
	const isSummed = (name: string) =>
		Object.hasOwn(shared, name) ||
		(flags.includes('MAX_TRES_GRES') ? !['slots', 'mem', 'hosts'].includes(name) : !flags.includes('MAX_TRES'));
	return Object.entries(billing ?? {slots: 1}).map(([resource, weight]) => ({
		resource,
		weight,
		isSummed: isSummed(resource),
	}));
}

export function billed(rates: readonly Rate[], amountOf: (resource: string) => number): number {
	let [sum, largest] = [0, 0];
	for (const {resource, weight, isSummed} of rates) {
		const cost = amountOf(resource) * weight;
		if (isSummed) sum += cost;
		else largest = Math.max(largest, cost);
	}
	return sum + largest;
}
