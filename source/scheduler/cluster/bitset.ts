/** A set of hosts, one bit each. */
export type Bitset = Int32Array;

export function emptyBitset(size: number): Bitset {
	return new Int32Array((size + 31) >> 5);
}

export function bitsetOf(size: number, isMember: (index: number) => boolean): Bitset {
	const set = emptyBitset(size);
	for (let index = 0; index < size; index++) if (isMember(index)) setBit(set, index, true);
	return set;
}

export function hasBit(set: Bitset, index: number): boolean {
	return (set[index >> 5] & (1 << index)) !== 0;
}

export function setBit(set: Bitset, index: number, on: boolean): void {
	if (on) set[index >> 5] |= 1 << index;
	else set[index >> 5] &= ~(1 << index);
}

/** The index of the lowest member in `bits`, which is word number `word` of a set. */
export function lowestMember(word: number, bits: number): number {
	return (word << 5) + 31 - Math.clz32(bits & -bits);
}

/** How many members the sets have in common. */
export function countCommon(first: Bitset, second: Bitset, third = second): number {
	let count = 0;
	for (let word = 0; word < first.length; word++) {
		let bits = first[word] & second[word] & third[word];
		bits -= (bits >>> 1) & 0x55555555;
		bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
		count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
	}
	return count;
}

/** What several sets have in common, worked out a word at a time, since a search seldom reads them to the end. */
export class Sieve {
	readonly words: number;
	private readonly all: Bitset;
	private readonly spare: Bitset;
	private first: Bitset;
	private second: Bitset;
	private third: Bitset;
	private fourth: Bitset;

	constructor(all: Bitset) {
		this.words = all.length;
		this.all = this.first = this.second = this.third = this.fourth = all;
		this.spare = all.slice();
	}

	begin(set: Bitset): void {
		this.first = set;
		this.second = this.third = this.fourth = this.all;
	}

	narrow(set: Bitset | undefined): void {
		const {all, spare, fourth} = this;
		if (!set || set === all) return;
		if (this.second === all) this.second = set;
		else if (this.third === all) this.third = set;
		else if (fourth === all) this.fourth = set;
		else {
			for (let word = 0; word < spare.length; word++) spare[word] = fourth[word] & set[word];
			this.fourth = spare;
		}
	}

	/** The first word from `word` on that has a member; `words` if none. */
	nextWord(word: number): number {
		const {first, second, third, fourth, words} = this;
		let at = word;
		while (at < words && (first[at] === 0 || (first[at] & second[at] & third[at] & fourth[at]) === 0)) at++;
		return at;
	}

	bits(word: number): number {
		return this.first[word] & this.second[word] & this.third[word] & this.fourth[word];
	}
}
