// What an element of a job array runs. Its arguments are the folder of the plan and its index.
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {deserialize} from 'node:v8';
import {InputError} from '../../base/errors.js';
import {programFingerprint} from '../fingerprint.js';
import {Results, readJson} from '../results.js';
import {runPoint} from '../study.js';
import {INPUT_FILE, PLAN_FILE, type Plan} from './plan.js';

async function runElement(folder: string, index: number): Promise<void> {
	const plan = readJson<Plan>(join(folder, PLAN_FILE));
	if (!plan?.elements[index]) throw new InputError(`there is no plan for element ${index}`, {file: folder});
	if (plan.program !== programFingerprint()) throw new InputError('xce-sim has changed since the job was submitted');
	const results = new Results(join(folder, '..', '..'), plan.study);
	const study = deserialize(readFileSync(join(folder, INPUT_FILE)));
	for (const point of plan.elements[index]) {
		if (!results.read(point)) results.write(point, await runPoint(study, point));
	}
}

await runElement(process.argv[2], Number(process.argv[3])).catch(error => {
	if (!(error instanceof InputError)) throw error;
	console.error(error.message);
	process.exitCode = 2;
});
