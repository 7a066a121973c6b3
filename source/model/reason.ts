/** In order of precedence: a job's main reason is the first that applies. */
export const mainReasons = [
	'HELD',
	'BEGIN_TIME',
	'DEPENDENCY',
	'DEPENDENCY_NEVER',
	'ARRAY_THROTTLE',
	'QUEUE_CLOSED',
	'NEVER_FITS',
	'LIMIT',
	'HOST_UNAVAILABLE',
	'NO_RESOURCE',
	'RESERVED',
	'PRIORITY',
	'OTHER_PART',
	'NEXT_PASS',
	'UNEXPLAINED',
] as const;

export type MainReason = (typeof mainReasons)[number];

/** The checks of a host, in the order they are made. */
export const hostChecks = [
	'CLOSED',
	'QUEUE',
	'SELECT',
	'WINDOW',
	'OTHER_USER',
	'NO_SLOTS',
	'NO_RESOURCE',
	'RESERVED',
] as const;
/** `USABLE` hosts pass every check, but are not enough together. */
export type HostVerdict = (typeof hostChecks)[number] | 'USABLE';

export interface HostReason {
	/** A host list. */
	readonly host: string;
	readonly count: number;
	readonly reason: HostVerdict;
}

export interface ResourceReason {
	readonly resource: string;
	/** A host list; absent for a shared resource. */
	readonly host?: string;
	readonly count: number;
	readonly reason: 'NO_RESOURCE' | 'RESERVED';
}

/** Why a job pends. Every host is in `hosts` once, so their counts add up to the cluster. */
export interface PendingReason {
	readonly main: MainReason;
	readonly hosts: readonly HostReason[];
	readonly resources: readonly ResourceReason[];
}
