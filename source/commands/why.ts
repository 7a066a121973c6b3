import {lastOfJobs} from '../analysis/find-job.js';
import {InputError} from '../base/errors.js';
import {finish} from '../base/work.js';
import {longestJson, waitJson} from '../explain/why/json.js';
import {longestWaits} from '../explain/why/longest.js';
import {suggest} from '../explain/why/suggest.js';
import {longestLines, suggestionLines, waitLines} from '../explain/why/text.js';
import {explainWait} from '../explain/why/wait.js';
import {allJobs} from '../model/workload.js';
import {momentOf} from '../workload/moment.js';
import {loadInput} from './input.js';
import type {Invocation} from './invocation.js';
import {printJson, printLines} from './output.js';

/** A table that wraps cannot be read. */
async function fitted(lines: string[]): Promise<string[]> {
	const {isTTY, columns} = process.stdout;
	if (!isTTY || !columns) return lines;
	const {clipWords} = await import('../dashboard/draw/line.js');
	return lines.map(line => clipWords(line, columns));
}

export default async function why(call: Invocation): Promise<number> {
	const [, spelling] = call.args;
	const {at: atText, json} = call.flags;
	if (spelling === undefined && atText !== undefined) throw new InputError('--at needs a JOB');
	const workload = await loadInput(call);
	if (spelling === undefined) {
		const {jobs, waits} = finish(longestWaits(workload));
		if (json) await printJson(longestJson(jobs, waits));
		else await printLines(await fitted(longestLines(jobs, waits, workload.calendar)));
		return 0;
	}
	const jobs = allJobs(workload);
	const job = lastOfJobs(jobs, spelling);
	const at = atText === undefined ? undefined : momentOf('--at', atText, workload, jobs.submit[job]);
	const wait = finish(explainWait(workload, job, {at}));
	if (json) await printJson(waitJson(wait, finish(suggest(wait))));
	else {
		await printLines(waitLines(wait));
		await printLines(suggestionLines(wait, finish(suggest(wait))));
	}
	return 0;
}
