import {jobRows} from '../../source/analysis/job-rows.js';
import {summarize} from '../../source/analysis/summary.js';
import {Engine} from '../../source/engine/engine.js';
import {Outcomes} from '../../source/engine/outcomes.js';

/** Runs a workload to its end. */
export function replay(workload, observer = {}) {
	const engine = new Engine(workload);
	const outcomes = new Outcomes(engine);
	engine.observe(outcomes);
	engine.observe(observer);
	engine.run();
	return {summary: summarize(engine), rows: [...jobRows(engine, outcomes)]};
}
