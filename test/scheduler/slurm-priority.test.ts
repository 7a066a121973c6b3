import {readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {Engine} from '../../source/engine/engine.js';
import {findJobs} from '../../source/model/job-ids.js';
import {Resources} from '../../source/scheduler/cluster/resources.js';
import {Order} from '../../source/scheduler/rules/order/order.js';
import {switchedOn} from '../../source/scheduler/speed-ups/switches.js';
import {loadWorkload} from '../../source/workload/load.js';
import {scenarioDriver} from '../support/scenario-driver.js';

const {load, open} = scenarioDriver();

function scenario({priority, ...settings}, rows) {
	return {
		hosts: [{name: 'n[1-4]', slots: 8, resources: {gpu: 2}}],
		...settings,
		...(priority && {priority: {rules: 'slurm', ...priority}}),
		jobs: rows.map((job, row) => ({id: row + 1, runtime: 10, ...job})),
	};
}

async function orderOf(settings, rows) {
	const {site, jobs} = await load(scenario(settings, rows));
	const make = (changed, saved?) => new Order(changed, jobs, new Resources(changed, switchedOn()), switchedOn(), saved);
	const order = make(site);
	order.advance(0, true);
	const all = [...rows.keys()];
	return {
		order,
		site,
		make,
		scores: () => all.map(job => order.scoreOf(job)),
		factors: () => all.map(job => order.shares.factorOf(job)),
		ids: () => all.toSorted((a, b) => order.compare(a, b)).map(job => job + 1),
	};
}

function runTo(engine, time) {
	for (let next = engine.peek(); !engine.isComplete && engine.nextTime <= time; next = engine.peek())
		engine.perform(next, engine.round + 1, time);
	return engine.state.scheduler.order;
}

describe('a priority', () => {
	const sizes = [
		{tasks: 8, limit: 120},
		{tasks: 16, askedTasks: 4, askedHosts: 2, limit: 240},
	];
	const qos = [
		{name: 'a', priority: 2},
		{name: 'b', priority: 8},
	];
	const accounts = [{name: 'A', users: {ada: {priority: 3}, bo: {priority: 12}}}];
	const queues = [
		{name: 'half', hosts: 'n[1-2]', factor: 5},
		{name: 'all', factor: 20},
	];
	const gpus = ['half', 'all'].map(queue => ({queue, tasks: 2, request: 'rusage[gpu=1/task]'}));

	test.each([
		['is whole, and at least 1', {weights: {size: 10}}, [{tasks: 8}, {nice: 5}, {nice: -5}], [2, 1, 6]],
		['has size from what was asked', {weights: {size: 1600}}, sizes, [400, 500]],
		['may favour the small', {weights: {size: 1600}, flags: ['FAVOR_SMALL']}, sizes, [1200, 1100]],
		['may favour the short', {weights: {size: 1600}, flags: ['SMALL_RELATIVE_TO_TIME']}, sizes, [200, 200]],
		['has the association', {weights: {association: 100}}, [{user: 'ada'}, {user: 'bo'}], [25, 100]],
		['has resources over the queue', {resourceWeights: {gpu: 100, slots: 16}}, gpus, [52, 26]],
		[
			'may take values raw',
			{
				weights: {association: 1000, qos: 100, queue: 10},
				resourceWeights: {gpu: 1},
				flags: ['NO_NORMAL_ASSOC', 'NO_NORMAL_QOS', 'NO_NORMAL_PART', 'NO_NORMAL_TRES'],
			},
			[{...gpus[0], user: 'ada', qos: 'a'}],
			[3252],
		],
	])('%s', async (_, priority, rows, expected) => {
		expect((await orderOf({priority, qos, accounts, queues}, rows)).scores()).toEqual(expected);
	});

	test.each([
		[[], 25],
		[['ACCRUE_ALWAYS'], 75],
	])('with flags %j, is frozen between periods', async (flags, expected) => {
		const priority = {weights: {age: 100}, maxAge: 128, period: 64, phase: 32, flags};
		const {order, scores} = await orderOf({priority}, [{begin: 64}]);
		order.advance(159, true);
		expect(scores()).toEqual([expected]);
		order.advance(160, true);
		expect(scores()).toEqual([Math.min(100, expected + 50)]);
	});

	test('has the size that a job would be given, once it has been recomputed', async () => {
		const rows = [
			{tasks: 4, askedTasks: 3},
			{tasks: 9, exclusive: true},
		];
		const {order, scores} = await orderOf({priority: {weights: {size: 6400}, period: 60}}, rows);
		expect(scores()).toEqual([800 + 300, 800 + 900]);
		order.advance(60, true);
		expect(scores()).toEqual([800 + 400, 800 + 1600]);
	});

	test('keeps apart the profiles that may score differently', async () => {
		const rows = [{}, {nice: 1}, {askedHosts: 2}, {askedTasks: 2}, {request: 'rusage[gpu=1]'}, {queue: 'all'}];
		const {order} = await orderOf({priority: {resourceWeights: {gpu: 1}}, queues}, rows);
		expect(new Set(rows.map((_, profile) => order.keyOf(profile))).size).toBe(rows.length);
	});

	test('is explained with its nice', async () => {
		const {say} = await open(
			scenario({priority: {weights: {size: 100}}}, [{tasks: 32}, {tasks: 8, nice: 20}, {}, {tasks: 32}]),
		);
		const text = say('continue', 'goto round 1', 'info job 2');
		expect(text).toMatch(/Computed priority: 5\n +size: 25 \(100 × 0.25\)\n +nice: -20/);
		expect(text).toMatch(/Ahead on size: 1 job: 4\n +Ahead on nice: 1 job: 3/);
	});
});

describe('the order', () => {
	test('without multifactor priority is by arrival, moved by nice', async () => {
		expect((await orderOf({}, [{nice: 100}, {}, {}, {}, {nice: -2}])).ids()).toEqual([2, 3, 5, 4, 1]);
	});

	test('has reservations first, then preemptors, then tiers', async () => {
		const site = {
			priority: {},
			queues: [{name: 'usual'}, {name: 'top', priority: 5}],
			qos: [{name: 'low'}, {name: 'mid', preempts: ['low']}, {name: 'high', preempts: ['low', 'mid', 'high']}],
			maintenance: [{name: 'r', from: 0, to: 99, entry: 'named'}],
		};
		const rows = [{nice: -9}, {queue: 'top'}, {qos: 'mid'}, {qos: 'high'}, {reservation: 'r'}].map(row => ({
			qos: 'low',
			...row,
		}));
		expect((await orderOf(site, rows)).ids()).toEqual([5, 4, 3, 2, 1]);
		const withBystander = {...site, qos: [...site.qos, {name: 'other'}]};
		expect((await orderOf(withBystander, [...rows, {qos: 'other'}])).ids()).toEqual([5, 2, 1, 3, 4, 6]);
	});

	test('lists a job by its best queue, and places it in each', async () => {
		const site = {
			policy: 'site',
			scheduler: {policy: 'slurm'},
			priority: {weights: {queue: 100}},
			queues: [
				{name: 'a', priority: 1, factor: 4},
				{name: 'b', priority: 2, factor: 1},
				{name: 'c', priority: 2, factor: 2},
			],
		};
		const {order, ids, scores} = await orderOf(site, [{queue: 'b'}, {queue: 'a', queues: ['a', 'b', 'c']}]);
		expect([ids(), scores(), order.scoreIn(1, 'a')]).toEqual([[2, 1], [25, 50], 100]);
		expect(['a', 'b', 'c'].map(queue => Math.sign(order.compareEntries(1, queue, 0, 'b')))).toEqual([1, 1, -1]);
	});
});

describe('usage', () => {
	const kept = seconds => (1 - 0.00693) ** seconds;

	test('is billing times the usage factor, each piece decayed by its length', async () => {
		const site = {
			priority: {halfLife: 100, period: 60, phase: 0},
			queues: [
				{name: 'q', billing: {slots: 0.25}},
				{name: 'free', billing: {slots: 0}},
			],
			qos: [{name: 'dear', usageFactor: 3}],
		};
		const rows = [
			{submit: 20, runtime: 170, tasks: 2, queue: 'q', qos: 'dear'},
			{submit: 20, queue: 'free'},
			{submit: 300},
		];
		const order = runTo(new Engine(await load(scenario(site, rows))), 300);
		const pieces = 40 * kept(40 + 240) + 60 * kept(60 + 180) + 60 * kept(60 + 120) + 10 * kept(10 + 120);
		expect(order.shares.root.usage).toBeCloseTo(1.5 * pieces, 9);
	});

	test('is kept when the rules change under a running job', async () => {
		const {order, site, make} = await orderOf({priority: {halfLife: 0, period: 60}}, [{}]);
		order.shares.charge(0, 2, 10);
		order.advance(30, false);
		const changed = make({...site, priority: {...site.priority, rules: undefined}}, order.save());
		changed.shares.stopCharging(0, 50);
		changed.advance(600, false);
		expect(changed.shares.root.usage).toBeCloseTo(80, 9);
	});
});

describe('fair share', () => {
	const users = ['a', 'b', 'c'].map(user => ({user}));

	test('lets the users of an account compete in its parent', async () => {
		const accounts = [
			{name: 'A', users: {b: {usage: 20}}},
			{name: 'B', parent: 'A', sharesParent: true, users: {a: {usage: 10}, c: {usage: 30}}},
		];
		expect((await orderOf({priority: {}, accounts}, users)).factors()).toEqual([1, 2 / 3, 1 / 3]);
	});

	test.each([
		[{fairshare: 'fair-tree'}, [2 / 3, 1 / 3, 1]],
		[{fairshare: 'classic'}, [2 ** -1.5, 2 ** -1.5, 2 ** -0.5]],
		[{fairshare: 'classic', dampening: 2}, [2 ** -0.75, 2 ** -0.75, 2 ** -0.25]],
	])('under %j has a user stand for their account', async (priority, expected) => {
		const accounts = [
			{name: 'A', users: {a: {usage: 70, sharesParent: true}, b: {usage: 5}}},
			{name: 'B', users: {c: {usage: 25}}},
		];
		expect((await orderOf({priority, accounts}, users)).factors()).toEqual(
			expected.map(each => expect.closeTo(each, 9)),
		);
	});
});

describe.each(['busy-22b', 'busy-26a'])('against the real run %s', name => {
	const pathOf = file => `fixtures/slurm/${name}/${file}`;
	const rowsOf = file =>
		readFileSync(pathOf(file), 'utf8')
			.trim()
			.split('\n')
			.slice(1)
			.map(line => line.split('|'));
	const timeOf = text => Date.parse(`${text}Z`) / 1000;
	const replay = async () => {
		const clusters = ['slurm.conf', 'sacctmgr-assoc.txt', 'sacctmgr-qos.txt', 'scontrol-config.txt'].map(pathOf);
		return new Engine(await loadWorkload({path: pathOf('sacct-x.txt'), timeZone: 'UTC', policy: 'recorded', clusters}));
	};

	test("every factor is sshare's", async () => {
		const engine = await replay();
		const below = node => [node, ...node.children.flatMap(below)];
		const samples = rowsOf('sshare-samples.txt').filter(([, , user]) => user);
		const factors = samples.map(
			([time, , user]) => below(runTo(engine, timeOf(time)).shares.root).find(node => node.name === user).factor,
		);
		expect(factors).toEqual(samples.map(row => Number(row[4])));
	});

	test("priorities are squeue's, to within a second's age", async () => {
		const engine = await replay();
		const errors = rowsOf('squeue-samples.txt').flatMap(([time, id, , , priority]) => {
			const order = runTo(engine, timeOf(time));
			const [[job]] = findJobs(engine.state.jobs, id.replace(/_(\d+)$/, '[$1]'));
			// The log has only the last run of a job that was requeued.
			return engine.state.jobs.submit[job] > timeOf(time) ? [] : [Math.abs(order.scoreOf(job) - Number(priority))];
		});
		expect(errors.length).toBeGreaterThan(700);
		expect(errors.filter(error => error <= 9).length / errors.length).toBeGreaterThan(0.95);
	});
});
