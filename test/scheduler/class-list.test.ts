import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {ClassList, Cursor} from '../../source/scheduler/queue/class-list.js';
import {seeded} from '../support/fuzz.js';

test('a search finds every class that its filter admits, as classes come and go in many blocks', async () => {
	const size = fc.oneof({weight: 30, arbitrary: fc.integer({min: 10, max: 20})}, fc.integer({min: 1, max: 9}));
	const step = fc.tuple(fc.nat(999), size, fc.integer({min: 1, max: 9}));
	const property = fc.property(fc.array(fc.noBias(step), {minLength: 600, maxLength: 700}), steps => {
		const list = new ClassList({before: (a, b) => a < b});
		const byHead = new Map();
		for (const [head, leastFree, mostSlots] of steps) {
			if (byHead.has(head)) list.remove(byHead.get(head));
			if (!byHead.delete(head)) list.add(byHead.set(head, {head, leastFree, limit: 1}).get(head));
			const filter = {mostSlots, admits: slots => slots <= mostSlots};
			const found = [];
			for (const cursor = new Cursor(); list.seek(cursor, filter); cursor.offset++) found.push(list.at(cursor).head);
			const admitted = [...byHead.values()].filter(each => each.leastFree <= mostSlots).map(each => each.head);
			expect(found).toEqual(admitted.sort((a, b) => a - b));
		}
		expect(list.blocks.length).toBeGreaterThan(2);
	});
	await fc.assert(property, {...seeded(5), endOnFailure: true});
});
