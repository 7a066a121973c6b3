/** Interpolates between the two nearest values, as R and NumPy do. */
export function quantile(sorted: Float64Array, share: number): number {
	if (sorted.length === 0) return 0;
	const place = share * (sorted.length - 1);
	const below = sorted[Math.floor(place)];
	return below + (place % 1) * (sorted[Math.ceil(place)] - below);
}
