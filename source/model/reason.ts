import {arrayThrottle} from './reasons/array-throttle.js';
import {beginTime} from './reasons/begin-time.js';
import {dependency} from './reasons/dependency.js';
import {dependencyNever} from './reasons/dependency-never.js';
import {held} from './reasons/held.js';
import {hostUnavailable} from './reasons/host-unavailable.js';
import {limit} from './reasons/limit.js';
import {neverFits} from './reasons/never-fits.js';
import {noResource} from './reasons/no-resource.js';
import {priority} from './reasons/priority.js';
import {reserved} from './reasons/reserved.js';
import type {Reason} from './reasons/shared/definition.js';
import {unexplained} from './reasons/unexplained.js';

/** In order of precedence: a job's main reason is the first that applies. */
const reasons = [
	held,
	beginTime,
	dependency,
	dependencyNever,
	arrayThrottle,
	neverFits,
	limit,
	hostUnavailable,
	noResource,
	reserved,
	priority,
	unexplained,
] as const;

export type MainReason = (typeof reasons)[number]['name'];

export const mainReasons: readonly MainReason[] = reasons.map(({name}) => name);

export const reasonsByName = Object.fromEntries<Reason>(reasons.map(reason => [reason.name, reason])) as Readonly<
	Record<MainReason, Reason>
>;

/** The checks of a host, in the order they are made. */
export const hostChecks = ['CLOSED', 'QUEUE', 'SELECT', 'WINDOW', 'NO_SLOTS', 'NO_RESOURCE', 'RESERVED'] as const;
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
