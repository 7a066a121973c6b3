/** The largest value from `passes`, which is known to pass, up to `most`. */
export function largestPassing(passes: number, most: number, test: (value: number) => boolean): number {
	let low = passes;
	for (let high = most; low < high;) {
		const middle = Math.ceil((low + high) / 2);
		if (test(middle)) low = middle;
		else high = middle - 1;
	}
	return low;
}

/** The first index in `[from, to)` that passes, or `to`. All that follow one which passes must pass too. */
export function firstPassing(from: number, to: number, passes: (index: number) => boolean): number {
	let low = from;
	for (let high = to; low < high;) {
		const middle = low + ((high - low) >> 1);
		if (passes(middle)) high = middle;
		else low = middle + 1;
	}
	return low;
}
