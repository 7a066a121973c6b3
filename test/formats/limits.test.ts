import {readFileSync} from 'node:fs';
import {gzipSync} from 'node:zlib';
import {expect, test} from 'vitest';
import {xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const lines = (count, line) => Array.from({length: count}, (_, index) => `${line(index)}\n`).join('');
const site = 'hosts: [{name: n, slots: 1}]\n';
const plain = `${site}jobs: [{runtime: 1}]\n`;
const row = '1 0 0 10 1 -1 -1 1 10 -1 1 1 1 -1 1 -1 -1 -1\n';
const packed = (text, times) => Buffer.concat([gzipSync(row), ...Array(times).fill(gzipSync(text))]);
const sacct = (...ids) =>
	`JobID|Submit|NCPUS|Elapsed\n${lines(ids.length, at => `${ids[at]}|2025-01-06T09:00:00|1|00:01:00`)}`;
const queued = {job_id: 7, array_job_id: 7, array_task_string: '0-20000000', submit_time: 9, cpus: 1};
const lsfArray = readFileSync('fixtures/lsf/lsb.events', 'utf8').replace(/\[1-\d+\]/, '[1-20000001]');
const header = '{"format":"xce-replay","version":1,"jobs":1,"site":{"hosts":[{"name":"n","slots":1}]}}';

test.each([
	['quotes', `${readFileSync('fixtures/lsf/lsb.acct')}"JOB_FINISH" "${'""'.repeat(8e6)}"\n`],
	['brackets', `JobID|Submit|NCPUS|Elapsed|ReqGRES\n1|2025-01-06T09:00:00|1|00:01:00|${'('.repeat(1e6)}\n`],
	[
		'commas',
		JSON.stringify({
			jobs: [{job_id: 7, submit_time: 9, cpus: 1, start_time: 9, end_time: 20, dependency: ','.repeat(1e6)}],
		}),
	],
])('a field of a million %s is read', (_, content) => {
	const {status, stderr} = xceSim(['run', write('input', content)], {timeout: 50_000});
	expect([status, stderr]).toEqual([0, '']);
});

test.each([
	['longer than 16 MB', `JobID,Submit,NCPUS,Elapsed\n${'x'.repeat(17 * 2 ** 20)}\n`],
	['input:2: more than 20,000,000 jobs', sacct('7_[0-20000000]')],
	['input:4: more than 20,000,000 jobs', sacct('7_[1-10000000]', '8_[1-10000000]', '9')],
	['input:1: more than 20,000,000 jobs', JSON.stringify({jobs: [queued]})],
	['more than 20,000,000 jobs', lsfArray],
	['input:2: more than 20,000,000 jobs', `${header}\n{"event":"JOB_PUSH","job":"7[0-20000000]"}\n`],
	['runtime is not valid: "9999999w" goes past 1,000,000,000,000 s', `${site}jobs: [{runtime: 9999999w}]`],
	['"1..2147483648" goes past 2,147,483,647', `${site}jobs: [{runtime: 1, tasks: 1..2147483648}]`],
	['goes past 2,147,483,646', `${site}jobs: [{runtime: 1, array: 2147483647}]`],
	['column 12: "9P" goes past 8P', `${site}jobs: [{runtime: 1, request: "rusage[mem=9P]"}]`],
	['1,000,000 hosts', 'hosts: [{name: "n[1-1001]x[1-1000]", slots: 1}]'],
	['20,000,000 jobs', `${site}jobs: [{runtime: 1, array: 1-2000000000}]`],
	['longer than 16 MB', packed('1'.repeat(2 ** 20), 4000)],
	['250 times its size', packed(`;${' '.repeat(1022)}\n`.repeat(1024), 4000)],
	['aliases written out', `${plain}a0: &a0 [1]\n${lines(40, at => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`)}`],
	['aliases nest', `${plain}a0: &a0 [1]\n${lines(200, at => `a${at + 1}: &a${at + 1} [*a${at}]`)}`],
	['an alias holds itself', `${plain}events: [{at: 1, set: &s {a: *s}}]`],
	['accounts nest', `${plain}accounts:\n- name: a0\n${lines(100, at => `- {name: a${at + 1}, parent: a${at}}`)}`],
	['hosts in all', `${plain}queues:\n${lines(11, at => `- {name: q${at}, hosts: "n[${at + 1}-1000000]"}`)}`],
])('past a limit, one line names it: %s', (cause, content) => {
	const env = {...process.env, NODE_OPTIONS: '--max-old-space-size=1024'};
	const {status, stderr} = xceSim(['run', write('input', content)], {env});
	expect(stderr).toMatch(/^xce-sim: .*which is the limit.*\n$/);
	expect(stderr).toContain(cause);
	expect(status).toBe(2);
});
