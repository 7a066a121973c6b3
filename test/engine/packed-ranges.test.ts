import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {PackedRanges} from '../../source/engine/packed-ranges.js';
import {seeded} from '../support/fuzz.js';

test('ranges come back as they went in, from a copy too, whatever is added to either', async () => {
	const lists = fc.array(fc.int32Array({maxLength: 24}));
	await fc.assert(
		fc.property(lists, lists, (shared, later) => {
			const original = new PackedRanges();
			const places = shared.map(ranges => original.add(ranges));
			const copy = new PackedRanges(original);
			const own = later.map(ranges => [original.add(ranges), copy.add(ranges.toReversed())]);
			for (const packed of [original, copy])
				expect(places.map(place => Int32Array.from(packed.at(place)))).toEqual(shared);
			expect(own.map(([place]) => Int32Array.from(original.at(place)))).toEqual(later);
			expect(own.map(([, place]) => Int32Array.from(copy.at(place)).reverse())).toEqual(later);
		}),
		seeded(50),
	);
});

test('a placement that is larger than a chunk is kept whole, and so are its neighbours', () => {
	const packed = new PackedRanges();
	const lists = [8, 200_000, 8, 40_000, 40_000].map(length => Int32Array.from({length}, (_, at) => at * at));
	const places = lists.map(ranges => packed.add(ranges));
	for (const [index, ranges] of lists.entries()) expect(packed.at(places[index]).join()).toBe(ranges.join());
});
