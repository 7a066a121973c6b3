import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {power} from '../../source/base/power.js';
import {seeded} from '../support/fuzz.js';

test.each([
	[9, 0.5, 3],
	[-2, 3, -8],
	[2, -2, 0.25],
	[0, 0, 1],
	[0, 0.5, 0],
	[-1, 0.5, Number.NaN],
])('%d ^ %d is %d', (base, exponent, result) => expect(power(base, exponent)).toBe(result));

test('it agrees with ** to twelve digits', async () => {
	const property = fc.property(fc.integer({min: 1, max: 1e9}), fc.integer({min: -80, max: 80}), (base, eighths) => {
		expect(power(base / 1000, eighths / 8) / (base / 1000) ** (eighths / 8)).toBeCloseTo(1, 12);
	});
	await fc.assert(property, seeded());
});
