import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {stretchFinder} from '../../source/base/stretches.js';
import {seeded} from '../support/fuzz.js';

const count = 6000;
const row = fc.oneof(fc.nat(count - 1), fc.constantFrom(1023, 1024, 1025, 2047, 2048, 4096));

test('a stretch ends at its first break, whatever was asked before', async () => {
	const endOf = stretchFinder(({breaks}, at) => !breaks.includes(at));
	const property = fc.property(fc.array(row, {maxLength: 3}), fc.array(fc.tuple(row, row)), (breaks, asked) => {
		const table = {count, breaks};
		for (const ends of asked) {
			const [first, to] = [Math.min(...ends), Math.max(...ends) + 1];
			expect(endOf(table, first, to)).toBe(Math.min(to, ...breaks.filter(at => at > first)));
		}
	});
	await fc.assert(property, seeded());
});

test('a long stretch is not read through a second time', () => {
	let reads = 0;
	const endOf = stretchFinder(() => ++reads > 0);
	const table = {count: 1_000_000};
	endOf(table, 0, table.count);
	reads = 0;
	expect(endOf(table, 5, table.count)).toBe(table.count);
	expect(reads).toBeLessThan(4000);
});
