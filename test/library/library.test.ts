import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {load, Replay, run} from '../../source/library/index.js';
import {xceSim} from '../support/program.js';

const hosts = [{name: 'n[1-3]', slots: 4, resources: {gpu: 2}, attributes: {rack: 'a'}}];
const small = {
	hosts,
	jobs: [
		{id: 1, tasks: 12, runtime: 10},
		{id: 2, array: '1-2', submit: 5, runtime: 10},
	],
};

test('it gives what the commands print', async () => {
	const file = 'fixtures/cases/engine/four-policies.swf';
	const replay = run(await load(file, {policy: 'easy', set: {load: 2}}));
	const printed = (...args) => JSON.parse(xceSim([...args, '--policy', 'easy', '--load', '2', '--json']).stdout);
	expect(replay.summary()).toEqual(printed('run', file));
	expect(replay.explain(2)).toEqual(printed('why', file, '2'));
});

test('observers are told by name, and a replay stops where it is asked to', async () => {
	const told = [];
	const replay = new Replay(await load(small)).observe({
		event: ({type, jobs}) => told.push(`${type} ${jobs}`),
		ended: ({id, time, state}) => told.push(`${id} ${state} at ${time}`),
	});
	expect(
		replay
			.until(9)
			.jobs()
			.map(job => job.state),
	).toEqual(['RUN', 'PEND', 'PEND']);
	expect(replay.step().time).toBe(10);
	expect(told).toEqual(['JOB_PUSH 1', 'JOB_PUSH 2[1],2[2]', '1 DONE at 10', 'JOB_FINISH 1']);
	expect([replay.isComplete, replay.finish().isComplete]).toEqual([false, true]);
});

test('a host order sees plain hosts, and what is asked of them', async () => {
	const seen = [];
	const workload = await load({hosts, jobs: [{tasks: 3, request: 'rusage[gpu=1]', runtime: 1}]});
	run(workload, {hostOrder: (...given) => seen.push(given)});
	const amounts = {slots: 4, gpu: 2};
	expect(seen[0]).toEqual([
		{name: 'n1', total: amounts, free: amounts, attributes: {rack: 'a'}},
		{tasks: 3, needs: {gpu: 1}},
	]);
});

const someJobs = fc.array(
	fc.record({
		submit: fc.nat(30),
		runtime: fc.integer({min: 1, max: 20}),
		limit: fc.constantFrom(20, 40),
		tasks: fc.integer({min: 1, max: 6}),
		user: fc.constantFrom('ada', 'bo'),
		request: fc.constantFrom('', 'rusage[gpu=1]'),
	}),
	{minLength: 5, maxLength: 25},
);
const policies = fc.constantFrom('fcfs', 'first-fit', 'easy', 'conservative');
const property = check => fc.assert(fc.property(someJobs, policies, check), {seed: 1, numRuns: 60});

test('functions decide as the expressions that they mirror', () =>
	property(async (jobs, policy) => {
		const ordered = jobs.map(job => ({...job, request: `${job.request} order[-slots]`}));
		const written = await load({hosts, jobs: ordered, policy, order: 'wait / limit + fairshare'});
		const own = run(await load({hosts, jobs, policy}), {
			reads: ['wait', 'limit', 'fairshare'],
			priority: job => job.wait / job.limit + job.fairshare,
			hostOrder: host => -host.free.slots,
		});
		expect(own.jobs()).toEqual(run(written).jobs());
	}));

test('a function may tell apart jobs that are otherwise alike', () =>
	property(async (given, policy) => {
		const rank = id => (Number(id) * 7919) % 31;
		const jobs = given.map((job, index) => ({...job, id: index + 1}));
		const ranked = await load({hosts, jobs: jobs.map(job => ({...job, priority: rank(job.id)})), policy});
		const own = run(await load({hosts, jobs, policy}), {priority: job => rank(job.id)});
		expect(own.jobs()).toEqual(run(ranked).jobs());
	}));

test("one's own order outlasts a change of settings, and is the one explained", async () => {
	const jobs = [1, 2, 3].map(id => ({id, tasks: 12, runtime: 10}));
	const workload = await load({hosts, jobs, events: [{at: 5, set: {policy: 'easy'}}]});
	const replay = run(workload, {priority: job => Number(job.id)});
	expect(replay.jobs().map(job => job.start)).toEqual([20, 10, 0]);
	expect(replay.explain(1).start).toBe(20);
});

test.each([
	[() => load({hosts, jobs: [{runtme: 1}]}), /^unknown key "runtme"; did you mean "runtime"/],
	[() => load(small, {policy: 'esay'}), 'did you mean "easy"'],
	[async () => run(await load(small), {priorty: () => 1}), 'did you mean "priority"'],
	[async () => run(await load(small), {reads: ['limt'], priority: () => 1}), 'did you mean "limit"'],
	[async () => run(await load(small), {hostOrder: host => host.free.mem}), 'hostOrder must return a number'],
	[async () => run(await load(small)).explain(9), 'no job "9"'],
])('a slip is named (%#)', (call, message) => expect(call()).rejects.toThrow(message));
