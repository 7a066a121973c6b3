import type {JobTable} from '../model/jobs.js';
import type {Site} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import type {Allocation} from '../scheduler/cluster/allocation.js';
import type {SavedScheduler} from '../scheduler/scheduler.js';
import {initialEligibility, type SavedEligibility} from './eligibility.js';
import {Totals} from './totals.js';

/** A copy of a `State`, without the jobs that have ended. Its parts are never changed, so copies share them. */
export interface SavedState {
	readonly site: Site;
	readonly jobs: JobTable;
	readonly countsOnly: boolean;
	/** Rows below this have been submitted, and so have those from `firstAdded` on. */
	readonly nextJob: number;
	readonly firstAdded: number;
	readonly allocations: readonly Allocation[];
	/** The bounds of ranges of rows. */
	readonly pending: ArrayLike<number>;
	readonly eligibility: SavedEligibility;
	readonly scheduler: SavedScheduler;
	readonly hostStatus: Uint8Array;
	readonly totals: Totals;
}

export function initialState({site, jobs, window}: Workload, countsOnly: boolean): SavedState {
	const nothing = {
		allocations: [],
		pending: [],
		eligibility: initialEligibility,
		scheduler: {},
		hostStatus: new Uint8Array(),
	};
	return {site, jobs, countsOnly, nextJob: 0, firstAdded: jobs.count, ...nothing, totals: new Totals(window)};
}
