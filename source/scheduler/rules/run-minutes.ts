import type {Cap} from '../../model/caps.js';
import type {Run} from '../cluster/allocation.js';
import {LONGEST_COUNTED} from '../place/caps.js';

/** Keeps the use of caps on amount × minutes left. As in Slurm, it falls once a period and not all the time. */
export class RunMinutes {
	private readonly period: number;
	private readonly byRun = new Map<Run, [cap: Cap, amount: number][]>();
	/** By a cap's index. In seconds, so that what is added and taken away again leaves nothing. */
	private readonly totals = new Map<number, number>();
	private asOf = 0;

	constructor(period: number) {
		this.period = period;
	}

	add(run: Run, amounts: [cap: Cap, amount: number][]): void {
		this.byRun.set(run, amounts);
		this.count(run, 1);
	}

	remove(run: Run): void {
		this.count(run, -1);
		this.byRun.delete(run);
	}

	moveTo(now: number): void {
		const asOf = now - (now % this.period);
		if (asOf === this.asOf) return;
		this.asOf = asOf;
		this.totals.clear();
		for (const run of this.byRun.keys()) this.count(run, 1);
	}

	private count(run: Run, sign: number): void {
		const {suspension} = run;
		const left = suspension
			? suspension.run.plannedEnd - suspension.since
			: run.plannedEnd - Math.max(this.asOf, run.start + run.paused);
		for (const [cap, amount] of this.byRun.get(run) ?? []) {
			const total = (this.totals.get(cap.index) ?? 0) + sign * amount * Math.max(0, Math.min(left, LONGEST_COUNTED));
			this.totals.set(cap.index, total);
			cap.used[0] = Math.ceil(total / 60);
		}
	}
}
