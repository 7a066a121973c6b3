import {showsIdleHosts, summarizing} from '../analysis/idle-hosts.js';
import type {Summary} from '../analysis/summary.js';
import {InputError} from '../base/errors.js';
import {Engine} from '../engine/engine.js';
import type {Recording} from '../model/recording.js';
import type {Workload} from '../model/workload.js';
import {type ReadInput, workloadWith} from '../workload/load.js';
import {assignmentsOf, type Point, pointName} from './points.js';

function tabulated(recording: Recording) {
	const {file, count, last} = recording;
	const rounds = Array.from({length: count}, (_, index) => ({
		moment: recording.momentOf(index),
		line: recording.lineOf(index),
		decisions: recording.decisionsOf(index),
	}));
	return {file, count, last, rounds};
}

/** What all the points of a sweep have in common, as plain data that can go to a thread or into a file. */
export interface Study {
	readonly input: ReadInput;
	/** The decisions of a snapshot, whose past stands. */
	readonly past?: ReturnType<typeof tabulated>;
}

/** What `run --json` prints, with the point that it is for. */
export type Row = Summary & {readonly settings: Readonly<Record<string, string | number>>};

export function studyOf({texts, ...input}: ReadInput): Study {
	const {recording, ...workload} = input.workload;
	return {input: {...input, workload}, past: recording && workload.opensAt && tabulated(recording)};
}

export function inputOf({input, past}: Study): ReadInput {
	if (!past) return input;
	const {rounds, ...facts} = past;
	const recording: Recording = {
		...facts,
		momentOf: index => rounds[index].moment,
		lineOf: index => rounds[index].line,
		decisionsOf: index => rounds[index].decisions,
	};
	return {...input, workload: {...input.workload, recording}};
}

/** Throws an InputError that names the point, if it cannot be replayed. */
export async function workloadAt(study: Study, point: Point): Promise<Workload> {
	try {
		return await workloadWith(inputOf(study), assignmentsOf(point));
	} catch (error) {
		if (!(error instanceof InputError)) throw error;
		throw new InputError(`with ${pointName(point)}: ${error.problem}`, error.place);
	}
}

export async function runPoint(study: Study, point: Point): Promise<Summary> {
	const workload = await workloadAt(study, point);
	const engine = new Engine(workload, showsIdleHosts(workload));
	const summary = summarizing(engine);
	engine.run();
	return summary();
}

export function rowOf(point: Point, summary: Summary): Row {
	const typed = (value: string) => (Number.isFinite(+value) && String(+value) === value ? +value : value);
	return {settings: Object.fromEntries(point.map(([key, value]) => [key, typed(value)])), ...summary};
}
