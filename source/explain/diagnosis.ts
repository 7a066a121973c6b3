import {nearest} from '../base/nearest.js';
import type {State} from '../engine/state.js';
import type {Diagnosis, NearMiss, Outlook, Shortfall} from '../model/diagnosis.js';
import {shareAHost} from '../model/placement.js';
import {hostChecks, type MainReason, type PendingReason, type ResourceReason} from '../model/reason.js';
import {choiceToExplain, findShortfall} from '../scheduler/inspect/shortfall.js';
import {type HostsAlike, takeCensus} from '../scheduler/place/census.js';
import {smallestShare} from '../scheduler/place/task-counts.js';
import type {Reservation} from '../scheduler/plan/plan.js';
import type {JobClass} from '../scheduler/queue/job-class.js';
import type {Scheduler} from '../scheduler/scheduler.js';
import {obstaclesOf} from './obstacles.js';

const NEAR_MISSES = 3;

/** For a job that has its turn in the present state and does not start. */
export function diagnose(state: State, job: number): Diagnosis {
	const {scheduler} = state;
	const {fitter, cluster, demands} = scheduler;
	const {resources} = cluster;
	const jobClass = scheduler.queue.classOf(job);
	const {demand} = jobClass;
	const main = state.waiting.parkedAt(job) ?? scheduler.reasonOf(jobClass, job);
	const obstacles = obstaclesOf(state, job, main);
	const choice = choiceToExplain(scheduler, jobClass);
	const viewOf = (aroundReservations: boolean) =>
		main === 'NEVER_FITS' ? fitter.viewEmpty(resources.everyHost) : fitter.viewNow(jobClass, aroundReservations);
	const isShort = main === 'NEVER_FITS' || main === 'NO_RESOURCE' || main === 'HOST_UNAVAILABLE';
	const found = choice && isShort && !obstacles.excess ? findShortfall(scheduler, choice, viewOf(false)) : undefined;
	const option = choice?.option ?? demand.options[0];
	const part = found?.part ?? option.parts[0];
	const tasks = part.count || (choice?.counts.least ?? jobClass.minTasks);
	const census = takeCensus(cluster, part, tasks, Math.min(tasks, smallestShare(part, tasks)), viewOf(true));
	const isCountReserved = main === 'RESERVED' && !scheduler.plan.profile.admits(jobClass.tasks, jobClass.limit);
	return {
		reason: reasonFrom(scheduler, main, census, isCountReserved, found?.shortfall),
		shortfall: found?.shortfall,
		obstacles,
		awaitsNextRound: scheduler.moves.evictions.length > 0,
		alternative: demand.options.length > 1 ? demand.options.indexOf(option) + 1 : 0,
		part: option.parts.length > 1 && found?.shortfall.scope !== 'parts' ? option.parts.indexOf(part) + 1 : 0,
		needsClosedHosts: fitter.standing(jobClass) === 'HOST_UNAVAILABLE',
		nearMisses: nearMissesIn(scheduler, census),
		unknownNames: demand.unknownNames.map(name => ({name, nearest: nearest(name, demands.knownNames)})),
		reservation: main === 'RESERVED' ? reservationInTheWay(scheduler, jobClass) : undefined,
		ahead: main === 'PRIORITY' ? scheduler.jobsAheadOf(job) : [],
		isRecorded: !!scheduler.record,
		recordedStart: scheduler.jobs.recordedStart[job],
		outlook:
			!scheduler.record && (main === 'NO_RESOURCE' || main === 'RESERVED' || obstacles.windows.length > 0)
				? outlookOf(scheduler, job, jobClass)
				: undefined,
	};
}

function reasonFrom(
	{cluster}: Scheduler,
	main: MainReason,
	census: HostsAlike[],
	isCountReserved: boolean,
	shortfall?: Shortfall,
): PendingReason {
	const listed = (groups: HostsAlike[]) => {
		const hosts = groups.flatMap(group => group.hosts).sort((a, b) => a - b);
		return {host: cluster.resources.hosts.format(hosts), count: hosts.length};
	};
	const verdictOf = ({verdict}: HostsAlike) => (verdict === 'USABLE' && isCountReserved ? 'RESERVED' : verdict);
	const hosts = [...hostChecks, 'USABLE' as const].map(reason => ({
		...listed(census.filter(group => verdictOf(group) === reason)),
		reason,
	}));
	const shortInAll = shortfall && shortfall.scope !== 'shared' && !shortfall.shape ? shortfall.resource : undefined;
	const resources: ResourceReason[] = [];
	if (shortfall?.scope === 'shared') resources.push({resource: shortfall.resource, count: 1, reason: 'NO_RESOURCE'});
	for (const pool of cluster.resources.declaredPools.concat(
		...new Set(census.flatMap(({lack}) => (lack && !lack.pool.declared ? lack.pool : []))),
	)) {
		for (const reason of ['NO_RESOURCE', 'RESERVED'] as const) {
			const groups = census.filter(
				({verdict, lack}) => lack?.pool === pool && (verdict === 'RESERVED') === (reason === 'RESERVED'),
			);
			// Hosts that pass every check, but have too little between them, are short too.
			if (reason === 'NO_RESOURCE' && pool.name === shortInAll)
				groups.push(...census.filter(({verdict}) => verdict === 'USABLE'));
			if (groups.length > 0) resources.push({resource: pool.name, ...listed(groups), reason});
		}
	}
	return {main, hosts: hosts.filter(({count}) => count > 0), resources};
}

function nearMissesIn({cluster}: Scheduler, census: HostsAlike[]): NearMiss[] {
	const misses = census.flatMap(({verdict, lack, hosts}) =>
		lack && (lack.available > 0 || verdict !== 'NO_SLOTS') ? {verdict, lack, hosts} : [],
	);
	misses.sort((a, b) => b.lack.available / b.lack.asked - a.lack.available / a.lack.asked);
	return misses.slice(0, NEAR_MISSES).map(({verdict, lack, hosts}) => ({
		hosts: cluster.resources.hosts.formatBriefly(hosts),
		count: hosts.length,
		resource: lack.pool.name,
		asked: lack.asked,
		available: Math.max(0, lack.available),
		isReserved: verdict === 'RESERVED',
	}));
}

/** The reservation that a job with room now would delay. */
export function reservationInTheWay({plan, fitter}: Scheduler, jobClass: JobClass): Reservation | undefined {
	const shortAt = plan.profile.shortAt(jobClass.tasks, jobClass.limit);
	if (shortAt !== Infinity) return plan.reservations.find(({from}) => from === shortAt);
	const wanted = fitter.placeMinimum(jobClass, fitter.viewNow(jobClass, false));
	const during = plan.reservations.filter(({from, placement}) => placement && from < fitter.now + jobClass.limit);
	return during.find(({placement}) => wanted && placement && shareAHost(placement, wanted)) ?? during[0];
}

function outlookOf(scheduler: Scheduler, job: number, jobClass: JobClass): Outlook | undefined {
	const {plan, cluster, depth, blocker} = scheduler;
	const promised = scheduler.promises?.saved;
	const time = (promised?.mayMove === false && promised.byJob.get(job)?.from) || plan.earliest(jobClass);
	if (time === Infinity || scheduler.fitter.standing(jobClass)) return undefined;
	const {placement} = plan;
	const ending = cluster.allocations
		.toArray()
		.filter(allocation => allocation.plannedEnd === time && allocation.serial === 0);
	const freedBy = ending.find(allocation => !placement || shareAHost(allocation, placement)) ?? ending[0];
	return {time, isReserved: blocker === job || plan.reservations.length < depth, freedBy: freedBy?.job};
}
