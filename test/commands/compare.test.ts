import {execFileSync} from 'node:child_process';
import {existsSync, readFileSync} from 'node:fs';
import {parse} from 'csv-parse/sync';
import {describe, expect, onTestFinished, test} from 'vitest';
import {figureLines} from '../../source/analysis/compare/text.js';
import {withShifts} from '../../source/workload/arrivals.js';
import {loadWorkload} from '../../source/workload/load.js';
import {xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';
import {openTerminal} from '../support/terminal.js';
import {busyLog} from '../sweep/samples.js';

const {write, path} = scratchFolder();
const json = (...args) => JSON.parse(xceSim([...args, '--json']).stdout);
const rowsOf = (...args) => parse(xceSim(['run', ...args, '--jobs', '-']).stdout, {columns: true});
const mean = values => values.reduce((sum, value) => sum + value, 0) / values.length;

const backfill = write(
	"bo's site.yaml",
	`policy: fcfs
hosts: [{name: n1, slots: 4, resources: {gpu: 2}}]
jobs:
  - {id: 1, user: ada, tasks: 3, runtime: 1000, limit: 1000}
  - {id: 2, user: bo, submit: 100, tasks: 4, runtime: 1000, limit: 1000}
  - {id: 3, user: cy, submit: 200, runtime: 500, limit: 600, request: "rusage[gpu=1]"}
`,
);

/** Each job is its id, submit time, wait, run time and size. */
const swf = (...jobs) =>
	`; MaxProcs: 4\n${jobs.map(([id, submit, wait, run, size]) => `${id} ${submit} ${wait} ${run} ${size} -1 -1 ${size} 900 -1 1 ${id} 1 -1 1 -1 -1 -1\n`).join('')}`;
const log = write('a.swf', swf([1, 0, -1, 100, 4], [2, 20, 130, 100, 4], [3, 60, 240, 100, 4]));

describe('compare', () => {
	test('finds no difference between a run and itself', () => {
		const {base, other, firstDifference, sooner, later} = json('compare', '--with', 'policy=easy');
		expect({firstDifference, sooner, later}).toEqual({firstDifference: null, sooner: 0, later: 0});
		expect(other).toEqual(base);
		expect(base).toMatchObject(json('run'));
	});

	test('gives the figures that the rows of two runs come to, within a window', () => {
		const window = ['--from', '2025-03-03 12:00', '--to', '2025-03-04 12:00'];
		const found = json('compare', ...window, '--with', 'policy=fcfs', '--repeat', '0');
		const {from, to} = found.base.window;
		for (const [side, policy] of Object.entries({base: 'easy', other: 'fcfs'})) {
			const rows = rowsOf('--policy', policy).filter(row => row.start && +row.submit >= from && +row.submit <= to);
			const waits = rows.map(row => +row.wait).sort((a, b) => a - b);
			expect(waits.length).toBeGreaterThan(100);
			expect(found[side].meanWait).toBeCloseTo(mean(waits));
			expect(found[side].medianWait).toBe((waits[(waits.length - 1) >> 1] + waits[waits.length >> 1]) / 2);
			const rank = Math.floor(0.95 * (waits.length - 1));
			expect(found[side].p95Wait).toBeGreaterThanOrEqual(waits[rank]);
			expect(found[side].p95Wait).toBeLessThanOrEqual(waits[rank + 1]);
			expect(found.groups.user.map(({name}) => name).sort()).toEqual([...new Set(rows.map(row => row.user))].sort());
			for (const group of found.groups.user)
				expect(group[side]).toBeCloseTo(mean(rows.filter(row => row.user === group.name).map(row => +row.wait)));
		}
	});

	test('names the first difference, with a command that opens the dashboard there', async () => {
		const {firstDifference, base, other} = json('compare', backfill, '--with', 'policy=easy');
		expect(firstDifference).toMatchObject({time: 200, round: 3, job: '3', side: 'other', base: 2000, other: 200});
		expect([base, other].map(side => side.utilizationByResource.gpu)).toEqual([500 / 5000, 500 / 4000]);
		const words = execFileSync('/bin/sh', ['-c', `printf '%s\\n' ${firstDifference.command}`], {encoding: 'utf8'});
		const [, , ...args] = words.trimEnd().split('\n');
		expect(xceSim(['repl', ...args], {input: 'expect job(3).start == 200 && round == 3\n'}).status).toBe(0);
		const session = openTerminal(['dashboard', ...args]);
		onTestFinished(session.close);
		expect(await session.see('round 3')).toContain('00:03:20');
	});

	test('marks as noise what hangs on the order of two submissions, and nothing else', () => {
		const clear = json('compare', backfill, '--with', 'policy=easy');
		expect(clear.groups.user[0]).toMatchObject({name: 'cy', base: 1800, other: 0, isNoise: false});
		const race = write(
			'race.yaml',
			`{policy: fcfs, hosts: [{name: n1, slots: 1}], queues: [{name: a}, {name: b}], jobs: [
				{user: ada, queue: a, runtime: 1h}, {user: bo, submit: 100, queue: a, runtime: 1h}, {user: cy, submit: 101, queue: b, runtime: 1h}]}`.replaceAll(
				'\t',
				' ',
			),
		);
		const {groups} = json('compare', race, '--with', 'queues.b.priority=9', '--repeat', '20');
		expect(groups.user[0]).toMatchObject({name: 'cy', range: [-3600, 0], isNoise: true});
	});

	test('does not round the end of a range to zero, which would read as noise', () => {
		const comparison = json('compare', backfill, '--with', 'policy=easy');
		const figure = {key: 'meanWait', label: 'mean wait', unit: 'seconds', base: 10, other: 20, range: [0.4, 17]};
		const [, line] = figureLines({...comparison, figures: [figure]}, {base: 'base', other: 'other'});
		expect(line).toContain('just over 0 to +17s');
	});

	test('simulates a log beside its record, and matches jobs that are in other rows', () => {
		const {base, record} = json('compare', log, '--with', 'slots=8');
		expect([base.policy, base.meanWait, record.policy, record.meanWait]).toEqual(['easy', 220 / 3, 'recorded', 185]);
		const {mostChanged} = json('compare', log, '--with', 'policy=recorded');
		expect(mostChanged.map(({job, delay}) => `${job} ${delay}`)).toEqual(['2 50', '3 100']);
	});

	test('counts the work that is lost within the window', () => {
		const failing = write(
			'failing.yaml',
			'{hosts: [{name: "n[1-2]", slots: 1}], jobs: [{runtime: 500}], events: [{at: 100, fail: n1}]}',
		);
		const lost = (...window) => json('compare', failing, '--with', 'policy=fcfs', ...window).base.workLost;
		expect([lost(), lost('--from', '60'), lost('--from', '200')]).toEqual([100, 40, 0]);
	});

	test('takes the other side from a cluster file', () => {
		const larger = write('larger.yaml', 'hosts: [{name: "n[1-3]", slots: 4}]');
		expect(json('compare', log, '--with-cluster', larger).other).toMatchObject({slots: 12, meanWait: 0});
	});
});

describe('noise', () => {
	const busy = write('busy.swf', busyLog(300));
	const waited = write('waited.swf', busyLog(300).replace(/^(\d+ \d+) -1/gm, '$1 0'));
	const snapshot = (name, input, commands) => {
		xceSim(['repl', input], {input: `${commands}\nsave ${path(name)}\n`});
		return path(name);
	};

	test.each([
		['a log that is followed until its window opens', () => [waited, '--from', '10m']],
		['that log under another load', () => [waited, '--from', '10m', '--load', '1.2']],
		['a snapshot', () => [snapshot('early.replay', busy, 'step 40')]],
	])('is measured on %s', (_, input) => {
		const {figures, repeats} = json('compare', ...input(), '--with', 'policy=fcfs');
		const [low, high] = figures.find(({key}) => key === 'meanWait').range;
		expect(repeats).toBeGreaterThan(0);
		expect(low).toBeLessThan(high);
	});

	test('is said not to be measured where no job is left to shift', () => {
		const queued = write('queued.yaml', readFileSync(backfill, 'utf8').replace(/submit: \d+/g, 'submit: 0'));
		const args = ['compare', snapshot('late.replay', queued, 'step 1'), '--with', 'policy=easy'];
		expect(json(...args)).toMatchObject({repeats: 0, sooner: 1});
		expect(xceSim(args).stdout).toContain('Noise was not measured');
	});

	test("a change that a snapshot has still to come is not the other side's doing", () => {
		const ahead = snapshot('ahead.replay', busy, 'step 60\nset policy=fcfs\ngoto round 20');
		expect(json('compare', ahead, '--with', 'policy=easy').firstDifference).toBeNull();
	});

	test('a snapshot that has left the record keeps the policy that it took', () => {
		const branched = snapshot('branched.replay', waited, 'step 20\nset policy=fcfs\nstep 5');
		expect(json('compare', branched, '--with', 'policy=easy', '--repeat', '0').base.policy).toBe('fcfs');
	});

	test('is all that a fraction of a second is, however steady', () => {
		const jobs = Array.from({length: 4}, (_, id) => ({id, submit: 1000 * id, runtime: 9}));
		const hosts = [{name: 'n1', slots: 1}];
		const calm = write('calm.yaml', JSON.stringify({hosts, jobs: [{id: 9, runtime: 1500}, ...jobs.slice(1)]}));
		const {figures} = json('compare', calm, '--with', 'load=1.001');
		expect(figures.find(({key}) => key === 'meanWait')).toMatchObject({range: [0.25, 0.25], isNoise: true});
	});

	test('takes more reruns for more users, so that chance makes no winner among them', () => {
		const crowd = write('crowd.swf', busyLog(300).replace(/^(\d+)( .* -1 1) \d( 1 -1 1 -1 -1 -1)$/gm, '$1$2 $1$3'));
		const {groups, repeats} = json('compare', crowd, '--with', 'policy=fcfs');
		const changed = groups.user.filter(({base, other}) => base !== other).length;
		expect(changed).toBeGreaterThan(100);
		expect(changed / 2 ** repeats).toBeLessThanOrEqual(0.05);
	});

	test('comes out the same on threads, which only slow reruns are given', () => {
		const machine = write(
			'machine.cjs',
			`const {CORES, TICK, MARK} = process.env;
			require('node:os').availableParallelism = () => Number(CORES);
			let now = 0;
			performance.now = () => (now += Number(TICK));
			if (!require('node:worker_threads').isMainThread) require('node:fs').writeFileSync(MARK, '');`,
		);
		const on = (CORES, TICK) => {
			const env = {...process.env, CORES, TICK, MARK: path(`${CORES}-${TICK}`), NODE_OPTIONS: `--require ${machine}`};
			const {stdout} = xceSim(['compare', waited, '--from', '10m', '--with', 'policy=fcfs', '--json'], {env});
			return [JSON.parse(stdout), existsSync(env.MARK)];
		};
		const [alone] = on('1', '1000');
		expect(on('3', '1000')).toEqual([alone, true]);
		expect(on('3', '0')).toEqual([alone, false]);
	});
});

describe('--with-cluster', () => {
	const mixed = name => `fixtures/slurm/mixed/${name}`;
	const names = ['slurm.conf', 'gres.conf', 'sacctmgr-assoc.txt', 'sacctmgr-qos.txt', 'sacctmgr-event.txt'];
	const files = [...names, 'scontrol-config.txt', 'scontrol-partition.txt', 'scontrol-reservation.txt'].map(mixed);
	const site = [mixed('sacct-x.txt'), ...files.flatMap(file => ['--cluster', file])];

	test.each(files)('%s stands in for itself, and changes nothing', file => {
		const {base, other, firstDifference} = json('compare', ...site, '--with-cluster', file);
		expect([firstDifference, other]).toEqual([null, base]);
	});

	test('the command opens the side that was compared', () => {
		const conf = readFileSync(files[0], 'utf8');
		const fifo = write('fifo.conf', conf.replace('sched/backfill', 'sched/builtin'));
		const grown = write('grown.conf', conf.replace(/CoresPerSocket=\d+/g, 'CoresPerSocket=32'));
		const compared = file => json('compare', ...site, '--with-cluster', file, '--repeat', '0');
		expect(compared(fifo).firstDifference).not.toBeNull();
		const {firstDifference, other} = compared(grown);
		expect(firstDifference.side).toBe('other');
		expect(other).toMatchObject(json('run', ...firstDifference.command.split(' ').slice(2, -2)));
	});
});

describe('a log is simulated when its own starts cannot show what is asked', () => {
	const small = write('small.yaml', 'hosts: [{name: n1, slots: 4}]');
	const wide = write('wide.swf', swf([1, 0, 0, 100, 4], [2, 0, 0, 100, 4]).replace('MaxProcs: 4', 'MaxProcs: 8'));

	test.each([
		[['--slots', '4'], 'easy', 50],
		[['--cluster', small], 'easy', 50],
		[['--set', 'limits.per-cluster.jobs=1'], 'easy', 50],
		[['--slots', '8'], 'recorded', 0],
		[['--set', 'limits.per-cluster.jobs=1', '--policy', 'recorded'], 'recorded', 0],
	])('%j', (flags, policy, meanWait) => {
		expect(json('run', wide, ...flags)).toMatchObject({policy, meanWait});
	});

	test('and so is every point of a sweep', () => {
		expect(json('sweep', wide, '--vary', 'load=1,2').map(row => row.policy)).toEqual(['easy', 'easy']);
	});
});

describe('workload settings', () => {
	test('a pool is compared with a pool, so that only its size differs', () => {
		const split = write(
			'split.yaml',
			'{hosts: [{name: "n[1-2]", slots: 3}], jobs: [{id: 1, array: 1-3, tasks: 2, runtime: 9, request: "span[hosts=1]"}]}',
		);
		expect(json('run', split).maxWait).toBe(9);
		expect(json('compare', split, '--with', 'slots=6').firstDifference).toBeNull();
	});

	test('load scales arrivals, and turns a record into a simulation', () => {
		expect(rowsOf(log, '--load', '2').map(row => row.submit)).toEqual(['0', '10', '30']);
		expect(json('run', log, '--set', 'load=2')).toMatchObject({
			policy: 'easy',
			notes: expect.arrayContaining([expect.stringContaining('Simulated under easy')]),
		});
	});

	test('exact limits let a job be backfilled', () => {
		const padded = write('b.swf', swf([1, 0, -1, 100, 3], [2, 1, -1, 100, 4], [3, 2, -1, 50, 1]));
		const startOfLast = (...flags) => rowsOf(padded, '--policy', 'easy', ...flags)[2].start;
		expect([startOfLast(), startOfLast('--exact-limits')]).toEqual(['200', '2']);
	});

	test('shifts reorder jobs, and events follow theirs', async () => {
		const jobs = Array.from({length: 30}, (_, id) => ({id, submit: id, runtime: 1}));
		const scenario = {hosts: [{name: 'n1', slots: 1}], jobs, events: [{at: 7, kill: 7}]};
		const shifted = withShifts(await loadWorkload({path: write('c.yaml', JSON.stringify(scenario))}), 1);
		const {id, submit} = shifted.jobs;
		expect([...id]).not.toEqual(jobs.map(job => job.id));
		expect([...submit].filter((time, row) => time < id[row] || time >= id[row] + 60)).toEqual([]);
		const row = id.indexOf(7);
		expect(shifted.changes).toMatchObject([{at: submit[row], change: {jobs: [[row, row + 1]]}}]);
	});
});

test.each([
	[['compare', log], 'say what to compare with'],
	[['compare', log, '--with', 'load=fast'], 'load must be a factor'],
	[['compare', log, '--with', 'load=2', '--repeat', '1000'], '--repeat must be'],
	[['run', log, '--load', '2', '--policy', 'recorded'], 'load needs a simulation'],
	[['sweep', log, '--vary', 'cluster=a,b'], 'cannot be varied'],
	[['repl', log, '--at', 'soon'], 'expected a time'],
])('%j is refused', (args, message) => {
	expect(xceSim(args)).toMatchObject({status: 2, stderr: expect.stringContaining(message)});
});
