import {type Placement, RANGE, shareAHost} from '../../model/placement.js';
import {isFrom, parametersOf, type SlurmSettings} from '../../model/slurm-settings.js';
import {type Bitset, hasBit} from '../cluster/bitset.js';
import {Forecast} from '../plan/forecast.js';
import type {JobClass} from '../queue/job-class.js';

const FIRST_BATCH = 30;

/** What will-run asks of the future of some hosts, if running jobs last to their limits. */
export interface HostFutures {
	/** The first end on these hosts after a time; `Infinity` if there is none. */
	firstEnd(hosts: Bitset, after: number): number;
	/** The last one up to a time; `-Infinity` if there is none. */
	lastEnd(hosts: Bitset | Placement, until: number): number;
	/** Places the job's minimum on them, once all that ends by then has. */
	placeAt(jobClass: JobClass, hosts: Bitset, time: number): Placement | undefined;
}

function touches(allocation: Placement, hosts: Bitset | Placement): boolean {
	if ('ranges' in hosts) return shareAHost(allocation, hosts);
	const {ranges} = allocation;
	for (let at = 0; at < ranges.length; at += RANGE)
		for (let host = ranges[at]; host < ranges[at] + ranges[at + 1]; host++) if (hasBit(hosts, host)) return true;
	return false;
}

export class PlainFutures extends Forecast implements HostFutures {
	firstEnd(hosts: Bitset, after: number): number {
		const {allocations} = this.cluster;
		allocations.seekAfter(after);
		for (let time = allocations.nextTime; time !== Infinity; time = allocations.nextTime)
			if (touches(allocations.next(), hosts)) return time;
		return Infinity;
	}

	lastEnd(hosts: Bitset | Placement, until: number): number {
		const {allocations} = this.cluster;
		allocations.seekAfter(until);
		for (let time = allocations.previousTime; time !== -Infinity; time = allocations.previousTime)
			if (touches(allocations.previous(), hosts)) return time;
		return -Infinity;
	}

	placeAt({kind, choices}: JobClass, hosts: Bitset, time: number): Placement | undefined {
		this.moveTo(time);
		this.view.allowed = hosts;
		this.view.leftByOthers = kind.hostsLeft?.(time);
		this.view.caps = kind.shapingCaps;
		return this.placer.placeMinimum(choices, this.view);
	}
}

/** Slurm's estimate of when, and where, a job can start. It lets running jobs end in batches that grow, so it may be late. */
export class WillRun {
	/** What `timeFor` last found. */
	placement: Placement | undefined = undefined;
	private readonly growth: number;
	private readonly knowsSlices: boolean;
	private readonly heedsChosenHosts: boolean;
	private readonly measuresEachBatch: boolean;

	constructor(
		private readonly futures: HostFutures,
		settings: SlurmSettings,
	) {
		this.growth = parametersOf(settings).bf_window_linear;
		this.knowsSlices = isFrom(settings, 24.11);
		this.heedsChosenHosts = isFrom(settings, 25.11);
		this.measuresEachBatch = !isFrom(settings, 18);
	}

	/** On `hosts`, from `from` on. `Infinity` if that would be after `next`, when other hosts come free, or after `last`. */
	timeFor(jobClass: JobClass, hosts: Bitset, now: number, from: number, next: number, last: number): number {
		const {futures} = this;
		let released = this.knowsSlices ? from : now;
		this.placement = futures.placeAt(jobClass, hosts, released);
		if (this.placement) return from;
		const farthest = this.knowsSlices ? next : Infinity;
		let end = futures.firstEnd(hosts, released);
		const origin = Math.ceil(end / FIRST_BATCH) * FIRST_BATCH;
		for (let width = FIRST_BATCH; end <= Math.min(next, last) && end !== Infinity;) {
			released = Math.min(farthest, (this.measuresEachBatch ? end : origin) + width);
			this.placement = futures.placeAt(jobClass, hosts, released);
			if (this.placement)
				return Math.max(from, futures.lastEnd(this.heedsChosenHosts ? this.placement : hosts, released));
			end = futures.firstEnd(hosts, released);
			do width += this.growth || width;
			while (!this.measuresEachBatch && origin + width < end && end <= last && end !== Infinity);
		}
		return Infinity;
	}
}
