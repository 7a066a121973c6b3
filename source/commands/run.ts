import {resolve} from 'node:path';
import {showsIdleHosts, summarizing} from '../analysis/idle-hosts.js';
import {summaryLines} from '../analysis/summary-text.js';
import {Engine} from '../engine/engine.js';
import {Outcomes} from '../engine/outcomes.js';
import {streamFile} from '../formats/output-file.js';
import {InputError} from '../model/errors.js';
import {loadInput} from './input.js';
import type {Invocation} from './invocation.js';
import {printJson, printLines, writeOutput} from './output.js';

async function record(engine: Engine, path: string, inputs: string[], strict?: boolean): Promise<void> {
	const {headOf} = await import('../formats/replay/write-head.js');
	const {recordRounds} = await import('../debugger/record.js');
	const [head, rounds] = [headOf(engine.workload), recordRounds(engine, {strict})];
	if (path === '-') for (const part of [head, rounds]) await writeOutput(path, part);
	else await streamFile(path, head, inputs, rounds);
}

export default async function run(call: Invocation): Promise<number> {
	const {jobs: jobsPath, record: recordPath, strict, json, cluster = []} = call.flags;
	if (strict && recordPath === undefined) throw new InputError('--strict says what to record: give --record too');
	if (jobsPath !== undefined && recordPath !== undefined && resolve(jobsPath) === resolve(recordPath)) {
		throw new InputError('--jobs and --record cannot write to the same place');
	}
	const inputs = [call.args[0], ...cluster];
	const workload = await loadInput(call);
	const engine = new Engine(workload, showsIdleHosts(workload) || jobsPath !== undefined || recordPath !== undefined);
	const outcomes = jobsPath === undefined ? undefined : new Outcomes(engine);
	if (outcomes) engine.observe(outcomes);
	const summary = summarizing(engine);
	// The replay runs as its output is asked for, so a path that cannot be written is refused before it.
	if (recordPath !== undefined) await record(engine, recordPath, inputs, strict);
	if (jobsPath !== undefined && outcomes) {
		const {jobsCsv} = await import('./jobs-csv.js');
		await writeOutput(jobsPath, jobsCsv(engine, outcomes), ...inputs);
	}
	if (jobsPath === '-' || recordPath === '-') return 0;
	engine.run();
	await (json ? printJson(summary()) : printLines(summaryLines(workload, summary())));
	return 0;
}
