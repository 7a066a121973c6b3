import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {plainRequest} from '../../source/formats/lsf/request.js';
import {loadWorkload} from '../../source/workload/load.js';
import {damaged, fuzz} from '../support/fuzz.js';
import {replay} from '../support/replay.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const [acct, events] = ['acct', 'events'].map(end => readFileSync(`fixtures/lsf/lsb.${end}`, 'utf8'));
const load = text => loadWorkload({path: write('lsb', text)});
const FIRST_SUBMIT = 1_736_154_000;
const since = time => (time === undefined ? '-' : time - FIRST_SUBMIT);
const rowsOf = workload =>
	replay(workload).rows.map(
		row => `${row.job_id} ${row.user} ${row.queue} ${since(row.start)} ${since(row.end)} ${row.state}`,
	);

test('lsb.acct gives each job its last attempt, its hosts and its request', async () => {
	const workload = await load(acct);
	expect(rowsOf(workload)).toEqual([
		'1 ada normal 0 100 DONE',
		'2 bo normal 130 160 DONE',
		'3 bo normal - 120 CANCELLED',
		'4[2] cy normal 110 170 TIMEOUT',
		'5 cy normal 110 180 FAILED',
	]);
	const {jobs, skipped, adjusted} = workload;
	expect(jobs.profiles[jobs.profile[0]]).toMatchObject({
		account: 'optics',
		command: 'echo "a b"',
		request: 'rusage[mem=512] span[ptile=4]',
	});
	expect([jobs.texts[jobs.recordedHosts[0]], jobs.recordedTasks[0], jobs.limit[0]]).toEqual(['node[1-2]', 6, 600]);
	expect([jobs.texts[jobs.title[4]], jobs.profiles[jobs.profile[4]].depends, jobs.maxTasks[5]]).toEqual([
		'scan',
		'done(1)',
		4,
	]);
	expect([skipped, jobs.names]).toEqual([{}, [expect.stringMatching(/^\d~1$/)]]);
	expect(adjusted['request not understood, left out']).toBe(1);
});

test('elements that no event names pend, on either side of those that ran', async () => {
	const rows = rowsOf(await load(events.replace('[1-3]', '[1-6:2,2,8]').replace('"" 1 "" 0 0', '"" 3 "" 0 0')));
	const elements = rows.filter(row => row.startsWith('2[')).map(row => row.split(' '));
	expect(elements.map(([id]) => id)).toEqual(['2[1]', '2[2]', '2[3]', '2[5]', '2[8]']);
	expect(elements.filter(([, , , start]) => start !== '-').map(([id]) => id)).toEqual(['2[2]', '2[3]']);
});

test('lsb.events is joined by job and by element', async () => {
	const workload = await load(events);
	expect(rowsOf(workload)).toEqual([
		'1 ada normal 5 105 TIMEOUT',
		'2[1] bo normal 10 40 DONE',
		'2[2] bo normal 60 105 DONE',
		'2[3] bo normal - - PEND',
		'3 cy long - 50 CANCELLED',
	]);
	expect([workload.jobs.limit[0], workload.jobs.profiles[workload.jobs.profile[1]].throttle]).toEqual([600, 2]);
	expect(workload.skipped).toEqual({'earlier attempt of a requeued job': 1, 'submitted before the log begins': 1});
});

test('pieces of lsb.events may come in any order, and overlap', async () => {
	const lines = events.split(/(?<=\n)/);
	const [a, b, c] = [lines.slice(0, 6), lines.slice(4, 12), lines.slice(11)].map(piece => piece.join(''));
	const whole = await load(events);
	for (const text of [a + b + c, c + b + a, a + c + b, events + a]) {
		const joined = await load(text);
		expect([rowsOf(joined), joined.skipped]).toEqual([rowsOf(whole), whole.skipped]);
	}
});

test('a job that starts and ends in the second in which the file is switched has ended', async () => {
	const lines = events.replaceAll('1736154105', '1736154005').split(/(?<=\n)/);
	const [older, newer] = [lines[3] + lines[4], lines[15] + lines[16]];
	expect(rowsOf(await load(newer + older))).toEqual(['1 ada normal 5 5 TIMEOUT']);
});

test('a record that is cut off is counted, with its line', async () => {
	const {skipped, notes} = await load(acct + acct.slice(0, 120));
	expect(skipped['damaged record']).toBe(1);
	expect(notes.join()).toMatch(/damaged record.*line 8/);
});

test('a prompt, blank lines and CRLF change nothing', async () => {
	const untidy = `\ufeff$ cat lsb.acct\r\n\r\n${acct.replaceAll('\n', '\r\n\r\n')}`;
	expect(rowsOf(await load(untidy))).toEqual(rowsOf(await load(acct)));
});

test.each([
	['select[type == any] order[r15s:pg] ', ''],
	['select[(aws) && (type == local)] order[r15s:-mem]', 'select[(aws)] order[-mem]'],
	['select[type==any && mem>4] rusage[ngpus=1.00:duration=5:decay=0]', 'select[mem>4] rusage[ngpus=1:duration=5]'],
	['select[big || type==any] span[hosts=-1]', 'select[big || 1]'],
])('the request %s is read as "%s"', (logged, request) =>
	expect(plainRequest(logged)).toEqual({request, isWhole: true}),
);

test.each([
	['acct', acct],
	['events', events],
])('a damaged lsb.%s is replayed or refused', (_, text) =>
	fuzz(
		damaged(text, ['"', ' ', '\n', '-1', '0', '999999999999', '*', '[', '\0', '0*']),
		async bad => expect(replay(await load(bad)).rows.length).toBeGreaterThan(0),
		200,
	),
);
