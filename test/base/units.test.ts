import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import * as units from '../../source/base/units.js';
import {seeded, soup} from '../support/fuzz.js';

test.each([
	['90', 90],
	['90m', 5400],
	['1h30m', 5400],
	['1.5h', 5400],
	['3h 10m', 11_400],
	['10 minutes', 600],
	['12:30', 750],
	['36:00:01', 129_601],
	['1-02', 93_600],
	['1-02:03', 93_780],
	['1-02:03:04', 93_784],
	...['', '-5', '1h30', '30m1h', '1:75', 'h', '9'.repeat(400)].map(text => [text, undefined]),
])('the duration %j is %s', (text, seconds) => expect(units.parseDuration(text)).toBe(seconds));

test.each([
	['400KB', 409_600 / 2 ** 20],
	['512', 512],
	['1.5 gib', 1536],
	['2T', 2 ** 21],
	['0.4b', 0],
	...['', 'G', '-1G', '4X'].map(text => [text, undefined]),
])('the size %j is %s MB', (text, megabytes) => expect(units.parseSize(text)).toBe(megabytes));

test('amounts read as a person says them', () => {
	const durations = [0, 45, 2460, 11_459, 187_200, Infinity].map(units.formatDuration);
	expect(durations).toEqual(['0s', '45s', '41m', '3h 10m', '2d 4h', 'no limit']);
	expect([400 / 1024, 512, 1536].map(units.formatSize)).toEqual(['400K', '512M', '1.5G']);
	expect([999, 18_204, -1_234_567.1234].map(units.formatCount)).toEqual(['999', '18,204', '-1,234,567.1234']);
	expect([units.plural(1, 'slot'), units.plural(1200, 'slot')]).toEqual(['1 slot', '1,200 slots']);
	expect([units.formatAmount('swp', 2048), units.formatAmount('gpu', 2048)]).toEqual(['2G', '2,048']);
});

test('any text is a whole number of seconds or bytes, or nothing', async () => {
	const isWhole = value => Number.isSafeInteger(value) && value >= 0;
	const property = fc.property(soup([...'019.:- hmdGKe', '99999999'], 6), text => {
		return isWhole(units.parseDuration(text) ?? 0) && isWhole((units.parseSize(text) ?? 0) * 2 ** 20);
	});
	await fc.assert(property, seeded(5000));
});
