import {jobRowColumns, jobRows} from '../analysis/job-rows.js';
import type {Engine} from '../engine/engine.js';
import type {Outcomes} from '../engine/outcomes.js';
import {csvCell} from '../formats/csv.js';
import {inPieces} from '../formats/pieces.js';

function* linesOf(engine: Engine, outcomes: Outcomes): Generator<string> {
	engine.run();
	yield jobRowColumns.join(',');
	for (const row of jobRows(engine, outcomes)) {
		const {submit, start = '', end = '', wait = '', tasks = '', hosts = '', state} = row;
		const names = `${csvCell(row.job_id)},${csvCell(row.user)},${csvCell(row.queue)}`;
		yield `${names},${submit},${start},${end},${wait},${tasks},${csvCell(hosts)},${state}`;
	}
}

/** Runs the replay to its end, then gives its jobs as CSV. */
export const jobsCsv = (engine: Engine, outcomes: Outcomes) => inPieces(linesOf(engine, outcomes));
