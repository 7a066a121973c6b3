import {amountOn, RANGE} from '../../model/placement.js';
import {hasBit} from '../cluster/bitset.js';
import type {Cluster} from '../cluster/cluster.js';
import {Level} from '../cluster/pool.js';
import type {Part} from '../place/demand.js';
import {largestShare} from '../place/task-counts.js';
import {View} from '../place/view.js';
import type {JobClass} from '../queue/job-class.js';
import {RecentReturns} from './recent-returns.js';
import {timesUsed} from './switches.js';

function lacksShared({needsShared, demand, tasks}: JobClass): boolean {
	if (!needsShared) return false;
	for (const need of demand.options[0].parts[0].sharedNeeds)
		if (need.pool.free[0] < amountOn(need, tasks, true)) return true;
	return false;
}

/** Remembers that a class had too little room on the hosts, and reads only those that have been given something back since. */
export class RoomCache {
	private readonly returns: RecentReturns;
	private readonly view: View;

	constructor(private readonly cluster: Cluster) {
		this.returns = new RecentReturns(cluster);
		this.view = new View(cluster.resources, Level.Free, cluster.present.vacant);
	}

	/** Whether it is known to have no room, even with no reservation in its way. */
	rulesOut(jobClass: JobClass): boolean {
		const {returns} = this;
		const {tasks, returnsSeen} = jobClass;
		if (jobClass.roomEpoch !== this.cluster.epoch || jobClass.mostRoom >= tasks) return lacksShared(jobClass);
		if (returnsSeen !== returns.count) this.readReturns(jobClass);
		if (jobClass.mostRoom >= tasks) return lacksShared(jobClass);
		timesUsed.roomCache++;
		return true;
	}

	/** Counts its room afresh, unless nothing has come back since that was done. Returns whether it is too little. */
	recount(jobClass: JobClass): boolean {
		const {returns, view, cluster} = this;
		const {tasks} = jobClass;
		if (jobClass.countedAt !== returns.count || jobClass.roomEpoch !== cluster.epoch) {
			view.allowed = cluster.open;
			jobClass.mostRoom = view.totalRoom(jobClass.solePart as Part, tasks, tasks);
			jobClass.roomEpoch = cluster.epoch;
			jobClass.countedAt = jobClass.returnsSeen = returns.count;
		}
		return jobClass.mostRoom < tasks;
	}

	private readReturns(jobClass: JobClass): void {
		const {returns, view} = this;
		const {tasks, share: least} = jobClass;
		const part = jobClass.solePart as Part;
		const most = largestShare(part, tasks);
		let mostRoom = returns.reaches(jobClass.returnsSeen) ? jobClass.mostRoom : tasks;
		for (let seen = jobClass.returnsSeen; seen < returns.count && mostRoom < tasks; seen++) {
			const {ranges} = returns.at(seen);
			for (let at = 0; at < ranges.length && mostRoom < tasks; at += RANGE) {
				for (let host = ranges[at], end = host + ranges[at + 1]; host < end && mostRoom < tasks; host++)
					if (hasBit(part.eligible, host)) mostRoom += Math.min(view.room(part, host, least), most);
			}
		}
		jobClass.mostRoom = mostRoom;
		jobClass.returnsSeen = returns.count;
	}
}
