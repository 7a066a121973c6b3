import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {RowCodes} from '../../source/engine/row-codes.js';
import {seeded} from '../support/fuzz.js';

const count = 4096;
const row = fc.oneof(fc.nat(count - 1), fc.constantFrom(0, 1023, 1024, 2047, 2048, count - 1));

test('it behaves as a plain array of codes', async () => {
	const property = fc.property(fc.array(fc.tuple(row, row, fc.nat(2), row), {minLength: 6}), steps => {
		const codes = new RowCodes(count);
		const plain = new Array(count).fill(0);
		for (const [one, other, code, asked] of steps) {
			const [from, to] = [Math.min(one, other), Math.max(one, other) + 1];
			const changed = [];
			if (code === 0) codes.clear(from, to);
			else {
				codes.assign(from, to, code, changed);
				const differing = plain.slice(from, to).filter(old => old !== code).length;
				expect(changed.reduce((sum, [first, end]) => sum + end - first, 0)).toBe(differing);
			}
			plain.fill(code, from, to);
			expect(plain.findIndex((own, at) => codes.at(at) !== own)).toBe(-1);
			const end = plain.findIndex((own, at) => at > asked && own !== plain[asked]);
			expect(codes.sameUntil(asked, count)).toBe(end < 0 ? count : end);
		}
	});
	await fc.assert(property, seeded());
});
