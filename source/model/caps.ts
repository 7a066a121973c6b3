import type {Limit} from './site.js';

/** One limit's cap on one thing, for one holder. `resource` may also be `jobs`, `hosts` or `time`. */
export interface Cap {
	readonly index: number;
	readonly limit: Limit;
	readonly holder: string;
	readonly resource: string;
	readonly most: number;
	/** One entry, or for `per: host` one for each host. Stays 0 where the cap is on a single job. */
	readonly used: Float64Array;
}

/** A job asks for more than a cap has left. */
export interface Excess {
	readonly cap: Cap;
	readonly asked: number;
	readonly used: number;
}

export const accumulates = ({limit, resource}: Cap) => limit.per !== 'job' && resource !== 'time';
export const isPerHost = ({limit, resource}: Cap) => limit.per === 'host' && resource !== 'time';

export function capsOf({slots, jobs, hosts, mem, time, resources}: Limit): [resource: string, most: number][] {
	const caps = Object.entries({slots, jobs, hosts, mem, time, ...resources});
	return caps.filter((cap): cap is [string, number] => cap[1] !== undefined);
}
