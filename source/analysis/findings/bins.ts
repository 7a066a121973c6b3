const MOST_BINS = 400;
/** Each divides the next, so bins can be merged. Past a day, they double. */
const roundWidths = [1, 5, 10, 30, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600, 86_400];

/** Integrals of several quantities over equal spans of time, which widen as the replay turns out longer. */
export class Bins {
	readonly from: number;
	width: number;
	private readonly to: number;
	private readonly rows: Float64Array[];

	/** What falls outside `from` and `to` is left out. */
	constructor(quantities: number, from: number, to: number, leastSpan: number) {
		this.from = from;
		this.to = to;
		this.width = roundWidths.find(width => width * MOST_BINS >= leastSpan) ?? 86_400;
		this.rows = Array.from({length: quantities}, () => new Float64Array(MOST_BINS));
	}

	add(quantity: number, since: number, until: number, level: number): void {
		const from = Math.max(since, this.from) - this.from;
		const to = Math.min(until, this.to) - this.from;
		if (to <= from) return;
		while (to > this.width * MOST_BINS) this.widen();
		const {width} = this;
		const row = this.rows[quantity];
		for (let bin = Math.floor(from / width); bin * width < to; bin++)
			row[bin] += level * (Math.min(to, (bin + 1) * width) - Math.max(from, bin * width));
	}

	/** The mean level in each bin up to `end`, which may cut the last one short. */
	means(quantity: number, end: number): number[] {
		const span = end - this.from;
		while (span > this.width * MOST_BINS) this.widen();
		const {width} = this;
		return Array.from(
			{length: Math.max(0, Math.ceil(span / width))},
			(_, bin) => this.rows[quantity][bin] / Math.min(width, span - bin * width),
		);
	}

	private widen(): void {
		const factor = (roundWidths.find(width => width > this.width) ?? 2 * this.width) / this.width;
		this.width *= factor;
		for (const row of this.rows) {
			const narrow = row.slice();
			row.fill(0);
			for (let bin = 0; bin < MOST_BINS; bin++) row[Math.floor(bin / factor)] += narrow[bin];
		}
	}
}
