import type {State} from '../../engine/state.js';
import {shareAHost} from '../../model/placement.js';
import type {MainReason} from '../../model/reason.js';
import type {Allocation} from '../../scheduler/cluster/allocation.js';
import type {JobClass} from '../../scheduler/queue/job-class.js';
import type {Scheduler} from '../../scheduler/scheduler.js';
import {reservationInTheWay} from '../diagnosis.js';
import {obstaclesOf} from '../obstacles.js';

/** The running jobs, earliest to end first, that are enough to make room. Those that would not help are left out. */
function roomMakers({cluster, fitter}: Scheduler, jobClass: JobClass): number[] {
	const allocations = cluster.allocations.toArray().sort((a, b) => a.end - b.end || a.job - b.job);
	let count = 0;
	let helpful: Allocation[];
	if (fitter.isCounted(jobClass)) {
		for (let free = cluster.freeSlots; free < jobClass.tasks && count < allocations.length; )
			free += cluster.openSlots(allocations[count++]);
		helpful = allocations.slice(0, count).filter(allocation => cluster.openSlots(allocation) > 0);
	} else {
		const shared = new Set(
			jobClass.choices.flatMap(({option}) => option.needs.flat().flatMap(need => (need.shared ? need.resource : []))),
		);
		const hadHosts = jobClass.choices.some(({option, counts}) => fitter.hasHostsFor(option, counts.least, jobClass));
		while (count < allocations.length && !fitter.hasRoom(jobClass)) cluster.give(allocations[count++]);
		const placement = fitter.placeMinimum(jobClass, fitter.viewNow(jobClass, false));
		const given = allocations.slice(0, count);
		for (const allocation of given) cluster.take(allocation);
		const hasShared = (allocation: Allocation) =>
			allocation.needs.some(needs => needs.some(need => shared.has(need.resource)));
		helpful = given.filter(
			allocation => hasShared(allocation) || (!hadHosts && placement && shareAHost(allocation, placement)),
		);
	}
	return [...new Set(helpful.map(allocation => allocation.job))];
}

/** The jobs in the way of one that has its turn in the present state. */
export function blockersOf(state: State, job: number, reason: MainReason): readonly number[] {
	const {scheduler} = state;
	const jobClass = scheduler.queue.classOf(job);
	if (reason === 'NO_RESOURCE') return roomMakers(scheduler, jobClass);
	if (reason === 'PRIORITY') return scheduler.jobsAheadOf(job);
	if (reason !== 'RESERVED') return obstaclesOf(state, job, reason).awaited;
	const reservation = reservationInTheWay(scheduler, jobClass);
	return reservation ? [reservation.job] : [];
}
