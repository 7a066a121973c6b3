import {parentPort, workerData} from 'node:worker_threads';
import {rerun} from '../analysis/compare/noise.js';
import {InputError} from '../base/errors.js';
import {finish} from '../base/work.js';
import {workloadWith} from '../workload/load.js';
import {inputOf, runPoint, workloadAt} from './study.js';
import type {Answer, Task} from './thread-pool.js';

async function answerTo(task: Task): Promise<Answer> {
	try {
		if (task.kind === 'rerun') {
			const [base, other] = await Promise.all(task.sides.map(side => workloadWith({...inputOf(workerData), ...side})));
			return {result: finish(rerun(base, other, task.seed))};
		}
		if (task.kind === 'run') return {result: await runPoint(workerData, task.point)};
		await workloadAt(workerData, task.point);
		return {};
	} catch (error) {
		if (error instanceof InputError) return {refusal: error.message};
		throw error;
	}
}

parentPort?.on('message', async task => parentPort?.postMessage(await answerTo(task)));
