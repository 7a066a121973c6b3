import {readdirSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';
import {fakeSlurm} from './fake-slurm.js';
import {awkward, awkwardWindows, busyLog, interrupted} from './samples.js';

const scratch = scratchFolder();
const sweep = ['sweep', scratch.write('busy.swf', busyLog(100)), '--json', '--vary', 'load=1,1.2,1.4'];
const local = xceSim(sweep).stdout;

function cluster(name, settings = {}) {
	const slurm = fakeSlurm(scratch.path(name), settings);
	const args = [...sweep, '--slurm', '--out', scratch.path(`${name}-results`)];
	return {...slurm, args, run: (...more) => xceSim([...args, ...more], {env: slurm.env})};
}

test('an array within MaxArraySize gives the local results, and is submitted once', () => {
	const slurm = cluster('small', {maxArraySize: 2});
	expect(slurm.run('--sbatch', 'partition=a b', '--sbatch=--time=5')).toEqual({
		status: 0,
		stdout: local,
		stderr: 'Submitted job 100: 3 points in 2 elements.\n',
	});
	expect(slurm.run().stdout).toBe(local);
	expect(slurm.jobs()).toMatchObject([{options: ['--partition=a b', '--time=5', '--parsable']}]);
});

test('the copy of the input, which names users, is closed to others', () => {
	const slurm = cluster('private');
	slurm.run();
	const out = slurm.args[slurm.args.indexOf('--out') + 1];
	const copies = readdirSync(out, {recursive: true}).filter(name => name.endsWith('input.bin'));
	expect(copies.map(name => statSync(join(out, name, '..')).mode & 0o777)).toEqual([0o700]);
});

test('a failed element is named, and only it is run again', () => {
	const slurm = cluster('failing', {failing: ['100_1']});
	const {status, stdout, stderr} = slurm.run();
	expect(status).toBe(1);
	expect(JSON.parse(stdout).map(({settings}) => settings.load)).toEqual([1, 1.4]);
	expect(stderr).toContain('100_1 TIMEOUT, with no result for load=1.2\n');
	expect(slurm.run()).toMatchObject({status: 0, stdout: local, stderr: expect.stringContaining('101: 1 point in')});
});

test('Ctrl-C leaves the job, and the same command waits for it', async () => {
	const slurm = cluster('busy');
	slurm.closeQueue();
	for (const start of ['Submitted job 100', 'Job 100 is already in the queue']) {
		const {status, stderr} = await interrupted(slurm.args, said => said.includes(start), {env: slurm.env});
		expect(status).toBe(130);
		expect(stderr).toMatch(new RegExp(`^${start}.*\nStopped with 0 of 3 points done; job 100 goes on.*\n$`));
	}
	slurm.openQueue();
	expect(slurm.run().stdout).toBe(local);
	expect(slurm.jobs()).toHaveLength(1);
});

test('values and paths stay out of the script, which --dry-run prints', () => {
	const slurm = fakeSlurm(scratch.path('awkward'));
	const args = ['sweep', scratch.write(`${awkward}.swf`, busyLog(50)), '--json', '--vary', awkwardWindows];
	const onSlurm = (...more) => xceSim([...args, '--slurm', '--out', scratch.path(awkward), ...more], {env: slurm.env});
	const script = onSlurm('--dry-run').stdout;
	expect(slurm.jobs()).toEqual([]);
	expect(script).not.toMatch(/touch|%j/);
	const {status, stdout, stderr} = onSlurm();
	expect(status, stderr).toBe(0);
	expect(stdout).toBe(xceSim(args).stdout);
	expect(slurm.jobs()).toMatchObject([{script}]);
	expect(slurm.has('ran')).toBe(false);
});

test.each([
	['refusing', {refusal: 'invalid partition'}, [], 'sbatch failed: invalid partition'],
	['no-arrays', {maxArraySize: 0}, [], 'allows no job arrays'],
	['reserved', {}, ['--sbatch', 'arr=1'], '--sbatch cannot set array'],
])('%s: one message', (name, settings, more, message) => {
	expect(cluster(name, settings).run(...more)).toMatchObject({
		status: 2,
		stdout: '',
		stderr: expect.stringContaining(message),
	});
});
