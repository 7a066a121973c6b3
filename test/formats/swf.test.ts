import {readFileSync} from 'node:fs';
import {gzipSync} from 'node:zlib';
import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {readWorkload} from '../../source/formats/read.js';
import {swf} from '../../source/formats/swf/read.js';
import {endings, profileOf} from '../../source/model/jobs.js';
import {loadWorkload} from '../../source/workload/load.js';
import {damaged, fuzz, seeded} from '../support/fuzz.js';
import {scratchFolder} from '../support/scratch.js';

const {write, path, folder} = scratchFolder();
const untidy = readFileSync('fixtures/untidy.swf', 'utf8');
const read = (content, options) => readWorkload(write('untidy.swf', content), options);
const row = (id, tasks = 1) => `${id} 0 -1 10 ${tasks} -1 -1 -1 10 -1 1 1 1 -1 1 -1 -1 -1\n`;

function readInPieces(text, size) {
	async function* chunks() {
		const bytes = Buffer.from(text);
		for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
	}
	return swf.read({file: 'log', chunks: chunks(), expectedBytes: 0});
}

test('rows are sorted, filled in and counted', async () => {
	const {jobs, skipped, adjusted, site, calendar} = await read(untidy);
	expect([...jobs.id]).toEqual([2, 1, 3, 7]);
	expect([...jobs.submit]).toEqual([10, 20, 20, 50]);
	expect([...jobs.runtime]).toEqual([300, 100, 0, 9]);
	expect([...jobs.limit]).toEqual([300, 200, 1, 60]);
	expect([...jobs.minTasks]).toEqual([2, 3, 1, 2]);
	expect([...jobs.recordedTasks]).toEqual([2, 4, 1, 2]);
	expect([...jobs.recordedStart]).toEqual([NaN, 25, 20, 51]);
	expect([...jobs.ending].map(ending => endings[ending])).toEqual(['FAILED', 'DONE', 'CANCELLED', 'DONE']);
	expect(profileOf(jobs, 0)).toMatchObject({user: '8', account: '2', queue: '1'});
	expect(profileOf(jobs, 2)).toMatchObject({user: '', account: '', queue: ''});
	expect(skipped).toEqual({'no submit time': 1, 'no run time': 1, 'no size': 1});
	expect(adjusted).toEqual({'no limit, given its run time': 1, 'limit raised to run time': 1});
	expect(site.hosts).toEqual([
		{name: 'node[1-2]', slots: 4},
		{name: 'node[3-3]', slots: 3},
	]);
	expect(calendar).toEqual({epoch: 1_296_571_124, timeZone: 'Europe/Paris'});
});

test.each([
	['', [{name: 'pool', slots: 6}], /6 slots, the least that/],
	['; MaxNodes: 8\n', [{name: 'node[1-8]', slots: 1}], /8 slots, from MaxNodes/],
	['; MaxProcs: 4\n', [{name: 'pool', slots: 4}], /^$/],
	['; MaxProcs: 4\n; UnixStartTime: 9\n; TimeZoneString: Mars/Base\n', [{name: 'pool', slots: 4}], /Mars.*UTC/],
	['; MaxProcs: 4\n; UnixStartTime: Thu May 25\n', [{name: 'pool', slots: 4}], /line 2: UnixStartTime/],
	['; MaxProcs: 4\n; MaxNodes: unknown\n', [{name: 'pool', slots: 4}], /line 2: MaxNodes/],
])('the header %j gives a machine, and says what was inferred', async (header, hosts, note) => {
	const {site, notes} = await read(header + row(1, 6));
	expect(site.hosts).toEqual(hosts);
	expect(notes.join()).toMatch(note);
});

test.each([
	['gzipped', gzipSync],
	['with CRLF', text => text.replaceAll('\n', '\r\n')],
	['with CR', text => text.replaceAll('\n', '\r')],
	['with tabs', text => text.replace(/ +/g, '\t')],
	['with no-break spaces', text => text.replace(/ +/g, '\u00a0')],
	['with an exponent', text => text.replace(' 300 ', ' 3e+02 ')],
	['with a byte order mark', text => `\ufeff${text}`],
	['as UTF-16', text => Buffer.from(`\ufeff${text}`, 'utf16le')],
	['without a last newline', text => text.trimEnd()],
])('a log saved %s is the same log', async (_, save) => expect(await read(save(untidy))).toEqual(await read(untidy)));

const ran = (id, wait, runtime, status = 1) =>
	`${id} 0 ${wait} ${runtime} 4 -1 -1 4 99 -1 ${status} 1 1 -1 1 -1 -1 -1\n`;

test('the record is shown on a machine that holds it, and a simulation keeps one that is stated', async () => {
	const slotsOf = async (header, spec) =>
		(await loadWorkload({path: write('log.swf', header + ran(1, 0, 10) + ran(2, 5, 10) + ran(3, 10, 10)), ...spec}))
			.site.hosts[0].slots;
	expect(await slotsOf('')).toBe(8);
	expect(await slotsOf('; MaxProcs: 4\n')).toBe(8);
	expect(await slotsOf('; MaxProcs: 4\n', {policy: 'easy'})).toBe(4);
	expect(await slotsOf('; MaxProcs: many\n', {slots: 9})).toBe(9);
});

test('a job is counted once, though pieces of the log overlap or it ran in parts', async () => {
	const piece = (...rows) => `; MaxProcs: 8\n${rows.join('')}`;
	const parts = ran(2, 0, 4, 2) + ran(2, 9, 6, 3);
	const {jobs, skipped} = await read(piece(ran(2, 0, 10), parts, ran(3, 0, 5)) + piece(ran(1, 0, 7), ran(2, 0, 10)));
	expect([...jobs.runtime]).toEqual([10, 5, 7]);
	expect(Object.values(skipped)).toEqual([1, 2]);
});

test('a field that is not used may hold anything', async () =>
	expect(await read('1 0 -1 10 1 0,5 NA -1 10 4G 1 1 1 a.out 1 batch - -\n')).toEqual(await read(row(1))));

test('neither rows nor line numbers depend on where chunks end', async () => {
	const whole = await readInPieces(untidy, 1e6);
	const property = fc.property(
		fc.integer({min: 1, max: 99}),
		fc.constantFrom('\n', '\r\n', '\r'),
		async (size, end) => {
			const text = untidy.replaceAll('\n', end);
			expect(await readInPieces(text, size)).toEqual(whole);
			await expect(readInPieces(`${text}x`, size)).rejects.toMatchObject({place: {line: 15}});
		},
	);
	await fc.assert(property, seeded(60));
});

test('a log of many chunks is read whole, with progress', async () => {
	const ids = Array.from({length: 30_000}, (_, id) => id);
	const text = ids.map(id => row(id)).join('');
	for (const content of [Buffer.from(text), gzipSync(text, {level: 0})]) {
		const reports = [];
		const {jobs} = await read(content, {onProgress: progress => reports.push(progress)});
		expect([...jobs.id]).toEqual(ids);
		expect(reports.length).toBeGreaterThan(2);
		expect(reports.at(-1)).toEqual({bytes: content.length, total: content.length});
	}
});

test.each([
	[':2: field 5 (allocated processors) must be a number, not "ten"', row(1) + row(2, 'ten')],
	[':1: field 5 (allocated processors) must be a number, not "1,5"', row(1, '1,5')],
	[':1: field 5 (allocated processors) must be at most 2,147,483,647', row(1, 2 ** 32)],
	[':2: expected 18 fields, found 3', `${row(1)}2 0 -1`],
	[':1: MaxProcs must be a number, not "many"', `; MaxProcs: many\n${row(1)}`],
	[':3: a second log is joined on here, with another MaxProcs', `; MaxProcs: 4\n${row(1)}; MaxProcs: 8\n${row(2)}`],
	[':3: a second log is joined on here, with another UnixStartTime', `;UnixStartTime: 4\n${row(1)};UnixStartTime: 8\n`],
	[':3: a second log is joined on here, with another job 1', `; MaxProcs: 4\n${row(1)}; MaxProcs: 4\n${row(1, 2)}`],
	[': no jobs to replay: skipped 1 with no size', row(1, 0)],
	[': the file is empty', '\n'],
	[':1: not a known format', 'Dear all,'],
	[': packed with bzip2', 'BZh91AY'],
	[': cannot read: the gzip data is cut off', gzipSync(untidy).subarray(0, 99)],
])('refused with %s', (message, content) => expect(read(content)).rejects.toThrow(`untidy.swf${message}`));

test('a path that is no file is refused', async () => {
	await expect(readWorkload(path('absent'))).rejects.toThrow('absent: cannot read: no such file');
	await expect(readWorkload(folder)).rejects.toThrow('it is a folder');
});

test('a format can be forced', async () => {
	await expect(read('Dear all,', {format: 'swf'})).rejects.toThrow('field 1 (job number)');
	await expect(read(untidy, {format: 'sfw'})).rejects.toThrow('did you mean "swf"');
});

test('a damaged log has sound jobs, or is refused', () =>
	fuzz(damaged(untidy, [...'-.;e\n\r\0 0x', '9'.repeat(400), '1e999']), async text => {
		const {jobs} = await readInPieces(text, 200);
		for (const column of [jobs.id, jobs.submit, jobs.runtime, jobs.limit]) {
			expect(column.every(Number.isSafeInteger)).toBe(true);
		}
		expect(jobs.minTasks.every(tasks => tasks > 0)).toBe(true);
	}));
