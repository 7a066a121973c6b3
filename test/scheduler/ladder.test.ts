import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {hasBit} from '../../source/scheduler/cluster/bitset.js';
import {Ladder} from '../../source/scheduler/speed-ups/ladder.js';
import {seeded} from '../support/fuzz.js';

test('a rung has every host with that much, and none with half of it or less, however many hosts there are', async () => {
	const HOSTS = 100;
	const change = fc.tuple(fc.nat(HOSTS - 1), fc.integer({min: 1, max: 40}), fc.nat(64));
	const property = fc.property(
		fc.array(fc.noBias(change), {minLength: 1}),
		fc.integer({min: 1, max: 64}),
		(changes, asked) => {
			const amounts = new Float64Array(HOSTS).fill(64);
			const ladder = new Ladder(amounts, amounts.slice());
			for (const [from, length, amount] of changes) {
				amounts.fill(amount, from, from + length);
				ladder.update(from, Math.min(HOSTS, from + length));
			}
			const rung = ladder.withAtLeast(asked);
			const isWrong = (amount, host) => (hasBit(rung, host) ? amount <= asked / 2 : amount >= asked);
			expect([...amounts].flatMap((amount, host) => (isWrong(amount, host) ? host : []))).toEqual([]);
		},
	);
	await fc.assert(property, seeded(200));
});
