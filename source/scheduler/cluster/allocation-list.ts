import type {Allocation} from './allocation.js';

/** Short blocks are quicker to change, but a list that never needs a second is quicker still. */
const LONE_BLOCK = 64;
const BLOCK = 32;

/** Entries are three numbers, so that moving one is no work for the garbage collector. */
enum Entry {
	Time,
	Tie,
	Handle,
	Size,
}

interface Block {
	readonly entries: Float64Array;
	/** Just past the last entry. */
	end: number;
}

const newBlock = (): Block => ({entries: new Float64Array(LONE_BLOCK * Entry.Size), end: 0});

const tieOf = ({job, serial}: Allocation) => job + serial / 1024;

function isLater(time: number, tie: number, entries: Float64Array, at: number): boolean {
	return time > entries[at] || (time === entries[at] && tie > entries[at + Entry.Tie]);
}

/** Allocations in order of a time, ties by job. Stored latest first, in blocks, since most changes are near the soonest. */
export class AllocationList {
	/** `Infinity` when empty. */
	soonestTime = Infinity;
	private readonly blocks = [newBlock()];
	private readonly byHandle: Allocation[] = [];
	private readonly spareHandles: number[] = [];
	private readonly spareBlocks: Block[] = [];
	private fullEnd = LONE_BLOCK * Entry.Size;
	private block = 0;
	private offset = 0;

	get soonest(): Allocation {
		const {entries, end} = this.blocks[this.blocks.length - 1];
		return this.allocationAt(entries, end - Entry.Size);
	}

	add(time: number, allocation: Allocation): void {
		const tie = tieOf(allocation);
		const index = this.blocks.length === 1 ? 0 : this.blockFor(time, tie);
		const block = this.blocks[index];
		const {entries} = block;
		const handle = this.spareHandles.pop() ?? this.byHandle.length;
		let at = block.end;
		for (; at > 0 && isLater(time, tie, entries, at - Entry.Size); at -= Entry.Size) move(entries, at - Entry.Size, at);
		entries[at] = time;
		entries[at + Entry.Tie] = tie;
		entries[at + Entry.Handle] = handle;
		this.byHandle[handle] = allocation;
		block.end += Entry.Size;
		if (time < this.soonestTime) this.soonestTime = time;
		if (block.end >= this.fullEnd) this.split(index);
	}

	/** Whether it was there. */
	remove(time: number, allocation: Allocation): boolean {
		const {blocks} = this;
		const tie = tieOf(allocation);
		const index = blocks.length === 1 ? 0 : this.blockFor(time, tie);
		const block = blocks[index];
		const {entries} = block;
		let at = block.end - Entry.Size;
		while (at >= 0 && entries[at + Entry.Tie] !== tie) at -= Entry.Size;
		if (at < 0) return false;
		this.spareHandles.push(entries[at + Entry.Handle] | 0);
		for (block.end -= Entry.Size; at < block.end; at += Entry.Size) move(entries, at + Entry.Size, at);
		if (block.end === 0 && blocks.length > 1) this.spareBlocks.push(blocks.splice(index, 1)[0]);
		const last = blocks[blocks.length - 1];
		this.soonestTime = last.end === 0 ? Infinity : last.entries[last.end - Entry.Size];
		return true;
	}

	/** Soonest first. */
	toArray(): Allocation[] {
		const all: Allocation[] = [];
		for (let index = this.blocks.length - 1; index >= 0; index--) {
			const {entries, end} = this.blocks[index];
			for (let at = end - Entry.Size; at >= 0; at -= Entry.Size) all.push(this.allocationAt(entries, at));
		}
		return all;
	}

	/** Puts the list's one cursor on the first allocation after `time`. Adding or removing an allocation unsettles it. */
	seekAfter(time: number): void {
		this.block = this.blockFor(time, Infinity);
		const {entries, end} = this.blocks[this.block];
		this.offset = end - Entry.Size;
		while (this.offset >= 0 && entries[this.offset] <= time) this.offset -= Entry.Size;
	}

	/** The time at the cursor; `Infinity` past the end. */
	get nextTime(): number {
		return this.offset < 0 ? Infinity : this.blocks[this.block].entries[this.offset];
	}

	next(): Allocation {
		const allocation = this.allocationAt(this.blocks[this.block].entries, this.offset);
		this.offset -= Entry.Size;
		if (this.offset < 0 && this.block > 0) this.offset = this.blocks[--this.block].end - Entry.Size;
		return allocation;
	}

	/** The time just behind the cursor; `-Infinity` at the beginning. */
	get previousTime(): number {
		const {entries, end} = this.blocks[this.block];
		if (this.offset + Entry.Size < end) return entries[this.offset + Entry.Size];
		return this.block + 1 < this.blocks.length ? this.blocks[this.block + 1].entries[0] : -Infinity;
	}

	previous(): Allocation {
		this.offset += Entry.Size;
		if (this.offset === this.blocks[this.block].end) {
			this.block++;
			this.offset = 0;
		}
		return this.allocationAt(this.blocks[this.block].entries, this.offset);
	}

	private allocationAt(entries: Float64Array, at: number): Allocation {
		return this.byHandle[entries[at + Entry.Handle] | 0];
	}

	/** The last block whose latest entry is no earlier than this, or else the first. */
	private blockFor(time: number, tie: number): number {
		const {blocks} = this;
		// `firstPassing`, written out: calling a test here costs a twentieth of a whole replay.
		let low = 0;
		for (let high = blocks.length - 1; low < high;) {
			const middle = (low + high + 1) >> 1;
			if (isLater(time, tie, blocks[middle].entries, 0)) high = middle - 1;
			else low = middle;
		}
		return low;
	}

	private split(index: number): void {
		const block = this.blocks[index];
		const sooner = this.spareBlocks.pop() ?? newBlock();
		sooner.end = (BLOCK / 2) * Entry.Size;
		block.end -= sooner.end;
		this.fullEnd = BLOCK * Entry.Size;
		for (let at = 0; at < sooner.end; at++) sooner.entries[at] = block.entries[block.end + at];
		this.blocks.splice(index + 1, 0, sooner);
	}
}

function move(entries: Float64Array, from: number, to: number): void {
	entries[to] = entries[from];
	entries[to + Entry.Tie] = entries[from + Entry.Tie];
	entries[to + Entry.Handle] = entries[from + Entry.Handle];
}
