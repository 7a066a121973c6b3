import type {Placement} from '../../model/placement.js';
import {type Bitset, lowestMember, setBit} from '../cluster/bitset.js';
import {noHostsInService} from '../judge.js';
import {smallestShare} from '../place/task-counts.js';
import type {JobClass} from '../queue/job-class.js';
import {timesUsed} from '../speed-ups/switches.js';
import {type Refusal, refuse, type Verdict} from '../verdict.js';
import {Next, Walker} from './pass.js';

const unexplained = refuse('unexplained', 'UNEXPLAINED');

/**
 * Explains a round of the record, and decides nothing. Jobs claim the free room in priority order, and one that has too
 * little keeps what is free on the hosts that it could use. Tested alone, every job would seem to fit the same hole.
 */
export class ClaimingPass extends Walker {
	/** In order, the jobs that have claimed or kept something. */
	private claimants: number[] = [];
	private outranked = unexplained;
	private slotsLeft = 0;
	private placements: Placement[] = [];
	/** The hosts that no job keeps; undefined while that is all of them. */
	private unkept: Bitset | undefined = undefined;

	override run(now: number): void {
		const {round, cluster, placer} = this.scheduler;
		if (round.audience === undefined) return;
		this.claimants = [];
		this.outranked = refuse('notReached', 'PRIORITY', {by: this.claimants});
		this.slotsLeft = cluster.freeSlots;
		this.unkept = undefined;
		super.run(now);
		round.audience.catchUpWatchers(-1);
		for (const placement of this.placements) placer.claim(placement, -1, 'claimed');
		if (this.placements.length > 0) this.placements = [];
	}

	override turn(jobClass: JobClass, job: number): Verdict | undefined {
		if (this.scheduler.round.hasStarted(job)) return undefined;
		return this.scheduler.fitter.skip(jobClass) ?? (this.hasRoomFor(jobClass) ? unexplained : this.refusalOf(jobClass));
	}

	refused(jobClass: JobClass, job: number, {kind}: Refusal): Next {
		const before = this.slotsLeft;
		if (kind === 'unexplained') this.claim(jobClass);
		else if (kind !== 'skipped' && before > 0) this.keepWhatIsFree(jobClass);
		if (this.slotsLeft < before) this.claimants.push(job);
		if (this.slotsLeft > 0 || !this.scheduler.speedUps.earlyEnd)
			return kind === 'unexplained' ? Next.LikeJobToo : Next.OtherJobs;
		timesUsed.earlyEnd++;
		return Next.NextPass;
	}

	override refusalOf(jobClass: JobClass): Refusal {
		const {judge, fitter} = this.scheduler;
		const refusal = judge.refusal(jobClass, this.outranked);
		return refusal.kind === 'noRoom' && fitter.isShutOut(jobClass) ? noHostsInService : refusal;
	}

	override hasRoomFor(jobClass: JobClass): boolean {
		return jobClass.tasks <= this.slotsLeft && (this.scheduler.fitter.isCounted(jobClass) || !!this.place(jobClass));
	}

	private place(jobClass: JobClass): Placement | undefined {
		const {fitter} = this.scheduler;
		const view = fitter.viewNow(jobClass, false, this.unkept);
		view.aroundClaims = this.placements.length > 0;
		const placement = fitter.placeMinimum(jobClass, view);
		view.aroundClaims = false;
		return placement;
	}

	private claim(jobClass: JobClass): void {
		const placement = this.scheduler.fitter.isCounted(jobClass) ? undefined : this.place(jobClass);
		this.slotsLeft -= placement?.tasks ?? jobClass.tasks;
		if (!placement) return;
		this.scheduler.placer.claim(placement, 1, 'claimed');
		this.placements.push(placement);
	}

	private keepWhatIsFree(jobClass: JobClass): void {
		const {cluster, fitter} = this.scheduler;
		if (fitter.isCounted(jobClass)) {
			this.slotsLeft = 0;
			return;
		}
		const {slots} = cluster.resources;
		// A new set, since windows remember what they made of the last.
		const unkept = (this.unkept ?? cluster.open).slice();
		this.unkept = unkept;
		for (const {option, counts} of jobClass.choices) {
			// A job that waits for a licence has no use for hosts yet.
			if (option.parts.some(part => part.sharedNeeds.some(({pool, amount}) => pool.free[0] - pool.claimed[0] < amount)))
				continue;
			for (const part of option.parts) {
				const share = smallestShare(part, part.count || counts.least);
				const empty = fitter.viewEmpty(unkept);
				const sieve = empty.sieve(part, share);
				for (let word = sieve.nextWord(0); word < sieve.words; word = sieve.nextWord(word + 1)) {
					for (let bits = sieve.bits(word) & cluster.present.vacant[word]; bits !== 0; bits &= bits - 1) {
						const host = lowestMember(word, bits);
						if (empty.room(part, host) < share) continue;
						this.slotsLeft -= Math.max(0, slots.free[host] - slots.claimed[host]);
						setBit(unkept, host, false);
					}
				}
			}
		}
	}
}
