import type {Placement} from '../../model/placement.js';
import {type Bitset, lowestMember, setBit} from '../cluster/bitset.js';
import type {Cluster} from '../cluster/cluster.js';
import type {Fitter} from '../fitter.js';
import type {Placer} from '../place/placer.js';
import {smallestShare} from '../place/task-counts.js';
import type {JobClass} from '../queue/job-class.js';
import type {Walk} from '../queue/walk.js';

/**
 * Explains a round of the record. Jobs claim the free room in priority order, and one that has too little holds what
 * is free on the hosts that it could use. Tested alone, every waiting job would seem to fit the same hole.
 */
export class Claims {
	/** In order, the jobs that claimed or held something in the last round. */
	claimants: number[] = [];
	private readonly cluster: Cluster;
	private readonly fitter: Fitter;
	private readonly placer: Placer;
	private readonly walk: Walk;
	private unheld: Bitset;
	private isHolding = false;
	private slotsLeft = 0;
	private placements: Placement[] = [];

	constructor(cluster: Cluster, fitter: Fitter, placer: Placer, walk: Walk) {
		this.cluster = cluster;
		this.fitter = fitter;
		this.placer = placer;
		this.walk = walk;
		this.unheld = cluster.open;
	}

	/** `starters` have their resources already. `beforeClaim` is called at each turn, and with −1 after the last. */
	make(starters: ReadonlySet<number>, observer: {beforeClaim?(job: number): void}): void {
		const {walk, fitter} = this;
		this.claimants = [];
		this.slotsLeft = this.cluster.freeSlots;
		this.isHolding = false;
		walk.begin();
		for (let jobClass = walk.next(); jobClass && this.slotsLeft > 0; jobClass = walk.next()) {
			const job = jobClass.cursor;
			if (starters.size > 0 && starters.has(job)) walk.follow(jobClass);
			else if (!fitter.passedOver(jobClass)) {
				observer.beforeClaim?.(job);
				if (this.claim(jobClass, job)) walk.follow(jobClass);
			}
		}
		observer.beforeClaim?.(-1);
		for (const placement of this.placements) this.placer.claim(placement, -1);
		if (this.placements.length > 0) this.placements = [];
	}

	/** The last member of the class that found room unclaimed; −1 if none did. */
	lastWithRoom(jobClass: JobClass): number {
		return jobClass.claimedInWalk === this.walk.number ? jobClass.lastClaimant : -1;
	}

	/** While the claims are being made: whether such a job fits in what is left. */
	leaveRoomFor(jobClass: JobClass): boolean {
		return jobClass.tasks <= this.slotsLeft && (this.fitter.isCounted(jobClass) || !!this.place(jobClass));
	}

	private place(jobClass: JobClass): Placement | undefined {
		const view = this.fitter.viewNow(jobClass, false, this.isHolding ? this.unheld : undefined);
		view.aroundClaims = this.placements.length > 0;
		const placement = this.fitter.placeMinimum(jobClass, view);
		view.aroundClaims = false;
		return placement;
	}

	private claim(jobClass: JobClass, job: number): boolean {
		const plain = this.fitter.isCounted(jobClass);
		const placement = !plain && jobClass.tasks <= this.slotsLeft ? this.place(jobClass) : undefined;
		if (plain ? jobClass.tasks > this.slotsLeft : !placement) {
			const before = this.slotsLeft;
			if (plain) this.slotsLeft = 0;
			else this.hold(jobClass);
			if (this.slotsLeft < before) this.claimants.push(job);
			return false;
		}
		this.claimants.push(job);
		this.slotsLeft -= placement?.tasks ?? jobClass.tasks;
		jobClass.claimedInWalk = this.walk.number;
		jobClass.lastClaimant = job;
		if (!placement) return true;
		this.placer.claim(placement, 1);
		this.placements.push(placement);
		return true;
	}

	private hold({choices}: JobClass): void {
		const {cluster} = this;
		const {slots} = cluster.resources;
		// A new set, since windowSets remember what they made of the last.
		const unheld = (this.isHolding ? this.unheld : cluster.open).slice();
		this.unheld = unheld;
		this.isHolding = true;
		for (const {option, counts} of choices) {
			// A job that waits for a licence has no use for hosts yet.
			if (option.parts.some(part => part.sharedNeeds.some(({pool, amount}) => pool.free[0] - pool.claimed[0] < amount)))
				continue;
			for (const part of option.parts) {
				const share = smallestShare(part, part.count || counts.least);
				const empty = this.fitter.viewEmpty(unheld);
				const sieve = empty.sieve(part, share);
				for (let word = sieve.nextWord(0); word < sieve.words; word = sieve.nextWord(word + 1)) {
					for (let bits = sieve.bits(word) & cluster.present.vacant[word]; bits !== 0; bits &= bits - 1) {
						const host = lowestMember(word, bits);
						if (empty.room(part, host) < share) continue;
						this.slotsLeft -= Math.max(0, slots.free[host] - slots.claimed[host]);
						setBit(unheld, host, false);
					}
				}
			}
		}
	}
}
