import {InputError, restating} from '../../base/errors.js';

export type Path = readonly PropertyKey[];

/** A fault in one part of a scenario. Whoever has the text turns the path into a line. */
export class EntryError extends InputError {
	constructor(
		problem: string,
		readonly path: Path,
	) {
		super(problem);
	}
}

/** Runs `work`, and blames any bad input that it meets on the value at `path`. */
export function within<T>(path: Path, work: () => T): T {
	const blamed = (error: InputError) =>
		new EntryError(error.problem, path.concat(error instanceof EntryError ? error.path : []));
	return restating(blamed, work);
}
