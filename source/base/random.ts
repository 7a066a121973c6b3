/** A seeded source of random numbers: the same seed always gives the same sequence. */
export class Random {
	private state: number;

	constructor(seed: number) {
		this.state = seed | 0;
	}

	/** From 0 up to, but not including, 1: a Weyl sequence through MurmurHash3's finalizer. */
	next(): number {
		this.state = (this.state + 0x9e3779b9) | 0;
		let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
		bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
		return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
	}

	chance(probability: number): boolean {
		return this.next() < probability;
	}

	/** Both ends included. */
	integer(low: number, high: number): number {
		return low + Math.floor(this.next() * (high - low + 1));
	}

	/** A whole number for which every doubling between the ends is as likely as any other, as run times are. */
	logUniform(low: number, high: number): number {
		return Math.round(low * Math.exp(Math.log(high / low) * this.next()));
	}

	/** The gap to the next of some independent arrivals. */
	exponential(mean: number): number {
		return -mean * Math.log(1 - this.next());
	}

	pick<Item>(items: readonly Item[]): Item {
		return items[this.integer(0, items.length - 1)];
	}
}
