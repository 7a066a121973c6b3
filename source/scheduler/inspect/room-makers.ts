import {shareAHost} from '../../model/placement.js';
import {Availability} from '../cluster/availability.js';
import {Level} from '../cluster/pool.js';
import type {Choice} from '../place/task-counts.js';
import {View} from '../place/view.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';

/** The running jobs, earliest to end first, that are enough to make room. Those that would not help are left out. */
export function roomMakers({cluster, fitter, placer}: Scheduler, jobClass: JobClass): number[] {
	const {choices, tasks} = jobClass;
	const allocations = cluster.allocations.toArray().sort((a, b) => a.end - b.end || a.job - b.job);
	let count = 0;
	let free = cluster.freeSlots;
	if (fitter.isCounted(jobClass)) {
		while (free < tasks && count < allocations.length) free += cluster.openSlots(allocations[count++]);
		return allocations.slice(0, count).flatMap(each => (cluster.openSlots(each) > 0 ? each.job : []));
	}
	const later = new Availability(cluster.resources, Level.Scratch, Level.Free);
	const view = new View(cluster.resources, Level.Scratch, later.vacant);
	view.allowed = fitter.viewNow(jobClass, false).allowed;
	const withoutShared = ({option, counts}: Choice) => ({
		option: {...option, parts: option.parts.map(part => ({...part, sharedNeeds: []}))},
		counts,
	});
	const hadHosts = placer.placeMinimum(choices.map(withoutShared), view);
	let placement = placer.placeMinimum(choices, view);
	while ((!placement || free < tasks) && count < allocations.length) {
		free += cluster.openSlots(allocations[count]);
		later.give(allocations[count++]);
		if (free >= tasks) placement = placer.placeMinimum(choices, view);
	}
	const shared = choices.flatMap(({option}) => option.needs.flat().filter(need => need.shared));
	const helpful = allocations
		.slice(0, count)
		.filter(
			each =>
				each.needs.flat().some(({resource}) => shared.some(need => need.resource === resource)) ||
				(!hadHosts && placement && shareAHost(each, placement)),
		);
	return [...new Set(helpful.map(({job}) => job))];
}
