// The scheduler's only door. All but the engine get a `SchedulerView`, through which nothing can be changed.
export type {Listeners, Tracker, Watcher} from './audience.js';
export type {Allocation, Run} from './cluster/allocation.js';
export {AllocationList} from './cluster/allocation-list.js';
export {type Bitset, hasBit} from './cluster/bitset.js';
export {HostStatus} from './cluster/cluster.js';
export {type HostsAlike, type Lack, lackOf} from './inspect/census.js';
export {MOST_RESERVATIONS, noPlan, type RoundPlan, readPlan} from './inspect/round-plan.js';
export {SchedulerView} from './inspect/scheduler-view.js';
export type {ClusterView, OrderView, PoolView, ResourcesView, RoundMoves} from './inspect/views.js';
export type {Want} from './inspect/wants.js';
export type {Eviction} from './moves.js';
export {overfill, placeAsLogged} from './place/as-logged.js';
export type {Part, PoolNeed} from './place/demand.js';
export {largestShare, smallestShare} from './place/task-counts.js';
export type {Tracer} from './place/tracer.js';
export type {View} from './place/view.js';
export {ArrivalScorer} from './rules/order/arrival.js';
export {MultifactorScorer} from './rules/order/multifactor.js';
export {RuleScorer} from './rules/order/scorer.js';
export type {ShareNode} from './rules/order/share-tree.js';
export {mayPreempt} from './rules/preemption.js';
/** For the engine alone, which the linter sees to. */
export {type ImposedRound, type SavedScheduler, Scheduler} from './scheduler.js';
export type {Refusal, Verdict} from './verdict.js';
