import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';
import {JobLabels} from '../model/job-labels.js';
import {profileOf, queuesOf} from '../model/jobs.js';
import type {Placement} from '../model/placement.js';
import {
	partsIn,
	placementFrom,
	type RecordedDecision,
	type RecordedDispatch,
	type Recording,
	type RoundMoment,
	roundAt,
} from '../model/recording.js';
import type {ImposedRound} from '../scheduler/index.js';
import {Phase} from './eligibility.js';
import type {State} from './state.js';

/** The one job that a recording means, which must be in this phase. */
function recordedJob(state: State, label: string, phase: Phase.Pending | Phase.Running): number {
	const ranges = JobLabels.of(state.jobs).find(label);
	if (ranges?.length !== 1 || ranges[0][1] - ranges[0][0] > 1) throw new InputError(`there is no job ${quoted(label)}`);
	const [[job]] = ranges;
	if (state.phases[job] !== phase) throw new InputError(`job ${label} is not ${Phase[phase].toLowerCase()}`);
	return job;
}

export function recordedPlacement({cluster}: State, dispatch: RecordedDispatch): Placement {
	const placement = placementFrom(partsIn(dispatch), cluster.resources.hosts);
	return dispatch.queue === undefined ? placement : {...placement, queue: dispatch.queue};
}

/** Throws an InputError if a decision cannot be carried out. */
export function imposedBy(state: State, decisions: readonly RecordedDecision[]): ImposedRound {
	const starts = new Map<number, ImposedRound['starts'][number]>();
	const victims = new Map<number, number>();
	for (const decision of decisions) {
		if (decision.kind === 'PREEMPT') {
			for (const victim of decision.victims)
				victims.set(recordedJob(state, victim, Phase.Running), recordedJob(state, decision.job, Phase.Pending));
		} else if (decision.kind === 'DISPATCH') {
			const job = recordedJob(state, decision.job, Phase.Pending);
			if (starts.has(job)) throw new InputError(`job ${decision.job} starts twice`);
			if (decision.queue !== undefined && !queuesOf(profileOf(state.jobs, job)).includes(decision.queue))
				throw new InputError(`job ${decision.job} does not name the queue ${quoted(decision.queue)}`);
			starts.set(job, {job, placement: recordedPlacement(state, decision)});
		}
	}
	return {starts: [...starts.values()], victims};
}

export function imposedAt(state: State, recording: Recording, moment: RoundMoment): ImposedRound {
	const index = roundAt(recording, moment);
	try {
		return imposedBy(state, index < 0 ? [] : recording.decisionsOf(index));
	} catch (error) {
		if (!(error instanceof InputError)) throw error;
		throw new InputError(error.problem, {file: recording.file, line: recording.lineOf(index)});
	}
}
