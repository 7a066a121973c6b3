/** The largest value from `passes`, which is known to pass, up to `most`. */
export function largestPassing(passes: number, most: number, test: (value: number) => boolean): number {
	let low = passes;
	for (let high = most; low < high; ) {
		const middle = Math.ceil((low + high) / 2);
		if (test(middle)) low = middle;
		else high = middle - 1;
	}
	return low;
}
