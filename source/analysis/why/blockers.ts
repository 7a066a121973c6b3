import type {State} from '../../engine/state.js';
import {shareAHost} from '../../model/placement.js';
import type {MainReason} from '../../model/reason.js';
import type {Lease} from '../../scheduler/cluster/lease.js';
import type {JobClass} from '../../scheduler/queue/job-class.js';
import type {Scheduler} from '../../scheduler/scheduler.js';
import {reservationInTheWay} from '../diagnosis.js';
import {obstaclesOf} from '../obstacles.js';

/** The running jobs, earliest to end first, that are enough to make room. Those that would not help are left out. */
function roomMakers({cluster, fitter}: Scheduler, jobClass: JobClass): number[] {
	const leases = cluster.leases.toArray().sort((a, b) => a.end - b.end || a.job - b.job);
	let count = 0;
	let helpful: Lease[];
	if (fitter.isCounted(jobClass)) {
		for (let free = cluster.freeSlots; free < jobClass.tasks && count < leases.length; )
			free += cluster.openSlots(leases[count++]);
		helpful = leases.slice(0, count).filter(lease => cluster.openSlots(lease) > 0);
	} else {
		const shared = new Set(
			jobClass.choices.flatMap(({option}) => option.needs.flat().flatMap(need => (need.shared ? need.resource : []))),
		);
		const hadHosts = jobClass.choices.some(({option, counts}) => fitter.hasHostsFor(option, counts.least, jobClass));
		while (count < leases.length && !fitter.hasRoom(jobClass)) cluster.give(leases[count++]);
		const placement = fitter.placeMinimum(jobClass, fitter.viewNow(jobClass, false));
		const given = leases.slice(0, count);
		for (const lease of given) cluster.take(lease);
		const hasShared = (lease: Lease) => lease.needs.some(needs => needs.some(need => shared.has(need.resource)));
		helpful = given.filter(lease => hasShared(lease) || (!hadHosts && placement && shareAHost(lease, placement)));
	}
	return [...new Set(helpful.map(lease => lease.job))];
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
