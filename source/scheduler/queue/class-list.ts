import {firstPassing} from '../../base/search.js';
import type {Order} from '../rules/order/order.js';
import {type ShapeFilter, SmallestShapes} from '../speed-ups/smallest-shapes.js';
import {timesUsed} from '../speed-ups/switches.js';
import type {JobClass} from './job-class.js';

const BLOCK = 128;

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
	smallest: SmallestShapes | undefined = undefined;

	constructor(classes: JobClass[]) {
		this.classes = classes;
	}

	mayHold(filter: ShapeFilter): boolean {
		const {shapes} = this.smallest as SmallestShapes;
		for (let index = 0; index < shapes.length; index++) {
			if (filter.admits(shapes[index].leastFree, shapes[index].limit)) return true;
		}
		return false;
	}

	findSmallest(): void {
		this.smallest = new SmallestShapes();
		for (const jobClass of this.classes) this.smallest.add(jobClass);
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
		const isLast = classes.length === 0 || !this.order.before(jobClass.head, classes[classes.length - 1].head);
		const at = isLast ? classes.length : this.placeAmong(classes, jobClass.head);
		for (let to = classes.length; to > at; to--) classes[to] = classes[to - 1];
		classes[at] = jobClass;
		block.smallest?.add(jobClass);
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

	/** The class at the cursor. */
	at(cursor: Cursor): JobClass | undefined {
		for (; cursor.block < this.blocks.length; cursor.block++, cursor.offset = 0) {
			const {classes} = this.blocks[cursor.block];
			if (cursor.offset < classes.length) return classes[cursor.offset];
		}
		return undefined;
	}

	/** Moves the cursor on to the first class that the filter admits. */
	seek(cursor: Cursor, filter: ShapeFilter): JobClass | undefined {
		const {blocks} = this;
		const {mostSlots} = filter;
		for (; cursor.block < blocks.length; cursor.block++, cursor.offset = 0) {
			const block = blocks[cursor.block];
			if (block.smallest !== undefined && !block.mayHold(filter)) {
				timesUsed.shapeFilter++;
				continue;
			}
			const {classes} = block;
			for (let at = cursor.offset; at < classes.length; at++) {
				const jobClass = classes[at];
				if (jobClass.leastFree > mostSlots || !filter.admits(jobClass.leastFree, jobClass.limit)) continue;
				cursor.offset = at;
				return jobClass;
			}
			if (cursor.offset === 0 && blocks.length > 1) block.findSmallest();
		}
		return undefined;
	}

	/** Priorities have changed. */
	resort(): void {
		const all = this.toArray();
		if (all.length < 2) return;
		for (const jobClass of all) jobClass.score = this.order.scoreOf(jobClass.head);
		all.sort(this.byScore);
		this.blocks.length = 0;
		for (let at = 0; at < all.length; at += BLOCK / 2) this.blocks.push(new Block(all.slice(at, at + BLOCK / 2)));
	}

	toArray(): JobClass[] {
		const all: JobClass[] = [];
		for (const {classes} of this.blocks) for (let at = 0; at < classes.length; at++) all.push(classes[at]);
		return all;
	}

	private blockFor(head: number): number {
		return this.blocks.length === 1 ? 0 : this.searchFor(head);
	}

	private placeAmong(classes: readonly JobClass[], head: number): number {
		return firstPassing(0, classes.length - 1, index => this.order.before(head, classes[index].head));
	}

	/** Apart, since a function that has a closure allocates on every call. */
	private searchFor(head: number): number {
		const {blocks, order} = this;
		return firstPassing(1, blocks.length, index => order.before(head, blocks[index].classes[0].head)) - 1;
	}
}
