import {distance} from 'fastest-levenshtein';

function sortedLetters(word: string): string {
	return [...word].sort().join('');
}

/** The known word that was most likely meant, if any is near enough. */
export function nearest(word: string, known: Iterable<string>): string | undefined {
	const typed = word.toLowerCase();
	let best: string | undefined;
	let bestCost = Number.POSITIVE_INFINITY;
	for (const candidate of known) {
		const other = candidate.toLowerCase();
		let cost = distance(typed, other);
		// Swapped letters and a word cut short or drawn out are single slips, though they take several edits.
		if (cost === 2 && sortedLetters(typed) === sortedLetters(other)) cost = 1;
		const shorter = Math.min(typed.length, other.length);
		const sameStem = shorter >= 3 && (typed.startsWith(other) || other.startsWith(typed));
		const near = sameStem || cost <= Math.max(typed.length, other.length) * 0.4;
		if (near && cost < bestCost) [best, bestCost] = [candidate, cost];
	}
	return best;
}

/** The end of a message about an unknown word: `; did you mean "tasks"?`, or nothing. */
export function didYouMean(word: string, known: Iterable<string>): string {
	const meant = nearest(word, known);
	return meant === undefined ? '' : `; did you mean "${meant}"?`;
}
