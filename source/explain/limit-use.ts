import type {Engine} from '../engine/engine.js';
import type {Cap} from '../model/caps.js';
import {submissionEnd} from '../model/jobs.js';
import type {JobClass} from '../scheduler/queue/job-class.js';

/** The cap that keeps such jobs from starting, now or ever. */
export function capStopping({state, now}: Engine, jobClass: JobClass): Cap | undefined {
	const {fitter} = state.scheduler;
	// The fitter has the time of the last round, and events may have come since.
	fitter.now = now;
	const reason = jobClass.kind.isLimited && fitter.passedOver(jobClass);
	return reason === 'LIMIT' || reason === 'NEVER_FITS' ? fitter.excessOf(jobClass, reason === 'LIMIT')?.cap : undefined;
}

/** Each cap that a running or pending job is under, with how many jobs it is stopping. */
export function capsInForce(engine: Engine): Map<Cap, number> {
	const {jobs, runs, waiting, scheduler} = engine.state;
	const profiles = new Set(runs.map(({job}) => jobs.profile[job]));
	for (const [from, to] of waiting.ranges)
		for (let job = from; job < to; job = submissionEnd(jobs, job, to)) profiles.add(jobs.profile[job]);
	const stopped = new Map(
		[...profiles].flatMap(index => scheduler.limits.on(jobs.profiles[index])).map(cap => [cap, 0]),
	);
	for (const jobClass of scheduler.queue.classes.toArray()) {
		const cap = capStopping(engine, jobClass);
		if (cap) stopped.set(cap, (stopped.get(cap) ?? 0) + jobClass.members.size);
	}
	return stopped;
}
