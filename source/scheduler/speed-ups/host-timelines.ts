import {type Placement, RANGE} from '../../model/placement.js';
import type {Allocation} from '../cluster/allocation.js';
import {type Bitset, countCommon, hasBit, lowestMember} from '../cluster/bitset.js';
import type {AllocationListener, Cluster} from '../cluster/cluster.js';
import {Level, type Pool} from '../cluster/pool.js';
import type {AmountVisitor} from '../cluster/resources.js';
import type {Part} from '../place/demand.js';
import type {Placer} from '../place/placer.js';
import {noCaps, View} from '../place/view.js';
import type {JobClass} from '../queue/job-class.js';
import {Futures} from '../slurmctld/futures.js';
import {RoomTimes} from './room-times.js';
import {timesUsed} from './switches.js';

/** The next end on more hosts than this is found sooner in the list of all ends. */
const FEW_HOSTS = 100;
const CHANGES_KEPT = 1024;

/** What is due back on one host, in order of time. The first `given` of it has been added to `Level.Timeline`. */
class Timeline {
	readonly times: number[] = [];
	readonly levels: Float64Array[] = [];
	readonly amounts: number[] = [];
	given = 0;
}

/** Moves only the hosts that a job could use to a later time, where `Forecast` moves them all. */
export class HostTimelines extends Futures implements AllocationListener {
	/** By host, and then one for the shared resources. */
	private readonly timelines: Timeline[];
	/** The last hosts on which something was taken or given back. */
	private readonly changes = new Int32Array(CHANGES_KEPT);
	private changeCount = 0;
	private readonly shown: Bitset;
	private readonly view: View;

	constructor(
		private readonly cluster: Cluster,
		placer: Placer,
	) {
		super(cluster, placer);
		const {resources} = cluster;
		for (const pool of resources.pools.values()) pool.levels[Level.Timeline].set(pool.total);
		this.timelines = Array.from({length: resources.hosts.count + 1}, () => new Timeline());
		this.shown = resources.everyHost.slice();
		this.view = new View(resources, Level.Timeline, this.shown);
		cluster.listeners.push(this);
	}

	taken(allocation: Allocation): void {
		const {plannedEnd} = allocation;
		this.forEachShare(allocation, (pool, host, amount) => {
			const {times, levels, amounts} = this.rewound(pool, host);
			let at = times.length;
			for (; at > 0 && times[at - 1] > plannedEnd; at--) {
				times[at] = times[at - 1];
				levels[at] = levels[at - 1];
				amounts[at] = amounts[at - 1];
			}
			times[at] = plannedEnd;
			levels[at] = pool.levels[Level.Timeline];
			amounts[at] = amount;
			levels[at][host] -= amount;
		});
	}

	given(allocation: Allocation): void {
		this.forEachShare(allocation, (pool, host, amount) => {
			const {times, levels, amounts} = this.rewound(pool, host);
			const level = pool.levels[Level.Timeline];
			let at = 0;
			while (times[at] !== allocation.plannedEnd || levels[at] !== level || amounts[at] !== amount) at++;
			for (at++; at < times.length; at++) {
				times[at - 1] = times[at];
				levels[at - 1] = levels[at];
				amounts[at - 1] = amounts[at];
			}
			times.pop();
			levels.pop();
			amounts.pop();
			level[host] += amount;
		});
	}

	override firstEnd(hosts: Bitset, after: number, last: number): number {
		if (countCommon(hosts, hosts) > FEW_HOSTS) return super.firstEnd(hosts, after, last);
		let first = Infinity;
		for (let word = 0; word < hosts.length; word++) {
			for (let bits = hosts[word]; bits !== 0; bits &= bits - 1) {
				const {times} = this.timelines[lowestMember(word, bits)];
				const at = countUpTo(times, after);
				if (at < times.length && times[at] < first) first = times[at];
			}
		}
		return first <= last ? first : Infinity;
	}

	override lastEnd(hosts: Bitset | Placement, until: number): number {
		if (!('ranges' in hosts)) return super.lastEnd(hosts, until);
		const {ranges} = hosts;
		let last = -Infinity;
		for (let range = 0; range < ranges.length; range += RANGE) {
			for (let host = ranges[range]; host < ranges[range] + ranges[range + 1]; host++) {
				const {times} = this.timelines[host];
				const count = countUpTo(times, until);
				if (count > 0) last = Math.max(last, times[count - 1]);
			}
		}
		return last;
	}

	/** For a class with one choice of one part. It is right for the hosts that the part may use. */
	roomTimesOf(jobClass: JobClass): RoomTimes | undefined {
		const {changes, changeCount} = this;
		if (jobClass.roomTimes?.changesSeen === changeCount) return jobClass.roomTimes;
		const eligible = jobClass.solePart?.eligible;
		if (eligible === undefined) return undefined;
		jobClass.roomTimes ??= new RoomTimes(eligible.length);
		const known = jobClass.roomTimes;
		if (changeCount - known.changesSeen > CHANGES_KEPT) {
			for (let word = 0; word < eligible.length; word++)
				for (let bits = eligible[word]; bits !== 0; bits &= bits - 1) this.findRoom(jobClass, lowestMember(word, bits));
		} else {
			for (let seen = known.changesSeen; seen < changeCount; seen++)
				if (hasBit(eligible, changes[seen % CHANGES_KEPT])) this.findRoom(jobClass, changes[seen % CHANGES_KEPT]);
		}
		known.changesSeen = changeCount;
		return known;
	}

	override notBefore(jobClass: JobClass, hosts: Bitset): number {
		const roomTimes = this.roomTimesOf(jobClass);
		if (roomTimes === undefined) return -Infinity;
		return roomTimes.whenEnough(hosts, Math.ceil(jobClass.tasks / (jobClass.solePart as Part).mostSlots));
	}

	protected viewAt(time: number, hosts: Bitset, jobClass: JobClass): View {
		const {shown} = this;
		const roomTimes = this.roomTimesOf(jobClass);
		for (let word = 0; word < shown.length; word++)
			shown[word] = roomTimes?.withRoom(word, hosts[word], time) ?? hosts[word];
		timesUsed.hostTimelines++;
		for (let word = 0; word < shown.length; word++) {
			for (let bits = shown[word]; bits !== 0; bits &= bits - 1)
				this.move(this.timelines[lowestMember(word, bits)], lowestMember(word, bits), time);
		}
		this.move(this.timelines[this.timelines.length - 1], 0, time);
		return this.view;
	}

	private findRoom({solePart, share: leastShare, roomTimes}: JobClass, host: number): void {
		const part = solePart as Part;
		// The order of same[] groups rests on every host with any room.
		const share = part.sameKeys ? 1 : leastShare;
		const timeline = this.timelines[host];
		const {times} = timeline;
		let time = -Infinity;
		this.view.caps = noCaps;
		for (; time !== Infinity; time = timeline.given < times.length ? times[timeline.given] : Infinity) {
			this.move(timeline, host, time);
			if (this.view.room(part, host, share) > 0) break;
		}
		(roomTimes as RoomTimes).set(host, time);
	}

	/** `entry` is its place in the pools. */
	private move(timeline: Timeline, entry: number, time: number): void {
		const {times, levels, amounts} = timeline;
		let {given} = timeline;
		for (; given < times.length && times[given] <= time; given++) levels[given][entry] += amounts[given];
		for (; given > 0 && times[given - 1] > time; given--) levels[given - 1][entry] -= amounts[given - 1];
		timeline.given = given;
	}

	/** With nothing given back. */
	private rewound(pool: Pool, host: number): Timeline {
		const timeline = this.timelines[pool.shared ? this.timelines.length - 1 : host];
		this.move(timeline, host, -Infinity);
		return timeline;
	}

	private forEachShare(allocation: Allocation, visit: AmountVisitor): void {
		const {resources} = this.cluster;
		const {ranges} = allocation;
		for (let at = 0; at < ranges.length; at += RANGE)
			for (let host = ranges[at]; host < ranges[at] + ranges[at + 1]; host++)
				this.changes[this.changeCount++ % CHANGES_KEPT] = host;
		if (allocation.tasks > 0) resources.forEachShare(allocation, visit);
		else resources.forEachAmount(allocation, visit);
	}
}

function countUpTo(times: readonly number[], time: number): number {
	let count = 0;
	while (count < times.length && times[count] <= time) count++;
	return count;
}
