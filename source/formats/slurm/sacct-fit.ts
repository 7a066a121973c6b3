import {any, type Column} from './sacct-columns.js';

/** A row with a delimiter in a value has at most this many too many, which bounds the search. */
const MOST_EXTRA = 200;

/**
 * Joins surplus pieces of a row so that there is one for each column, and each looks right; undefined if none do.
 * sacct escapes nothing, so this is the only way to tell.
 */
export function fitPieces(pieces: readonly string[], given: readonly Column[], delimiter: string) {
	const extra = pieces.length - given.length;
	if (extra < 0 || extra > MOST_EXTRA) return undefined;
	type Fit = {score: number; cell: string; rest?: Fit};
	const known = new Map<number, Fit | undefined>();
	/** The best reading from a column on, when the columns before it have taken `taken` surplus pieces. */
	function best(at: number, taken: number): Fit | undefined {
		if (at === given.length) return taken === extra ? {score: 0, cell: ''} : undefined;
		const key = at * (extra + 1) + taken;
		if (known.has(key)) return known.get(key);
		const {looks, greed} = given[at];
		let fit: Fit | undefined;
		for (let more = 0, cell = ''; more <= (greed > 0 ? extra - taken : 0); more++) {
			cell += (more > 0 ? delimiter : '') + pieces[at + taken + more];
			const rest = (looks === any || cell.length < 5000) && looks.test(cell.trim()) && best(at + 1, taken + more);
			if (rest && rest.score + more * greed > (fit?.score ?? -1)) fit = {score: rest.score + more * greed, cell, rest};
		}
		known.set(key, fit);
		return fit;
	}
	const cells: string[] = [];
	for (let fit = best(0, 0); fit?.rest; fit = fit.rest) cells.push(fit.cell);
	return cells.length > 0 ? cells : undefined;
}
