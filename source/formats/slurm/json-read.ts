import {InputError} from '../../base/errors.js';
import {LogBuilder} from '../accounting/log-builder.js';
import type {Input, Reading} from '../reader.js';
import {JobRequests} from './job-requests.js';
import {recordOfJson} from './json-record.js';
import {JobSplitter} from './json-splitter.js';

export async function readSlurmJson(input: Input): Promise<Reading> {
	const log = new LogBuilder({usesUnderscores: true});
	const requests = new JobRequests(input.cluster);
	const splitter = new JobSplitter((job, line) => {
		const record = recordOfJson(job, line, requests);
		if (record) log.add(record);
		else log.skip('no job id', line);
	});
	for await (const chunk of input.chunks) splitter.read(chunk);
	splitter.end();
	if (!splitter.hasList)
		throw new InputError('this JSON has no list of "jobs": make it with sacct --json or squeue --json');
	return log.finish(input);
}
