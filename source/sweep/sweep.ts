import type {Summary} from '../analysis/summary.js';
import type {Point} from './points.js';
import type {Results} from './results.js';
import {type Row, rowOf, type Study} from './study.js';

/** The points of a study, and the results that they have so far. */
export class Sweep {
	private readonly summaries = new Map<Point, Summary>();

	constructor(
		readonly study: Study,
		readonly points: readonly Point[],
		private readonly results?: Results,
	) {
		this.gather();
	}

	get done(): number {
		return this.summaries.size;
	}

	get missing(): Point[] {
		return this.points.filter(point => !this.summaries.has(point));
	}

	/** In the order of the points, whichever finished first. */
	get rows(): Row[] {
		return this.points.flatMap(point => {
			const summary = this.summaries.get(point);
			return summary ? [rowOf(point, summary)] : [];
		});
	}

	add(point: Point, summary: Summary): void {
		this.results?.write(point, summary);
		this.summaries.set(point, summary);
	}

	/** Takes in what has been written to the folder. */
	gather(): void {
		for (const point of this.missing) {
			const summary = this.results?.read(point);
			if (summary) this.summaries.set(point, summary);
		}
	}
}
