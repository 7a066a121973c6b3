// What an element of a job array runs. Its arguments are the folder of the manifest and its index.

import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {deserialize} from 'node:v8';
import {InputError} from '../../base/errors.js';
import {hearSignals} from '../../io/stop-signal.js';
import {programFingerprint} from '../fingerprint.js';
import {Results, readJson} from '../results.js';
import {runPoint} from '../study.js';
import {INPUT_FILE, MANIFEST_FILE, type Manifest} from './manifest.js';

async function runElement(folder: string, index: number): Promise<void> {
	const manifest = readJson<Manifest>(join(folder, MANIFEST_FILE));
	if (!manifest?.elements[index]) throw new InputError(`there is no plan for element ${index}`, {file: folder});
	if (manifest.program !== programFingerprint())
		throw new InputError('xce-sim has changed since the job was submitted');
	const results = new Results(join(folder, '..', '..'), manifest.study);
	const study = deserialize(readFileSync(join(folder, INPUT_FILE)));
	for (const point of manifest.elements[index]) {
		if (!results.read(point)) results.write(point, await runPoint(study, point));
		await hearSignals();
	}
}

await runElement(process.argv[2], Number(process.argv[3])).catch(error => {
	if (!(error instanceof InputError)) throw error;
	console.error(error.message);
	process.exitCode = 2;
});
