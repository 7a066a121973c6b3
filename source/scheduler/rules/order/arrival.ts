import {type JobTable, profileOf} from '../../../model/jobs.js';
import type {OrderField} from '../../../request/order-rule.js';
import type {Scorer} from './scorer.js';

/** Order of arrival, in which each point of `nice` puts a job one place back. An array has one place. */
export class ArrivalScorer implements Scorer {
	readonly reads: ReadonlySet<OrderField> = new Set();
	readonly profileFields = ['nice'] as const;
	readonly favoursOlder = true;
	private readonly places: Int32Array;

	constructor(private readonly jobs: JobTable) {
		const {id, submit, count, rowsInOrder} = jobs;
		const rows = Int32Array.from({length: count}, (_, row) => row);
		if (rowsInOrder < count) rows.sort((a, b) => submit[a] - submit[b] || a - b);
		this.places = new Int32Array(count);
		for (let at = 1; at < count; at++)
			this.places[rows[at]] = this.places[rows[at - 1]] + (id[rows[at]] === id[rows[at - 1]] ? 0 : 1);
	}

	arrivedBefore(a: number, b: number): boolean {
		return this.places[a] < this.places[b];
	}

	score(job: number): number {
		return -(this.places[job] + profileOf(this.jobs, job).nice);
	}
}
