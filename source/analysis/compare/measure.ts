import {quantile} from '../../base/quantile.js';
import type {Work} from '../../base/work.js';
import {Engine} from '../../engine/engine.js';
import type {Observer} from '../../engine/observer.js';
import {runWhile} from '../../engine/slices.js';
import type {JobTable} from '../../model/jobs.js';
import type {Workload} from '../../model/workload.js';
import type {Run} from '../../scheduler/index.js';
import {summarize} from '../summary.js';
import {ResourceUse} from './resource-use.js';
import type {Figures} from './types.js';

/** A replay that has been run to its end. */
export interface Measured {
	readonly figures: Figures;
	readonly jobs: JobTable;
	/** By job: its last start, or `NaN` if it has none. */
	readonly starts: Float64Array;
	/** Every start in the order decided, `DECISION` numbers each: job, time, round, tasks. */
	readonly decisions: readonly number[];
}

export const DECISION = 4;

export function isInWindow({window}: Figures | Workload, submit: number): boolean {
	return !window || (submit >= window.from && submit <= window.to);
}

/** Watches an engine from its beginning. Call what it returns once the replay is complete. */
function measuring(engine: Engine): () => Measured {
	const decisions: number[] = [];
	const unfinished = new Set<number>();
	const use = new ResourceUse(engine);
	const starting: Observer = {
		round(runs: readonly Run[]) {
			for (const {job, start, placement} of runs) {
				decisions.push(job, start, engine.round, placement.tasks);
				if (unfinished.size > 0) unfinished.delete(job);
			}
		},
		requeued: ({job}) => void unfinished.add(job),
	};
	engine.observe(use);
	engine.observe(starting);
	return () => {
		const {jobs} = engine.state;
		const starts = new Float64Array(jobs.count).fill(Number.NaN);
		for (let at = 0; at < decisions.length; at += DECISION) starts[decisions[at]] = decisions[at + 1];
		for (const job of unfinished) starts[job] = Number.NaN;
		const waits = starts
			.map((start, job) => (isInWindow(engine.workload, jobs.submit[job]) ? start - jobs.submit[job] : Number.NaN))
			.filter(wait => !Number.isNaN(wait))
			.sort();
		const summary = summarize(engine);
		const {window, makespan, utilization} = summary;
		// An inferred cluster has made-up amounts of all but slots.
		const others = engine.workload.isClusterInferred ? {} : use.shares(window ? window.to - window.from : makespan);
		const figures = {
			...summary,
			medianWait: quantile(waits, 0.5),
			p95Wait: quantile(waits, 0.95),
			utilizationByResource: {slots: utilization, ...others},
		};
		return {figures, jobs, starts, decisions};
	};
}

export function* measure(workload: Workload): Work<Measured> {
	const engine = new Engine(workload, false);
	const measured = measuring(engine);
	yield* runWhile(engine);
	return measured();
}
