import {expect, test} from 'vitest';
import {replay} from '../support/replay.js';
import {scenarioDriver} from '../support/scenario-driver.js';
import {roundsOf} from '../support/verdicts.js';

const {load, open} = scenarioDriver();
const hosts = [{name: 'a', slots: 4}];
const job = (tasks, limit, rest) => ({tasks, limit, runtime: limit, ...rest});

async function verdictsOf(scenario, round = 1) {
	const workload = await load({hosts, ...scenario});
	const {verdicts} = roundsOf(workload, {watched: [...workload.jobs.id.keys()]}).rounds.get(round);
	return verdicts.map(line => line.replace(/^\d+: |,null|"|[[\]]/g, ''));
}

test.each([5, 31, 32, 33, 70])('a job is backfilled behind %i reservations', async count => {
	const waiting = Array.from({length: count}, (_, index) => job(4, 10 + index));
	const workload = await load({
		policy: 'easy',
		reservations: count + 1,
		hosts,
		jobs: [job(3, 10), ...waiting, job(1, 5)],
	});
	expect(replay(workload).rows.at(-1).start).toBe(0);
});

test('each turn gives its verdict, with the cause', async () => {
	const jobs = [job(3, 10), job(5, 10), job(4, 10), job(1, 20), job(1, 5)];
	const [first, neverFits, noRoom, delays, last] = await verdictsOf({policy: 'easy', jobs});
	expect([first, last]).toEqual(['starts on 0,1,3,0 over ', 'starts on 0,1,1,0 over ']);
	expect(neverFits).toMatch(/^skipped,NEVER_FITS.*asked:5.*available:4/);
	expect(noRoom).toMatch(/^noRoom,NO_RESOURCE.*resource:slots,asked:4.*available:1/);
	expect(delays).toBe('delays,RESERVED,2,10');
	expect((await verdictsOf({policy: 'fcfs', jobs})).slice(3)).toEqual(Array(2).fill('notReached,PRIORITY,2'));
});

test('of several reservations, a job delays the first in order that leaves it no room', async () => {
	const jobs = [job(2, 10), job(1, 30), job(4, 10), job(3, 10), job(1, 100)];
	expect((await verdictsOf({policy: 'conservative', jobs})).at(-1)).toBe('delays,RESERVED,2,30');
});

test('with an order of its own, a backfilled job has the reason of its turn in that order', async () => {
	const jobs = [job(2, 10), job(4, 10), job(2, 5), job(2, 20)];
	const verdicts = await verdictsOf({policy: 'easy', backfillOrder: 'limit', jobs});
	expect(verdicts.slice(2)).toEqual(['starts on 0,1,2,0 over ', 'delays,RESERVED,1,10']);
});

test('a standing promise ahead stops the round after a preemption', async () => {
	const {say} = await open({
		policy: 'conservative',
		guarantee: true,
		hosts,
		queues: [{name: 'high', priority: 2, preempts: 'low'}, {name: 'middle', priority: 1}, {name: 'low'}],
		jobs: [
			job(1, 50, {queue: 'middle'}),
			job(3, 50, {queue: 'low'}),
			job(4, 10, {queue: 'high', priority: 1, submit: 1}),
			job(1, 10, {queue: 'high', submit: 5, array: '1-2'}),
		],
	});
	expect(say('step 3', 'trace 4[2]')).toContain('not tried: the walk stopped at 4[1]');
});

test.each([40, undefined])('a far reservation is named before a near one made after it, at depth %s', async depth => {
	const jobs = [job(1, 50), job(2, 3), job(4, 10), job(3, 2), job(3, 1), job(1, 100)];
	expect((await verdictsOf({policy: 'conservative', reservations: depth, jobs})).at(-1)).toBe('delays,RESERVED,2,50');
});
