import {readFileSync} from 'node:fs';
import {stringify} from 'csv-stringify/sync';
import * as fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {sacct} from '../../source/formats/formats.js';
import {readWorkload} from '../../source/formats/read.js';
import {parseConstraints, parseGres, parseReqMem, parseTres, wallSeconds} from '../../source/formats/slurm/values.js';
import {jobName} from '../../source/model/job-ids.js';
import {endings, profileOf} from '../../source/model/jobs.js';
import {damaged, fuzz, seeded} from '../support/fuzz.js';
import {xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const read = (text, options) => readWorkload(write('dump.txt', text), options);
const dump = (run, name) => readFileSync(`fixtures/slurm/${run}/${name}.txt`, 'utf8');

function jobsOf({jobs}) {
	return Array.from({length: jobs.count}, (_, job) => {
		const {user, account, queue, qos} = profileOf(jobs, job);
		const times = [jobs.submit, jobs.begin, jobs.recordedStart, jobs.runtime, jobs.limit].map(column => column[job]);
		const texts = [jobs.title, jobs.recordedHosts].map(column => jobs.texts[column[job]]);
		const tasks = [jobs.minTasks[job], jobs.recordedTasks[job]];
		return {id: jobName(jobs, job), user, account, queue, qos, times, texts, tasks, end: endings[jobs.ending[job]]};
	});
}
const started = workload => jobsOf(workload).filter(({times}) => times[2] >= 0);
const profileById = (workload, id) =>
	profileOf(
		workload.jobs,
		jobsOf(workload).findIndex(job => job.id === id),
	);

function readInPieces(text, size) {
	async function* chunks() {
		const bytes = Buffer.from(text);
		for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
	}
	return sacct.read({file: 'dump', chunks: chunks(), expectedBytes: 0});
}

describe.each(['fifo', 'backfill', 'mixed'])('the %s run', run => {
	test.each(['sacct-all', 'sacct-x', 'sacct-x-noheader', 'jobcomp'])('%s gives the same jobs', async name => {
		const full = dump(run, 'sacct-x-duplicates-since');
		const columns = name.endsWith('noheader') ? full.split('\n')[0].replaceAll('|', ',') : undefined;
		// Without a submit line, a job that took whole hosts or the top of a range is taken to ask for what it got.
		// Only a dump with duplicates has earlier attempts.
		const given = workload =>
			started(workload).flatMap(job => (job.id.includes('~') ? [] : {...job, tasks: job.tasks[1]}));
		const expected = given(await read(full));
		expect(expected.length).toBeGreaterThan(10);
		expect(given(await read(dump(run, name), {columns}))).toEqual(expected);
	});
});

test('a submit line gives dependencies, node ranges, throttles and exclusive use', async () => {
	const workload = await read(dump('mixed', 'sacct-all'));
	expect(profileById(workload, '10')).toMatchObject({depends: 'afterok:8', loggedReason: 'Dependency'});
	expect(profileById(workload, '32')).toMatchObject({minHosts: 2, maxHosts: 4});
	expect(profileById(workload, '13_2').throttle).toBe(2);
	expect(profileById(workload, '33').exclusive).toBe(true);
	expect(profileById(workload, '36').request).toBe('select[intel || amd] rusage[mem=1000M/task]');
	expect(profileById(workload, '3').request).toBe('rusage[mem=1000M/task:gpu=2]');
	expect(workload.skipped).toEqual({});
});

test('the inferred cluster has the hosts seen, and fits every job', async () => {
	const {site, isClusterInferred, window} = await read(dump('mixed', 'sacct-all'));
	expect([isClusterInferred, window, site.policy]).toEqual([true, undefined, 'recorded']);
	expect(site.hosts.map(({name, slots, resources}) => [name, slots, resources?.gpu])).toEqual([
		['g[1-2]', 8, 2],
		['n[1-4]', 8, undefined],
	]);
	expect(site.queues.find(({name}) => name === 'gpu').hosts).toBe('g[1-2]');
	const {stdout} = await xceSim(['run', 'fixtures/slurm/mixed/sacct-all.txt', '--policy', 'easy', '--json']);
	expect(JSON.parse(stdout)).toMatchObject({jobs: 46, started: 46});
});

const header = 'JobID|JobName|User|Submit|Start|Elapsed|ReqTRES|NodeList|State|Constraints'.split('|');
const rows = [
	[
		'7',
		'plain',
		'ada',
		'2025-01-06T09:00:00',
		'2025-01-06T09:01:00',
		'00:10:00',
		'cpu=4,mem=1G',
		'n[1,3]',
		'FAILED',
		'',
	],
	['8_1', 'é;b', 'bo', '2025-01-06T09:00:00', 'None', '00:00:00', 'cpu=1', 'None assigned', 'CANCELLED by 5', 'ib'],
	['9', 'a|b, c', 'cy', '2025-01-06T09:02:00', '2025-01-06T09:02:00', '1-00:00:00', 'cpu=2', 'n2', 'COMPLETED', ''],
];
const joined = (delimiter, end = '') => [header, ...rows].map(row => `${row.join(delimiter)}${end}\n`).join('');
const clean = joined('|');
const padded = row => `${row.map(cell => ' '.repeat(20 - Buffer.byteLength(cell)) + cell).join(' ')} \n`;

test.each(
	Object.entries({
		'sacct -p': joined('|', '|'),
		'a long delimiter': joined('|#'),
		'a snowman': joined('☃', '☃'),
		tabs: joined('\t'),
		'unquoted commas': joined(','),
		'a spreadsheet': stringify([header, ...rows], {record_delimiter: 'windows', bom: true}),
		'a spreadsheet with semicolons': stringify([header, ...rows], {delimiter: ';', quoted: true}),
		'quotes round every cell': stringify([header, ...rows], {delimiter: '|', quoted: true}),
		'fixed widths': [header, header.map(() => '-'.repeat(20)), ...rows].map(padded).join(''),
		'prompts and blank lines': `$ sacct -P -o ${header}\r\n\r\n${clean.replaceAll('\n', '\r\n\r\n')}[ada@login ~]$ `,
		'lower-case headings': clean.replace(/.*/, line => line.toLowerCase()),
		'a header again': `${clean}${header.join('|')}\n`,
	}),
)('%s gives the same jobs', async (_, text) => {
	const workload = await read(text);
	expect(jobsOf(workload)).toEqual(jobsOf(await read(clean)));
	expect(jobsOf(workload).map(({texts}) => texts[0])).toEqual(['plain', 'é;b', 'a|b, c']);
	expect(workload.skipped).toEqual({});
});

test('delimiters and line breaks in a name stay in it, wherever the chunks end', async () => {
	const names = fc
		.array(fc.constantFrom('a', '|', '\n', ' b', '#7'), {maxLength: 6})
		.map(parts => `x${parts.join('')}x`);
	const property = fc.property(names, fc.integer({min: 1, max: 200}), async (name, size) => {
		const workload = await readInPieces(clean.replace('plain', name), size);
		expect(jobsOf(workload).map(({user, texts}) => [user, texts[0]])[0]).toEqual(['ada', name]);
		expect([workload.jobs.count, workload.skipped]).toEqual([3, {}]);
	});
	await fc.assert(property, seeded(200));
});

test('bad rows are counted, with their first line', async () => {
	const [good] = clean.split('\n').slice(1);
	const {skipped, notes} = await read(
		`${clean}${good.replace('01-06', '02-30')}\n${good.replace('cpu=4,', '')}\n${good}\n11|cut|ada|2025-01`,
	);
	expect(Object.keys(skipped)).toEqual([
		'time not in the form 2025-01-31T09:00:00',
		'no size',
		'fewer fields than columns',
		'duplicate record',
	]);
	expect(notes.join()).toContain('no size (line 6)');
});

test('a dump that cannot do says what would', async () => {
	await expect(read(dump('fifo', 'sacct-default'))).rejects.toThrow(/:1: no column for Submit.*sacct -a .* -o JobID,/);
	await expect(read(dump('fifo', 'sacct-x-noheader'))).rejects.toThrow(/:1: no header.*--columns/);
	await expect(read(dump('fifo', 'sacct-x-noheader'), {columns: 'JobID,Submit,Elapsed,NCPUS'})).rejects.toThrow(
		/names 4 columns/,
	);
});

test('a dump cut from a longer history is complete from its first end', async () => {
	const row = (id, hour, elapsed) => `${id}|1|2025-01-06T${hour}:00:00|2025-01-06T${hour}:00:00|${elapsed}:00:00\n`;
	const later = row(900, 12, '01') + row(901, 13, '01') + row(902, 15, '00');
	const windowOf = async first =>
		(await read(`JobID|NCPUS|Submit|Start|Elapsed\n${row(first, '01', 10)}${later}`)).window;
	expect(await windowOf(100)).toEqual({from: Date.UTC(2025, 0, 6, 11) / 1000, to: Date.UTC(2025, 0, 6, 15) / 1000});
	expect(await windowOf(899)).toBeUndefined();
});

test('Slurm’s values', () => {
	expect(['2Gc', '2Gn', '8G', '2147486648Mn'].map(parseReqMem)).toEqual([
		{megabytes: 2048, per: 'task'},
		{megabytes: 2048, per: 'host'},
		{megabytes: 8192, per: 'job'},
		{megabytes: 3000, per: 'task'},
	]);
	expect(parseTres('cpu=2,gres/gpu:a100-80g=2,license/ml@db=1')).toEqual({
		cpus: 2,
		gres: {gpu: 2, gpu_a100_80g: 2},
		licences: {ml_db: 1},
	});
	expect(parseGres('gpu:v100:2(S:0,1),gpu:k80,mps:100')).toEqual({gpu: 3, gpu_v100: 2, gpu_k80: 1, mps: 100});
	expect(parseConstraints('intel&[ib|opa]')).toBe('intel && (ib || opa)');
});

test('dates agree with Date', async () => {
	const property = fc.property(fc.noBias(fc.nat(5e9)), time => {
		const parts = new Date(time * 1000).toISOString().split(/\D/, 6).map(Number);
		expect(wallSeconds(...parts)).toBe(time);
	});
	await fc.assert(property, seeded());
});

test.each([
	['sacct', clean],
	['a spreadsheet', stringify([header, ...rows])],
	['jobcomp', dump('mixed', 'jobcomp').split('\n')[0]],
])('damaged %s is read soundly or refused', async (_, text) => {
	const pieces = ['|', '\n', '"', ',', '[', '_[1-3]', '-', '9999999999', ' ', '=', '+0', 'None', ':'];
	await fuzz(
		damaged(text, pieces),
		async damage => {
			const {jobs, site} = await read(damage, {timeZone: 'Europe/Berlin'});
			expect(site.hosts.length).toBeGreaterThan(0);
			for (let job = 0; job < jobs.count; job++) {
				expect([jobs.submit[job], jobs.runtime[job], jobs.begin[job]].every(Number.isInteger)).toBe(true);
				expect(jobs.limit[job] >= jobs.runtime[job] && jobs.minTasks[job] >= 1).toBe(true);
			}
		},
		400,
	);
});

describe('the times of a run', () => {
	const runOf = async (columns, cells, options = {}) => {
		const {jobs} = await read(`JobID|NCPUS|Submit|${columns}\n1|1|2025-10-26T00:00:00|${cells}\n`, options);
		return {start: new Date(jobs.recordedStart[0] * 1000).toISOString().slice(11, 16), minutes: jobs.runtime[0] / 60};
	};

	test('time spent suspended is no part of the run time', async () => {
		const cells = '2025-10-26T09:00:00|2025-10-26T10:00:00|00:20:00';
		expect(await runOf('Start|End|Suspended', cells)).toEqual({start: '09:00', minutes: 40});
	});

	// Berlin's clocks read 02:00 to 03:00 twice that night: from 00:00 UTC, and from 01:00 UTC.
	test.each([
		['the first, if the run lasted through the second', '01:40:00|00:00:00', {start: '00:30', minutes: 100}],
		['the second, if the run was too short for the first', '00:40:00|00:00:00', {start: '01:30', minutes: 40}],
		['the second, counting the time suspended', '00:30:00|00:10:00', {start: '01:30', minutes: 30}],
	])('a start in a repeated hour is in %s', async (_, lengths, expected) => {
		const cells = `2025-10-26T02:30:00|2025-10-26T03:10:00|${lengths}`;
		expect(await runOf('Start|End|Elapsed|Suspended', cells, {timeZone: 'Europe/Berlin'})).toEqual(expected);
	});
});
