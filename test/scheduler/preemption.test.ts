import {describe, expect, test} from 'vitest';
import {Engine} from '../../source/engine/engine.js';
import {replay} from '../support/replay.js';
import {scenarioDriver} from '../support/scenario-driver.js';

const {load, open} = scenarioDriver();
const job = (qos, submit, more = {}) => ({qos, submit, runtime: 1000, limit: 1000, ...more});
const site = (jobs, {low = {}, high = {}, ...more} = {}) => ({
	hosts: [{name: 'n[1-3]', slots: 1}],
	qos: [
		{name: 'scavenge', priority: 1, preemptMode: 'cancel'},
		{name: 'low', priority: 10, ...low},
		{name: 'high', priority: 100, preempts: ['low', 'scavenge'], ...high},
	],
	jobs,
	...more,
});
const slurm = (parameters = {}) => ({policy: 'site', scheduler: {policy: 'slurm', parameters}});
const oneHost = {hosts: [{name: 'n', slots: 1}]};
const rowsOf = async scenario => replay(await load(scenario)).rows;
const startsOf = async scenario => (await rowsOf(scenario)).map(({start}) => start);

async function victimsOf(scenario) {
	const victims = [];
	replay(await load(scenario), {round: (_, evictions) => victims.push(...evictions.map(({run}) => run.job + 1))});
	return victims.sort();
}

describe('a QOS', () => {
	test('preempts the lowest first, each in its own mode, and no other', async () => {
		const brief = {runtime: 50};
		const jobs = [job(undefined, 0), job('scavenge', 1), job('low', 2), ...[10, 20].map(at => job('high', at, brief))];
		const rows = await rowsOf(site(jobs, {policy: 'first-fit'}));
		expect(rows.map(({state, start}) => `${state} ${start}`)).toEqual([
			'DONE 0',
			'CANCELLED 1',
			'DONE 60',
			'DONE 10',
			'DONE 20',
		]);
	});

	test('waits out the exempt time of its victim, with no event to mark it', async () => {
		const jobs = [job('low', 0), job('high', 10, {runtime: 5})];
		expect(await startsOf(site(jobs, {...oneHost, low: {preemptExemptTime: 300}}))).toEqual([305, 300]);
	});

	test('that names itself preempts only jobs of lower priority', async () => {
		const jobs = [5, 5, 6].map((priority, index) => job('high', index, {priority}));
		const starts = await startsOf(site(jobs, {...oneHost, high: {preempts: ['high']}}));
		expect(starts).toEqual([1002, 2002, 2]);
	});
});

test('a job that may not be requeued is cancelled by preemption, and fails with its host', async () => {
	const fragile = job('low', 0, {noRequeue: true});
	const [preempted] = await rowsOf(site([fragile, job('high', 10)], oneHost));
	const [failed] = await rowsOf(site([fragile], {events: [{at: 7, fail: 'n1'}]}));
	expect([preempted, failed]).toMatchObject([
		{state: 'CANCELLED', end: 10},
		{state: 'FAILED', end: 7},
	]);
});

describe("under Slurm's scheduler", () => {
	const narrowAndWide = [job('low', 0), job('low', 100, {tasks: 2})];

	test.each([
		['the job with the fewest hosts goes first', {}, [1]],
		['or with preempt_youngest_first, the latest', {preempt_youngest_first: true}, [2]],
	])('%s', async (_, parameters, victims) => {
		expect(await victimsOf(site([...narrowAndWide, job('high', 200)], slurm(parameters)))).toEqual(victims);
	});

	test('a job that is too small to help is spared', async () => {
		expect(await victimsOf(site([...narrowAndWide, job('high', 200, {tasks: 2})], slurm()))).toEqual([2]);
	});

	const requeuing = site([job('low', 0), job('high', 100, {runtime: 5})], {...oneHost, ...slurm()});

	test('a requeued job says so, and is ineligible for 121 seconds', async () => {
		const {say} = await open(requeuing);
		// The main pass starts the preemptor at 101.
		expect(say('goto 00:03:00', 'why 1')).toMatch(/requeued, and may not begin again before 00:03:42/);
	});

	test('that delay outlasts a checkpoint', async () => {
		const engine = new Engine(await load(requeuing));
		const starts = [];
		engine.observe({round: runs => starts.push(...runs.map(({start}) => start))});
		while (!engine.isComplete) {
			engine.run(engine.round + 1);
			engine.restore(engine.save());
		}
		expect(starts.slice(1)).toEqual((await startsOf(requeuing)).toReversed());
		expect(starts[2]).toBeGreaterThanOrEqual(starts[1] + 121);
	});
});
