import {basename} from 'node:path';
import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';
import {type OpenInput, type Progress, quotedStart, withInput} from '../io/open-input.js';
import type {Workload} from '../model/workload.js';
import {formats} from './formats.js';
import type {Input} from './reader.js';

export interface ReadOptions extends Pick<Input, 'columns' | 'timeZone' | 'cluster'> {
	/** By default, told from the content. */
	readonly format?: string;
	readonly onProgress?: (progress: Progress) => void;
}

/** Reads a log or a scenario, plain or gzipped, from a file or from standard input (`-`). */
export async function readWorkload(path: string, options: ReadOptions = {}): Promise<Workload> {
	const names = formats.map(format => format.name);
	const forced = formats.find(format => format.name === (options.format ?? (options.columns && 'sacct')));
	if (options.format !== undefined && !forced) {
		const hint = didYouMean(options.format, names);
		throw new InputError(`unknown format ${quoted(options.format)}: expected one of ${names.join(', ')}${hint}`);
	}
	async function read({head, ...input}: OpenInput): Promise<Workload> {
		const format = forced ?? formats.find(({recognises}) => recognises(head));
		if (!format) {
			throw new InputError(`not a known format (${names.join(', ')}): it starts with ${quotedStart(head)}`, {line: 1});
		}
		const {cluster, columns, timeZone} = options;
		return {name: basename(input.file), ...(await format.read({...input, cluster, columns, timeZone}))};
	}
	async function readOrAdvise(input: OpenInput): Promise<Workload> {
		try {
			return await read(input);
		} catch (error) {
			if (!(error instanceof InputError && (await import('./slurm/cluster/readers.js')).clusterReaderFor(input.head)))
				throw error;
			throw new InputError('this describes a cluster and has no jobs: give a log as FILE, and this with --cluster');
		}
	}
	return withInput(path, readOrAdvise, options.onProgress);
}
