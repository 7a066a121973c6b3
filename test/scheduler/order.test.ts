import * as fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {checkOrderExpression, orderFields} from '../../source/request/order-rule.js';
import {Resources} from '../../source/scheduler/cluster/resources.js';
import {Order} from '../../source/scheduler/rules/order/order.js';
import {switchedOn} from '../../source/scheduler/speed-ups/switches.js';
import {scenarioDriver} from '../support/scenario-driver.js';

const {load} = scenarioDriver();
const hosts = [{name: 'n1', slots: 10}];
const numbered = jobs => jobs.map((job, row) => ({id: row + 1, runtime: 10, ...job}));

const newOrder = (site, jobs, saved?) => new Order(site, jobs, new Resources(site, switchedOn()), switchedOn(), saved);

async function orderOf(settings, rows) {
	const {site, jobs} = await load({hosts, ...settings, jobs: numbered(rows)});
	const order = newOrder(site, jobs);
	order.advance(0, true);
	const ids = (compare = (a, b) => order.compare(a, b)) =>
		[...jobs.id.keys()]
			.slice(0, jobs.count)
			.sort(compare)
			.map(job => jobs.id[job]);
	return {order, site, jobs, ids};
}

async function factorsOf(fairshare, accounts, users) {
	const {order} = await orderOf(
		{priority: {fairshare}, accounts},
		users.map(user => ({user})),
	);
	return users.map((_, job) => Number(order.shares.factorOf(job).toFixed(6)));
}

const used = (usage, shares = 1) => ({shares, usage});

describe('Fair Tree', () => {
	test('ranks the users of an underserved account first', async () => {
		const accounts = [
			{name: 'A', shares: 40, users: {a1: used(15), a2: used(5)}},
			{name: 'B', shares: 60, users: {b1: used(80), b2: used(0)}},
		];
		expect(await factorsOf('fair-tree', accounts, ['a2', 'a1', 'b2', 'b1'])).toEqual([1, 0.75, 0.5, 0.25]);
	});

	test.each([
		[
			'users share a rank',
			[{name: 'A', users: {a: used(10), b: used(30, 3), c: used(50), d: used(0, 0)}}],
			[1, 1, 0.5, 0.25],
		],
		[
			'accounts are walked as one',
			[
				{name: 'A', users: {a: used(10), d: used(90)}},
				{name: 'B', users: {b: used(40), c: used(60)}},
			],
			[1, 0.75, 0.5, 0.25],
		],
		[
			'a user ranks with the best of an account',
			[
				{name: 'A', users: {a: used(30), d: used(99)}},
				{name: 'B', parent: 'A', users: {b: used(10), c: used(20)}},
			],
			[1, 1, 0.5, 0.25],
		],
	])('in a tie, %s', async (_, accounts, factors) => {
		expect(await factorsOf('fair-tree', accounts, ['a', 'b', 'c', 'd'])).toEqual(factors);
	});

	test('gives one share to whoever is not declared', async () => {
		const {order} = await orderOf({accounts: [{name: 'A', shares: 3}]}, [{user: 'ada'}, {user: 'bo', account: 'A'}]);
		const [account, ada] = order.shares.root.children;
		expect([account.fraction, ada.fraction, account.children[0].shares]).toEqual([0.75, 0.25, 1]);
	});
});

test.each([
	['as fractions of the machine', 1, []],
	['beside other usage', 1000, [{name: 'rest', shares: 0, users: {other: used(300)}}]],
])("classic fair share gives Slurm's documented figures, %s", async (_, scale, rest) => {
	const accounts = [
		{name: 'A', shares: 40},
		{name: 'B', parent: 'A', shares: 30, users: {u1: used(0.2 * scale)}},
		{name: 'C', parent: 'A', shares: 10, users: {u2: used(0.25 * scale), u3: used(0)}},
		{name: 'D', shares: 60},
		{name: 'E', parent: 'D', shares: 25, users: {u4: used(0.25 * scale)}},
		{name: 'F', parent: 'D', shares: 35, users: {u5: used(0)}},
		...rest,
	];
	const factors = await factorsOf('classic', accounts, ['u1', 'u2', 'u3', 'u4', 'u5']);
	expect(factors).toEqual([0.408479, 0.022097, 0.125, 0.5, 0.749154]);
});

describe('usage', () => {
	const settings = {priority: {halfLife: 1000, period: 100}, accounts: [{name: 'A', users: {ada: used(800)}}]};

	test('decays as it accrues, and is read at the last period', async () => {
		const {order} = await orderOf(settings, [{user: 'ada'}]);
		order.shares.charge(0, 2, 0);
		order.advance(1050, false);
		order.shares.stopCharging(0, 1050);
		let expected = 400;
		for (let second = 0.5; second < 1000; second++) expected += 2 * 0.5 ** (second / 1000);
		expect(order.shares.root.usage).toBeCloseTo(expected, 3);
	});

	test('keeps what has decayed when the half-life changes', async () => {
		const {order, site, jobs} = await orderOf(settings, [{user: 'ada'}]);
		order.advance(1000, false);
		const changed = newOrder({...site, priority: {...site.priority, halfLife: 0}}, jobs, order.save());
		changed.advance(9000, true);
		expect(changed.shares.root.usage).toBeCloseTo(400, 9);
	});

	test('is the same to the bit, whoever looks and wherever it is restored', async () => {
		const rows = ['ada', 'bo', 'cy', 'ada'].map(user => ({user}));
		const priority = {...settings.priority, fairshare: 'classic', weights: {age: 7, fairshare: 100}};
		const {site, jobs} = await orderOf({...settings, priority}, rows);
		const step = fc.record({gap: fc.nat(400), job: fc.nat(3), restores: fc.boolean(), releases: fc.boolean()});
		const play = (steps, isDisturbed) => {
			let [order, now] = [newOrder(site, jobs), 0];
			const running = new Set();
			for (const {gap, job, restores, releases} of steps) {
				for (let idle = now; isDisturbed && idle < now + gap; idle += 70) {
					order.advance(idle, true);
					order.compare(0, 1);
				}
				now += gap;
				order.advance(now, false);
				if (releases) order.becameEligible(job, job + 1, now);
				else if (running.delete(job)) order.shares.stopCharging(job, now);
				else if (running.add(job)) order.shares.charge(job, 3, now);
				if (isDisturbed && restores) order = newOrder(site, jobs, order.save());
			}
			return [order.shares.root.usage, ...rows.map((_, job) => order.scorer.score(job))];
		};
		const agrees = steps => void expect(play(steps, true)).toEqual(play(steps, false));
		await fc.assert(fc.property(fc.array(step, {minLength: 1, maxLength: 30}), agrees), {seed: 5});
	});
});

describe('multifactor priority', () => {
	const settings = {
		priority: {weights: {age: 1000, size: 100, queue: 10, qos: 1}, maxAge: 1000, period: 100},
		queues: [
			{name: 'a', factor: 1},
			{name: 'b', factor: 4},
			{name: 'top', priority: 1},
		],
		qos: [
			{name: 'low', priority: 5},
			{name: 'high', priority: 10},
		],
	};

	test('sums weight times factor, with age as of the last period', async () => {
		const {order} = await orderOf(settings, [{queue: 'a', qos: 'low', tasks: '2..8', begin: 100}]);
		order.advance(399, true);
		expect(order.scorer.score(0)).toBeCloseTo(200 + 20 + 2.5 + 0.5);
		order.advance(5000, true);
		expect(order.scorer.score(0)).toBeCloseTo(1023);
		order.becameEligible(0, 1, 5000);
		expect(order.scorer.score(0)).toBeCloseTo(23);
	});

	test('takes the size of a compound request from its parts', async () => {
		const {order} = await orderOf({priority: {weights: {size: 100}}}, [
			{request: '2*{rusage[mem=1]} + 3*{rusage[mem=2]}'},
		]);
		expect(order.scorer.score(0)).toBe(50);
	});

	test('comes after queue and job priority', async () => {
		const {ids} = await orderOf(settings, [{}, {tasks: 9}, {priority: 1}, {queue: 'top'}]);
		expect(ids()).toEqual([4, 3, 2, 1]);
	});
});

test('the record counts age from eligibility', async () => {
	const {site, jobs} = await orderOf({}, [{begin: 50}, {submit: 10}]);
	expect(newOrder({...site, policy: 'recorded'}, jobs).before(1, 0)).toBe(true);
	expect(newOrder(site, jobs).before(0, 1)).toBe(true);
});

describe('rules', () => {
	const rows = [
		{limit: 300, priority: 9, user: 'ada'},
		{},
		{limit: 100, submit: 1},
		{limit: 100, submit: 50, tasks: 9},
	];

	test.each([
		['-limit', [3, 4, 1, 2]],
		['(wait / limit)^3 * tasks', [4, 3, 1, 2]],
		['user != ada', [2, 3, 4, 1]],
		['submit / submit', [3, 4, 1, 2]],
		['user', [2, 3, 4, 1]],
	])('%s', async (rule, expected) => {
		const {order, ids} = await orderOf({order: rule}, rows);
		order.advance(100, true);
		expect(ids()).toEqual(expected);
	});

	test('for backfill leave the main order alone', async () => {
		const {order, ids} = await orderOf({backfillOrder: '-limit'}, rows);
		expect([ids(), ids(order.compareForBackfill)]).toEqual([
			[1, 2, 3, 4],
			[3, 4, 1, 2],
		]);
	});

	test('name the nearest field for a wrong one', () => {
		expect(() => checkOrderExpression('-limt')).toThrow('unknown field "limt"; did you mean "limit"?');
	});

	test.each([
		...orderFields.map(field => ({order: `-${field}`})),
		{order: 'account == A'},
		{priority: {rules: 'slurm', weights: {age: 9, fairshare: 5}, period: 10}},
		{priority: {weights: {age: 9, fairshare: 5}, period: 10}, backfillOrder: 'runtime'},
	])('%j keeps each class in the order of its rows', async settings => {
		const row = fc.record({
			submit: fc.nat(3),
			begin: fc.constantFrom(0, 5, 9),
			runtime: fc.constantFrom(1, 2),
			user: fc.constantFrom('1', '2'),
			qos: fc.constantFrom('1', '2'),
			queue: fc.constantFrom('1', '2'),
			priority: fc.nat(1),
		});
		const site = {
			accounts: [{name: 'A', users: {2: used(5)}}],
			queues: [{name: '1', priority: 1}, {name: '2'}],
			qos: [{name: '1'}, {name: '2'}],
		};
		const {order, jobs} = await orderOf({...site, ...settings}, await fc.sample(row, {seed: 5, numRuns: 150}));
		order.advance(20, true);
		const lastOfClass = new Map();
		for (let job = 0; job < jobs.count; job++) {
			const key = `${order.keyOf(jobs.profile[job])} ${order.ownerOf(job)}`;
			const last = lastOfClass.get(key);
			if (last !== undefined)
				expect(order.before(last, job) && (order.compareForBackfill?.(last, job) ?? -1) < 0).toBe(true);
			lastOfClass.set(key, job);
		}
		expect(lastOfClass.size).toBeLessThan(50);
	});
});
