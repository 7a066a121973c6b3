const PIECE_LENGTH = 2 ** 16;

/** Lines, each with its ending, joined into pieces that are worth a write. */
export function* inPieces(lines: Iterable<string>): Generator<string> {
	let piece = '';
	for (const line of lines) {
		piece += `${line}\n`;
		if (piece.length < PIECE_LENGTH) continue;
		yield piece;
		piece = '';
	}
	yield piece;
}
