import {describe, expect, test} from 'vitest';
import {loadWorkload} from '../../source/workload/load.js';
import {replay} from '../support/replay.js';
import {drive, scenarioDriver} from '../support/scenario-driver.js';

const {load, open, path} = scenarioDriver();
let snapshots = 0;
const hostsOf = slots => slots.map((count, index) => ({name: 'abc'[index], slots: count}));
const site = (slots, jobs, rest = {}) => ({
	hosts: hostsOf(slots),
	jobs: jobs.map((job, index) => ({id: index + 1, runtime: 100, ...job})),
	...rest,
});
const placed = async (...args) => replay(await load(site(...args))).rows.map(row => `${row.start} ${row.hosts}`);

describe('task counts', () => {
	test.each([
		['no count means one task', {}, 'min = 1, max = 1', 'a:1'],
		['one task is placed like no count', {tasks: 1}, 'min = 1, max = 1', 'a:1'],
		[
			"a standalone request takes the job's range",
			{tasks: '2..3', request: 'span[hosts=1]'},
			'min = 2, max = 3',
			'a:3',
		],
		['a minimum above the maximum raises the maximum', {tasks: '4..2'}, 'min = 4, max = 4', 'a:4'],
		[
			'compound parts keep their counts',
			{tasks: 7, request: '1*{span[pack]} + 2*{span[pack]}'},
			'min = 3, max = 3',
			'a:3',
		],
		[
			'alternatives keep their counts',
			{tasks: 7, request: '5*{span[hosts=1]} || 2*{span[pack]}'},
			'min = 2, max = 5',
			'a:2',
		],
		[
			"a part without a count takes the job's",
			{tasks: 3, request: '1*{span[pack]} + {span[pack]}'},
			'min = 4, max = 4',
			'a:4',
		],
	])('%s, in a file, at the prompt and from a snapshot', async (_, job, range, hosts) => {
		const fields = Object.entries(job).map(([key, value]) => `${key}="${value}"`);
		const fromFile = await open(site([4, 4], [{...job, submit: 5}]));
		const typed = await open(site([4, 4], [{id: 9, submit: 500}]));
		typed.say(`submit id=1 runtime=100 ${fields.join(' ')}`);
		const snapshot = path(`saved-${snapshots++}.replay`);
		fromFile.say('next', `save ${snapshot}`);
		const restored = drive(await loadWorkload({path: snapshot}));
		for (const {say} of [fromFile, typed, restored]) {
			const report = say('continue', 'info job 1');
			expect(report).toContain(`Tasks: ${range}\n`);
			expect(report).toContain(`Hosts: ${hosts}\n`);
		}
	});

	test('a request that names an unknown resource still has one task', async () => {
		const {say} = await open(site([4], [{request: 'select[type==x86_64]'}]));
		expect(say('step', 'info job 1')).toContain('Tasks: min = 1, max = 1');
	});

	test('an update never changes the count of a job that has started', async () => {
		const {say} = await open(site([8], [{tasks: '2..3', limit: 200}]));
		expect(say('step', 'update 1 tasks=6')).toMatch(/^warning: .*has started/);
		expect(say('update 1 limit=300')).toContain('JOB_UPDATE 1');
		expect(say('continue', 'info job 1')).toMatch(/min = 2, max = 3[\s\S]*Hosts: a:3\n/);
	});

	test("an update changes a pending job's count, with the same clamp", async () => {
		const {say} = await open(site([8], [{tasks: 5}, {tasks: 8}]));
		expect(say('step', 'update 2 tasks=3..1')).toMatch(/DISPATCH 2 +a:3/);
	});

	test.each([
		['a smaller count', {tasks: 3}, '0 a:3'],
		['a lower minimum', {tasks: '2..4'}, '0 a:3'],
	])('a verdict of no room is not shared with %s', async (_, job, outcome) => {
		const request = 'span[hosts=1]';
		expect(await placed([8], [{tasks: 5}, {tasks: 4, request}, {...job, request}])).toEqual([
			'0 a:5',
			'100 a:4',
			outcome,
		]);
	});
});

describe('a task range', () => {
	const traceOf = async (job, ...args) => (await open(site(...args))).say('step', `trace ${job}`);
	const probes = trace => trace.match(/(?<=task count ).*/g);

	test('starts with its minimum when only that fits', async () => {
		const hosts = [{name: 'pc13v', slots: 22, mem: '1G'}];
		const {rows} = replay(
			await load({hosts, jobs: [{array: '1-6', tasks: '2..5', request: 'rusage[mem=400KB]', runtime: 9}]}),
		);
		expect(rows.map(row => `${row.start}:${row.tasks}`)).toEqual(['0:5', '0:5', '0:5', '0:5', '0:2', '9:5']);
	});

	test('may have a minimum of one', async () => {
		expect(await placed([3], [{tasks: 2}, {tasks: '1..4'}])).toEqual(['0 a:2', '0 a:1']);
	});

	test("tries nothing larger when its minimum fails, and pends with the minimum's reasons", async () => {
		const trace = await traceOf(2, [8], [{tasks: 7}, {tasks: '2..5'}]);
		expect(probes(trace)).toEqual(['2 (minimum)']);
		expect(new Set(trace.match(/requested \d+/g))).toEqual(new Set(['requested 2']));
		expect(trace).toMatch(/no plan could be placed\n {2}outcome: PEND.*\n {4}host a: resource slots: NO_RESOURCE$/);
	});

	test('takes its maximum at once when that fits', async () => {
		expect(probes(await traceOf(1, [8], [{tasks: '2..5'}]))).toEqual(['2 (minimum)', '5 (maximum)']);
	});

	test('is searched by halving', async () => {
		const trace = await traceOf(1, [11], [{tasks: '1..17'}]);
		expect(probes(trace)).toEqual(['1 (minimum)', '17 (maximum)', '9', '13', '11', '12']);
		expect(trace).toContain('placing 11 tasks');
	});

	test('is not probed when it is one count', async () => {
		expect(probes(await traceOf(1, [8], [{tasks: 4}]))).toBeNull();
	});

	test('goes beyond balanced plans, to [4,1]', async () => {
		expect(await placed([4, 1], [{tasks: '2..9'}])).toEqual(['0 a:4 b:1']);
	});

	test('checks a per-task licence at each count, and its probes leave nothing taken', async () => {
		const jobs = [
			{tasks: '2..9', request: 'rusage[matlab=2/task]'},
			{tasks: 13, request: 'rusage[matlab=1]'},
		];
		expect(await placed([16], jobs, {shared: {matlab: 7}})).toEqual(['0 a:3', '0 a:13']);
	});

	test('leaves no licence taken by a maximum that had licences but no hosts', async () => {
		const jobs = [{tasks: '1..6', request: 'rusage[matlab=1/task] span[hosts=1]'}, {request: 'rusage[matlab=4]'}];
		expect(await placed([2, 1], jobs, {shared: {matlab: 6}})).toEqual(['0 a:2', '0 b:1']);
	});

	test('is traced probe by probe, with one line of plans for the attempt', async () => {
		const {say} = await open({
			hosts: [{name: 'pc13v', slots: 22}],
			jobs: [{id: 7, array: '1-5', tasks: '2..5', runtime: 9}],
		});
		const trace = say('step', 'trace 7[5]');
		expect(
			trace
				.split('\n')
				.slice(0, 10)
				.map(line => line.trim()),
		).toEqual([
			'[trace] job 7[5]  round 1  position 5  level full',
			'requirement single  tasks 2..5',
			'task count 2 (minimum)',
			'plan 1  hosts 1  tasks per position [2]',
			'accepted pc13v:2',
			'plan 1 succeeded',
			'released hosts: pc13v',
			'task count 5 (maximum)',
			'plan 1  hosts 1  tasks per position [5]',
			'host pc13v  rejected: slots total 22 in-use 20 reserved 0 requested 5',
		]);
		expect(trace).toMatch(/\[3, 2\][\s\S]*\[2, 2, 1\]/);
		expect(trace).toMatch(/placing 2 tasks\n {2}plans: 10 generated, 9 tried, .*\n {2}outcome: DISPATCH {2}pc13v:2$/);
		expect(trace.match(/plans:/g)).toHaveLength(1);
	});
});
