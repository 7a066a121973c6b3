import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {JobBuilder} from '../../source/model/job-builder.js';
import {findJobs, formatJobRanges, rowsIn} from '../../source/model/job-ids.js';

function tableOf(ids, indices) {
	const builder = new JobBuilder();
	for (const id of ids) builder.add(id, builder.profile({}), 0, 1, 1, 1, 1);
	if (indices) builder.makeArray(indices);
	return builder.finish();
}

test('ids are found, however often they are asked for and in whatever order they come', () =>
	fc.assert(
		fc.property(fc.array(fc.nat(20), {minLength: 1}), ids => {
			const jobs = tableOf(ids);
			for (let lookUp = 0; lookUp < 44; lookUp++) {
				const id = lookUp % 22;
				expect(rowsIn(findJobs(jobs, `${id}`))).toEqual(ids.flatMap((other, row) => (other === id ? row : [])));
			}
		}),
		{seed: 1},
	));

test('ranges of an array that meet are written as one', () => {
	const ranges = [0, 2, 4].map(from => [from, from + 2]);
	expect(formatJobRanges(tableOf([7], [1, 2, 3, 4, 6, 7]), ranges)).toBe('7[1-4,6-7]');
});
