import type {Engine} from '../engine/engine.js';
import type {Cap} from '../model/caps.js';
import {type JobProfile, profileOf, submissionEnd} from '../model/jobs.js';

/** Each cap that a running or pending job is under, with how many jobs it is stopping. */
export function capsInForce(engine: Engine): Map<Cap, number> {
	const {jobs, runs, waiting, scheduler} = engine.state;
	const profiles = new Set<JobProfile>();
	for (const {job, queue} of runs) profiles.add(queue ? {...profileOf(jobs, job), queue} : profileOf(jobs, job));
	for (const [from, to] of waiting.ranges)
		for (let job = from; job < to; job = submissionEnd(jobs, job, to)) profiles.add(profileOf(jobs, job));
	const byIndex = new Map([...profiles].flatMap(profile => scheduler.capsOn(profile)).map(cap => [cap.index, cap]));
	const stopped = new Map([...byIndex.values()].map(cap => [cap, 0]));
	scheduler.forEachClass(({first, size}) => {
		const own = scheduler.skipOf(first)?.excess?.cap;
		const cap = own && (byIndex.get(own.index) ?? own);
		if (cap) stopped.set(cap, (stopped.get(cap) ?? 0) + size);
	});
	return stopped;
}
