import {expect, test} from 'vitest';
import {JobBuilder} from '../../source/model/job-builder.js';
import {defaultProfile} from '../../source/model/jobs.js';

test('each field tells profiles apart, and a default is the same whether given or not', () => {
	const builder = new JobBuilder();
	const other = {string: 'mpi', number: 1, boolean: true};
	const changed = Object.entries(defaultProfile).map(([key, value]) => ({[key]: other[typeof value]}));
	const profiles = [{}, ...changed];
	const indices = [...profiles.keys()];
	expect(profiles.map(fields => builder.profile(fields))).toEqual(indices);
	expect(profiles.map(fields => builder.profile({...defaultProfile, ...fields}))).toEqual(indices);
});
