import * as fc from 'fast-check';
import {InputError} from '../../source/base/errors.js';

const TIMES_LONGER = 30;

/** `npm run fuzz` makes every search longer, and XCE_SIM_SEED makes it another. */
export const seeded = (numRuns = 1000) => ({
	seed: Number(process.env.XCE_SIM_SEED ?? 20_110_201),
	numRuns: import.meta.env.MODE === 'long' ? numRuns * TIMES_LONGER : numRuns,
});

/** Texts strung together from these pieces. */
export const soup = (pieces, maxLength = 10) =>
	fc.array(fc.constantFrom(...pieces), {maxLength, size: 'max'}).map(chosen => chosen.join(''));

/** A sound text with a few stretches replaced by these pieces. */
export const damaged = (text, pieces) =>
	fc
		.array(fc.tuple(fc.noBias(fc.nat(text.length)), fc.nat(3), fc.constantFrom('', ...pieces)), {
			minLength: 1,
			maxLength: 3,
		})
		.map(edits => edits.reduce((all, [at, cut, piece]) => all.slice(0, at) + piece + all.slice(at + cut), text));

/** Each text must pass `check` or be refused with an InputError, and both must happen. */
export async function fuzz(texts, check, numRuns = 1000) {
	const outcomes = new Set();
	const property = fc.property(texts, async text => {
		try {
			await check(text);
			outcomes.add('read');
		} catch (error) {
			if (!(error instanceof InputError)) throw error;
			outcomes.add('refused');
		}
	});
	await fc.assert(property, seeded(numRuns));
	if (outcomes.size < 2) throw new Error(`every text was ${[...outcomes]}`);
}

/** Checks many values. A failure is the error of the smallest that fails, with what `describe` says of that value. */
export async function forEvery(values, check, parameters, describe) {
	const property = fc.property(values, async value => {
		try {
			await check(value);
		} catch (error) {
			error.message += `\n${describe(value)}`;
			throw error;
		}
	});
	await fc.assert(property, parameters).catch(({cause}) => Promise.reject(cause));
}
