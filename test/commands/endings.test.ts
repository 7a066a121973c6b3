// How the built program ends when things go wrong around it.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {closeSync, existsSync, openSync, readdirSync, readFileSync} from 'node:fs';
import {describe, expect, test, vi} from 'vitest';
import {program, xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';
import {openTerminal} from '../support/terminal.js';

const {write, path, folder} = scratchFolder();
const small = write('small.yaml', 'hosts: [{name: n, slots: 1}]\njobs: [{runtime: 5, array: 1-3}]');
const long = write('long.yaml', 'hosts: [{name: n, slots: 1}]\njobs: [{runtime: 5, array: 1-20000}]');
const wide = write('wide.yaml', 'hosts: [{name: n, slots: 1000}]\njobs: [{runtime: 5, array: 1-500000}]');
/** A round for each of 10¹¹ seconds. */
const endless = write(
	'endless.yaml',
	`hosts: [{name: n, slots: 1}]
priority: {weights: {age: 1, fairshare: 1}, period: 1s}
jobs: [{runtime: 100000000000, user: a}, {runtime: 1, user: b}, {runtime: 1, user: c}]`,
);

const printing = [
	['--help'],
	['run', small],
	['run', small, '--jobs', '-'],
	['run', small, '--record', '-'],
	['why', small, '--json'],
	['repl', small],
	['compare', small, '--with', 'policy=fcfs'],
	['sweep', small, '--vary', 'policy=fcfs,easy'],
	['report', small, '--out', '-'],
];

test.skipIf(!existsSync('/dev/full')).each(printing)('a full disk is one line: %s %s %s', (...args) => {
	const full = openSync('/dev/full', 'w');
	const {status, stderr} = xceSim(args, {stdio: ['pipe', full, 'pipe'], input: 'step\n'});
	closeSync(full);
	expect([status, stderr]).toEqual([2, 'xce-sim: stdout: cannot write: the disk is full\n']);
});

test.each([
	['run', '--jobs', '-'],
	['run', '--record', '-'],
	['repl', '--script', write('all.txt', 'step 20000')],
])('a closed pipe ends it quietly: %s %s', async (command, ...flags) => {
	const child = spawn(process.execPath, [program, command, long, ...flags]);
	child.stdout.once('data', () => child.stdout.destroy());
	const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
	expect([status, stderr.join('')]).toEqual([0, '']);
});

test('/dev/stdout is added to where the shell appends', () => {
	const file = write('appended.txt', 'earlier\n');
	const appending = openSync(file, 'a');
	xceSim(['run', small, '--jobs', '/dev/stdout'], {stdio: ['ignore', appending, 'pipe']});
	closeSync(appending);
	expect(readFileSync(file, 'utf8')).toMatch(/^earlier\njob_id,/);
});

test('save does not write over the recording that is open', () => {
	const file = path('open.replay');
	xceSim(['convert', small, file]);
	expect(xceSim(['repl', file], {input: `save ${file}`}).stderr).toContain('will not write over the input');
});

describe('Ctrl-C', () => {
	test.each([
		['SIGINT', 'out.replay', ['convert', endless]],
		['SIGTERM', 'out.replay.gz', ['convert', endless]],
		['SIGHUP', 'out.swf', ['convert', wide]],
		['SIGINT', 'out.csv', ['run', wide, '--jobs']],
		['SIGTERM', 'out.csv', ['run', wide, '--jobs']],
	])('like any %s, leaves the old %s and no draft', async (sent, name, args) => {
		const file = write(name, 'old');
		const before = readdirSync(folder);
		const child = spawn(process.execPath, [program, ...args, file, '--force']);
		try {
			await vi.waitUntil(() => readdirSync(folder).length > before.length, {timeout: 30_000, interval: 2});
		} finally {
			child.kill(sent);
		}
		const [stderr, [, signal]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
		expect([signal, stderr.join(''), readFileSync(file, 'utf8')]).toEqual([sent, '', 'old']);
		expect(readdirSync(folder)).toEqual(before);
	});

	test.each(['run', 'why'])('ends %s, which has been showing its progress', async command => {
		const terminal = openTerminal([command, endless]);
		await terminal.see('Replaying · 3/3 jobs submitted').finally(() => terminal.type('\x03'));
		await terminal.exited;
		expect(terminal.screen().trim().split('\n')).toHaveLength(1);
	});

	test.each(['continue', 'step 99999999999', 'why 3', 'goto round 99999999999'])(
		'stops %s in the dashboard, which goes on',
		async command => {
			const terminal = openTerminal([endless]);
			try {
				await terminal.see('quit');
				terminal.type(`:${command}\r`);
				await terminal.see(/running|working/i);
				terminal.type('\x03');
				terminal.type(':print 123456 + 1\r');
				await terminal.see('123457');
			} finally {
				terminal.close();
			}
		},
	);
});

test('a fault of its own is a short report', () => {
	const fault = write('fault.cjs', 'Math.clz32 = () => { throw new Error("planted \\x1b fault"); };');
	const {status, stderr} = xceSim(['run', small], {env: {...process.env, NODE_OPTIONS: `--require ${fault}`}});
	expect(stderr).toMatch(/^xce-sim: stopped on a fault of its own.*\nError: planted \\x1b fault\n +at /);
	expect([status, stderr.length < 3000]).toEqual([1, true]);
});
