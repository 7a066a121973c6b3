import {formatDuration} from '../../../base/units.js';
import {Phase} from '../../../engine/eligibility.js';
import {shortResources} from '../../../explain/turn.js';
import {taskCounts} from '../../../explain/wording.js';
import {formatJobRanges} from '../../../model/job-ids.js';
import {profileOf} from '../../../model/jobs.js';
import {liveReason} from '../../../model/live.js';
import {type JobTest, PendingRows} from '../../pending-rows.js';
import type {Scene} from '../../scene.js';
import type {JobColumn, JobRow, Scope} from '../types.js';
import {compileFilter} from './filter.js';

export interface LongWait {
	readonly job: number;
	readonly seconds: number;
	readonly reason: string;
}

/** In place of the reason of a job that no round has seen yet. */
export const JUST_IN = 'just in';

const phasesIn: Partial<Record<Scope, Phase>> = {running: Phase.Running, ended: Phase.Ended};

/** The jobs of one scope that pass a filter, as of the present. A row is known by its first job. */
export class Listing {
	readonly rows: readonly number[];
	/** What each column is sorted and grouped by. */
	readonly values: Record<JobColumn | 'request', (job: number) => number | string>;
	private readonly pending?: PendingRows;

	constructor(
		private readonly scene: Scene,
		scope: Scope,
		filter: string,
		longest: readonly LongWait[] = [],
	) {
		const {engine, outcomes} = scene;
		const {state, now} = engine;
		const {jobs, phases} = state;
		const {reasons} = scene.logAndReasons();
		const waits = new Map(scope === 'longest' ? longest.map(wait => [wait.job, wait]) : []);
		const reason = (job: number) => {
			if (waits.has(job)) return (waits.get(job) as LongWait).reason;
			if (phases[job] === Phase.Pending) return reasons.reasonOf(job) ?? JUST_IN;
			return outcomes.stateName(job) ?? 'to come';
		};
		const waitEnd = (job: number) => {
			if (phases[job] !== Phase.Ended) return state.runOf(job)?.start ?? now;
			return Number.isNaN(outcomes.starts[job]) ? outcomes.ends[job] : outcomes.starts[job];
		};
		this.values = {
			job: job => job,
			name: job => jobs.texts[jobs.title[job]],
			user: job => profileOf(jobs, job).user,
			queue: job => profileOf(jobs, job).queue,
			request: job =>
				`${taskCounts(jobs.minTasks[job], jobs.maxTasks[job])} × ${profileOf(jobs, job).request || 'slot'}`,
			tasks: job => jobs.minTasks[job],
			limit: job => jobs.limit[job],
			waited: job => waits.get(job)?.seconds ?? Math.max(0, waitEnd(job) - jobs.submit[job]),
			reason,
		};
		const keeps: JobTest = filter ? compileFilter(scene, filter, reason) : () => true;
		if (scope === 'pending') {
			this.pending = new PendingRows(state, reasons, filter ? keeps : undefined);
			this.rows = Array.from(this.pending.firsts);
		} else if (scope === 'longest') {
			this.rows = [...waits.keys()].filter(keeps);
		} else {
			const rows: number[] = [];
			for (let job = 0; job < jobs.count; job++) {
				if ((scope === 'all' || phases[job] === phasesIn[scope]) && keeps(job)) rows.push(job);
			}
			this.rows = scope === 'ended' ? rows.reverse() : rows;
		}
	}

	/** How many jobs a row stands for. */
	sizeOf(row: number): number {
		return this.pending?.hasArrays ? this.pending.endOf(row) - row : 1;
	}

	countOf(rows: readonly number[]): number {
		return this.pending?.hasArrays ? rows.reduce((count, row) => count + this.sizeOf(row), 0) : rows.length;
	}

	/** The place among `rows` of the one that holds a job, or −1. */
	find(rows: readonly number[], job: number): number {
		return rows.findIndex(row => row <= job && job < row + this.sizeOf(row));
	}

	cells(rows: readonly number[]): JobRow[] {
		const {scene, values} = this;
		const {jobs, scheduler} = scene.engine.state;
		const withoutRoom = this.pending ? rows.filter(job => values.reason(job) === 'NO_RESOURCE') : [];
		const withRequests = withoutRoom.filter(job => !scheduler.requestOf(job).isPlain);
		const short = withRequests.length > 0 ? shortResources(scene.before(), withRequests) : undefined;
		const reasonText = (job: number) => {
			if (withoutRoom.includes(job)) return `NO_RESOURCE ${short?.get(job) ?? 'slots'}`;
			const reason = String(values.reason(job));
			const cap = this.pending && reason === 'LIMIT' && scheduler.skipOf(job)?.excess?.cap;
			return cap ? `LIMIT ${cap.limit.name}` : reason;
		};
		return rows.map(job => ({
			job: formatJobRanges(jobs, [[job, job + this.sizeOf(job)]], 1),
			name: jobs.texts[jobs.title[job]],
			user: profileOf(jobs, job).user,
			queue: profileOf(jobs, job).queue,
			tasks: taskCounts(jobs.minTasks[job], jobs.maxTasks[job]),
			limit: formatDuration(jobs.limit[job]),
			waited: formatDuration(Number(values.waited(job))),
			slurm: this.pending ? liveReason(scene.engine, job) : '',
			status: String(values.reason(job)),
			reason: reasonText(job),
		}));
	}
}
