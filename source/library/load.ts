import {Readable} from 'node:stream';
import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';
import {isTimeZone} from '../base/time-zone.js';
import {yaml} from '../formats/formats.js';
import {type PolicyName, policyNames} from '../model/site.js';
import type {Workload} from '../model/workload.js';
import {type InputSpec, type ReadInput, readInput, withClusters, workloadWith} from '../workload/load.js';
import {requireKnown} from './known.js';

/** What a scenario's YAML holds. It is checked as the file would be. */
export interface Scenario {
	readonly hosts: readonly object[];
	readonly jobs: readonly object[];
	readonly [setting: string]: unknown;
}

/** As the command line's flags of these names. */
export interface LoadOptions {
	readonly policy?: PolicyName;
	readonly cluster?: string | readonly string[];
	/** Settings by their paths, such as `{'queues.normal.priority': 5, load: 1.2, slots: 128}`. */
	readonly set?: Readonly<Record<string, unknown>>;
	readonly format?: string;
	readonly columns?: string;
	readonly timezone?: string;
}

function specOf(options: LoadOptions): InputSpec {
	requireKnown('option', Object.keys(options), ['policy', 'cluster', 'set', 'format', 'columns', 'timezone']);
	const {policy, cluster = [], set = {}, format, columns, timezone} = options;
	if (policy !== undefined) requireKnown('policy', [policy], policyNames);
	if (timezone !== undefined && !isTimeZone(timezone)) throw new InputError(`unknown time zone ${quoted(timezone)}`);
	const spelled = (value: unknown) => (typeof value === 'object' && value ? JSON.stringify(value) : (value ?? ''));
	const settings = Object.entries(set).map(([key, value]) => `${key}=${spelled(value)}`);
	return {policy, clusters: [cluster].flat(), settings, format, columns, timeZone: timezone};
}

async function readObject(scenario: Scenario, spec: InputSpec): Promise<ReadInput> {
	const name = 'scenario';
	const chunks = Readable.from([Buffer.from(JSON.stringify(scenario))]);
	const reading = await yaml.read({file: name, chunks, expectedBytes: 0}).catch(error => {
		// A line of text that the caller never saw is no help.
		throw error instanceof InputError ? new InputError(error.problem) : error;
	});
	return withClusters({spec, files: {}, workload: {name, ...reading}}, spec.clusters ?? []);
}

/** Reads a log or a scenario from a path, or takes a scenario as an object. With neither, it gives the demo. */
export async function load(source?: string | Scenario, options: LoadOptions = {}): Promise<Workload> {
	const spec = specOf(options);
	return workloadWith(
		await (typeof source === 'object' ? readObject(source, spec) : readInput({...spec, path: source})),
	);
}
