// What `import {…} from 'xce-sim'` gives. See docs/library.md.
export type {JobRow} from '../analysis/job-rows.js';
export type {Summary} from '../analysis/summary.js';
export {InputError} from '../base/errors.js';
export type {Amount, HostAllocation, NamedAllocation as Allocation} from '../model/allocation.js';
export {
	allocationsEqual,
	amountsEqual,
	type Decision,
	decisionsEqual,
	hostAllocationsEqual,
	reasonsEqual,
} from '../model/equality.js';
export type {Ask, OfferedHost, QueuedJob} from '../model/own-policy.js';
export type {MainReason, PendingReason} from '../model/reason.js';
export type {Workload} from '../model/workload.js';
export {type LoadOptions, load, type Scenario} from './load.js';
export type {Event, Observer, Round} from './observer.js';
export type {Policy} from './policy.js';
export {type Explanation, Replay, run} from './replay.js';
