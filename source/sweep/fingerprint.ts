import {createHash} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {workerFile} from './entry-files.js';
import type {Study} from './study.js';

/** Sixteen hex digits that stand for plain data, typed columns and maps included. */
export function fingerprint(data: unknown): string {
	const hash = createHash('sha256');
	const text = JSON.stringify(data, (_, value) => {
		if (value instanceof Map || value instanceof Set) return [...value];
		if (typeof value === 'number' && !Number.isFinite(value)) return {number: String(value)};
		if (!ArrayBuffer.isView(value)) return value;
		hash.update(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
		return {bytes: value.byteLength};
	});
	return hash.update(text).digest('hex').slice(0, 16);
}

/** The worker names the code that it imports by that code's hash, so any change to the engine shows in it. */
export const programFingerprint = () => fingerprint(readFileSync(workerFile, 'utf8'));

/** Of all that a result depends on, besides its point. What the files are called is no part of that. */
export function studyFingerprint({spec, files, workload: {name, recording, ...workload}}: Study): string {
	const settings = {...spec, path: undefined, clusters: undefined};
	return fingerprint([programFingerprint(), settings, files, workload, {...recording, file: undefined}]);
}
