import {InputError} from '../../base/errors.js';

/** What `parse` gives, or undefined if it refuses its input. */
export function unlessRefused<T>(parse: () => T): T | undefined {
	try {
		return parse();
	} catch (error) {
		if (error instanceof InputError) return undefined;
		throw error;
	}
}
