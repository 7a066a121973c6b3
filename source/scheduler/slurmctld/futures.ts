import {type Placement, RANGE, shareAHost} from '../../model/placement.js';
import type {AllocationList} from '../cluster/allocation-list.js';
import {type Bitset, hasBit} from '../cluster/bitset.js';
import type {Cluster} from '../cluster/cluster.js';
import type {Placer} from '../place/placer.js';
import type {View} from '../place/view.js';
import {Forecast} from '../plan/forecast.js';
import type {HostReservations} from '../plan/host-reservations.js';
import type {JobClass} from '../queue/job-class.js';

function touches({ranges}: Placement, hosts: Bitset): boolean {
	for (let at = 0; at < ranges.length; at += RANGE)
		for (let host = ranges[at]; host < ranges[at] + ranges[at + 1]; host++) if (hasBit(hosts, host)) return true;
	return false;
}

/** What will-run asks about the future of some hosts, if running jobs last to their limits. */
export abstract class Futures {
	private readonly allocations: AllocationList;

	constructor(
		cluster: Cluster,
		private readonly placer: Placer,
	) {
		this.allocations = cluster.allocations;
	}

	/** The first end on these hosts after a time, up to `last`; `Infinity` if there is none. */
	firstEnd(hosts: Bitset, after: number, last: number): number {
		const {allocations} = this;
		allocations.seekAfter(after);
		for (let time = allocations.nextTime; time <= last && time !== Infinity; time = allocations.nextTime)
			if (touches(allocations.next(), hosts)) return time;
		return Infinity;
	}

	/** The last end on them up to a time; `-Infinity` if there is none. */
	lastEnd(hosts: Bitset | Placement, until: number): number {
		const {allocations} = this;
		allocations.seekAfter(until);
		for (let time = allocations.previousTime; time !== -Infinity; time = allocations.previousTime) {
			const allocation = allocations.previous();
			if ('ranges' in hosts ? shareAHost(allocation, hosts) : touches(allocation, hosts)) return time;
		}
		return -Infinity;
	}

	/** A time before which the job is sure not to fit on them. If it is finite, a job on them ends then. */
	notBefore(_jobClass: JobClass, _hosts: Bitset): number {
		return -Infinity;
	}

	/** Places the job's minimum on them, once all that ends by then has. */
	placeAt(jobClass: JobClass, hosts: Bitset, time: number): Placement | undefined {
		const {kind, choices, limit} = jobClass;
		const view = this.viewAt(time, hosts, jobClass);
		view.leftByOthers = kind.hostsLeft?.(time);
		view.caps = kind.shapingCaps;
		view.length = limit;
		return this.placer.placeMinimum(choices, view);
	}

	/** It may leave out hosts that have no room for the job. */
	protected abstract viewAt(time: number, hosts: Bitset, jobClass: JobClass): View;
}

export class PlainFutures extends Futures {
	private readonly forecast: Forecast;

	constructor(cluster: Cluster, placer: Placer, reserved: HostReservations) {
		super(cluster, placer);
		this.forecast = new Forecast(cluster, placer, reserved);
	}

	protected viewAt(time: number, hosts: Bitset): View {
		return this.forecast.viewAt(time, hosts);
	}
}
