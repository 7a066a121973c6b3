import {compressHostList, expandHostList} from '../base/hostlist.js';
import {formatCount} from '../base/units.js';
import type {HostGroup} from './site.js';

const BRIEF_RUNS = 4;

/** A site's hosts, named by index in the order declared. */
export class Hosts {
	readonly names: string[] = [];
	/** Group `g` is the hosts from `groupStarts[g]` up to `groupStarts[g + 1]`. */
	readonly groupStarts: number[] = [0];
	readonly groupOf: Int32Array;
	private indices?: Map<string, number>;

	constructor(readonly groups: readonly HostGroup[]) {
		for (const group of groups) {
			for (const name of expandHostList(group.name)) this.names.push(name);
			this.groupStarts.push(this.names.length);
		}
		this.groupOf = new Int32Array(this.names.length);
		for (let group = 0; group < groups.length; group++)
			this.groupOf.fill(group, this.groupStarts[group], this.groupStarts[group + 1]);
	}

	get count(): number {
		return this.names.length;
	}

	indexOf(name: string): number | undefined {
		this.indices ??= new Map(this.names.map((host, index) => [host, index]));
		return this.indices.get(name);
	}

	/** Those of a host list that the site has. */
	find(hostList: string): number[] {
		return expandHostList(hostList).flatMap(name => this.indexOf(name) ?? []);
	}

	format(hosts: readonly number[]): string {
		return compressHostList(hosts.map(host => this.names[host]));
	}

	/** For a line of text: the first few runs of hosts, and how many are left out. */
	formatBriefly(hosts: readonly number[]): string {
		let shown = 0;
		for (let runs = 0; shown < hosts.length; shown++) {
			const follows =
				hosts[shown] === hosts[shown - 1] + 1 && this.groupOf[hosts[shown]] === this.groupOf[hosts[shown - 1]];
			if (!follows && ++runs > BRIEF_RUNS) break;
		}
		const text = this.format(hosts.slice(0, shown));
		return shown < hosts.length ? `${text} +${formatCount(hosts.length - shown)} more` : text;
	}
}

/** How much of a resource each host of the group has; undefined if they do not declare it. */
export function capacityOf(group: HostGroup, resource: string): number | undefined {
	if (resource === 'slots' || resource === 'mem') return group[resource];
	return group.resources && Object.hasOwn(group.resources, resource) ? group.resources[resource] : undefined;
}
