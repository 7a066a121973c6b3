export interface Place {
	readonly file?: string;
	readonly line?: number;
}

/** Bad input or bad usage: shown as one message, with exit status 2 and no stack trace. */
export class InputError extends Error {
	constructor(
		readonly problem: string,
		readonly place: Place = {},
	) {
		const where = [place.file, place.line].filter(part => part !== undefined).join(':');
		super(where ? `${where}: ${problem}` : problem);
		this.name = 'InputError';
	}
}

/** Runs `work`. If that refuses its input, throws what `restate` makes of the refusal, such as one with a place. */
export function restating<Result>(restate: (error: InputError) => InputError, work: () => Result): Result {
	try {
		return work();
	} catch (error) {
		throw error instanceof InputError ? restate(error) : error;
	}
}

/** What `parse` gives, or undefined if it refuses its input. */
export function unlessRefused<T>(parse: () => T): T | undefined {
	try {
		return parse();
	} catch (error) {
		if (error instanceof InputError) return undefined;
		throw error;
	}
}
