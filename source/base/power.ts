/** As `**`, whose last bit differs between versions of Node. That of `Math.exp` and `Math.log` does not. */
export function power(base: number, exponent: number): number {
	// Rounded, so that 9 ^ 0.5 is 3.
	if (!Number.isInteger(exponent)) return Number(Math.exp(exponent * Math.log(base)).toPrecision(14));
	let result = 1;
	for (let square = base, rest = Math.abs(exponent); rest > 0; square *= square, rest = Math.floor(rest / 2))
		if (rest % 2 === 1) result *= square;
	return exponent < 0 ? 1 / result : result;
}
