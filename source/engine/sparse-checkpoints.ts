import type {Checkpoint} from './engine.js';

const FIRST_SPACING_IN_ROUNDS = 2048;

/** Checkpoints along a replay of unknown length. When they are too many, every other one goes. */
export class SparseCheckpoints {
	constructor(
		private readonly most: number,
		/** How much of the replay should pass before the next. */
		public spacing = FIRST_SPACING_IN_ROUNDS,
		/** In order, from the first that was added. */
		public all: Checkpoint[] = [],
	) {}

	add(checkpoint: Checkpoint, areTooLarge?: (all: readonly Checkpoint[]) => boolean): void {
		if (this.all.push(checkpoint) <= this.most && !areTooLarge?.(this.all)) return;
		this.all = this.all.filter((_, index) => index % 2 === 0);
		this.spacing *= 2;
	}
}
