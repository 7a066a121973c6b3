// A plan is spared what an earlier round or a horizon makes needless. That must never show.
import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {Engine} from '../../source/engine/engine.js';
import {naiveReplay} from '../support/naive/replay.js';
import {replay} from '../support/replay.js';
import {scenarioDriver} from '../support/scenario-driver.js';
import {sharesIn} from '../support/shares.js';
import {scenarioText} from '../support/site-text.js';
import {sitesWith} from '../support/sites.js';

const search = {seed: Number(process.env.XCE_SIM_SEED ?? 1), numRuns: Number(process.env.XCE_SIM_RUNS ?? 80)};
const {load} = scenarioDriver();

/** Every job holds hosts and ends early, so that reservations keep moving. */
const restless = (site, reservations) => ({
	...site,
	policy: 'conservative',
	reservations,
	jobs: site.jobs.map(job => ({
		...job,
		limit: 2 * job.runtime + (job.limit ?? 1),
		usage: job.usage.length > 0 ? job.usage : [{resource: 'mem', amount: 1, per: 'task'}],
	})),
});

test.each([undefined, 1, 4])("with reservations: %s, starts and hosts equal the model's", {timeout: 600_000}, depth =>
	fc.assert(
		fc.property(sitesWith(['usage', 'spans', 'select', 'arrays', 'queues']), async drawn => {
			const site = restless(drawn, depth);
			const {rows} = replay(await load(scenarioText(site)));
			expect(rows.map(({start, hosts}) => [start, sharesIn(hosts) ?? []])).toEqual(
				naiveReplay(site).jobs.map(({start, placement = []}) => [
					start,
					placement.map(({host, tasks}) => [host.name, tasks]),
				]),
			);
		}),
		search,
	),
);

test('an array that waits for hosts does not put off a job for which there are slots', async () => {
	const job = (submit, tasks, runtime, limit, more) => ({submit, tasks, runtime, limit, ...more});
	const scenario = {
		policy: 'conservative',
		placement: 'pack',
		maintenance: [{from: 300, to: 500, hosts: 'a[1-2]'}],
		hosts: [
			{name: 'a[1-4]', slots: 8, mem: '16G'},
			{name: 'g1', slots: 4, mem: '24G'},
		],
		jobs: [
			job(18, 6, 632, 1000),
			job(91, 17, 299, 400),
			job(151, '17..21', 80, 100, {array: '1-3'}),
			job(185, 4, 822, 1000),
			job(198, 13, 43, 100),
			job(205, 8, 316, 1000),
			job(218, 10, 564, 1000),
			job(265, 12, 83, 100, {array: '1-3'}),
			job(332, 15, 302, 400),
			job(337, 7, 44, 50, {array: '1-3', request: 'order[-mem] rusage[mem=4G:duration=15] span[hosts=1]'}),
			job(415, 7, 73, 100),
		],
	};
	const {rows} = replay(await load(scenario));
	expect(rows.at(-1).start).toBe(500);
	// With every reservation wanted, there is no horizon.
	expect(rows).toEqual(replay({...(await load(scenario)), without: ['all']}).rows);
});

test.each([1, 2])('a promise of %i hosts moves up when a job ends early, and backfill respects it', async hosts => {
	const job = (submit, tasksOnEach, runtime, limit) => ({
		submit,
		tasks: hosts * tasksOnEach,
		request: `rusage[mem=1] span[ptile=${tasksOnEach}]`,
		runtime,
		limit,
	});
	const {rows} = replay(
		await load({
			policy: 'conservative',
			guarantee: true,
			hosts: [{name: `a[1-${hosts}]`, slots: 4, mem: 8}],
			jobs: [job(0, 2, 10, 100), job(0, 2, 50, 50), job(1, 4, 20, 20), job(11, 2, 60, 60)],
		}),
	);
	expect(rows.map(({start}) => start)).toEqual([0, 0, 50, 70]);
});

test('a promise that a limit on each host breaks does not call for round after round', async () => {
	const engine = new Engine(
		await load({
			policy: 'conservative',
			guarantee: true,
			placement: 'pack',
			hosts: [
				{name: 'a[1-2]', slots: 6, mem: 16},
				{name: 'b', slots: 2, mem: 8},
			],
			limits: [{per: 'host', hosts: 2}],
			jobs: [
				{runtime: 11, limit: 27, tasks: '2..4', request: 'order[-slots]'},
				{runtime: 17, limit: 30, tasks: 1},
				{runtime: 12, limit: 18, tasks: 3, request: 'order[slots]'},
				{runtime: 8, limit: 30, tasks: 2, exclusive: true},
				{submit: 4, runtime: 17, limit: 29, tasks: '1..5', request: 'order[mem] span[ptile=2]'},
			],
		}),
	);
	engine.run(100);
	expect(engine.isComplete).toBe(true);
});
