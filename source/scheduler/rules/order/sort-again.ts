/** Past this many moves for each item, a general sort is quicker. */
const MOST_MOVES_EACH = 8;

/** Sorts a list that was in order not long ago, in about one pass. Returns whether anything moved. */
export function sortAgain<T>(items: T[], compare: (a: T, b: T) => number): boolean {
	let moves = 0;
	for (let next = 1; next < items.length; next++) {
		const item = items[next];
		let at = next;
		for (; at > 0 && compare(item, items[at - 1]) < 0; at--) items[at] = items[at - 1];
		if (at === next) continue;
		items[at] = item;
		moves += next - at;
		if (moves <= MOST_MOVES_EACH * items.length) continue;
		items.sort(compare);
		break;
	}
	return moves > 0;
}
