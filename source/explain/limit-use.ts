import type {Engine} from '../engine/engine.js';
import type {Cap} from '../model/caps.js';
import {submissionEnd} from '../model/jobs.js';

/** Each cap that a running or pending job is under, with how many jobs it is stopping. */
export function capsInForce(engine: Engine): Map<Cap, number> {
	const {jobs, runs, waiting, scheduler} = engine.state;
	const profiles = new Set(runs.map(({job}) => jobs.profile[job]));
	for (const [from, to] of waiting.ranges)
		for (let job = from; job < to; job = submissionEnd(jobs, job, to)) profiles.add(jobs.profile[job]);
	const stopped = new Map([...profiles].flatMap(index => scheduler.capsOn(jobs.profiles[index])).map(cap => [cap, 0]));
	scheduler.forEachClass(({first, size}) => {
		const cap = scheduler.skipOf(first)?.excess?.cap;
		if (cap) stopped.set(cap, (stopped.get(cap) ?? 0) + size);
	});
	return stopped;
}
