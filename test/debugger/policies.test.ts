import {readFileSync, writeFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {verify} from '../../source/analysis/verify/verify.js';
import {finish} from '../../source/base/work.js';
import {inSlices} from '../../source/debugger/in-slices.js';
import {plainText} from '../../source/debugger/log-text.js';
import {HostState} from '../../source/debugger/views/host-state.js';
import {planView} from '../../source/debugger/views/plan.js';
import {Viewer} from '../../source/debugger/views/viewer.js';
import {loadWorkload} from '../../source/workload/load.js';
import {logLines, scenarioDriver} from '../support/scenario-driver.js';

const {open, path} = scenarioDriver();

const preempting = mode => `
hosts: [{name: a, slots: 8}]
queues: [{name: urgent, priority: 50, preempts: [normal]}, {name: normal, priority: 30, preemptMode: ${mode}}]
jobs:
  - {id: 1, queue: normal, tasks: 4, runtime: 1000}
  - {id: 2, submit: 10, queue: normal, tasks: 4, runtime: 1000}
  - {id: 3, submit: 100, queue: urgent, tasks: 3, runtime: 50}
`;
const limited = `
hosts: [{name: "n[1-2]", slots: 8}]
limits: [{name: per-user, per: user, slots: 6}, {name: short, per: job, time: 1h, users: [cy]}]
jobs:
  - {id: 1, user: ada, tasks: 4, runtime: 100}
  - {id: 2, user: ada, tasks: 4, runtime: 100, array: 1-2}
  - {id: 3, user: bo, tasks: 2, runtime: 100}
`;
const windowed = `
policy: easy
hosts: [{name: "n[1-2]", slots: 4}]
maintenance: [{name: disks, from: 100, to: 200}, {from: 900, to: 1000, hosts: n2, users: [bo]}]
jobs: [{id: 1, user: ada, tasks: 4, runtime: 150, limit: 150}]
`;

function viewerOf(debug) {
	const viewer = new Viewer(debug);
	viewer.show({pending: 9, rounds: 20});
	return viewer;
}

test.each(['requeue', 'cancel', 'suspend'])('a preemption by %s is told, stopped at and verified', async mode => {
	const {say, debug} = await open(preempting(mode));
	expect(logLines(say('step 2', 'step'))).toEqual(
		expect.arrayContaining([`3 PREEMPT 2 for 3 ${mode}`, '3 DISPATCH 3 a:3']),
	);
	expect(
		viewerOf(debug)
			.views('paused')
			.rounds.rows.map(row => plainText(row.line)),
	).toContain(`PREEMPT 2  for 3  ${mode}`);
	for (const job of ['', '2', '3'])
		expect(say('goto 0', 'delete', `break preempt ${job}`, 'continue')).toMatch(
			/dispatch 1 {2}preempt 1.*stopped at round 3 /s,
		);
	expect(say('goto 0', 'delete', 'break preempt 1', 'continue')).not.toContain('stopped');
	say(`save ${path(`${mode}.replay`)}`);
	expect(verify(await loadWorkload({path: path(`${mode}.replay`)})).mismatches).toBe(0);
});

test('a tampered victim is one mismatch', async () => {
	const file = path('tampered.replay');
	(await open(preempting('requeue'))).say('continue', `save ${file}`);
	writeFileSync(file, readFileSync(file, 'utf8').replace('"victims":["2"]', '"victims":["1"]'));
	expect(verify(await loadWorkload({path: file}))).toMatchObject({
		mismatches: 1,
		first: {kind: 'PREEMPT', job: '3', recorded: 'PREEMPT 1', computed: 'PREEMPT 2'},
	});
});

test('a suspended job reads as one, until it resumes', async () => {
	const {say, debug} = await open(preempting('suspend'));
	expect(say('until 120', 'info jobs')).toMatch(/^2 +SUSPENDED +normal +4 .*2 running, 1 suspended/ms);
	const report = say('info job 2');
	expect(report).toMatch(/State: SUSPENDED.*Preempted: suspended at \S+ for job 3\n/s);
	expect(say('info host a')).toContain('4 tasks suspended since');
	expect(viewerOf(debug).views('paused').hosts).toMatchObject({running: 2, suspended: 1});
	expect(say('step')).toContain('RESUME 2  a:4');
	expect(say('continue', 'info launch 2')).toMatch(
		/start 4 tasks\n.*suspend 4 tasks\n.*resume 4 tasks\n.*end 4 tasks: DONE$/,
	);
	expect(say('goto 120', 'info job 2')).toBe(report);
});

test('a requeued job keeps its past, and only its past', async () => {
	const {say} = await open(preempting('requeue'));
	expect(say('goto 100', 'info launch 2')).toContain('end 4 tasks: REQUEUED');
	expect(say('continue', 'info job 2')).toMatch(/Preempted: requeued at \S+ for job 3\n/);
	expect(say('goto 50', 'info job 2')).not.toContain('Preempted');
});

test('limits are listed, named in the queue and blamed for idle slots', async () => {
	const {say, debug} = await open(limited);
	const table = say('step', 'info limits');
	expect(logLines(table)).toEqual([
		'LIMIT HOLDER USE CAP STOPPING',
		'per-user ada 4 6 slots 2',
		'per-user bo 2 6 slots 0',
		'short - - 1h 0',
	]);
	expect(logLines(say('info idle'))[1]).toMatch(/^at a limit 10 .*: 2\[1\] \(ada\)$/);
	const views = viewerOf(debug).views('paused');
	expect(views.pending.table.rows).toMatchObject([{reason: 'LIMIT per-user'}]);
	expect(say('continue', 'goto 0', 'info limits')).toBe(table);
});

test('a higher limit is tried from the beginning', async () => {
	const {say, debug} = await open(
		limited
			.replace('tasks: 4, runtime: 100, array: 1-2', 'submit: 10, tasks: 6, runtime: 100')
			.replace('tasks: 4', 'tasks: 6'),
	);
	say('until 20');
	expect(finish(viewerOf(debug).trySuggestion(0))).toMatch(/^With limits.per-user.slots=12, 2 waits 0s, not 1m/);
	expect(debug.engine.workload.interventions).toMatchObject([{round: 0, events: 0}]);
});

test('windows are listed, drawn and blamed for idle slots', async () => {
	const {say, debug} = await open(windowed);
	expect(say('step', 'info reservations')).toMatch(/^1 +ada .*^disks \(maintenance\) .* all\nreserved for bo .* n2$/ms);
	expect(logLines(say('info idle'))[1]).toMatch(/^maintenance 8 .*1 \(ada\)$/);
	const look = () => viewerOf(debug).views('paused');
	expect(planView(debug.timeline, {}).windows).toMatchObject([{label: 'disks', slots: 8, from: 100, until: 200}]);
	expect([...look().hosts.states]).not.toContain(HostState.InWindow);
	say('until 150');
	expect([...look().hosts.states]).toEqual([HostState.InWindow, HostState.InWindow]);
});

test('info job and conditions know what a job asks of the policies', async () => {
	const {say} = await open(`
hosts: [{name: "n[1-2]", slots: 4}]
qos: [{name: high, priority: 5}]
jobs:
  - {id: 1, runtime: 10}
  - {id: 2, array: "1-4%2", qos: high, depends: done(1), begin: 60, exclusive: true, hosts: 1..2, tasks: 2, runtime: 10}
`);
	expect(logLines(say('step', 'info job 2[1]'))).toEqual(
		expect.arrayContaining([
			'QOS: high',
			'Host count: 1..2',
			'Exclusive: yes',
			'Depends: done(1)',
			'Throttle: 2 elements at a time',
			'Begin: 00:01:00',
		]),
	);
	expect(say('break dispatch if qos == high', 'continue')).toContain('for job 2[1]');
});

test('inSlices work yields by the clock, and cleans up when it is given up', () => {
	let [steps, isClean] = [0, false];
	const work = inSlices(
		(function* () {
			try {
				for (; ; steps++) yield;
			} finally {
				isClean = true;
			}
		})(),
	);
	for (let slice = 0; slice < 5; slice++) work.next();
	work.return();
	expect(steps).toBeGreaterThan(5);
	expect(isClean).toBe(true);
});
