import {showsIdleHosts, summarizing} from '../analysis/idle-hosts.js';
import type {Summary} from '../analysis/summary.js';
import {InputError} from '../base/errors.js';
import {Engine} from '../engine/engine.js';
import {Recording} from '../model/recording.js';
import type {Workload} from '../model/workload.js';
import {type ReadInput, workloadWith} from '../workload/load.js';
import {assignmentsOf, type Point, pointName} from './points.js';

/** What all the points of a sweep have in common. It can be sent to a thread or put in a file, and `inputOf` restores it. */
export type Study = Omit<ReadInput, 'texts'>;

/** What `run --json` prints, with the point that it is for. */
export type Row = Summary & {readonly settings: Readonly<Record<string, string | number>>};

/** Recorded decisions are kept only for a snapshot, whose past stands. */
export function studyOf({texts, workload, ...input}: ReadInput): Study {
	return {...input, workload: {...workload, recording: workload.opensAt && workload.recording}};
}

/** A copy that was sent has the recording's fields, but not its methods. */
export function inputOf({workload: {recording, ...workload}, ...study}: Study): ReadInput {
	return {...study, workload: {...workload, recording: recording && Object.assign(new Recording(''), recording)}};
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
