import {type Bitset, lowestMember} from '../cluster/bitset.js';
import type {Part} from '../place/demand.js';
import type {JobClass} from '../queue/job-class.js';
import {NodePlan, YEAR} from '../slurmctld/node-plan.js';
import type {HostTimelines} from './host-timelines.js';
import {timesUsed} from './switches.js';

/**
 * Backfill tries a job again each time that a promise ends. This finds the first gap on any host that could hold some of
 * the job, and goes straight to the try before it.
 */
export class GapSearchingPlan extends NodePlan {
	protected override nextTry(jobClass: JobClass, from: number, last: number): number {
		const {kind, solePart, limit} = jobClass;
		const applies = this.looksAhead && kind.speedUps.gapSearch && !kind.windows && this.reservations.length > 0;
		const roomTimes = applies && from <= last ? (this.futures as HostTimelines).roomTimesOf(jobClass) : undefined;
		if (roomTimes === undefined) return from;
		const {eligible} = solePart as Part;
		const {open} = this.cluster;
		const {hosts: promised, spans: byHost} = this.promises;
		const length = Math.min(limit, YEAR);
		// The end of a promise may be rounded down.
		const needed = length - (this.roundsEndsUp ? 0 : this.resolution);
		// The first gap that a host has room for as it opens, and the first that it gets room for later.
		let opens = Infinity;
		let getsRoom = Infinity;
		// The soonest of those two and `last`: nothing after it matters.
		let latest = last;
		for (let word = 0; word < eligible.length && opens > from; word++) {
			if (roomTimes.byWord[word] > latest) continue;
			for (let bits = eligible[word] & open[word]; bits !== 0; bits &= bits - 1) {
				const host = lowestMember(word, bits);
				const room = roomTimes.byHost[host];
				if (room > latest) continue;
				let gap = from;
				if ((promised[word] & bits & -bits) !== 0) {
					const spans = byHost[host];
					for (let at = 0; at < spans.length && (gap + length >= spans[at] || room + needed > spans[at]); at += 2) {
						if (spans[at + 1] > gap) gap = spans[at + 1];
						if (gap > latest) break;
					}
				}
				if (gap > latest) continue;
				if (room <= gap) opens = latest = gap;
				else getsRoom = latest = room;
			}
		}
		const next = opens < getsRoom || getsRoom === Infinity ? opens : this.lastEndBefore(eligible, getsRoom, from);
		if (next > from) timesUsed.gapSearch++;
		return next;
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
