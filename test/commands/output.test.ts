import {
	chmodSync,
	chownSync,
	closeSync,
	linkSync,
	lstatSync,
	openSync,
	readdirSync,
	readFileSync,
	statSync,
	symlinkSync,
} from 'node:fs';
import {gzipSync} from 'node:zlib';
import {describe, expect, test} from 'vitest';
import {writeOutput} from '../../source/commands/output.js';
import {xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';

const {write, path, folder} = scratchFolder();

test('a file is replaced through its link, and keeps its mode', async () => {
	const file = write('private.csv', 'old');
	chmodSync(file, 0o600);
	symlinkSync(file, path('link.csv'));
	await writeOutput(path('link.csv'), ['a', Buffer.from('b')]);
	expect(readFileSync(file, 'utf8')).toBe('ab');
	expect(statSync(file).mode & 0o777).toBe(0o600);
	expect(lstatSync(path('link.csv')).isSymbolicLink()).toBe(true);
});

test('a failure half way leaves the old file and nothing else', async () => {
	const file = write('kept.csv', 'old');
	const before = readdirSync(folder);
	function* chunks() {
		yield 'new';
		throw Object.assign(new Error('write'), {code: 'ENOSPC', errno: -28});
	}
	await expect(writeOutput(file, chunks())).rejects.toThrow('kept.csv: cannot write: the disk is full');
	expect([readFileSync(file, 'utf8'), readdirSync(folder)]).toEqual(['old', before]);
});

test('a missing folder is named as the cause', () =>
	expect(writeOutput(path('absent/out.csv'), ['new'])).rejects.toThrow('cannot write: no such file or folder'));

test.skipIf(process.getuid?.() !== 0)('a file keeps its owner and group', async () => {
	const file = write('shared.csv', 'old');
	chownSync(file, 1234, 4321);
	await writeOutput(file, ['new']);
	expect(statSync(file)).toMatchObject({uid: 1234, gid: 4321});
});

const scenario = 'hosts: [{name: n, slots: 1}]\njobs: [{runtime: 5}]\n';
const site = write('site.yaml', scenario);
const run = (args, options = {}) => xceSim(args, {cwd: folder, ...options});

function expectRefused(args, file, cause, options = {}) {
	const before = readFileSync(path(file));
	expect(run(args, options)).toEqual({status: 2, stdout: '', stderr: expect.stringMatching(cause)});
	expect(readFileSync(path(file))).toEqual(before);
}

test.each([
	['a.csv', 'JobID,User\n1,ada\n', ['run', '--jobs']],
	['a.replay', 'JobID|User\n1|ada\n', ['run', '--record']],
	['a.yaml', scenario, ['convert', site]],
	['a.swf', '; Version: 2.2\n', ['convert', site]],
	['a.swf.gz', gzipSync('; Version: 2.2\n'), ['convert', site]],
	['a.replay.gz', gzipSync('notes'), ['convert', site]],
	['a.html', '<!doctype html>\n<html lang="en">', ['report', site, '--out']],
	['b.html', 'mine', ['compare', site, '--with', 'policy=fcfs', '--out']],
	['c.html', 'mine', ['sweep', site, '--vary', 'policy=fcfs,easy', '--out']],
	['d.html', 'mine', ['sweep', site, '--vary', 'policy=fcfs,easy', '--report']],
])("somebody's %s is replaced only by force; an empty one or an earlier output freely", (name, content, command) => {
	const args = [...command, name];
	write(name, content);
	expectRefused(args, name, /will not write over a file that is not .* --force/);
	expect(run([...args, '--force']).status).toBe(0);
	const forced = readFileSync(path(name));
	expect(run(args).status).toBe(0);
	write(name, '');
	expect(run(args).status).toBe(0);
	expect(readFileSync(path(name))).toEqual(forced);
});

test('capture refuses before it asks Slurm', () =>
	expectRefused(['capture', 'site.yaml'], 'site.yaml', /--force/, {env: {PATH: ''}}));

describe('even by force', () => {
	test.each([symlinkSync, linkSync])('the input is not written over under another name', link => {
		link(site, path(link.name));
		expectRefused(['run', site, '--jobs', link.name, '--force'], 'site.yaml', /over the input/);
	});

	test('nor what slurm.conf includes, on either side', () => {
		write('nodes.html', 'NodeName=n CPUs=2\n');
		write('slurm.conf', 'ClusterName=c\nInclude nodes.html\n');
		for (const command of [
			['run', site, '--cluster', 'slurm.conf', '--record'],
			['compare', site, '--with-cluster', 'slurm.conf', '--out'],
		])
			expectRefused([...command, 'nodes.html', '--force'], 'nodes.html', /over the input/);
	});

	test('nor standard input', () => {
		const input = openSync(site, 'r');
		expectRefused(['run', '-', '--jobs', site, '--force'], 'site.yaml', /over the input/, {stdio: [input]});
		closeSync(input);
	});

	test('nor a script, however it is given', () => {
		const script = write('script.txt', 'save script.txt --force\n');
		expectRefused(['repl', site, '--script', script], 'script.txt', /over the input/);
		expectRefused(['repl', site], 'script.txt', /over the input/, {input: 'source script.txt'});
		const input = openSync(script, 'r');
		expectRefused(['repl', site], 'script.txt', /over the input/, {stdio: [input]});
		closeSync(input);
	});

	test('two outputs share no file, though they may share /dev/null', () => {
		symlinkSync('not-yet', path('ahead'));
		for (const [jobs, record] of [
			['ahead', 'not-yet'],
			['-', '/dev/stdout'],
		])
			expect(run(['run', site, '--jobs', jobs, '--record', record, '--force']).stderr).toMatch(/same place/);
		expect(run(['run', site, '--jobs', '/dev/null', '--record', '/dev/null']).status).toBe(0);
	});
});
