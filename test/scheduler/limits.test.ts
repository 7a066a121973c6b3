import {describe, expect, test} from 'vitest';
import {replay} from '../support/replay.js';
import {scenarioDriver} from '../support/scenario-driver.js';

const {load, open} = scenarioDriver();
const job = more => ({user: 'ada', runtime: 1000, limit: 1000, ...more});
const site = (jobs, more) => ({policy: 'first-fit', hosts: [{name: 'n[1-3]', slots: 4}], jobs: jobs.map(job), ...more});
const rowsOf = async scenario => replay(await load(scenario)).rows;
const startsOf = async scenario => (await rowsOf(scenario)).map(({start}) => start);
const placesOf = async scenario => (await rowsOf(scenario)).map(({start, hosts}) => `${hosts} at ${start}`);
const why = async (scenario, time, id) => (await open(scenario)).say(`goto ${time}`, `why ${id}`).replace(/\s+/g, ' ');

describe('limits', () => {
	test('in a group, the lowest rank decides each resource, even if a later one is stricter', async () => {
		const limits = [
			{per: 'user', jobs: 3, group: 'slurm', rank: 0},
			{per: 'user', jobs: 1, slots: 4, group: 'slurm', rank: 1},
		];
		expect(await startsOf(site([{tasks: 2}, {tasks: 2}, {}], {limits}))).toEqual([0, 0, 1000]);
	});

	test("billing is by the weights of each job's own queue", async () => {
		const scenario = site([{queue: 'dear', tasks: 2}, {queue: 'dear'}, {queue: 'cheap', tasks: 2}], {
			queues: [{name: 'dear', billing: {slots: 4}}, {name: 'cheap'}],
			limits: [{per: 'user', billing: 10}],
		});
		expect(await startsOf(scenario)).toEqual([0, 1000, 0]);
		expect(await why(scenario, '00:01:00', 2)).toMatch(
			/10 billing units; with \d+ billing units in use.* 4 billing units more/,
		);
	});

	test('a shared host counts once, and a job goes to it although an earlier host has room', async () => {
		const jobs = [{user: 'bo', tasks: 4, runtime: 5}, {tasks: 2}, {submit: 10, tasks: 2}, {submit: 20}];
		const limits = [{per: 'user', hosts: 1, distinctHosts: true}];
		expect(await placesOf(site(jobs, {limits}))).toEqual(['n1:4 at 0', 'n2:2 at 0', 'n2:2 at 10', 'n2:1 at 1000']);
	});

	test('minutes left fall every five minutes, and a job is tried again then', async () => {
		// 2 × 60 + 60 is over 150 until the first has 45 minutes left.
		const hour = {runtime: 3600, limit: 3600};
		const scenario = site([{...hour, tasks: 2}, hour], {limits: [{per: 'user', runMinutes: {slots: 150}}]});
		expect(await startsOf(scenario)).toEqual([0, 900]);
		expect(await why(scenario, '00:06:00', 2)).toMatch(/150 slot-minutes; with 110 slot-minutes in use/);
	});

	test('billing cannot be capped for each host', async () => {
		await expect(load(site([{}], {limits: [{per: 'host', billing: 1}]}))).rejects.toThrow(/for each host/);
	});
});

describe('an advance reservation', () => {
	const course = entry => ({maintenance: [{name: 'course', from: 100, to: 500, hosts: 'n1', users: ['ada'], entry}]});
	const named = {reservation: 'course', tasks: 4};

	test.each([
		['named', ['n1:4 at 100', 'n2:4 at 0']],
		['flex', ['n1:4 at 0', 'n2:4 at 0']],
	])('with %s entry takes the job that names it, past its end', async (entry, places) => {
		expect(await placesOf(site([named, {tasks: 4}], course(entry)))).toEqual(places);
	});

	test.each([
		['named', 'n2:1 at 0'],
		['flex', 'n2:1 at 0'],
		['magnetic', 'n1:1 at 0'],
	])("with %s entry, its owner's other job gets %s", async (entry, place) => {
		expect(await placesOf(site([{}], course(entry)))).toEqual([place]);
	});

	test('says when it begins, and that it is over', async () => {
		const scenario = site([named, named], course('named'));
		expect(await startsOf(scenario)).toEqual([100, undefined]);
		expect(await why(scenario, '00:00:50', 2)).toContain('reservation course, which begins at 00:01:40');
		expect(await why(scenario, '00:10:00', 2)).toContain('reservation course, which ended at 00:08:20');
	});
});

test('an exclusive user shares hosts with nobody else, whoever comes first', async () => {
	const own = {exclusiveUser: true};
	const jobs = [{user: 'bo'}, own, {user: 'bo', tasks: 4}, {}, {user: 'cy', ...own}];
	const scenario = site(jobs, {policy: 'easy'});
	expect(await placesOf(scenario)).toEqual(['n1:1 at 0', 'n2:1 at 0', 'n3:4 at 0', 'n1:1 at 0', 'n1:1 at 1000']);
	expect(await why(scenario, '00:01:00', 5)).toContain('3 in use by another user');
});
