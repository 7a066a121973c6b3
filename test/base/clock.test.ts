import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {formatTime, formatTimeNear, parseTime} from '../../source/base/clock.js';
import {InputError} from '../../source/base/errors.js';
import {fuzz, seeded, soup} from '../support/fuzz.js';

const paris = {epoch: 1_296_571_124, timeZone: 'Europe/Paris'};

test('times are days from the start, or dates in the zone of the log', () => {
	expect(formatTime(33_160)).toBe('09:12:40');
	expect(formatTime(2 * 86_400 + 33_160)).toBe('day 3 09:12:40');
	expect(formatTime(0, paris)).toBe('2011-02-01 15:38:44');
	expect(formatTime(150 * 86_400, paris)).toBe('2011-07-01 16:38:44');
	expect(formatTime(Infinity)).toBe('never');
});

test.each(['Europe/Paris', 'Australia/Lord_Howe', 'America/St_Johns'])(
	'every hour of a year in %s is as Intl has it',
	timeZone => {
		const format = new Intl.DateTimeFormat('sv-SE', {timeZone, dateStyle: 'short', timeStyle: 'medium'});
		const times = Array.from({length: 366 * 24}, (_, hour) => hour * 3599);
		const wrong = times.filter(
			time => formatTime(time, {...paris, timeZone}) !== format.format((paris.epoch + time) * 1000),
		);
		expect(wrong).toEqual([]);
	},
);

test('a near time leaves out what goes without saying', () => {
	expect(formatTimeNear(38_400, 0)).toBe('10:40');
	expect(formatTimeNear(38_401, 0)).toBe('10:40:01');
	expect(formatTimeNear(38_400, 86_400)).toBe('day 1 10:40');
	expect(formatTimeNear(86_400 + 76, 0, paris)).toBe('2011-02-02 15:40');
});

test.each([
	['600', undefined, 600],
	['1h30m', paris, 5400],
	['day 2', undefined, 86_400],
	['2011-02-01T14:38:44Z', paris, 0],
	['2011-02-01T09:38:45-05:00', paris, 1],
	['2011-02-02', paris, 30_076],
	['2011-02-30', paris, undefined],
	['2011-02-02', undefined, undefined],
])('%j is read as a time', (text, calendar, time) => expect(parseTime(text, calendar)).toBe(time));

test('whatever is printed is read back', async () => {
	const times = fc.nat(200 * 86_400);
	const property = fc.property(times, fc.nat(90_000), fc.constantFrom(undefined, paris), (now, ahead, calendar) => {
		expect(parseTime(formatTime(now, calendar), calendar)).toBe(now);
		expect(parseTime(formatTimeNear(now + ahead, now, calendar), calendar, now)).toBe(now + ahead);
	});
	await fc.assert(property, seeded(300));
});

test('any text is a whole time, or is refused', async () => {
	const texts = soup(['2011-', '0000-', '02-', '13-', '01', '99', ':', 'T', 'Z', ' ', 'day', '10:40', '+01'], 6);
	await fuzz(
		texts,
		text => {
			const time = parseTime(text, paris);
			if (time === undefined) throw new InputError('no time');
			expect(Number.isInteger(time)).toBe(true);
		},
		3000,
	);
});
