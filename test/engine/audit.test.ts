import {describe, expect, test} from 'vitest';
import {verify} from '../../source/analysis/verify/verify.js';
import {Engine} from '../../source/engine/engine.js';
import {audit} from '../support/audit/audit.js';
import {forEvery} from '../support/fuzz.js';
import {recordingOf} from '../support/recording.js';
import {replay} from '../support/replay.js';
import {scenarioDriver} from '../support/scenario-driver.js';
import {scenarioText} from '../support/site-text.js';
import {everyFeature, sitesWith} from '../support/sites.js';
import {anySite, slurmSitesWith} from '../support/slurm-sites.js';

const search = {seed: Number(process.env.XCE_SIM_SEED ?? 1), numRuns: Number(process.env.XCE_SIM_RUNS ?? 150)};
const slow = {timeout: 600_000};
const {load} = scenarioDriver();
const under = (policy, sites) => sites.map(site => ({...site, reservations: undefined, ...policy}));
const sites = sitesWith(everyFeature);
/** A promise or a pass that falls due between intervals holds a round, and a recording does not show who only resumes in it. */
const withVisibleRounds = site =>
	(site.guarantee || site.scheduler) && [...site.queues, ...site.qos].some(({preemptMode}) => preemptMode === 'suspend')
		? {...site, interval: undefined}
		: site;

async function forAll(arbitrary, check) {
	const checkLoaded = async site => check(site, await load(scenarioText(site)));
	await forEvery(arbitrary, checkLoaded, search, site => `on:\n${scenarioText(site)}`);
}

test.each([
	['any policy', sites.map(withVisibleRounds)],
	["Slurm's scheduler", slurmSitesWith(everyFeature).map(withVisibleRounds)],
	['first-fit, which leaves no job pending that could run', under({policy: 'first-fit'}, sites)],
])('no rule is broken under %s', slow, async (_, arbitrary) => {
	const reached = new Set();
	await forAll(arbitrary, (site, workload) => {
		const {faults, jobs, seen} = audit(site, recordingOf(workload));
		expect(faults.join('\n')).toBe('');
		const ended = replay(workload).rows.filter(({state, start}) => start !== undefined && state !== 'RUN');
		expect(ended.map(row => `${row.job_id} ${row.start}..${row.end}`)).toEqual(
			jobs.filter(({end}) => end !== undefined).map(job => `${job.name} ${job.start}..${job.end}`),
		);
		for (const sight of seen) reached.add(sight);
	});
	const reasons = [
		'HELD',
		'BEGIN_TIME',
		'DEPENDENCY',
		'DEPENDENCY_NEVER',
		'ARRAY_THROTTLE',
		'LIMIT',
		'HOST_UNAVAILABLE',
	];
	expect([...reasons, 'requeue', 'cancel', 'suspend', 'resume'].filter(sight => !reached.has(sight))).toEqual([]);
});

test('a recording of any site verifies', slow, () =>
	forAll(anySite, async (_, workload) => expect(verify(await load(recordingOf(workload)), true).first).toBeUndefined()),
);

test('under guarantee, no job starts later than it was first promised', slow, async () => {
	// Lost hosts, holds and preemption take away what was promised; a limit or a throttle may stop the job itself.
	const features = everyFeature.filter(
		feature => !['events', 'preemption', 'qosPreemption', 'limits', 'slurmRules'].includes(feature),
	);
	let promised = 0;
	await forAll(under({policy: 'conservative', guarantee: true}, sitesWith(features)), (site, workload) => {
		const engine = new Engine(workload);
		const first = new Map();
		while (!engine.isComplete) {
			engine.run(engine.round + 1);
			for (const [job, {from}] of engine.state.control.promises.byJob) if (!first.has(job)) first.set(job, from);
		}
		const {jobs} = audit(site, recordingOf(workload));
		const mayLapse = ({throttle, depends}) => throttle || depends?.conditions.some(({isNegated}) => isNegated);
		const late = [...first].filter(([job, from]) => !mayLapse(jobs[job]) && !(jobs[job].start <= from));
		expect(late.map(([job, from]) => `${jobs[job].name} was promised ${from}, not ${jobs[job].start}`).join()).toBe('');
		promised += first.size;
	});
	expect(promised).toBeGreaterThan(100);
});

test('an exclusive job waits out a reservation that never ends', async () => {
	const jobs = [{tasks: 4, limit: 10}, {tasks: 2}, {exclusive: true, limit: 20}].map(job => ({...job, runtime: 10}));
	const workload = await load({policy: 'conservative', hosts: [{name: 'a', slots: 4}], jobs});
	expect(recordingOf(workload)).toContain('"end":true');
	expect(replay(workload).rows.map(({start}) => start)).toEqual([0, 10, 20]);
});

test.each([
	['for the job', 'licence=1'],
	['for each task', 'licence=1/task'],
])('a limit on each host counts a licence %s where it is used', async (_, usage) => {
	const {rows} = replay(
		await load({
			hosts: [{name: 'a[1-2]', slots: 4}],
			shared: {licence: 3},
			limits: [{per: 'host', licence: 1}],
			jobs: [{array: '1-3', runtime: 10, request: `rusage[${usage}]`}],
		}),
	);
	expect(rows.map(row => row.hosts)).toEqual(['a1:1', 'a2:1', 'a1:1']);
	expect(rows.map(({start}) => start)).toEqual([0, 0, 10]);
});

test('a job that had its turn before a preemption stopped the walk keeps the reason of that turn', async () => {
	const workload = await load({
		policy: 'conservative',
		guarantee: true,
		hosts: [{name: 'a', slots: 4}],
		queues: [{name: 'high', priority: 3, preempts: 'low'}, {name: 'middle', priority: 2}, {name: 'low'}],
		jobs: [
			{queue: 'low', tasks: 4, runtime: 50, limit: 50},
			{queue: 'low', submit: 1, tasks: 4, runtime: 50, limit: 50},
			{queue: 'high', submit: 5, runtime: 10, limit: 10},
			{queue: 'middle', submit: 5, tasks: 3, runtime: 100, limit: 100},
		],
	});
	expect(recordingOf(workload)).toMatch(/"PREEMPT".*"jobs":\["4"\],"reason":"RESERVED"/);
	expect(verify(await load(recordingOf(workload)), true).first).toBeUndefined();
});

test('a job that backfill skipped, and that a preemption then left room for, waits by priority', async () => {
	const workload = await load({
		policy: 'easy',
		order: '-submit',
		backfillOrder: 'tasks',
		hosts: [
			{name: 'a', slots: 3, mem: 4},
			{name: 'b', slots: 1, mem: 1},
		],
		queues: [{name: 'high', preempts: 'low'}, {name: 'low'}],
		jobs: [
			{queue: 'low', tasks: 3, runtime: 50, limit: 50},
			{queue: 'low', submit: 1, tasks: 4, runtime: 10, limit: 10},
			{queue: 'low', submit: 2, request: 'rusage[mem=2]', runtime: 10, limit: 10},
			{queue: 'high', submit: 3, tasks: 2, runtime: 10, limit: 10},
		],
	});
	expect(recordingOf(workload)).toMatch(/"PREEMPT".*"jobs":\["3"\],"reason":"PRIORITY"/);
	expect(verify(await load(recordingOf(workload)), true).first).toBeUndefined();
});

describe('the checker', () => {
	const job = (id, more) => ({
		id,
		submit: 0,
		runtime: 10,
		min: 1,
		max: 1,
		usage: [],
		queue: 'low',
		user: 'ada',
		...more,
	});
	const site = (second, more) => ({
		...{policy: 'first-fit', hosts: [{name: 'a1', slots: 2}], shared: {}, events: []},
		queues: [{name: 'high', preempts: ['low']}, {name: 'low'}],
		jobs: [job(1), job(2, second)],
		...more,
	});
	const start = (id, tasks = 1) => ({kind: 'DISPATCH', job: `${id}`, hosts: `a1:${tasks}`});
	const both = [start(1), start(2)];
	const preemption = {kind: 'PREEMPT', job: '2', victims: ['1']};

	test.each([
		['3 of 2 slots', site({max: 2}), [start(1), start(2, 2)]],
		['over a cap of 1', site({}, {limits: [{per: 'user', jobs: 1}]}), both],
		['exclusive', site({exclusive: true}), both],
		['held', site({hold: true}), both],
		['begins at 5', site({begin: 5}), both],
		['dependency', site({depends: {operator: '&&', conditions: [{kind: 'done', id: 1}]}}), both],
		['window', site({}, {maintenance: [{from: 50, to: 60}]}), both],
		['did not need to preempt', site({queue: 'high'}), [start(1), preemption, start(2)]],
		['could run', site(), [start(1)]],
	])('finds a recording at fault: %s', (fault, scenario, decisions) =>
		expect(audit(scenario, JSON.stringify({round: 1, at: 0, decisions})).faults.join()).toContain(fault),
	);
});
