import type {State} from '../engine/state.js';
import type {Excess} from '../model/caps.js';
import type {Obstacles} from '../model/diagnosis.js';
import {profileOf} from '../model/jobs.js';
import type {MainReason} from '../model/reason.js';
import {isOnRecord} from '../model/record.js';
import type {Run} from '../scheduler/cluster/allocation.js';

const MOST_AWAITED = 20;

/** Earliest to end first, as many as must end. */
function runsUnder(scheduler: State['scheduler'], runs: readonly Run[], {cap, asked, used}: Excess): Run[] {
	const counts = (run: Run) => {
		const {caps, shapingCaps} = scheduler.queue.classOf(run.job).kind;
		return caps.includes(cap) || shapingCaps.includes(cap);
	};
	let over = asked + used - cap.most;
	return runs.filter(run => {
		if (over <= 0 || !counts(run)) return false;
		over -= scheduler.limits.countOf(cap, run);
		return true;
	});
}

export function obstaclesOf(state: State, job: number, reason: MainReason): Obstacles {
	const {scheduler, jobs, eligibility} = state;
	const {fitter} = scheduler;
	const jobClass = scheduler.queue.classOf(job);
	const {depends, throttle, loggedReason} = profileOf(jobs, job);
	const excess =
		reason === 'LIMIT' || reason === 'NEVER_FITS' ? fitter.excessOf(jobClass, reason === 'LIMIT') : undefined;
	const isFromLog =
		isOnRecord(jobs, job) &&
		!!state.waiting.parkedAt(job) &&
		!eligibility.held.has(job) &&
		(eligibility.awaitsBegin(job) || !depends);
	const running = () => [...state.runs, ...scheduler.moves.starts].sort((a, b) => a.end - b.end);
	const awaited = () => {
		if (reason === 'ARRAY_THROTTLE')
			return running()
				.filter(run => jobs.id[run.job] === jobs.id[job])
				.slice(0, 1)
				.map(run => run.job);
		if (reason === 'LIMIT' && excess) return runsUnder(scheduler, running(), excess).map(run => run.job);
		return reason.startsWith('DEPENDENCY')
			? (eligibility.dependencies?.awaitedBy(job, MOST_AWAITED, reason === 'DEPENDENCY_NEVER') ?? [])
			: [];
	};
	const windows =
		reason === 'HOST_UNAVAILABLE' ? (jobClass.kind.windows?.during(fitter.now, fitter.now + jobClass.limit) ?? []) : [];
	return {
		excess,
		windows,
		awaited: awaited().slice(0, MOST_AWAITED),
		begin: jobs.begin[job],
		depends,
		throttle,
		loggedReason,
		isFromLog,
	};
}
