import {InputError} from '../../base/errors.js';
import type {Engine} from '../../engine/engine.js';
import {recordedPlacement} from '../../engine/imposed-round.js';
import type {State} from '../../engine/state.js';
import {allocationOf} from '../../model/allocation.js';
import {allocationsEqual, decisionsEqual} from '../../model/equality.js';
import {JobLabels} from '../../model/job-labels.js';
import {profileOf} from '../../model/jobs.js';
import {
	compareMoments,
	partsIn,
	partsOf,
	type RecordedDecision,
	type RecordedDispatch,
	type RecordedPreemption,
	roundAt,
} from '../../model/recording.js';
import type {Eviction, Run} from '../../scheduler/index.js';

export function isAsRecorded(state: State, run: Run, recorded: RecordedDispatch): boolean {
	const {hosts} = state.cluster.resources;
	const job = JobLabels.of(state.jobs).label(run.job);
	if (job !== recorded.job) return false;
	const {queue} = profileOf(state.jobs, run.job);
	if ((run.placement.queue ?? queue) !== (recorded.queue ?? queue)) return false;
	// What is spelled alike is equal, and need not be gone through host by host.
	if (JSON.stringify(partsOf(run.placement, hosts)) === JSON.stringify(partsIn(recorded))) return true;
	try {
		const allocation = allocationOf(job, recordedPlacement(state, recorded), hosts);
		return allocationsEqual(allocation, allocationOf(job, run.placement, hosts));
	} catch (error) {
		if (error instanceof InputError) return false;
		throw error;
	}
}

export function evictionsFor(evictions: readonly Eviction[], job: number): Eviction[] {
	return evictions.filter(({forJob}) => forJob === job);
}

/** The preemption for a job, as a recording would have it. */
export function preemptionFor(
	{jobs}: State,
	evictions: readonly Eviction[],
	job: number,
): RecordedPreemption | undefined {
	const labels = JobLabels.of(jobs);
	const victims = evictionsFor(evictions, job).map(({run}) => labels.label(run.job));
	return victims.length > 0 ? {kind: 'PREEMPT', job: labels.label(job), victims} : undefined;
}

export function arePreemptionsAsRecorded(
	state: State,
	evictions: readonly Eviction[],
	moves: readonly RecordedDecision[],
): boolean {
	const recorded = moves.filter(({kind}) => kind === 'PREEMPT') as RecordedPreemption[];
	if (recorded.length + evictions.length === 0) return true;
	const computed = [...new Set(evictions.map(({forJob}) => forJob))].map(job => preemptionFor(state, evictions, job));
	return computed.length === recorded.length && computed.every(own => recorded.some(move => decisionsEqual(own, move)));
}

/** Whether the round just held started or preempted otherwise than the workload's recording did at that instant. */
export function differsFromRecording(
	{workload: {recording}, state, moment}: Engine,
	starts: readonly Run[],
	evictions: readonly Eviction[],
): boolean {
	if (!recording || compareMoments(moment, recording.last) > 0) return false;
	const index = roundAt(recording, moment);
	const decisions = index < 0 ? [] : recording.decisionsOf(index);
	const dispatches = decisions.filter(decision => decision.kind === 'DISPATCH');
	if (dispatches.length !== starts.length || !arePreemptionsAsRecorded(state, evictions, decisions)) return true;
	const labels = JobLabels.of(state.jobs);
	const runs = new Map(starts.map(run => [labels.label(run.job), run]));
	return !dispatches.every(move => {
		const run = runs.get(move.job);
		return run && isAsRecorded(state, run, move);
	});
}
