import {showsIdleHosts, summarizing} from '../analysis/idle-hosts.js';
import {jobRowColumns} from '../analysis/job-rows.js';
import {summaryLines} from '../analysis/summary-text.js';
import {InputError} from '../base/errors.js';
import {Engine} from '../engine/engine.js';
import {Outcomes} from '../engine/outcomes.js';
import {recording} from '../formats/formats.js';
import {beginningWith, claimOutput, streamFile} from '../io/output-file.js';
import {loadInput, noteNamedInputs} from './input.js';
import type {Invocation} from './invocation.js';
import {printJson, printLines, writeOutput} from './output.js';

async function record(engine: Engine, path: string, strict?: boolean): Promise<void> {
	const {headOf} = await import('../formats/recording/write-head.js');
	const {recordRounds} = await import('../debugger/record.js');
	const [head, rounds] = [headOf(engine.workload), recordRounds(engine, {strict})];
	if (path === '-') for (const part of [head, rounds]) await writeOutput(path, part);
	else await streamFile(path, head, rounds);
}

export default async function run(call: Invocation): Promise<number> {
	const {jobs: jobsPath, record: recordPath, strict, json} = call.flags;
	if (strict && recordPath === undefined) throw new InputError('--strict says what to record: give --record too');
	const jobsTable = beginningWith(`${jobRowColumns.join()}\n`, 'a table of jobs');
	noteNamedInputs(call);
	if (jobsPath !== undefined) claimOutput(jobsPath, jobsTable);
	if (recordPath !== undefined) claimOutput(recordPath, recording);
	const workload = await loadInput(call);
	const engine = new Engine(workload, showsIdleHosts(workload) || jobsPath !== undefined || recordPath !== undefined);
	const outcomes = jobsPath === undefined ? undefined : new Outcomes(engine);
	if (outcomes) engine.observe(outcomes);
	const summary = summarizing(engine);
	if (recordPath !== undefined) await record(engine, recordPath, strict);
	if (jobsPath !== undefined && outcomes) {
		const {jobsCsv} = await import('./jobs-csv.js');
		await writeOutput(jobsPath, jobsCsv(engine, outcomes));
	}
	if (jobsPath === '-' || recordPath === '-') return 0;
	engine.run();
	await (json ? printJson(summary()) : printLines(summaryLines(workload, summary())));
	return 0;
}
