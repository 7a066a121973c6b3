import {type Placement, RANGE, withWholeHosts} from '../../model/placement.js';
import {Level} from '../cluster/pool.js';
import type {Resources} from '../cluster/resources.js';
import {BestFit} from './best-fit.js';
import {Candidates} from './candidates.js';
import {isWithin} from './caps.js';
import type {Option, Part} from './demand.js';
import {type Choice, largestShare, smallestShare, totalTasks} from './task-counts.js';
import type {Tracer} from './tracer.js';
import type {View} from './view.js';

/** Chooses hosts for a request at one task count. It takes nothing, so a probe has nothing to give back. */
export class Placer {
	/** Placements that took the roomiest hosts, because the first were too many. */
	private readonly byRoom = new WeakSet<Placement>();
	private tookRoomiest = false;
	private readonly resources: Resources;
	private readonly candidates: Candidates;
	private readonly bestFit: BestFit | undefined;
	private readonly ranges: number[] = [];
	private size = 0;
	// What is being placed, and on which of the candidates.
	private part!: Part;
	private partIndex = 0;
	private view!: View;
	private from = 0;
	private to = 0;
	private mostHosts = 0;
	private leastShare = 1;

	constructor(resources: Resources) {
		this.resources = resources;
		this.candidates = new Candidates(resources);
		const {scheduler} = resources.site;
		this.bestFit = scheduler?.policy === 'slurm' ? new BestFit(resources, scheduler, this.candidates) : undefined;
	}

	place(option: Option, count: number, view: View, tracer?: Tracer): Placement | undefined {
		const {parts, needs} = option;
		this.size = 0;
		this.tookRoomiest = false;
		const fits =
			parts.length === 1
				? this.placePart(parts[0], 0, count, view, tracer)
				: this.placeParts(option, count, view, tracer);
		if (!fits) return undefined;
		const placement = {tasks: totalTasks(option, count), ranges: this.ranges.slice(0, this.size), needs};
		if (this.tookRoomiest) this.byRoom.add(placement);
		return view.caps.length > 0 || parts[0].isExclusive ? this.finish(placement, parts[0], view) : placement;
	}

	/** The first of the alternatives that fits at its least count. */
	placeMinimum(choices: readonly Choice[], view: View): Placement | undefined {
		for (const {option, counts} of choices) {
			const placement = this.place(option, counts.least, view);
			if (placement) return placement;
		}
		return undefined;
	}

	/** Whether a part would be placed just the same if other hosts had less room. */
	isFirstFit({order, sameKeys}: Part, placement: Placement): boolean {
		return order.length === 0 && !sameKeys && !this.byRoom.has(placement);
	}

	private finish(placement: Placement, {isExclusive}: Part, view: View): Placement | undefined {
		const {resources} = this;
		if (!view.caps.every(cap => isWithin(resources, cap, placement, view.level === Level.Free, view.length)))
			return undefined;
		return isExclusive ? withWholeHosts(placement, resources.slots.total) : placement;
	}

	/** In the order written. A part that finds its hosts taken by another goes first in the next try. */
	private placeParts({parts, needs}: Option, count: number, view: View, tracer?: Tracer): boolean {
		let order = [...parts.keys()];
		for (let tries = 0; tries < parts.length; tries++) {
			const placed: Placement[] = [];
			const failed = order.find(index => {
				this.size = 0;
				tracer?.part(index, parts[index].count || count);
				if (!this.placePart(parts[index], index, count, view, tracer)) return true;
				placed[index] = {tasks: 0, ranges: this.ranges.slice(0, this.size), needs};
				this.claim(placed[index], 1, 'inParts');
				view.aroundParts = true;
				return false;
			});
			for (const placement of placed.flat()) this.claim(placement, -1, 'inParts');
			view.aroundParts = false;
			if (failed === undefined) {
				this.size = 0;
				for (const {ranges} of placed) for (let at = 0; at < ranges.length; at++) this.ranges[this.size++] = ranges[at];
				return true;
			}
			if (failed === order[0]) break;
			order = [failed, ...order.filter(index => index !== failed)];
		}
		return false;
	}

	/** Adds to what views that look `aroundParts` or `aroundClaims` leave out, or with `sign` −1 takes it away again. */
	claim(placement: Placement, sign: number, column: 'inParts' | 'claimed'): void {
		this.resources.forEachShare(placement, (pool, host, amount) => {
			pool[column][host] += sign * amount;
		});
	}

	private placePart(part: Part, index: number, count: number, view: View, tracer?: Tracer): boolean {
		const tasks = part.count || count;
		this.part = part;
		this.partIndex = index;
		this.view = view;
		this.mostHosts = Math.min(tasks, part.maxHosts, view.caps.length > 0 ? view.mostHosts(part) : tasks);
		if (part.sharedNeeds.length > 0 && !this.hasShared(tasks, tracer)) return false;
		if (part.choice !== undefined && tasks % part.spanSize === 0 && !view.choosesLead(part))
			return this.placeAsSlurm(tasks, tracer);
		const hostCount =
			part.span === 'pack' && this.mostHosts === tasks ? this.placeOn(tasks, 1, 0, tasks) : this.placeSpread(tasks);
		if (hostCount === 0) tracer?.notPlaced(part, tasks, view);
		else tracer?.placed(part, tasks, view, hostCount, {tasks, ranges: this.ranges.slice(0, this.size), needs: []});
		return hostCount !== 0;
	}

	private placeAsSlurm(tasks: number, tracer?: Tracer): boolean {
		const {part, view, candidates} = this;
		const bestFit = this.bestFit as BestFit;
		const fits =
			candidates.gather(part, tasks, smallestShare(part, tasks), 0, Infinity, view) >= tasks &&
			bestFit.choose(part, tasks, this.mostHosts, view);
		const {taken, shares, takenCount} = bestFit.offers;
		this.size = 0;
		for (let at = 0; fits && at < takenCount; at++) this.appendHosts(taken[at], shares[at], 1);
		tracer?.chose(part, tasks, view, fits ? {tasks, ranges: this.ranges.slice(0, this.size), needs: []} : undefined);
		return fits;
	}

	private placeSpread(tasks: number): number {
		const {part} = this;
		const {span, spanSize, sameKeys} = part;
		// The order of same[] groups rests on every host with any room.
		const least = sameKeys ? 1 : smallestShare(part, tasks);
		if (sameKeys && this.view.totalRoom(part, tasks, tasks) < tasks) return 0;
		const share = largestShare(part, tasks);
		if (span === 'ptile') return this.placeOn(tasks, least, share, tasks);
		if (span === 'hosts') return this.placeOn(tasks, least, share, share * spanSize);
		const hostCount =
			span === 'any' || span === 'balanced' ? this.placeBalanced(tasks, least) : this.placeOn(tasks, least, 0, tasks);
		const isBounded = this.mostHosts < tasks || part.minHosts > 1;
		return hostCount === 0 && span !== 'balanced' && isBounded ? this.packWithinBounds(tasks, least) : hostCount;
	}

	private placeBalanced(tasks: number, least: number): number {
		const {part, mostHosts} = this;
		const fewest = Math.max(part.minHosts, Math.ceil(tasks / part.mostSlots));
		if (fewest > mostHosts) return 0;
		const share = Math.ceil(tasks / fewest);
		const lowest = part.sameKeys ? 1 : Math.max(least, Math.floor(tasks / mostHosts));
		return this.placeOn(tasks, lowest, share, share * fewest);
	}

	/** Uses the hosts with room for `least` tasks. See `Candidates.gather` and `span`. */
	private placeOn(tasks: number, least: number, share: number, enough: number): number {
		const {candidates, part} = this;
		this.leastShare = least;
		if (candidates.gather(part, tasks, least, share, enough, this.view) < tasks) return 0;
		for (this.from = 0; this.from < candidates.count; this.from = this.to) {
			this.to = candidates.groupEnd(part, this.from);
			const hostCount = this.span(tasks);
			if (hostCount !== 0) return hostCount;
		}
		return 0;
	}

	/** Packing in order may use too many hosts or too few. Then every host is read, and the roomiest go first. */
	private packWithinBounds(tasks: number, least: number): number {
		const {candidates, part, view} = this;
		if (view.totalRoom(part, tasks, tasks) < tasks) return 0;
		candidates.gather(part, tasks, least, 0, Infinity, view);
		for (this.from = 0; this.from < candidates.count; this.from = this.to) {
			this.to = candidates.groupEnd(part, this.from);
			if (this.fill(tasks, part.spanSize) !== 0) return -1;
			this.tookRoomiest = true;
			candidates.putRoomiestFirst(this.from, this.to);
			if (this.fill(tasks, part.spanSize) !== 0) return -1;
		}
		return 0;
	}

	private hasShared(tasks: number, tracer?: Tracer): boolean {
		for (const need of this.part.sharedNeeds) {
			const available = this.view.availableFor(need, 0);
			const asked = need.per === 'task' ? need.amount * tasks : need.amount;
			if (available < asked) {
				tracer?.sharedShort(need, asked, this.view);
				return false;
			}
			if (need.per === 'host') this.mostHosts = Math.min(this.mostHosts, Math.floor(available / asked));
		}
		return true;
	}

	/** Places the tasks as `span[]` says. Returns the hosts of the plan that fitted, −1 if they were packed, else 0. */
	private span(tasks: number): number {
		const {span, spanSize} = this.part;
		switch (span) {
			case 'pack':
			case 'block':
				return this.fill(tasks, spanSize);
			case 'hosts':
				return spanSize <= tasks ? this.divide(tasks, spanSize) : 0;
			case 'ptile':
				return this.assign(Math.floor(tasks / spanSize), spanSize, Math.sign(tasks % spanSize), tasks % spanSize);
			case 'balanced':
				return this.balance(tasks);
			case 'any':
				return this.balance(tasks) || (this.leastShare === 1 ? this.fill(tasks, 1) : 0);
		}
	}

	/** Each host in turn takes as many whole blocks as it has room for. */
	private fill(tasks: number, block: number): number {
		const {rooms, lengths} = this.candidates;
		const {minHosts} = this.part;
		const lead = this.leadWith(block);
		let left = tasks;
		let hosts = 0;
		this.size = 0;
		for (let next = this.from - 1; lead >= 0 && next < this.to && left > 0; next++) {
			if (next === lead) continue;
			const at = next < this.from ? lead : next;
			const whole = block === 1 ? rooms[at] : rooms[at] - (rooms[at] % block);
			// Each host that the job must still spread to needs a block left for it.
			const room = hosts + 1 < minHosts ? Math.min(whole, left - (minHosts - hosts - 1) * block) : whole;
			if (room <= 0) continue;
			const filled = left < room * lengths[at] ? (left / room) | 0 : lengths[at];
			if (filled > 0) this.append(at, room, 0, filled);
			left -= filled * room;
			hosts += filled;
			if (left === 0 || filled === lengths[at]) continue;
			this.append(at, left, filled);
			left = 0;
			hosts++;
		}
		return left === 0 && hosts <= this.mostHosts && (block === 1 || tasks % block === 0) ? -1 : 0;
	}

	/** The fewest hosts that take the tasks in near-equal parts. Most plans are ruled out by counting rooms. */
	private balance(tasks: number): number {
		const {rooms} = this.candidates;
		let largest = 0;
		for (let at = this.from; at < this.to; at++) largest = Math.max(largest, rooms[at]);
		let counted = 0;
		let withShare = 0;
		let withMore = 0;
		for (
			let hosts = Math.max(this.part.minHosts, Math.ceil(tasks / largest));
			hosts <= Math.min(this.mostHosts, this.to - this.from, tasks / this.leastShare);
			hosts++
		) {
			const share = Math.floor(tasks / hosts);
			if (share !== counted) {
				counted = share;
				withShare = withMore = 0;
				for (let at = this.from; at < this.to; at++) {
					if (rooms[at] >= share) withShare++;
					if (rooms[at] > share) withMore++;
				}
			}
			if (withShare >= hosts && withMore >= tasks % hosts && this.divide(tasks, hosts) > 0) return hosts;
		}
		return 0;
	}

	private divide(tasks: number, hosts: number): number {
		const share = Math.floor(tasks / hosts);
		return this.assign(tasks % hosts, share + 1, hosts - (tasks % hosts), share);
	}

	/** Large shares first, then small ones, each on the first unused host with room. */
	private assign(largeCount: number, large: number, smallCount: number, small: number): number {
		const {rooms} = this.candidates;
		const lead = this.leadWith(largeCount > 0 ? large : small);
		if (lead < 0 || largeCount + smallCount > this.mostHosts || largeCount + smallCount < this.part.minHosts) return 0;
		this.size = 0;
		this.append(lead, largeCount > 0 ? large : small);
		let largeLeft = Math.max(0, largeCount - 1);
		let smallLeft = largeCount > 0 ? smallCount : smallCount - 1;
		let largeEnd = this.from;
		for (; largeEnd < this.to && largeLeft > 0; largeEnd++) {
			if (largeEnd === lead || rooms[largeEnd] < large) continue;
			this.append(largeEnd, large);
			largeLeft--;
		}
		for (let at = this.from; at < this.to && smallLeft > 0; at++) {
			if (at === lead || rooms[at] < small || (at < largeEnd && rooms[at] >= large)) continue;
			this.append(at, small);
			smallLeft--;
		}
		return largeLeft === 0 && smallLeft === 0 ? largeCount + smallCount : 0;
	}

	/** The first candidate with room for `share` tasks and for what the job takes once; −1 if none. */
	private leadWith(share: number): number {
		const {hosts, rooms} = this.candidates;
		const {part, view} = this;
		const anyWillDo = !view.choosesLead(part);
		for (let at = this.from; at < this.to; at++) {
			if (rooms[at] >= share && (anyWillDo || view.canLead(part, hosts[at]))) return at;
		}
		return -1;
	}

	private append(candidate: number, tasks: number, offset = 0, hosts = 1): void {
		this.appendHosts(this.candidates.hosts[candidate] + offset, tasks, hosts);
	}

	private appendHosts(host: number, tasks: number, hosts: number): void {
		const {ranges, size} = this;
		if (size > 0 && ranges[size - 4] + ranges[size - 3] === host && ranges[size - 2] === tasks) {
			ranges[size - 3] += hosts;
			return;
		}
		ranges[size] = host;
		ranges[size + 1] = hosts;
		ranges[size + 2] = tasks | 0;
		ranges[size + 3] = this.partIndex;
		this.size += RANGE;
	}
}
