import {countIndices, expandIndices, type IndexRun} from '../../model/index-runs.js';
import type {JobBuilder} from '../../model/job-builder.js';

/** Makes a row of each element of these rows, `total` rows in all. Returns, for each, the row that it was. */
export function expandArrays(builder: JobBuilder, arrays: ReadonlyMap<number, readonly IndexRun[]>, total: number) {
	const origins = new Int32Array(total);
	const starts = new Map<number, readonly IndexRun[]>();
	for (let row = 0, at = 0; row < builder.count; row++) {
		const runs = arrays.get(row);
		if (runs) starts.set(at, runs);
		for (let left = runs ? countIndices(runs) : 1; left > 0; left--) origins[at++] = row;
	}
	builder.keepRows(origins);
	for (const [start, runs] of starts)
		builder.columns.element.set(
			expandIndices(runs).map(index => index + 1),
			start,
		);
	return origins;
}
