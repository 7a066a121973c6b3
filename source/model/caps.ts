import type {Rate} from './billing.js';
import type {Limit, Site} from './site.js';

/** One limit's cap on one thing, for one holder. `resource` may also be `jobs`, `hosts`, `billing` or `time`. */
export interface Cap {
	readonly index: number;
	readonly limit: Limit;
	readonly holder: string;
	readonly resource: string;
	/** Whether it caps amount × minutes left to the time limit. */
	readonly isRunMinutes: boolean;
	readonly most: number;
	/** One entry, or for `per: host` one for each host. Stays 0 where the cap is on a single job. */
	readonly used: Float64Array;
	/** Where a host counts once: by host, how many of the holder's jobs are on it. */
	readonly sharers: Int32Array | undefined;
	/** For `billing`: those of the job's queue. The caps of several queues then have one `index`, and share `used`. */
	readonly rates: readonly Rate[] | undefined;
}

/** A job asks for more than a cap has left. */
export interface Excess {
	readonly cap: Cap;
	readonly asked: number;
	readonly used: number;
}

export const accumulates = ({limit, resource}: Cap) => limit.per !== 'job' && resource !== 'time';
export const isPerHost = ({limit, resource}: Cap) => limit.per === 'host' && resource !== 'time';

export function capsOf(limit: Limit): Pick<Cap, 'resource' | 'most' | 'isRunMinutes'>[] {
	const {slots, jobs, hosts, billing, mem, time, resources, runMinutes = {}} = limit;
	const given = (caps: Record<string, number | undefined>, isRunMinutes: boolean) =>
		Object.entries(caps).flatMap(([resource, most]) => (most === undefined ? [] : {resource, most, isRunMinutes}));
	return [...given({slots, jobs, hosts, billing, mem, time, ...resources}, false), ...given(runMinutes, true)];
}

/** Seconds between updates of the minutes that running jobs have left; 0 if no limit reads them. */
export function runMinutesPeriod({limits, priority}: Site): number {
	return limits?.some(({runMinutes}) => runMinutes) ? (priority?.period ?? 300) : 0;
}
