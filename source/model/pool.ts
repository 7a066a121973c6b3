import {countHostList} from '../base/hostlist.js';
import type {HostGroup} from './site.js';

/** A machine that is nothing but slots. */
export function poolHosts(slots: number): HostGroup[] {
	return [{name: 'pool', slots}];
}

export function slotsOf(hosts: readonly HostGroup[]): number {
	return hosts.reduce((sum, {name, slots}) => sum + slots * countHostList(name), 0);
}
