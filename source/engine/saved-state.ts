import type {JobTable} from '../model/jobs.js';
import type {Site} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import type {SavedScheduler} from '../scheduler/index.js';
import {initialEligibility, type SavedEligibility} from './eligibility.js';
import {Totals} from './totals.js';

/** A copy of a `State`, without the jobs that have ended. Its parts are never changed, so copies share them. */
export interface SavedState {
	readonly site: Site;
	readonly jobs: JobTable;
	/** Rows below this have been submitted, and so have those from `firstAdded` on. */
	readonly nextJob: number;
	readonly firstAdded: number;
	/** The bounds of ranges of rows. */
	readonly pending: ArrayLike<number>;
	readonly eligibility: SavedEligibility;
	readonly scheduler: SavedScheduler;
	readonly totals: Totals;
	/** See `Workload`. */
	readonly isGuided?: boolean;
}

export function initialState(workload: Workload, needsHosts: boolean): SavedState {
	const {site, jobs, window, changes, interventions, opensAt, without, isGuided} = workload;
	const hostsMatter = needsHosts || changes.length > 0 || !!interventions || !!opensAt;
	return {
		site,
		jobs,
		nextJob: 0,
		firstAdded: jobs.count,
		pending: [],
		eligibility: initialEligibility,
		scheduler: {hostsMatter, without, holdsEveryPass: isGuided, allocations: [], hostStatus: new Uint8Array()},
		totals: new Totals(window),
		isGuided,
	};
}
