import {countIndices, hasIndex, type IndexRun, indexRun, withoutIndices} from '../../model/index-runs.js';
import {parseIndices} from '../slurm/values.js';
import type {LsfJob} from './records.js';

interface Submission {
	readonly job: LsfJob;
	/** 0 alone for a plain job. */
	readonly runs: readonly IndexRun[];
	/** The indices that an event has named. */
	readonly touched: Set<number>;
	readonly elements: Map<number, LsfJob>;
}

const plainJob = [indexRun(0)];

/** The jobs of `lsb.events` that later events may still change. Each is given to `close` once. */
export class OpenJobs {
	private readonly submissions = new Map<number, Submission>();

	constructor(private readonly close: (job: LsfJob) => void) {}

	open(job: LsfJob): void {
		this.closeAll(job.id);
		const [, name, list, throttle = ''] = /^([^[]*)\[([^\]]+)\](%\d+)?$/.exec(job.name ?? '') ?? [];
		const array = list ? parseIndices(list + throttle) : undefined;
		this.submissions.set(job.id, {
			job: array ? {...job, name, throttle: array.throttle} : job,
			runs: array?.indices ?? plainJob,
			touched: new Set(),
			elements: new Map(),
		});
	}

	/** The record to change; undefined if the job was submitted before the log begins. */
	find(id: number, index = 0): LsfJob | undefined {
		const submission = this.submissions.get(id);
		if (submission && !submission.touched.has(index) && submission.runs.some(run => hasIndex(run, index))) {
			submission.touched.add(index);
			submission.elements.set(index, {...submission.job, indices: index || undefined});
		}
		return submission?.elements.get(index);
	}

	/** Takes a job out, for the caller to close. */
	take(id: number, index = 0): LsfJob | undefined {
		const job = this.find(id, index);
		const submission = this.submissions.get(id);
		submission?.elements.delete(index);
		if (submission?.elements.size === 0 && submission.touched.size === countIndices(submission.runs))
			this.submissions.delete(id);
		return job;
	}

	/** Every element of one job, or of all. */
	closeAll(only?: number): void {
		for (const id of only === undefined ? [...this.submissions.keys()] : [only]) {
			const submission = this.submissions.get(id);
			if (!submission) continue;
			const {job, runs, touched, elements} = submission;
			for (const element of elements.values()) this.close(element);
			const untouched = withoutIndices(runs, touched);
			if (untouched.length > 0) this.close({...job, indices: runs === plainJob ? undefined : untouched});
			this.submissions.delete(id);
		}
	}

	/** An event that names no element of an array is for all that have had none of their own. */
	whole(id: number): LsfJob | undefined {
		return this.submissions.get(id)?.job;
	}
}
