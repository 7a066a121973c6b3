import type {JobRange} from '../model/events.js';
import {type MainReason, mainReasons} from '../model/reason.js';
import type {Run, Tracker} from '../scheduler/index.js';
import type {Engine} from './engine.js';
import type {Observer} from './observer.js';
import {RowCodes} from './row-codes.js';
import type {State} from './state.js';

/** Sorted, and joined where they touch, so that it does not show in which order the verdicts came. */
function inOrder(ranges: JobRange[]): JobRange[] {
	const joined: JobRange[] = [];
	for (const range of ranges.sort((a, b) => a[0] - b[0])) {
		const last = joined.at(-1);
		if (last?.[1] === range[0]) joined[joined.length - 1] = [last[0], range[1]];
		else joined.push(range);
	}
	return joined;
}

/** Keeps the main reason that each pending job had at its turn in the last round. */
export class ReasonTracker implements Observer, Tracker {
	readonly tracker: Tracker = this;
	/** Counts the rounds that changed a reason. */
	version = 0;
	/** The jobs whose reason the last round gave or changed. */
	changed: JobRange[] = [];
	/** By job: its index in `mainReasons` plus one, or 0. */
	private codes: RowCodes;
	private touched: [number, number][] = [];
	private state?: State;
	private parkedVersion = -1;

	constructor(private readonly engine: Engine) {
		this.codes = new RowCodes(engine.state.jobs.count);
	}

	/** Undefined if no round has seen the job pend. */
	reasonOf(job: number): MainReason | undefined {
		return mainReasons[this.codes.at(job) - 1];
	}

	/** The row after the last, up to `to`, with the same reason as `job` and all between. */
	sameUntil(job: number, to: number): number {
		return this.codes.sameUntil(job, to);
	}

	/** The pending jobs that have a reason, in the order of the rows, by reason in order of precedence. */
	byReason(): [MainReason, JobRange[]][] {
		const groups = mainReasons.map((reason): [MainReason, [number, number][]] => [reason, []]);
		for (const [from, to] of inOrder(this.engine.state.waiting.ranges)) {
			for (let job = from, end = from; job < to; job = end) {
				end = this.sameUntil(job, to);
				groups[this.codes.at(job) - 1]?.[1].push([job, end]);
			}
		}
		return groups.filter(([, rows]) => rows.length > 0);
	}

	restored(): void {
		this.codes.clear();
	}

	requeued({job}: Run): void {
		this.codes.clear(job, job + 1);
	}

	refused(from: number, to: number, reason: MainReason): void {
		if (this.engine.state !== this.state) this.follow();
		this.codes.assign(from, to, mainReasons.indexOf(reason) + 1, this.touched);
	}

	decided(): void {
		const {state} = this.engine;
		const {waiting} = state;
		if (state !== this.state) this.follow();
		if (this.parkedVersion !== waiting.parkedVersion) {
			this.parkedVersion = waiting.parkedVersion;
			for (const [gate, jobs] of waiting.parked) jobs.visit((from, to) => this.refused(from, to, gate));
		}
		if (this.touched.length + this.changed.length === 0) return;
		this.changed = this.touched.length > 1 ? inOrder(this.touched) : this.touched;
		this.touched = [];
		if (this.changed.length > 0) this.version++;
	}

	/** New settings or jobs make a new state, in which the jobs keep their rows. */
	private follow(): void {
		this.state = this.engine.state;
		this.codes = new RowCodes(this.state.jobs.count, this.codes);
		this.parkedVersion = -1;
	}
}
