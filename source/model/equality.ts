import type {Amount, HostAllocation, NamedAllocation} from './allocation.js';
import type {HostReason, PendingReason, ResourceReason} from './reason.js';

export type Decision =
	| {readonly kind: 'DISPATCH'; readonly allocation: NamedAllocation}
	| {readonly kind: 'PEND'; readonly job: string; readonly reason: PendingReason}
	| {readonly kind: 'PREEMPT'; readonly job: string; readonly victims: readonly string[]};

type Equality<Value> = (a: Value | undefined, b: Value | undefined) => boolean;

/** Two absent values are equal, and an absent value equals no other. */
function equality<Value extends object>(equal: (a: Value, b: Value) => boolean): Equality<Value> {
	return (a, b) => (a && b ? equal(a, b) : !a && !b);
}

function inOrder<Item>(a: readonly Item[], b: readonly Item[], equal: Equality<Item>): boolean {
	return a.length === b.length && a.every((item, index) => equal(item, b[index]));
}

/** Where an amount was drawn from is no part of it. */
export const amountsEqual = equality<Amount>(
	(a, b) => a.resource === b.resource && a.value === b.value && a.duration === b.duration && a.per === b.per,
);

export const hostAllocationsEqual = equality<HostAllocation>(
	(a, b) => a.host === b.host && inOrder(a.amounts, b.amounts, amountsEqual),
);

export const allocationsEqual = equality<NamedAllocation>(
	(a, b) =>
		a.job === b.job && inOrder(a.hosts, b.hosts, hostAllocationsEqual) && inOrder(a.shared, b.shared, amountsEqual),
);

const hostReasonsEqual = equality<HostReason>((a, b) => a.host === b.host && a.reason === b.reason);
const resourceReasonsEqual = equality<ResourceReason>(
	(a, b) => a.resource === b.resource && a.host === b.host && a.reason === b.reason,
);

export const reasonsEqual = equality<PendingReason>(
	(a, b) =>
		a.main === b.main &&
		inOrder(a.hosts, b.hosts, hostReasonsEqual) &&
		inOrder(a.resources, b.resources, resourceReasonsEqual),
);

/** A `PEND` is compared by job and main reason, or by its whole reason if `strict`. */
export function decisionsEqual(a: Decision | undefined, b: Decision | undefined, strict = false): boolean {
	if (a?.kind === 'DISPATCH' && b?.kind === 'DISPATCH') return allocationsEqual(a.allocation, b.allocation);
	if (a?.kind === 'PREEMPT' && b?.kind === 'PREEMPT')
		return a.job === b.job && inOrder(a.victims, b.victims, Object.is);
	if (a?.kind !== 'PEND' || b?.kind !== 'PEND') return !a && !b;
	return a.job === b.job && (strict ? reasonsEqual(a.reason, b.reason) : a.reason.main === b.reason.main);
}
