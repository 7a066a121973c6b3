// The programs that are compared. A command is {argv, stdin?}, where `stdin` is a file.
// One with `timesItself` prints the seconds and megabytes of a part of its work.
// One with `series` is several commands, run in turn and timed by the wall clock.
import {execFileSync, spawnSync} from 'node:child_process';
import {closeSync, mkdirSync, openSync, statSync} from 'node:fs';
import {basename, dirname, resolve} from 'node:path';
import {buildSync} from 'esbuild';

export const cache = resolve('.cache/bench');
mkdirSync(cache, {recursive: true});

export function fail(message) {
	console.error(message);
	process.exit(2);
}

function compile(source) {
	const binary = resolve(cache, basename(source, '.cpp'));
	if ((statSync(binary, {throwIfNoEntry: false})?.mtimeMs ?? 0) > statSync(source).mtimeMs) return binary;
	try {
		execFileSync('g++', ['-O2', '-std=c++17', '-o', binary, source], {stdio: 'inherit'});
	} catch (error) {
		fail(`The benchmark needs g++ to compile ${source}: ${error.message}`);
	}
	return binary;
}

const pool = compile('bench/baseline/pool.cpp');
const meter = compile('bench/measure.cpp');
const program = resolve(process.env.XCE_SIM_DIST ?? 'dist', 'cli.js');

export const xceSim = (...args) => ({argv: [process.execPath, program, ...args.map(String)]});
export const library = (...args) => ({argv: [process.execPath, 'bench/library.js', dirname(program), ...args]});
export const baseline = (log, policy, slots) => ({argv: [pool, policy, ...(slots ? [`${slots}`] : [])], stdin: log});
export const bareNode = {argv: [process.execPath, '-e', '']};

/** A script that uses the source, for work that no whole process does alone. It can call `gc()`. */
export function inProcess(script, ...args) {
	const outfile = resolve(cache, `${basename(script, '.js')}.mjs`);
	const banner = {js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);"};
	buildSync({entryPoints: [script], outfile, bundle: true, format: 'esm', platform: 'node', banner});
	return {argv: [process.execPath, '--expose-gc', outfile, ...args.map(String)], timesItself: true};
}

// The environment is empty, since variables such as NODE_OPTIONS and NODE_EXTRA_CA_CERTS change what Node costs.
function spawn({argv, stdin}, stdout, timeout) {
	const input = stdin ? openSync(stdin, 'r') : 'ignore';
	const options = {
		env: {XCE_SIM_WITHOUT: process.env.XCE_SIM_WITHOUT},
		stdio: [input, stdout, 'pipe', 'pipe'],
		encoding: 'utf8',
		maxBuffer: 2 ** 29,
		timeout,
	};
	const result = spawnSync(argv[0], argv.slice(1), options);
	if (stdin) closeSync(input);
	if (result.error?.code === 'ETIMEDOUT') return undefined;
	if (result.status !== 0) fail(`${argv.join(' ')} failed: ${result.error?.message ?? result.stderr}`);
	return result;
}

/** What the command prints; undefined if it has not ended within `seconds`. */
export function outputOf(command, seconds) {
	return spawn(command, 'pipe', seconds && seconds * 1000)?.stdout;
}

/** User and system CPU time, and peak resident memory, of the whole process, unless it times itself. */
export function measure(command) {
	if (command.series) {
		const began = performance.now();
		const megabytes = Math.max(...command.series.map(each => measure(each).megabytes));
		return {seconds: (performance.now() - began) / 1000, megabytes};
	}
	const figures = command.timesItself
		? outputOf(command)
		: spawn({...command, argv: [meter, ...command.argv]}, 'ignore').output[3];
	const [seconds, megabytes] = figures.split(' ').map(Number);
	return {seconds, megabytes};
}
