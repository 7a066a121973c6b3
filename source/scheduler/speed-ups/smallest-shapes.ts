/** Says whether a job of this size and limit could start. A smaller or shorter one then could too. */
export interface ShapeFilter {
	/** No larger job is admitted. */
	readonly mostSlots: number;
	admits(slots: number, length: number): boolean;
}

export interface Shape {
	readonly leastFree: number;
	readonly limit: number;
}

/** The smallest and shortest of some jobs: each of them is no smaller and no shorter than one of `shapes`. */
export class SmallestShapes {
	readonly shapes: Shape[] = [];

	/** Whether one of the jobs is no larger and no longer than this. */
	covers(tasks: number, limit: number): boolean {
		const {shapes} = this;
		for (let index = 0; index < shapes.length; index++) {
			if (shapes[index].leastFree <= tasks && shapes[index].limit <= limit) return true;
		}
		return false;
	}

	add(shape: Shape): void {
		const {shapes} = this;
		const {leastFree: tasks, limit} = shape;
		if (this.covers(tasks, limit)) return;
		let kept = 0;
		for (const other of shapes) if (other.leastFree < tasks || other.limit < limit) shapes[kept++] = other;
		while (shapes.length > kept) shapes.pop();
		shapes.push(shape);
	}
}
