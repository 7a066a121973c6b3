import {existsSync, readFileSync} from 'node:fs';
import {parse} from 'csv-parse/sync';
import {expect, test} from 'vitest';
import {xceSim} from '../../support/program.js';
import {failure, fakeSlurm, NO_CONTROLLER} from './fake-slurm.js';

function capture(slurm, args = [], name = 'out.yaml', env = {}) {
	return {...xceSim(['capture', slurm.path(name), ...args], {env: {...slurm.env, ...env}}), file: slurm.path(name)};
}

function jobsIn(file, ...args) {
	const {stdout, stderr, status} = xceSim(['run', file, '--jobs', '-', ...args]);
	expect(status, stderr).toBe(0);
	return Object.fromEntries(parse(stdout, {columns: true}).map(row => [row.job_id, row]));
}

test.each(['out.yaml', 'out.replay'])('%s replays every start of a finished run, and simulates it', name => {
	const slurm = fakeSlurm('end');
	const {status, stderr, file} = capture(slurm, [], name);
	expect(status, stderr).toBe(0);
	const jobs = jobsIn(file);
	const lines = readFileSync('fixtures/slurm/mixed/sacct-x.txt', 'utf8').split('\n');
	const started = lines.filter(line => /\|(COMPLETED|FAILED|TIMEOUT)\|/.test(line));
	expect(started.length).toBeGreaterThan(35);
	for (const line of started) {
		const [, , start, end] = line.match(/\d{4}-\S{14}/g).map(time => Date.parse(`${time}Z`) / 1000 + slurm.shift);
		expect(jobs[line.split('|')[0]], line).toMatchObject({start: String(start), end: String(end)});
	}
	expect(jobs[7].hosts).toBe('n[1-4]:8');
	expect(jobsIn(file, '--policy', 'site')[3]).toMatchObject({state: 'DONE', wait: '0'});
});

test('pending and running jobs are kept, with those that sacct leaves out', () => {
	const {file} = capture(fakeSlurm('t030'));
	const jobs = jobsIn(file);
	expect(jobs[2].end - jobs[2].start).toBe(60);
	for (const id of [4, 10, 14, '13_5']) expect(jobs[id], `job ${id}`).toMatchObject({state: 'PEND'});
	expect(JSON.parse(xceSim(['why', file, '14', '--json']).stdout).reason).toBe('HELD');
	expect(readFileSync(file, 'utf8')).toContain('a|b, c d');
});

test('--anonymize leaves no name', () => {
	const {file} = capture(fakeSlurm('end'), ['--anonymize']);
	expect(readFileSync(file, 'utf8')).not.toMatch(/physics|preemptor|disk check/);
	expect(Object.keys(jobsIn(file)).length).toBeGreaterThan(35);
});

test('it only queries, with times spelled anew and the settings of the user put aside', () => {
	const slurm = fakeSlurm('end');
	const env = {
		SACCT_FORMAT: 'jobid',
		SQUEUE_USERS: 'ada',
		SLURM_TIME_FORMAT: 'relative',
		SLURM_CONF: '/etc/other.conf',
	};
	expect(capture(slurm, ['--from', '2020-03-01 09:00'], 'out.yaml', {...env, TZ: 'Asia/Tokyo'}).status).toBe(0);
	for (const call of slurm.calls())
		expect(call).toMatch(/^(squeue|sacct|sshare|(scontrol|sacctmgr --readonly)( --\w+)* show) /);
	expect(slurm.calls().find(call => call.startsWith('sacct '))).toContain('--starttime=2020-03-01T00:00:00 ');
	expect(slurm.environment()).not.toMatch(/SACCT_FORMAT|SQUEUE_USERS|relative|Tokyo/);
	expect(slurm.environment()).toContain('/etc/other.conf');
});

test('--to leaves out later jobs', () => {
	const slurm = fakeSlurm('end');
	const to = new Date((1_798_886_005 + slurm.shift) * 1000).toISOString().slice(0, 19);
	expect(Object.keys(jobsIn(capture(slurm, ['--to', to]).file))).toEqual(['1', '2', '3', '4', '5', '6']);
});

test.each([
	[['--from', 'last tuesday'], 'out.yaml', '--from must be a time'],
	[['--from', '2020-03-02', '--to', '2020-03-01'], 'out.yaml', '--to must be later'],
	[['--from', '2999-01-01'], 'out.yaml', 'in the future'],
	[[], 'out.txt', 'must end in .yaml or .replay'],
	[[], 'nowhere/out.yaml', 'nowhere/out.yaml'],
])('%j %s is refused before Slurm is asked', (args, name, message) => {
	const slurm = fakeSlurm('end');
	expect(capture(slurm, args, name)).toMatchObject({status: 2, stderr: expect.stringContaining(message)});
	expect(slurm.calls()).toEqual([]);
});

test.each([
	['missing', slurm => slurm.uninstall('squeue'), 'squeue is not on PATH'],
	['failing', slurm => slurm.before('squeue', NO_CONTROLLER), 'Unable to contact slurm controller'],
	['hanging', slurm => slurm.before('squeue', 'exec /bin/sleep 30'), 'squeue gave no answer in 2s'],
])('a %s command gives one line and no file', (_, spoil, message) => {
	const slurm = fakeSlurm('end');
	spoil(slurm);
	const {status, stderr, file} = capture(slurm, ['--timeout', '2s']);
	expect([status, stderr.trimEnd().split('\n'), existsSync(file)]).toEqual([
		2,
		[expect.stringContaining(message)],
		false,
	]);
});

test('without accounting there is a note, and the jobs that the controller remembers', () => {
	const slurm = fakeSlurm('t030');
	slurm.uninstall('sacctmgr');
	slurm.before('sacct', failure('Slurm accounting storage is disabled'));
	const {stderr, file} = capture(slurm);
	expect(stderr).toMatch(/note: .*sacctmgr is not on PATH/);
	expect(stderr).toMatch(/note: .*accounting storage is disabled/);
	expect(jobsIn(file)[7]).toMatchObject({state: 'DONE', hosts: 'n[1-4]:8'});
});
