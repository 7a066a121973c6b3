import type {Placement} from '../../model/placement.js';
import {isFrom, parametersOf, type SlurmSettings} from '../../model/slurm-settings.js';
import type {Bitset} from '../cluster/bitset.js';
import type {JobClass} from '../queue/job-class.js';
import type {Futures} from './futures.js';

const FIRST_BATCH = 30;

/** Slurm's estimate of when, and where, a job can start. It lets running jobs end in batches that grow, so it may be late. */
export class WillRun {
	/** What `timeFor` last found. */
	placement: Placement | undefined = undefined;
	private readonly growth: number;
	private readonly knowsSlices: boolean;
	private readonly heedsChosenHosts: boolean;
	private readonly measuresEachBatch: boolean;

	constructor(
		private readonly futures: Futures,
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
		const latest = Math.min(next, last);
		const notBefore = futures.notBefore(jobClass, hosts);
		if (notBefore > latest || notBefore === Infinity) return Infinity;
		this.placement = notBefore > released ? undefined : futures.placeAt(jobClass, hosts, released);
		if (this.placement) return from;
		const farthest = this.knowsSlices ? next : Infinity;
		let end = futures.firstEnd(hosts, released, latest);
		// What ends by a later `from` was the first batch, so the others are measured from there.
		const origin = released > now ? released : Math.ceil(end / FIRST_BATCH) * FIRST_BATCH;
		if (!this.measuresEachBatch) end = Math.max(end, notBefore);
		for (let width = FIRST_BATCH; end !== Infinity; width += this.growth || width) {
			while (!this.measuresEachBatch && origin + width < end) width += this.growth || width;
			released = Math.min(farthest, (this.measuresEachBatch ? end : origin) + width);
			this.placement = futures.placeAt(jobClass, hosts, released);
			if (this.placement)
				return Math.max(from, futures.lastEnd(this.heedsChosenHosts ? this.placement : hosts, released));
			end = futures.firstEnd(hosts, released, latest);
		}
		return Infinity;
	}
}
