import type {Checkpoint} from './engine.js';

const FIRST_SPACING = 2048;

/** Checkpoints along a replay of unknown length. When they are too many, every other one goes. */
export class SparseCheckpoints {
	/** In order, from the first that was added. */
	all: Checkpoint[] = [];
	/** The rounds that should pass before the next. */
	spacing = FIRST_SPACING;

	constructor(private readonly most: number) {}

	add(checkpoint: Checkpoint): void {
		if (this.all.push(checkpoint) <= this.most) return;
		this.all = this.all.filter((_, index) => index % 2 === 0);
		this.spacing *= 2;
	}
}
