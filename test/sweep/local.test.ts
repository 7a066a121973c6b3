import {spawnSync} from 'node:child_process';
import {cpSync, existsSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {parse} from 'csv-parse/sync';
import {expect, onTestFinished, test} from 'vitest';
import {program, xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';
import {openTerminal} from '../support/terminal.js';
import {busyLog} from './samples.js';

const scratch = scratchFolder();
const log = scratch.write('busy.swf', busyLog(200));
const policies = ['--vary', 'policy=fcfs,easy'];
const filesIn = out =>
	existsSync(out)
		? readdirSync(out, {recursive: true})
				.filter(name => name.endsWith('.json'))
				.sort()
				.map(name => join(out, name))
		: [];

test.each([
	[[log], ['policy=fcfs,easy', 'load=1,1.5']],
	[[log, '--exact-limits'], ['slots=8,32']],
	[['fixtures/every-policy.yaml'], ['interval=10,5m']],
	[['fixtures/version-1-snapshot.replay'], ['policy=fcfs,conservative']],
	[['fixtures/lsf/lsb.acct'], ['policy=recorded,easy']],
	[['fixtures/lsf/lsb.acct', '--policy', 'easy'], ['slots=2,64']],
])('the rows of %j over %j equal single runs', (input, varied) => {
	const {stdout, stderr} = xceSim(['sweep', ...input, '--json', ...varied.flatMap(text => ['--vary', text])]);
	expect(stderr).toBe('');
	const rows = JSON.parse(stdout);
	expect(rows).toHaveLength(2 ** varied.length);
	for (const {settings, ...summary} of rows) {
		const sets = Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]);
		expect(summary).toEqual(JSON.parse(xceSim(['run', ...input, ...sets, '--json']).stdout));
	}
});

test('the table and the CSV have a row for each point, from standard input too', () => {
	const args = ['sweep', '-', ...policies, '--vary', 'slots=16,20'];
	const input = busyLog(200);
	const rows = JSON.parse(xceSim([...args, '--json'], {input}).stdout);
	expect(
		parse(xceSim([...args, '--csv', '--threads', '1'], {input}).stdout, {columns: true, cast: true}),
	).toMatchObject(rows.map(({settings, meanWait, utilization}) => ({...settings, meanWait, utilization})));
	expect(xceSim(args, {input}).stdout).toMatch(
		/^policy +slots +mean wait.*\nfcfs +16 .*\nfcfs +20 .*\neasy +16 .*\neasy +20 .*\n$/,
	);
});

test.each([
	[[], 'say what to vary'],
	[['--vary', 'policy=easy,fcsf'], 'with policy=fcsf: '],
	[['--vary', 'load=1,0'], 'with load=0: '],
	[[...policies, '--csv', '--json'], 'give one of them'],
	[[...policies, '--threads', '0'], '--threads must be'],
	[[...policies, '--dry-run'], 'give --slurm too'],
])('%j is refused before any point runs', (args, message) => {
	const out = scratch.path('refused');
	const {status, stdout, stderr} = xceSim(['sweep', log, '--out', out, ...args]);
	expect([status, stdout, existsSync(out)]).toEqual([2, '', false]);
	expect(stderr).toContain(message);
});

test('an interrupted and resumed sweep equals an uninterrupted one', () => {
	const loads = Array.from({length: 12}, (_, index) => 1 + index / 128);
	const args = ['sweep', scratch.write('long.swf', busyLog(20_000)), '--vary', `load=${loads}`, '--json'];
	const out = scratch.path('resumed');
	// From within, since a sweep this short may be over before another process has noticed its first result.
	const ctrlC = scratch.write(
		'ctrl-c.cjs',
		`const {existsSync, readdirSync} = require('node:fs');
		const watch = setInterval(() => {
			if (!existsSync(process.env.OUT) || !/\\.json$/m.test(readdirSync(process.env.OUT, {recursive: true}).join('\\n'))) return;
			clearInterval(watch);
			if (require('node:worker_threads').isMainThread) process.kill(process.pid, 'SIGINT');
		}, 1).unref();`,
	);
	const env = {...process.env, OUT: out, NODE_OPTIONS: `--require ${ctrlC}`};
	const stopped = xceSim([...args, '--out', out, '--threads', '1'], {env});
	const {length} = filesIn(out);
	expect(length).toBeLessThan(12);
	expect(stopped).toEqual({
		status: 130,
		stdout: '',
		stderr: `Stopped with ${length} of 12 points done; the same command goes on from here.\n`,
	});
	expect(xceSim([...args, '--out', out])).toEqual({
		status: 0,
		stdout: xceSim(args).stdout,
		stderr: `Found ${length} of 12 points in ${out}.\n`,
	});
}, 60_000);

test('results are taken up only for the same content, settings and program', () => {
	const out = scratch.path('kept');
	const own = scratch.write('own.swf', busyLog(50));
	const cluster = scratch.write('cluster.yaml', 'hosts: [{name: a, slots: 16}]');
	const args = (input, ...more) => ['sweep', input, '--cluster', cluster, ...policies, '--out', out, ...more];
	const found = (...words) => {
		const {status, stderr} = xceSim(args(...words));
		expect(status, stderr).toBe(0);
		return Number(/^Found (\d)/.exec(stderr)?.[1] ?? 0);
	};
	expect(found(own)).toBe(0);
	const [first, second] = filesIn(out);
	expect(found(scratch.write('renamed.swf', busyLog(50)))).toBe(2);
	cpSync(second, first);
	expect(found(own)).toBe(1);
	writeFileSync(first, readFileSync(first, 'utf8').slice(0, 40));
	expect(found(own)).toBe(1);

	const other = scratch.path('other-version');
	cpSync(dirname(program), other, {recursive: true});
	writeFileSync(join(other, 'package.json'), '{"type": "module"}');
	writeFileSync(join(other, 'sweep-worker.js'), ';', {flag: 'a'});
	expect(spawnSync(process.execPath, [join(other, 'cli.js'), ...args(own)]).status).toBe(0);
	expect(filesIn(out)).toHaveLength(4);

	expect(found(own, '--set', 'interval=60')).toBe(0);
	scratch.write('cluster.yaml', 'hosts: [{name: a, slots: 17}]');
	expect(found(own)).toBe(0);
	scratch.write('own.swf', busyLog(50).replace('2 70 ', '2 71 '));
	expect(found(own)).toBe(0);
}, 60_000);

test('a terminal shows a bar, and then only the table', async () => {
	const terminal = openTerminal(['sweep', scratch.write('long.swf', busyLog(20_000)), ...policies]);
	onTestFinished(terminal.close);
	expect(await terminal.see(/easy +\d/)).not.toMatch(/[━─]/);
	expect(terminal.written()).toContain('─ 0/2');
});
