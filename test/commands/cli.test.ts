import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {text} from 'node:stream/consumers';
import {gzipSync} from 'node:zlib';
import {expect, onTestFinished, test} from 'vitest';
import {program, xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';
import {openTerminal} from '../support/terminal.js';

const {write} = scratchFolder();

test('help and version go to standard output', () => {
	const {version} = JSON.parse(readFileSync('package.json', 'utf8'));
	expect(xceSim(['--version'])).toEqual({status: 0, stdout: `${version}\n`, stderr: ''});
	expect(xceSim(['--help']).stdout).toMatch(/Commands\n +dashboard.*\n +run.*\n +repl/);
	expect(xceSim(['run', '--help']).stdout).toMatch(/xce-sim run \[FILE\].*--jobs OUT.csv/s);
});

test('the list of longest waits is cut to a terminal, and whole in a pipe', async () => {
	const args = ['why', 'fixtures/cases/debugger/triage.yaml'];
	const lines = xceSim(args).stdout.trimEnd().split('\n');
	expect(lines[0]).toMatch(/^.{50,}IN THE WAY LONGEST$/);
	const terminal = openTerminal(args, {columns: 50});
	onTestFinished(terminal.close);
	await terminal.exited;
	const shown = terminal.screen().trimEnd().split('\n');
	expect(shown.map(line => line.slice(0, 30))).toEqual(lines.map(line => line.slice(0, 30)));
});

test('bad input is one harmless line and exit status 2', () => {
	expect(xceSim(['run', '-'], {input: '; log\n1 \x1b[2J\n'})).toEqual({
		status: 2,
		stdout: '',
		stderr: 'xce-sim: stdin:2: field 2 (submit time) must be a number, not "\\x1b[2J"\n',
	});
});

test('without a terminal it runs, and a gzipped pipe is as good as a file', () => {
	const piped = xceSim(['-', '--policy', 'easy', '--jobs', '-'], {
		input: gzipSync(readFileSync('fixtures/untidy.swf')),
	});
	expect(piped.stdout).toMatch(/^job_id,.*\n2,8,1,10,10,310,/);
	expect(piped.stdout).toBe(xceSim(['run', 'fixtures/untidy.swf', '--policy', 'easy', '--jobs', '-']).stdout);
});

test('a closed pipe ends it quietly', async () => {
	const child = spawn(process.execPath, [program, 'run', 'fixtures/every-key.yaml', '--jobs', '-']);
	child.stdout.destroy();
	const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
	expect([status, stderr]).toEqual([0, '']);
});

const dump = 'fixtures/slurm/mixed/sacct-x.txt';

test('why --at counts from the first job of a dump', () => {
	expect(xceSim(['why', dump, '6', '--at', '1m']).stdout).toContain('At 10:34:19 its reason was');
});

test('a comparison has the notes of both sides', () => {
	const conf = write('slurm.conf', `${readFileSync('fixtures/slurm/mixed/slurm.conf', 'utf8')}\nCompleteWait=5\n`);
	const {stdout} = xceSim(['compare', dump, '--with-cluster', conf, '--repeat', '0']);
	expect(stdout).toMatch(
		/^Note on the base: The cluster is inferred.*\nNote on the other: Slurm settings that are not/m,
	);
});
