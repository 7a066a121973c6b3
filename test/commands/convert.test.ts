import {existsSync, readFileSync} from 'node:fs';
import {parse} from 'csv-parse/sync';
import * as fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {verify} from '../../source/analysis/verify/verify.js';
import {scenarioOf} from '../../source/formats/scenario/write.js';
import {swfOf} from '../../source/formats/swf/write.js';
import {anonymized} from '../../source/workload/convert/anonymize.js';
import {loadWorkload} from '../../source/workload/load.js';
import {seeded} from '../support/fuzz.js';
import {xceSim} from '../support/program.js';
import {replay} from '../support/replay.js';
import {scratchFolder} from '../support/scratch.js';
import {scenarioText, swfText} from '../support/site-text.js';
import {logSites} from '../support/sites.js';
import {anySite} from '../support/slurm-sites.js';

const {path, write} = scratchFolder();
const open = (file, policy?) => loadWorkload({path: file, policy});
const load = text => open(write('input', [...text].join('')));
const timesOf = workload =>
	replay(workload).rows.map(({submit, start, end, tasks, state}) => [submit, start, end, tasks, state]);
const simulated = ['fcfs', 'first-fit', 'easy', 'conservative'];

function converted(file, name, ...flags) {
	const {status, stderr} = xceSim(['convert', file, path(name), ...flags]);
	expect(status, stderr).toBe(0);
	return path(name);
}

describe('a converted file replays as its source', () => {
	test('for any scenario, and with the same times under other names', () =>
		fc.assert(
			fc.property(anySite, async site => {
				const source = await load(scenarioText(site));
				expect(replay(await load(scenarioOf(source)))).toEqual(replay(source));
				expect(timesOf(await load(scenarioOf(anonymized(source))))).toEqual(timesOf(source));
			}),
			seeded(30),
		));

	test('for any log in SWF', () =>
		fc.assert(
			fc.property(logSites, async site => {
				const source = await load(swfText(site));
				for (const write of [swfOf, scenarioOf]) expect(replay(await load(write(source)))).toEqual(replay(source));
			}),
			seeded(30),
		));

	test.each([
		['fixtures/slurm/mixed/sacct.json', ['recorded', ...simulated]],
		['fixtures/slurm/mixed/snapshots/t030/squeue.json', ['recorded', 'easy']],
		['fixtures/lsf/lsb.acct', ['recorded', 'easy']],
		['fixtures/untidy.swf', simulated],
		['fixtures/every-key.yaml', simulated],
		['fixtures/every-policy.yaml', ['easy']],
	])('under every policy: %s', async (file, policies) => {
		for (const out of [converted(file, 'a.yaml'), converted(file, 'a.replay.gz', '--policy', 'easy')]) {
			for (const policy of policies) expect(replay(await open(out, policy))).toEqual(replay(await open(file, policy)));
		}
	});

	test("and a recording spells Slurm's ids, names and hosts in clear", async () => {
		const out = converted('fixtures/slurm/mixed/sacct.json', 'a.replay');
		expect(readFileSync(out, 'utf8')).toMatch(/"job":"13_0".*"recordedHosts":"n1","title":"/);
		expect(verify(await open(out)).mismatches).toBe(0);
	});

	test('whatever its text holds', async () => {
		const names = ['null', 'a: b, {c}', '"\\\n\x1b\x85', ' 007 ', '#é😀', '~'];
		const jobs = names.map(name => ({name, user: name, runtime: 1}));
		const again = await load(scenarioOf(await load(JSON.stringify({hosts: [{name: 'a', slots: 1}], jobs}))));
		expect([again.jobs.texts.slice(1), again.jobs.profiles.map(({user}) => user)]).toEqual([names, names]);
	});
});

describe('SWF holds the schedule that run gives', () => {
	const log = 'fixtures/slurm/mixed/sacct-x.txt';
	const startsIn = (...args) =>
		parse(xceSim(['run', ...args, '--jobs', '-']).stdout, {columns: true})
			.filter(({start}) => start)
			.map(({submit, start, end, tasks}) => [submit, start, end, tasks]);

	test.each([
		[log],
		[log, '--policy', 'easy'],
		[log, '--set', 'policy=fcfs', '--slots', '40'],
		[log, '--load', '2'],
		['fixtures/secrets.yaml'],
	])('%s %s %s', (file, ...flags) => {
		const expected = startsIn(file, ...flags);
		expect(expected.length).toBeGreaterThan(5);
		expect(startsIn(converted(file, 'a.swf', ...flags), '--policy', 'recorded')).toEqual(expected);
	});

	test('of a branch too, whose changes a scenario would lose', () => {
		const source = write('three.yaml', 'hosts: [{name: a, slots: 1}]\njobs: [{runtime: 9, array: 1-3}]');
		const branch = path('branch.replay');
		xceSim(['repl', source], {input: `step\nkill 1[2]\nsave ${branch}`});
		expect(startsIn(converted(branch, 'a.swf'))).toEqual([
			['0', '0', '9', '1'],
			['0', '9', '18', '1'],
		]);
		expect(xceSim(['convert', branch, path('a.yaml')]).stderr).toMatch(/would lose 1 change/);
	});
});

describe('--from and --to', () => {
	const idsIn = async file => replay(await open(file)).rows.map(row => row.job_id);

	test('keep the jobs that the record has waiting or running between them', async () => {
		const out = converted('fixtures/lsf/lsb.events', 'a.yaml', '--from', '2025-01-06 09:00:55');
		expect(await idsIn(out)).toEqual(['1', '2[2]', '2[3]']);
		expect((await open(out)).window.from).toBe(1_736_154_055);
	});

	test('keep those that a simulation has, and what they depend on', async () => {
		const jobs =
			'[{runtime: 10}, {runtime: 10}, {runtime: 10}, {submit: 26, depends: 1, runtime: 5}, {submit: 40, runtime: 1}]';
		const file = write('cut.yaml', `hosts: [{name: a, slots: 1}]\njobs: ${jobs}\nevents: [{at: 90, kill: 2}]`);
		expect(await idsIn(converted(file, 'a.yaml', '--from', '25', '--to', '40'))).toEqual(['1', '3', '4']);
		expect(xceSim(['convert', file, path('a.yaml'), '--from', '1h']).stderr).toMatch(/no job waits or runs/);
	});
});

test('what SWF cannot hold is said, and only that', () => {
	expect(xceSim(['convert', 'fixtures/secrets.yaml', path('a.swf')]).stderr).toMatch(
		/cannot hold.*requests.*dependencies.*events/,
	);
	expect(xceSim(['convert', path('a.swf'), path('b.swf')]).stderr).toMatch(/^Wrote 11 jobs/);
});

test('a scenario too large to open again is refused', async () => {
	const workload = await open('fixtures/untidy.swf');
	expect(() => [...scenarioOf({...workload, notes: Array(33).fill('x'.repeat(2 ** 20))})]).toThrow(/32 MB.*\.replay/);
});

test('an unknown ending is refused, and so is the input itself', () => {
	expect(xceSim(['convert', 'fixtures/untidy.swf', path('a.csv')])).toMatchObject({
		status: 2,
		stderr: expect.stringMatching(/must end in/),
	});
	expect(existsSync(path('a.csv'))).toBe(false);
	const file = converted('fixtures/untidy.swf', 'same.yaml');
	expect(xceSim(['convert', file, file]).stderr).toMatch(/will not write over the input/);
});
