import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {compressHostList, countHostList, expandHostList} from '../../source/base/hostlist.js';
import {fuzz, seeded, soup} from '../support/fuzz.js';

test.each([
	['node[01-03,20],gpu[9-10]', 'node01 node02 node03 node20 gpu9 gpu10'],
	['r[1-2]n[1-2].lan login', 'r1n1.lan r1n2.lan r2n1.lan r2n2.lan login'],
])('%s expands', (list, names) => expect(expandHostList(list)).toEqual(names.split(' ')));

test.each([
	['node[1-', 'no partner'],
	['node[3-1]', 'backwards'],
	['node[a]', 'expected numbers'],
	[' ', 'expected a host name'],
	['a[1-99999]b[1-99999]', 'more than 1,000,000 hosts'],
])('%j is refused', (list, cause) => expect(() => expandHostList(list)).toThrow(cause));

test.each([
	['n1 n2', 'n[1-2]'],
	['node01 node02 node03 node07 gpu1', 'node[01-03,07],gpu1'],
	['n2 n1 login n3', 'n[2,1],login,n3'],
	['n9 n10 n011', 'n[9-10,011]'],
])('%s compresses', (names, list) => expect(compressHostList(names.split(' '))).toBe(list));

test('compressing loses nothing', async () => {
	const names = fc.array(fc.stringMatching(/^[ab](0?[0189]{1,2})?$/), {minLength: 1});
	const property = fc.property(names, given => void expect(expandHostList(compressHostList(given))).toEqual(given));
	await fc.assert(property, seeded());
});

test('any text expands to as many names as were counted, or is refused', () =>
	fuzz(soup([...'n019[],- ', '[1-3]']), text => expect(expandHostList(text)).toHaveLength(countHostList(text))));
