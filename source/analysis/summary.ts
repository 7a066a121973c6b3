import type {Engine} from '../engine/engine.js';
import {ReasonTracker} from '../engine/reason-tracker.js';
import type {JobRange} from '../model/events.js';
import {countEarlierAttempts, countJobs, formatJobRanges} from '../model/job-ids.js';
import type {MainReason} from '../model/reason.js';
import {followsRecord, type PolicyName} from '../model/site.js';
import type {PossiblyDown} from './idle-hosts.js';

/** What `run --json` prints. Times are in seconds. */
export interface Summary {
	readonly policy: PolicyName;
	readonly jobs: number;
	readonly started: number;
	readonly neverStarted: number;
	/** The jobs that still pend, by reason. The rest of those that never started were cancelled. */
	readonly stillPending: Partial<Record<MainReason, {count: number; jobs: string}>>;
	readonly skipped: Readonly<Record<string, number>>;
	readonly adjusted: Readonly<Record<string, number>>;
	readonly notes: readonly string[];
	readonly hosts: number;
	readonly slots: number;
	readonly rounds: number;
	readonly makespan: number;
	/** From 0 to 1. */
	readonly utilization: number;
	readonly meanWait: number;
	readonly maxWait: number;
	readonly meanBoundedSlowdown: number;
	/** Slot-seconds of runs that were preempted or lost their hosts. */
	readonly workLost: number;
	readonly preemptions: number;
	/** Waits are of the jobs submitted in it, and utilization is within it. */
	readonly window?: {readonly from: number; readonly to: number};
	/** For a simulation of a log that has real starts: how far it is from them. */
	readonly record?: {
		readonly jobs: number;
		readonly meanWait: number;
		readonly maxWait: number;
		readonly simulatedMeanWait: number;
		/** The mean distance between a job's two starts, and the share of jobs for which it is within a minute. */
		readonly meanStartError: number;
		readonly shareClose: number;
	};
	readonly possiblyDown?: PossiblyDown;
}

/** The figures of a replay that is complete. */
export function summarize(engine: Engine): Summary {
	const {site, jobs, totals, cluster} = engine.state;
	const {skipped, adjusted, notes} = engine.workload;
	const {started, counted, onRecord} = totals;
	const makespan = started > 0 ? totals.lastEnd - totals.firstSubmit : 0;
	const window = engine.workload.window && {
		from: totals.from,
		to: Math.max(totals.from, Math.min(totals.to, totals.lastEnd)),
	};
	const span = window ? window.to - window.from : makespan;
	const {hosts, totalSlots} = cluster.resources;
	const count = jobs.count - countEarlierAttempts(jobs);
	return {
		policy: site.policy,
		jobs: count,
		started,
		neverStarted: count - started,
		stillPending: stillPending(engine),
		skipped,
		adjusted,
		notes,
		hosts: hosts.count,
		slots: totalSlots,
		rounds: engine.round,
		makespan,
		utilization: span > 0 ? totals.slotSeconds / (totalSlots * span) : 0,
		meanWait: counted > 0 ? totals.wait / counted : 0,
		maxWait: Math.abs(totals.maxWait),
		meanBoundedSlowdown: counted > 0 ? totals.boundedSlowdown / counted : 0,
		workLost: totals.workLost,
		preemptions: totals.preemptions,
		window,
		record:
			followsRecord(site) || onRecord === 0
				? undefined
				: {
						jobs: onRecord,
						meanWait: totals.recordedWait / onRecord,
						maxWait: totals.maxRecordedWait,
						simulatedMeanWait: totals.waitOfThose / onRecord,
						meanStartError: totals.startError / onRecord,
						shareClose: totals.closeToRecord / onRecord,
					},
	};
}

const IDS_SHOWN = 5;

function stillPending(engine: Engine): Summary['stillPending'] {
	if (engine.state.waiting.size === 0) return {};
	const reasons = new ReasonTracker(engine);
	engine.review.rehearseAll(reasons);
	reasons.decided();
	const groups = reasons.byReason().sort(([a], [b]) => (a < b ? -1 : 1));
	const describe = (rows: JobRange[]) => ({
		count: countJobs(rows),
		jobs: formatJobRanges(engine.state.jobs, rows, IDS_SHOWN),
	});
	return Object.fromEntries(groups.map(([reason, rows]) => [reason, describe(rows)]));
}
