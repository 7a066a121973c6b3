import {once} from 'node:events';
import {availableParallelism} from 'node:os';
import {Worker} from 'node:worker_threads';
import type {Comparison} from '../analysis/compare/types.js';
import type {Summary} from '../analysis/summary.js';
import {InputError} from '../base/errors.js';
import {type JobColumns, type JobTable, jobColumns} from '../model/jobs.js';
import type {ReadInput} from '../workload/load.js';
import {parseWholeNumber} from '../workload/settings.js';
import {workerFile} from './entry-files.js';
import type {Point} from './points.js';
import type {Study} from './study.js';

const MAX_THREADS = 1024;

/** What `--threads` says, or else one for each core. */
export function threadsOf(text?: string): number {
	return text === undefined ? availableParallelism() : parseWholeNumber(text, '--threads', 1, MAX_THREADS);
}

/** One side of a comparison: the study's workload with other settings and cluster files. */
export type Side = Pick<ReadInput, 'spec' | 'files'>;

export type Task =
	| {readonly kind: 'check' | 'run'; readonly point: Point}
	| {readonly kind: 'rerun'; readonly sides: readonly Side[]; readonly seed: number};

interface Results {
	check: undefined;
	run: Summary;
	rerun: Comparison | undefined;
}

export interface Answer {
	readonly result?: Results[Task['kind']];
	/** Why the task cannot be done. */
	readonly refusal?: string;
}

/** With its columns in memory that threads share, so that they are not copied for each. */
function shared(jobs: JobTable): JobTable {
	const columns = (Object.keys(jobColumns) as (keyof JobColumns)[]).map(name => {
		const column = new jobColumns[name](new SharedArrayBuffer(jobs[name].byteLength) as never);
		column.set(jobs[name]);
		return [name, column];
	});
	return {...jobs, ...Object.fromEntries(columns)};
}

/** Threads that hold a study. Each takes the next task as it comes free. */
export class ThreadPool {
	private readonly workers: Worker[];

	constructor(study: Study, threads: number) {
		const workerData: Study = {...study, workload: {...study.workload, jobs: shared(study.workload.jobs)}};
		this.workers = Array.from({length: threads}, () => new Worker(workerFile, {workerData}));
	}

	async close(): Promise<void> {
		await Promise.all(this.workers.map(worker => worker.terminate()));
	}

	/** Throws an InputError for the first task that cannot be done. */
	async run<Asked extends Task>(
		tasks: readonly Asked[],
		finished?: (result: Results[Asked['kind']], task: Asked) => void,
	): Promise<void> {
		const waiting = tasks.entries();
		// By index, so that the one reported does not depend on which thread is faster.
		const refusals: string[] = [];
		async function keepBusy(worker: Worker): Promise<void> {
			for (const [index, task] of waiting) {
				worker.postMessage(task);
				const [{result, refusal}]: Answer[] = await once(worker, 'message');
				if (refusal) refusals[index] = refusal;
				else finished?.(result as Results[Asked['kind']], task);
				if (refusals.length > 0) return;
			}
		}
		await Promise.all(this.workers.map(keepBusy));
		const first = refusals.find(Boolean);
		if (first) throw new InputError(first);
	}
}
