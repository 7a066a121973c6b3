import {firstPassing} from './search.js';

/** A set of whole numbers kept as sorted `[from, to)` ranges. Adding at the end and removing at the front are O(1). */
export class RangeSet {
	size = 0;
	private readonly bounds: number[] = [];
	private head = 0;
	private tail = 0;

	static of(bounds: ArrayLike<number>): RangeSet {
		const set = new RangeSet();
		for (let at = 0; at < bounds.length; at += 2) set.add(bounds[at], bounds[at + 1]);
		return set;
	}

	/** The least member; the set must not be empty. */
	get first(): number {
		return this.bounds[this.head];
	}

	get last(): number {
		return this.bounds[this.tail - 1] - 1;
	}

	has(member: number): boolean {
		return this.size > 0 && this.after(member - 1) === member;
	}

	/** The least member above `member`, or −1. */
	after(member: number): number {
		const at = this.locate(member + 1);
		return at === this.tail ? -1 : Math.max(member + 1, this.bounds[at]);
	}

	/** The least member that passes a test which all greater members pass too; or −1. */
	firstWhere(passes: (member: number) => boolean): number {
		return this.after(firstPassing(this.first - 1, this.last, member => passes(this.after(member))));
	}

	set(member: number, isIn: boolean): void {
		if (isIn !== this.has(member)) this[isIn ? 'add' : 'remove'](member, member + 1);
	}

	/** Adds a range, of which the set may have a part already. */
	include(from: number, to: number): void {
		const next = this.after(from - 1);
		if (next < 0 || next >= to) this.add(from, to);
		else for (let member = from; member < to; member++) this.set(member, true);
	}

	/** The end of the stretch from `member` on that is wholly in the set, or wholly out of it. */
	edgeAfter(member: number): number {
		const at = this.locate(member);
		return at === this.tail ? Infinity : this.bounds[member < this.bounds[at] ? at : at + 1];
	}

	/** Adds a range that the set has no part of. */
	add(from: number, to: number): void {
		const {bounds} = this;
		const at = this.size === 0 || from >= bounds[this.tail - 1] ? this.tail : this.locate(from);
		const joinsLeft = at > this.head && bounds[at - 1] === from;
		const joinsRight = at < this.tail && bounds[at] === to;
		this.size += to - from;
		if (joinsLeft && joinsRight) this.cut(at - 1);
		else if (joinsLeft) bounds[at - 1] = to;
		else if (joinsRight) bounds[at] = from;
		else this.paste(at, from, to);
	}

	/** Removes a range that the set has all of. */
	remove(from: number, to: number): void {
		const {bounds} = this;
		const at = this.locate(from);
		this.size -= to - from;
		if (bounds[at] === from && bounds[at + 1] === to) this.cut(at);
		else if (bounds[at] === from) bounds[at] = to;
		else if (bounds[at + 1] === to) bounds[at + 1] = from;
		else this.paste(at + 1, from, to);
	}

	/** Visits the ranges from `start` on, in order, until `visit` returns false. */
	visit(visit: (from: number, to: number) => unknown, start = 0): void {
		for (let at = this.locate(start); at < this.tail; at += 2) {
			if (visit(Math.max(start, this.bounds[at]), this.bounds[at + 1]) === false) return;
		}
	}

	/** `[from, to, from, to, …]`, as `RangeSet.of` takes it. */
	toBounds(): number[] {
		return this.bounds.slice(this.head, this.tail);
	}

	/** Where the first range that ends after `member` is. */
	private locate(member: number): number {
		if (this.size === 0 || member < this.bounds[this.head + 1]) return this.head;
		let low = this.head >> 1;
		let high = this.tail >> 1;
		while (low < high) {
			const middle = (low + high) >> 1;
			if (this.bounds[2 * middle + 1] <= member) low = middle + 1;
			else high = middle;
		}
		return 2 * low;
	}

	private paste(at: number, first: number, second: number): void {
		if (at === this.tail) {
			this.bounds[at] = first;
			this.bounds[at + 1] = second;
		} else this.bounds.splice(at, 0, first, second);
		this.tail += 2;
	}

	private cut(at: number): void {
		if (at !== this.head) {
			this.bounds.splice(at, 2);
			this.tail -= 2;
		} else if (at + 2 === this.tail) {
			this.head = 0;
			this.tail = 0;
		} else this.head += 2;
	}
}

export type ReadonlyRangeSet = Pick<RangeSet, 'size' | 'first' | 'last' | 'has' | 'after' | 'firstWhere' | 'visit'>;
