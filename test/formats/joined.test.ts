import {stringify} from 'csv-stringify/sync';
import {expect, test} from 'vitest';
import {readWorkload} from '../../source/formats/read.js';
import {jobName} from '../../source/model/job-ids.js';
import {endings} from '../../source/model/jobs.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const read = text => readWorkload(write('joined.txt', text));
const FIRST = Date.UTC(2025, 0, 1) / 1000;
const at = hour => (hour === undefined ? 'Unknown' : new Date((FIRST + hour * 3600) * 1000).toISOString().slice(0, 19));
const header = ['JobID', 'Submit', 'Start', 'End', 'ElapsedRaw', 'Timelimit', 'State', 'NCPUS', 'NodeList'];
const row = (id, state, submit, start, hours = 0) => {
	const end = /PENDING|RUNNING/.test(state) ? undefined : (start ?? submit + 1) + hours;
	const hosts = start === undefined ? 'None assigned' : 'n1';
	return [id, at(submit), at(start), at(end), `${hours * 3600}`, '4-00:00:00', state, '1', hosts];
};
const piped = rows => rows.map(cells => `${cells.join('|')}\n`).join('');
const dump = (...rows) => piped([header, ...rows]);

/** Id, start and run time in hours, and ending. */
async function jobsOf(text) {
	const {jobs} = await read(text);
	return Array.from(jobs.runtime, (runtime, job) =>
		[jobName(jobs, job), (jobs.recordedStart[job] - FIRST) / 3600, runtime / 3600, endings[jobs.ending[job]]].join(' '),
	);
}

const older = [
	row('1', 'RUNNING', 0, 1, 2),
	row('2_[1-3]', 'PENDING', 1),
	row('3', 'PENDING', 2),
	row('4', 'RUNNING', 2, 2, 1),
];
const newer = [
	row('1', 'FAILED', 0, 1, 9),
	row('2_1', 'COMPLETED', 1, 50, 1),
	row('2_2', 'RUNNING', 1, 60, 3),
	row('2_[3]', 'PENDING', 1),
	row('3', 'CANCELLED', 2),
	row('4', 'COMPLETED', 55, 56, 2),
];
const known = [
	'1 1 9 FAILED',
	'2_1 50 1 DONE',
	'2_2 60 3 DONE',
	'2_3 NaN 0 DONE',
	'3 NaN 0 CANCELLED',
	'4~1 2 1 CANCELLED',
	'4 56 2 DONE',
];
const padded = cells => `${cells.map(cell => cell.padStart(20)).join(' ')} \n`;

test.each(
	Object.entries({
		'the same columns': piped,
		'columns in another order': rows => piped(rows.map(cells => cells.toReversed())),
		'another column, in lower case': rows =>
			piped(rows.map(cells => ['comment', ...cells])).replace(/.*/, line => line.toLowerCase()),
		'a prompt above it': rows => `$ sacct -P -o ${header}\n${piped(rows)}`,
		'a spreadsheet’s quotes and mark': rows => stringify(rows, {bom: true, quoted: true, record_delimiter: 'windows'}),
		'fixed widths': ([names, ...rows]) => [names, names.map(() => '-'.repeat(20)), ...rows].map(padded).join(''),
		'no last line ending': rows => piped(rows).trimEnd(),
	}),
)('a dump with %s joins another, before or after it', async (_, save) => {
	for (const [one, other] of [
		[older, newer],
		[newer, older],
	]) {
		expect(await jobsOf(save([header, ...one]) + dump(...other))).toEqual(known);
		expect(await jobsOf(dump(...one) + save([header, ...other]))).toEqual(known);
	}
});

test('requeues and ids that are used again do not depend on the order of rows', async () => {
	const attempts = [row('1', 'REQUEUED', 0, 0, 40), row('1', 'REQUEUED', 40, 40, 40), row('1', 'FAILED', 80, 80, 1)];
	const rows = [...attempts, row('1', 'COMPLETED', 900, 900, 2)];
	for (const order of ['0123', '2013', '3210', '0321032'])
		expect(await jobsOf(dump(...[...order].map(nth => rows[nth])))).toEqual([
			'1~1 0 40 CANCELLED',
			'1~2 40 40 CANCELLED',
			'1 80 1 FAILED',
			'1 900 2 DONE',
		]);
});

test('a dump with fewer columns takes nothing from what another tells', async () => {
	const [poor, rich] = [`JobID|Submit|ElapsedRaw|NCPUS\n1|${at(0)}|32400|1\n`, dump(newer[0])];
	for (const text of [poor + rich, rich + poor]) expect(await jobsOf(text)).toEqual([known[0]]);
});

test('a second dump that cannot do is refused, with its line', async () => {
	await expect(read(`${dump(...older)}JobID|User|State\n`)).rejects.toThrow(':6: no column for Submit');
	await expect(read(dump(...older) + dump(newer[0]).replace('JobID', 'JobIDRaw'))).rejects.toThrow(/:7: .*JobIDRaw/);
});

test('the inferred cluster holds the jobs of a dump that names no hosts too', async () => {
	const {site} = await read(
		dump(newer[0]) +
			dump(row('5', 'FAILED', 0, 1, 9))
				.replace('|n1', '|')
				.replace('NodeList', 'Comment'),
	);
	expect(site.hosts).toEqual([{name: 'pool', slots: 2}]);
});

test('a runaway job ends at its limit', async () =>
	expect(await jobsOf(dump(row('1', 'RUNNING', 0, 0, 9000)))).toEqual(['1 0 96 DONE']));

test('snapshots of the queue join in any order, and a job that has left them ran no longer than its limit', async () => {
	const job = (job_id, job_state, end) => ({
		job_id,
		job_state,
		submit_time: FIRST,
		start_time: FIRST,
		end_time: FIRST + end * 3600,
		time_limit: 60 * end,
		cpus: 1,
		nodes: 'n1',
	});
	const [first, second] = [[job(1, 'RUNNING', 9), job(2, 'RUNNING', 2)], [job(1, 'FAILED', 5)]].map(
		jobs => `\ufeff${JSON.stringify({jobs})}\n`,
	);
	for (const text of [first + second, second + first])
		expect(await jobsOf(text)).toEqual(['1 0 5 FAILED', '2 0 2 DONE']);
});
