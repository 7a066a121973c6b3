import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';
import {JobLabels} from '../model/job-labels.js';
import {profileOf} from '../model/jobs.js';
import {type Placement, withWholeHosts} from '../model/placement.js';
import {
	partsIn,
	placementFrom,
	type RecordedDecision,
	type RecordedDispatch,
	type Recording,
	type RoundMoment,
	roundAt,
} from '../model/recording.js';
import type {Run} from '../scheduler/cluster/allocation.js';
import {Phase, type State} from './state.js';

export interface Start {
	readonly job: number;
	readonly placement: Placement;
}

/** A round's outcome when it is imposed, not decided. */
export interface ImposedRound {
	readonly starts: readonly Start[];
	/** Each victim, and the job that it makes way for. */
	readonly victims: ReadonlyMap<number, number>;
}

/** The one job that a recording means, which must be in this phase. */
function recordedJob(state: State, label: string, phase: Phase.Pending | Phase.Running): number {
	const ranges = JobLabels.of(state.jobs).find(label);
	if (ranges?.length !== 1 || ranges[0][1] - ranges[0][0] > 1) throw new InputError(`there is no job ${quoted(label)}`);
	const [[job]] = ranges;
	if (state.phases[job] !== phase) throw new InputError(`job ${label} is not ${Phase[phase].toLowerCase()}`);
	return job;
}

export function recordedPlacement({cluster}: State, dispatch: RecordedDispatch): Placement {
	return placementFrom(partsIn(dispatch), cluster.resources.hosts);
}

/** Throws an InputError if a decision cannot be carried out. */
export function imposedBy(state: State, decisions: readonly RecordedDecision[]): ImposedRound {
	const starts = new Map<number, Start>();
	const victims = new Map<number, number>();
	for (const decision of decisions) {
		if (decision.kind === 'PREEMPT') {
			for (const victim of decision.victims)
				victims.set(recordedJob(state, victim, Phase.Running), recordedJob(state, decision.job, Phase.Pending));
		} else if (decision.kind === 'DISPATCH') {
			const job = recordedJob(state, decision.job, Phase.Pending);
			if (starts.has(job)) throw new InputError(`job ${decision.job} starts twice`);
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

/** Takes resources for a given round in place of the `decided` one, whether or not the hosts have room. */
export function impose(state: State, {starts, victims}: ImposedRound, decided: readonly Run[], now: number): void {
	const {scheduler, cluster, waiting, jobs} = state;
	scheduler.retract();
	// Joining the queue anew has them given a reason again.
	for (const {job} of decided) {
		waiting.remove(job);
		waiting.addAlike(job, job + 1);
	}
	const {moves, preemption} = scheduler;
	scheduler.resume(now);
	for (const [victim, job] of victims) {
		const run = moves.resumptions.find(({remnant}) => remnant.job === victim)?.run ?? (state.runOf(victim) as Run);
		moves.evict(run, run.suspension ? 'requeue' : (preemption?.modeFor(victim, job) ?? 'requeue'), job, now);
	}
	for (const {job, placement} of starts) {
		const isWhole = profileOf(jobs, job).exclusive;
		moves.start(job, isWhole ? withWholeHosts(placement, cluster.resources.slots.total) : placement, now);
	}
}
