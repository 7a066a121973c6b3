import {type Bitset, lowestMember} from '../cluster/bitset.js';
import type {Reservation} from '../plan/plan.js';
import type {JobClass} from '../queue/job-class.js';
import {NodePlan, YEAR} from '../slurmctld/node-plan.js';
import type {HostTimelines} from './host-timelines.js';
import {timesUsed} from './switches.js';

/**
 * Backfill tries a job again each time that a promise ends. This finds the first gap on any host that could hold some of
 * the job, and goes straight to the try before it.
 */
export class GapSearchingPlan extends NodePlan {
	override find(job: number, jobClass: JobClass, notBefore = this.now, last = Infinity): Reservation {
		const {kind, choices, limit} = jobClass;
		const applies = this.looksAhead && kind.speedUps.gapSearch && !kind.windows && this.reservations.length > 0;
		const roomTimes = applies ? (this.futures as HostTimelines).roomTimesOf(jobClass) : undefined;
		if (roomTimes === undefined) return super.find(job, jobClass, notBefore, last);
		const [{eligible}] = choices[0].option.parts;
		const needed = Math.min(limit, YEAR) - (this.roundsEndsUp ? 0 : this.resolution);
		const soonest = this.firstGap(eligible, roomTimes, needed, notBefore);
		const from = soonest > last || soonest === Infinity ? Infinity : this.lastEndBefore(eligible, soonest, notBefore);
		if (from > notBefore) timesUsed.gapSearch++;
		return super.find(job, jobClass, from, last);
	}

	/** No start is before this. */
	private firstGap(eligible: Bitset, roomTimes: Float64Array, length: number, notBefore: number): number {
		const {open} = this.cluster;
		const {hosts: promised, spans: byHost} = this.promises;
		let soonest = Infinity;
		for (let word = 0; word < eligible.length; word++) {
			for (let bits = eligible[word] & open[word]; bits !== 0; bits &= bits - 1) {
				const host = lowestMember(word, bits);
				let from = Math.max(notBefore, roomTimes[host]);
				if (from >= soonest) continue;
				if ((promised[word] & bits & -bits) !== 0) {
					const spans = byHost[host];
					for (let at = 0; at < spans.length && from + length > spans[at]; at += 2)
						from = Math.max(from, spans[at + 1]);
				}
				if (from < soonest) soonest = from;
			}
		}
		return soonest;
	}

	/** Of a promise on these hosts; `none` if there is none after that. */
	private lastEndBefore(eligible: Bitset, time: number, none: number): number {
		const {open} = this.cluster;
		const {hosts: promised, spans: byHost} = this.promises;
		let last = none;
		for (let word = 0; word < eligible.length && time > none; word++) {
			for (let bits = eligible[word] & open[word] & promised[word]; bits !== 0; bits &= bits - 1) {
				const spans = byHost[lowestMember(word, bits)];
				for (let at = 1; at < spans.length && spans[at] < time; at += 2) last = Math.max(last, spans[at]);
			}
		}
		return last;
	}
}
