import type {Shortfall} from '../../model/diagnosis.js';
import {amountOn} from '../../model/placement.js';
import {hasBit} from '../cluster/bitset.js';
import type {Part, PoolNeed} from '../place/demand.js';
import {type Choice, largestShare, smallestShare, totalTasks} from '../place/task-counts.js';
import type {View} from '../place/view.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';

/** The alternative to explain: the first that fits the empty cluster, else the first. Every explanation begins here. */
export function choiceToExplain({placer, fitter, cluster}: Scheduler, {choices}: JobClass): Choice | undefined {
	// Where slots are only counted, every host looks idle.
	if (cluster.resources.countsOnly) throw new Error('an explanation needs an engine that chooses hosts');
	if (choices.length === 1) return choices[0];
	const empty = fitter.viewEmpty(cluster.resources.everyHost);
	return choices.find(({option, counts}) => placer.place(option, counts.least, empty)) ?? choices[0];
}

/** The part that fails, and the first of its needs that makes it fail, found by placing it with fewer of them. */
export function findShortfall(scheduler: Scheduler, {option, counts}: Choice, view: View): Shortfall {
	const fits = (part: Part) => !!scheduler.placer.place({parts: [part], needs: []}, counts.least, view);
	const part = option.parts.find(candidate => !fits(candidate));
	if (!part) {
		return {
			resource: 'slots',
			scope: 'parts',
			asked: totalTasks(option, counts.least),
			available: 0,
			isNarrowed: false,
		};
	}
	const place = {part: option.parts.indexOf(part)};
	const tasks = part.count || counts.least;
	const needs = [...part.hostNeeds, ...part.leadNeeds];
	const withNeeds = (count: number): Part => ({
		...part,
		hostNeeds: part.hostNeeds.slice(0, count),
		leadNeeds: needs.slice(part.hostNeeds.length, count),
		sharedNeeds: [],
	});
	const sharedAsk = (need: PoolNeed) => amountOn(need, tasks, true);
	const isSharedShort = (need: PoolNeed) => view.availableFor(need, 0) < sharedAsk(need);
	const shared =
		part.sharedNeeds.find(isSharedShort) ?? (fits(withNeeds(needs.length)) ? part.sharedNeeds[0] : undefined);
	if (shared) {
		const available = view.availableFor(shared, 0);
		const asked = isSharedShort(shared)
			? sharedAsk(shared)
			: (Math.floor(available / shared.amount) + 1) * shared.amount;
		return {...place, resource: shared.resource, scope: 'shared', asked, available, isNarrowed: false};
	}
	let count = 0;
	while (fits(withNeeds(count))) count++;
	const need = needs[count - 1];
	const shortfall = need
		? resourceShortfall(scheduler, withNeeds(count - 1), withNeeds(count), need, tasks, view)
		: slotShortfall(scheduler, withNeeds(0), tasks, view);
	return {...place, ...shortfall};
}

function usableHosts({cluster}: Scheduler, part: Part, view: View): number[] {
	const hosts: number[] = [];
	for (let host = 0; host < cluster.resources.hosts.count; host++) {
		if (hasBit(part.eligible, host) && hasBit(view.allowed, host) && hasBit(view.leftByOthers ?? view.allowed, host))
			hosts.push(host);
	}
	return hosts;
}

const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, value), 0);

function shapeInTheWay({placer}: Scheduler, part: Part, tasks: number, view: View): Shortfall['shape'] {
	return placer.place({parts: [{...part, sameKeys: undefined}], needs: []}, tasks, view) ? 'same' : 'span';
}

function slotShortfall(scheduler: Scheduler, part: Part, tasks: number, view: View): Shortfall {
	const rooms = usableHosts(scheduler, part, view).map(host => Math.max(0, view.room(part, host)));
	const common = {resource: 'slots', asked: tasks, isNarrowed: rooms.length < scheduler.cluster.resources.hosts.count};
	const each = smallestShare(part, tasks);
	if (part.eligible.every(word => word === 0)) return {...common, scope: 'select', available: 0};
	if (each === tasks && tasks > 1) return {...common, scope: 'host', available: largest(rooms)};
	const free = rooms.reduce((sum, room) => sum + room, 0);
	const hosts = part.span === 'hosts' ? part.spanSize : Math.ceil(tasks / part.spanSize);
	const withRoom = rooms.filter(room => room >= each).length;
	if ((part.span === 'hosts' || part.span === 'ptile') && withRoom < hosts && each === largestShare(part, tasks)) {
		return {...common, scope: 'hosts', asked: hosts, available: withRoom, each};
	}
	const shape = free < tasks ? undefined : shapeInTheWay(scheduler, part, tasks, view);
	return {...common, scope: 'slots', available: free, shape};
}

function resourceShortfall(
	scheduler: Scheduler,
	without: Part,
	part: Part,
	need: PoolNeed,
	tasks: number,
	view: View,
): Shortfall {
	const share = smallestShare(part, tasks);
	const usable = usableHosts(scheduler, part, view);
	const amounts = (hosts: number[]) => hosts.map(host => view.availableFor(need, host));
	const asked = amountOn(need, share, true);
	const best = largest(amounts(usable.filter(host => view.room(without, host) >= share)));
	const {resource, amount: each, per} = need;
	if (best < asked)
		return {resource, scope: 'host', asked, available: best, isNarrowed: largest(amounts(usable)) > best};
	const available = view.totalRoom(part, tasks, Infinity);
	const shape = available < tasks ? undefined : shapeInTheWay(scheduler, part, tasks, view);
	return {resource, scope: 'tasks', asked: tasks, available, each, per, shape, isNarrowed: false};
}
