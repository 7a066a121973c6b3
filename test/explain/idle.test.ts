import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {HostState} from '../../source/debugger/views/host-state.js';
import {hostsView} from '../../source/debugger/views/hosts.js';
import {planView} from '../../source/debugger/views/plan.js';
import {divideIdle} from '../../source/explain/idle.js';
import {lastRoundPlan} from '../../source/explain/reservations.js';
import {seeded} from '../support/fuzz.js';
import {drive, logLines, scenarioDriver} from '../support/scenario-driver.js';
import {scenarioText} from '../support/site-text.js';
import {allFeatures, sitesWith} from '../support/sites.js';
import {slurmSitesWith} from '../support/slurm-sites.js';

const {open, load} = scenarioDriver();

// Each GPU host is idle for another cause. Job 4 reserves g2; job 5 needs all of g3's GPUs.
const scenario = policy => `
policy: ${policy}
hosts: [{name: "g[1-5]", slots: 4, resources: {gpu: 4}}]
shared: {matlab: 3}
events: [{at: 0, close: g5}]
jobs:
  - {id: 1, tasks: 4, request: "select[hname==g1] rusage[gpu=1]", runtime: 300, limit: 300}
  - {id: 2, request: "select[hname==g2] rusage[gpu=2]", runtime: 100, limit: 100}
  - {id: 3, request: "select[hname==g3] rusage[gpu=3:matlab=2]", runtime: 200, limit: 200}
  - {id: 4, user: bo, request: "select[hname==g2] rusage[gpu=4]", runtime: 50, limit: 50}
  - {id: 5, user: cy, request: "select[hname==g3] rusage[gpu=4:matlab=1]", runtime: 50, limit: 50}
  - {id: 6, submit: 5, runtime: 50, limit: 50}
`;

test('info idle gives each cause its units, hosts and jobs', async () => {
	const {say} = await open(scenario('easy'));
	expect(logLines(say('step', 'info idle gpu'))).toEqual([
		'14 of 20 GPUs idle, with 2 jobs pending',
		'closed 4 g5 on closed or failed hosts',
		'reserved 2 g2 kept for a reservation: 4 (bo)',
		'stranded 3 g1 of no use without another resource that has run out',
		'too few together 1 g3 wanted by jobs that need more at once: 5 (cy)',
		'not wanted 4 g4 no job that could start asks for them there',
	]);
	expect(logLines(say('info idle matlab'))[1]).toMatch(/^stranded 1 .*5 \(cy\)/);
	expect(() => say('info idle gpus')).toThrow('did you mean "gpu"');
});

test('under fcfs, room that a job behind the first could use is out of turn', async () => {
	const {say} = await open(scenario('fcfs'));
	expect(logLines(say('step 2', 'info idle'))).toContainEqual(expect.stringMatching(/^out of turn 10 g\[2-4\] .*: 6$/));
	expect(say('info reservations')).toBe('no reservations: fcfs makes none');
});

test('reservations that no decision needed are listed and planned', async () => {
	const {say, debug} = await open(scenario('conservative'));
	expect(logLines(say('step', 'info reservations')).slice(1)).toEqual([
		'4 bo 1 00:01:40 1m 40s 00:02:30 g2:1',
		'5 cy 1 00:03:20 3m 20s 00:04:10 g3:1',
	]);
	const {slots, running, reserved} = planView(debug.timeline, {job: 4});
	expect({slots, ends: running.map(({until}) => until)}).toEqual({slots: 16, ends: [300, 200, 100]});
	expect(reserved[1]).toEqual({label: '5 (cy)', slots: 1, from: 200, until: 250, isSelected: true});
});

test("the hosts view tells the states apart, and marks a job's hosts", async () => {
	const {say, debug} = await open(scenario('easy'));
	say('step');
	const {states, marks, cursor} = hostsView(debug.timeline, {job: 3, host: 0});
	expect([...states].map(state => HostState[state])).toEqual(['Stranded', 'Held', 'Busy', 'Idle', 'Closed']);
	expect(marks).toEqual({lead: 'job 4 could use', where: 'g2', hosts: Uint8Array.of(0, 1, 0, 0, 0)});
	expect(cursor).toEqual({host: 0, name: 'g1', use: '1 job  slots 4/4  gpu 1/4'});
	expect(hostsView(debug.timeline, {job: 2}).marks).toMatchObject({lead: 'job 3 runs on', where: 'g3'});
});

test('the causes add up to what is free, and every one occurs', {timeout: 120_000}, async () => {
	const seen = new Set();
	const sum = amounts => amounts.reduce((total, amount) => total + amount, 0);
	await fc.assert(
		fc.property(fc.oneof(sitesWith(allFeatures), slurmSitesWith(allFeatures)), async site => {
			const {say, debug} = drive(await load(scenarioText(site)));
			for (const move of ['step', 'step 2', 'next', 'step 3', 'step 3']) {
				say(move);
				const {state} = debug.engine;
				for (const pool of state.cluster.resources.declaredPools) {
					const shares = divideIdle(debug.engine, lastRoundPlan(debug.timeline), pool);
					expect(sum(shares.map(({amount}) => amount))).toBe(sum(pool.free));
					for (const {cause, amount} of shares) {
						expect(amount).toBeGreaterThanOrEqual(0);
						if (amount > 0) seen.add(cause);
						if (cause === 'closed' && !pool.shared)
							expect(amount).toBe(sum(pool.free.filter((_, host) => state.cluster.status[host])));
					}
				}
			}
		}),
		seeded(Number(process.env.XCE_SIM_RUNS ?? 60)),
	);
	expect([...seen].sort()).toEqual(['closed', 'not wanted', 'out of turn', 'reserved', 'stranded', 'too few together']);
});
