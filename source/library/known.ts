import {InputError} from '../base/errors.js';
import {didYouMean} from '../base/nearest.js';
import {quoted} from '../base/text.js';

/** For callers without types, whose misspelling would otherwise be ignored in silence. */
export function requireKnown(what: string, given: readonly string[], known: readonly string[]): void {
	const unknown = given.find(name => !known.includes(name));
	if (unknown === undefined) return;
	const hint = didYouMean(unknown, known) || `; expected ${known.join(', ')}`;
	throw new InputError(`unknown ${what} ${quoted(unknown)}${hint}`);
}
