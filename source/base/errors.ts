export interface Place {
	readonly file?: string;
	readonly line?: number;
}

/** Bad input or bad usage: shown as one message, with exit status 2 and no stack trace. */
export class InputError extends Error {
	readonly problem: string;
	readonly place: Place;

	constructor(problem: string, place: Place = {}) {
		const where = [place.file, place.line].filter(part => part !== undefined).join(':');
		super(where ? `${where}: ${problem}` : problem);
		this.name = 'InputError';
		this.problem = problem;
		this.place = place;
	}
}
