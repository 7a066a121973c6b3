import {readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {verify} from '../../source/analysis/verify/verify.js';
import {loadWorkload} from '../../source/workload/load.js';
import {damaged, fuzz} from '../support/fuzz.js';
import {xceSim} from '../support/program.js';
import {debugged, recordingOf} from '../support/recording.js';
import {replay} from '../support/replay.js';
import {scratchFolder} from '../support/scratch.js';

const {path, write} = scratchFolder();
const [scenario, recording, snapshot] = ['.yaml', '.replay', '-snapshot.replay'].map(end => `fixtures/version-1${end}`);
const text = readFileSync(recording, 'utf8');
const load = (content, overrides = {}) => loadWorkload({path: write('a.replay', content), ...overrides});
const open = (file, overrides = {}) => loadWorkload({path: file, ...overrides});
const changed = (from, to) => {
	expect(text).toMatch(from);
	return text.replace(from, to);
};

describe('a recording', () => {
	test.each([recording, snapshot])('of version 1 opens and verifies: %s', file => {
		const {status, stdout} = xceSim(['verify', file, '--strict']);
		expect([status, stdout.split('\n').slice(1)]).toEqual([0, ['0 mismatches', '']]);
	});

	test('of version 2 opens with its fields, and verifies', async () => {
		const workload = await open('fixtures/version-2.replay');
		expect(workload.jobs.profiles).toEqual((await open('fixtures/version-2.yaml')).jobs.profiles);
		expect(workload.jobs.profiles).toContainEqual(expect.objectContaining({queues: 'batch,whole', nice: 5}));
		expect(verify(workload, true).mismatches).toBe(0);
	});

	test('says in which of its queues a job started, and verify compares that', async () => {
		const startedIn = queue =>
			load(readFileSync('fixtures/version-2.replay', 'utf8').replace('"DISPATCH","job":"2"', `$&,"queue":"${queue}"`));
		expect(verify(await startedIn('batch')).mismatches).toBe(0);
		expect(verify(await startedIn('whole')).first).toMatchObject({recorded: 'DISPATCH n1:4 in whole'});
	});

	test.each([scenario, 'fixtures/version-2.yaml', 'fixtures/every-key.yaml', 'fixtures/untidy.swf'])(
		'of %s runs as that does',
		file => {
			const original = xceSim(['run', file, '--json', '--record', path('r.replay'), '--jobs', path('a.csv')]);
			expect(original.status).toBe(0);
			expect(xceSim(['run', path('r.replay'), '--json', '--jobs', path('b.csv')])).toEqual(original);
			expect(readFileSync(path('b.csv'), 'utf8')).toBe(readFileSync(path('a.csv'), 'utf8'));
		},
	);

	test('is simulated under other settings', async () =>
		expect(replay(await open(recording, {policy: 'fcfs'}))).toEqual(replay(await open(scenario, {policy: 'fcfs'}))));

	test('tells apart jobs of a log that share an id', async () => {
		const row = '7 0 -1 10 2 -1 -1 2 10 -1 1 1 1 -1 1 -1 -1 -1\n';
		const twice = recordingOf(await load(`; MaxProcs: 2\n${row}${row.replace('7 0', '7 5')}`));
		expect(twice).toContain('"kind":"DISPATCH","job":"7(2)"');
		expect(verify(await load(twice)).mismatches).toBe(0);
	});

	test('cut at any byte after its header opens to its last whole round, with a warning', async () => {
		for (let length = text.indexOf('\n'); length < text.length - 1; length += 23) {
			const workload = await load(text.slice(0, length));
			const wholeRounds = text.slice(0, length + 1).match(/^\{"round".*\n/gm) ?? [];
			expect([workload.recording.count, verify(workload).mismatches]).toEqual([wholeRounds.length, 0]);
			expect(workload.recording.warning).toMatch(/cut off/);
		}
		const {status, stderr} = xceSim(['run', write('cut.replay', text.slice(0, -40))]);
		expect([status, stderr]).toEqual([0, expect.stringMatching(/warning.*cut off after round \d+/)]);
	});

	test('takes events anywhere', async () => {
		const event = text.match(/^\{"event":"HOST_FAIL".*\n/m)[0];
		expect(verify(await load(text.replace(event, '') + event)).mismatches).toBe(0);
	});

	test.each([
		['"version":1', '"version":3', /:1: this recording is version 3/],
		['"runtime":100', '"runtime":-1', /:2: runtime must be a whole number/],
		['"runtime":100', '"runtme":100', /:2: unknown key "runtme".*runtime/],
		['"runtime":100', '"runtime"', /:2: this line is damaged/],
		['"jobs":["3[4]"]', '"jobs":["3[9]"]', /:8: there is no job "3\[9\]"/],
		['"DISPATCH"', '"START"', /:13: kind must be one of/],
	])('with %s as %s is refused, by line', (from, to, message) =>
		expect(load(changed(from, to))).rejects.toThrow(message),
	);

	test('that is damaged is verified or refused, never a crash', () =>
		fuzz(
			damaged(text, ['0', '9', '"', '-', '[', 'x', ':', ' ']),
			async content => verify(await load(content), true),
			400,
		));
});

describe('verify', () => {
	const verdict = (from, to, ...flags) => xceSim(['verify', write('v.replay', changed(from, to)), ...flags]);

	test('exits 1 on a mismatch, shows it in full, and counts one cause once', () => {
		const {status, stdout} = verdict(/("job":"wrap-up","hosts":"node0)1/, '$12');
		expect(status).toBe(1);
		expect(stdout).toMatch(
			/round \d+ .* job wrap-up\n {2}recorded {2}DISPATCH node02:1\n {2}computed {2}DISPATCH node01:1\n\[trace\]/,
		);
		expect(stdout).toMatch(/\nDISPATCH +1\nPEND +0\nPREEMPT +0\n1 mismatch\n$/);
	});

	test.each([
		['an unknown job', '"DISPATCH","job":"1"', '"DISPATCH","job":"99"', 'DISPATCH'],
		['a job that is not pending', '"DISPATCH","job":"1"', '"DISPATCH","job":"6"', 'DISPATCH'],
		['an unknown host', /("DISPATCH","job":"1","hosts":")node/, '$1mode', 'DISPATCH'],
		['another amount', '"amount":2048', '"amount":1024', 'DISPATCH'],
		['another main reason', '"reason":"NO_RESOURCE"', '"reason":"PRIORITY"', 'PEND'],
		[
			'a preemption',
			/(\{"round":\d+,"at":400,"nth":2,"decisions":\[)/,
			'$1{"kind":"PREEMPT","job":"6","victims":[]},',
			'PREEMPT',
		],
	])('%s is one mismatch', async (_, from, to, kind) =>
		expect(verify(await load(changed(from, to)))).toMatchObject({mismatches: 1, first: {kind}}),
	);

	test('compares a PEND by its main reason only, unless --strict', () => {
		expect(verdict('"NO_SLOTS"', '"CLOSED"').status).toBe(0);
		const {status, stdout} = verdict('"NO_SLOTS"', '"CLOSED"', '--strict', '--json');
		expect([status, JSON.parse(stdout).byKind]).toEqual([1, {DISPATCH: 0, PEND: 1, PREEMPT: 0}]);
	});

	test('--strict says how many reasons it could not compare whole', () =>
		expect(verdict(/,"detail":.*?\]\}/, '', '--strict').stdout).toMatch(/1 PEND had only a main reason/));

	test.each([recording, snapshot])('finds that %s differs under another policy', file =>
		expect(xceSim(['verify', file, '--policy', 'fcfs']).status).toBe(1),
	);

	test('refuses what is not a recording', () => expect(xceSim(['verify', scenario]).status).toBe(2));
});

describe('in the debugger', () => {
	test('rounds that differ from the recording are marked, and break mismatch stops at the first', async () => {
		expect(debugged(await open(recording), 'continue').output.join()).not.toContain('MISMATCH');
		const {debug, output} = debugged(await open(recording, {policy: 'fcfs'}), 'break mismatch', 'continue');
		expect([debug.engine.round, output.filter(line => line.includes('MISMATCH')).length]).toEqual([2, 1]);
	});

	test('a snapshot of a branch keeps its changes', async () => {
		const changes = ['submit tasks=2 runtime=5 user=dee', 'update 4 limit=250', 'kill 3[3]', 'set policy=conservative'];
		const {debug} = debugged(await open(scenario), 'step 3', ...changes, 'step', `save ${path('s.replay')}`);
		const saved = await open(path('s.replay'));
		expect(debugged(saved).debug.place).toBe(debug.place);
		expect(replay(saved)).toEqual(replay(debug.engine.workload));
		expect(replay(saved).rows).not.toEqual(replay(await open(scenario)).rows);
	});

	test("a snapshot's past is given, and other settings apply from where it opens", async () => {
		const startOf = (workload, job) => replay(workload).rows.find(row => row.job_id === job).start;
		const past = await load(readFileSync(snapshot, 'utf8').replace('"policy":"easy"', '"policy":"fcfs"'));
		const overridden = await open(snapshot, {policy: 'fcfs'});
		expect([past, overridden].map(workload => startOf(workload, '3[1]'))).toEqual([5, 5]);
		expect(startOf(await open(scenario, {policy: 'fcfs'}), '3[1]')).toBeGreaterThan(5);
		expect(startOf(overridden, '3[3]')).toBeGreaterThan(startOf(await open(snapshot), '3[3]'));
	});

	test('save does not write over a file that is not a recording', async () => {
		const workload = await open(scenario);
		expect(() => debugged(workload, `save ${write('log.swf', '; a log')}`)).toThrow(/not a recording/);
		debugged(workload, `save ${path('log.swf')} --force`);
		expect(readFileSync(path('log.swf'), 'utf8')).toContain('xce-replay');
	});
});
