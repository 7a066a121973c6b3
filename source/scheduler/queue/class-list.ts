import type {Order} from '../rules/order/order.js';
import {sortAgain} from '../rules/order/sort-again.js';
import {Front} from './front.js';
import type {JobClass} from './job-class.js';

const BLOCK = 128;

/** Says whether a job of this size and limit could start. A smaller or shorter one then could too. */
export interface Opening {
	/** No larger job is admitted. */
	readonly mostSlots: number;
	admits(slots: number, length: number): boolean;
}

/** A place in the list. */
export class Cursor {
	block = 0;
	offset = 0;

	reset(): void {
		this.block = 0;
		this.offset = 0;
	}

	catchUp({block, offset}: Cursor): void {
		if (block < this.block || (block === this.block && offset <= this.offset)) return;
		this.block = block;
		this.offset = offset;
	}
}

class Block {
	readonly classes: JobClass[];
	/** Of the classes that are here, or have been. Unknown until a search wants it. */
	front: Front | undefined = undefined;

	constructor(classes: JobClass[]) {
		this.classes = classes;
	}

	mayHold(opening: Opening): boolean {
		const {shapes} = this.front as Front;
		for (let index = 0; index < shapes.length; index++) {
			if (opening.admits(shapes[index].leastFree, shapes[index].limit)) return true;
		}
		return false;
	}

	findFront(): void {
		this.front = new Front();
		for (const jobClass of this.classes) this.front.add(jobClass);
	}
}

/** The classes that have pending jobs, in the order of their heads. A search skips blocks with nothing that fits. */
export class ClassList {
	private readonly order: Order;
	readonly blocks = [new Block([])];
	private readonly byScore = (a: JobClass, b: JobClass) => this.order.compareScored(a.head, a.score, b.head, b.score);

	constructor(order: Order) {
		this.order = order;
	}

	add(jobClass: JobClass): void {
		const index = this.blockFor(jobClass.head);
		const block = this.blocks[index];
		const {classes} = block;
		let at = classes.length;
		for (; at > 0 && this.order.before(jobClass.head, classes[at - 1].head); at--) classes[at] = classes[at - 1];
		classes[at] = jobClass;
		block.front?.add(jobClass);
		if (classes.length === BLOCK) this.blocks.splice(index + 1, 0, new Block(classes.splice(BLOCK / 2)));
	}

	remove(jobClass: JobClass): void {
		const {blocks} = this;
		const index = this.blockFor(jobClass.head);
		const {classes} = blocks[index];
		let at = 0;
		while (classes[at] !== jobClass) at++;
		for (at++; at < classes.length; at++) classes[at - 1] = classes[at];
		classes.pop();
		if (blocks.length === 1) return;
		if (classes.length === 0) blocks.splice(index, 1);
		else if (index > 0 && blocks[index - 1].classes.length + classes.length <= BLOCK / 2) {
			blocks.splice(index - 1, 2, new Block([...blocks[index - 1].classes, ...classes]));
		}
	}

	/** In row order: puts the cursor on the first class whose head is no lower than `row`, which is near the end. */
	rewindTo(cursor: Cursor, row: number): void {
		cursor.block = this.blockFor(row);
		const {classes} = this.blocks[cursor.block];
		let at = classes.length;
		while (at > 0 && classes[at - 1].head >= row) at--;
		cursor.offset = at;
	}

	/** The class at the cursor. */
	at(cursor: Cursor): JobClass | undefined {
		for (; cursor.block < this.blocks.length; cursor.block++, cursor.offset = 0) {
			const {classes} = this.blocks[cursor.block];
			if (cursor.offset < classes.length) return classes[cursor.offset];
		}
		return undefined;
	}

	/** Moves the cursor on to the first class that the opening admits. */
	seek(cursor: Cursor, opening: Opening): JobClass | undefined {
		const {blocks} = this;
		const {mostSlots} = opening;
		for (; cursor.block < blocks.length; cursor.block++, cursor.offset = 0) {
			const block = blocks[cursor.block];
			if (block.front !== undefined && !block.mayHold(opening)) continue;
			const {classes} = block;
			for (let at = cursor.offset; at < classes.length; at++) {
				const jobClass = classes[at];
				if (jobClass.leastFree > mostSlots || !opening.admits(jobClass.leastFree, jobClass.limit)) continue;
				cursor.offset = at;
				return jobClass;
			}
			if (cursor.offset === 0 && blocks.length > 1) block.findFront();
		}
		return undefined;
	}

	/** Priorities have changed. */
	resort(): void {
		const all = this.toArray();
		if (all.length < 2) return;
		for (const jobClass of all) jobClass.score = this.order.scoreOf(jobClass.head);
		if (!sortAgain(all, this.byScore)) return;
		this.blocks.length = 0;
		for (let at = 0; at < all.length; at += BLOCK / 2) this.blocks.push(new Block(all.slice(at, at + BLOCK / 2)));
	}

	toArray(): JobClass[] {
		const all: JobClass[] = [];
		for (const {classes} of this.blocks) for (let at = 0; at < classes.length; at++) all.push(classes[at]);
		return all;
	}

	private blockFor(head: number): number {
		let low = 0;
		for (let high = this.blocks.length - 1; low < high; ) {
			const middle = (low + high + 1) >> 1;
			if (this.order.before(head, this.blocks[middle].classes[0].head)) high = middle - 1;
			else low = middle;
		}
		return low;
	}
}
