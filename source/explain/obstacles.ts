import type {State} from '../engine/state.js';
import type {Obstacles} from '../model/diagnosis.js';
import {profileOf} from '../model/jobs.js';
import {isOnRecord} from '../model/record.js';
import type {Refusal} from '../scheduler/index.js';

const MOST_AWAITED = 20;

export function obstaclesOf(state: State, job: number, {reason, excess, closure}: Refusal): Obstacles {
	const {scheduler, jobs, eligibility} = state;
	const {depends, throttle, loggedReason} = profileOf(jobs, job);
	const isRequeued = eligibility.requeued.has(job);
	const isFromLog =
		!isRequeued &&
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
		// Minutes fall with no job ending, and a host may stay in use after one has.
		if (reason === 'LIMIT' && excess && !excess.cap.isRunMinutes && !excess.cap.sharers)
			return scheduler.runsUnder(running(), excess).map(run => run.job);
		return reason.startsWith('DEPENDENCY')
			? (eligibility.dependencies?.awaitedBy(job, MOST_AWAITED, reason === 'DEPENDENCY_NEVER') ?? [])
			: [];
	};
	const windows = reason === 'HOST_UNAVAILABLE' ? scheduler.windowsInTheWay(job) : [];
	return {
		excess,
		windows,
		awaited: awaited().slice(0, MOST_AWAITED),
		closure,
		closedWindow: state.waiting.parkedAt(job) ? undefined : scheduler.closedWindowOf(job),
		begin: eligibility.beginOf(job),
		isRequeued,
		depends,
		throttle,
		loggedReason,
		isFromLog,
	};
}
