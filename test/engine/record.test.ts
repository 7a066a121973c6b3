import {expect, test} from 'vitest';
import {Engine} from '../../source/engine/engine.js';
import {load, run} from '../../source/library/index.js';
import {loadWorkload} from '../../source/workload/load.js';
import {xceSim} from '../support/program.js';
import {debugged} from '../support/recording.js';
import {replay} from '../support/replay.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const at = hour => (hour === undefined ? 'Unknown' : `2025-01-06T${String(hour).padStart(2, '0')}:00:00`);
const hourOf = time => (time - Date.UTC(2025, 0, 6) / 1000) / 3600;
const row = ({
	id,
	cpus = 4,
	submit = 0,
	eligible = submit,
	start,
	end,
	nodes = 'None assigned',
	state = 'COMPLETED',
	reason = 'None',
}) => [id, 'ada', cpus, at(submit), at(eligible), at(start), at(end), '20:00:00', nodes, state, reason].join('|');
const dump = rows =>
	write(
		'jobs.txt',
		['JobID|User|ReqCPUS|Submit|Eligible|Start|End|Timelimit|NodeList|State|Reason', ...rows.map(row), ''].join('\n'),
	);
const cluster = write('cluster.yaml', 'hosts: [{name: "n[1-2]", slots: 4}]');
const json = (...args) => JSON.parse(xceSim([...args, '--cluster', cluster, '--json']).stdout);

test('a node list is split evenly, within what each host has free', () => {
	const log = dump([
		{id: 1, cpus: 3, start: 0, end: 2, nodes: 'n2'},
		{id: 2, cpus: 4, start: 1, end: 2, nodes: 'n[1-2]'},
	]);
	expect(xceSim(['run', log, '--cluster', cluster, '--jobs', '-']).stdout).toMatch(/n2:3,DONE\n.*"n1:3 n2:1",DONE/);
});

test("the log's own reason labels the time before a job was eligible, and is quoted beside UNEXPLAINED", () => {
	const log = dump([{id: 1, eligible: 2, start: 3, end: 4, nodes: 'n1', reason: 'Dependency'}]);
	const {timeline, sentence} = json('why', log, '1', '--at', '2025-01-06 02:30');
	expect(timeline.map(({from, to, reason}) => [hourOf(from), hourOf(to), reason])).toEqual([
		[0, 2, 'DEPENDENCY'],
		[2, 3, 'UNEXPLAINED'],
	]);
	expect(sentence).toContain('"Dependency"');
});

test('a job that never ran pends until it is cancelled, and a simulation leaves it out', () => {
	const log = dump([
		{id: 1, start: 0, end: 5, nodes: 'n1'},
		{id: 2, end: 3, state: 'CANCELLED'},
	]);
	expect(hourOf(json('why', log, '2').timeline.at(-1).to)).toBe(3);
	expect(json('run', log, '--policy', 'easy')).toMatchObject({jobs: 1, skipped: {'never started': 1}});
});

test('a simulation follows the record until its window opens, and reports how far it is from the record after', () => {
	const log = dump([
		{id: 1, start: 1, end: 6, nodes: 'n2'},
		{id: 2, submit: 3, start: 5, end: 6, nodes: 'n1'},
	]);
	const options = ['--policy', 'easy', '--from', '2025-01-06 02:00'];
	expect(hourOf(json('why', log, '1', ...options).start)).toBe(1);
	expect(json('run', log, ...options)).toMatchObject({
		policy: 'easy',
		meanWait: 0,
		record: {jobs: 1, meanWait: 7200, meanStartError: 7200},
	});
});

test('a host that sits idle for hours while a job that fits it waits is possibly down', async () => {
	const busy = [0, 1, 2, 3].map(hour => ({id: hour + 1, start: hour, end: hour + 1, nodes: 'n1'}));
	const log = dump([...busy, {id: 9, start: 4, end: 5, nodes: 'n1'}]);
	expect(json('run', log).possiblyDown.hosts.map(({host}) => host)).toEqual(['n2']);
	expect(run(await load(log, {cluster})).summary()).toEqual(json('run', log));
});

test.each([
	['record', [], 'round 4 · 2027-01-02 10:33:22'],
	['branch', ['step 3', 'set policy=easy', 'step 2'], 'round 10 · 2027-01-02 10:33:39'],
])(
	'a version 1 snapshot of a %s opens where it was saved, and ends as the original does',
	async (name, more, place) => {
		const snapshot = await loadWorkload({path: `fixtures/version-1-${name}.replay`});
		expect(debugged(snapshot).debug.place).toBe(`at ${place}`);
		const log = await loadWorkload({path: 'fixtures/slurm/mixed/sacct-x-by-id.txt'});
		// The snapshot keeps the jobs as its release read them.
		const {workload} = debugged({...log, jobs: snapshot.jobs}, 'step 4', ...more).debug.engine;
		expect(replay(snapshot).rows).toEqual(replay(workload).rows);
	},
);

test('an engine that holds rounds without getting anywhere stops with an error', async () => {
	const engine = new Engine(await loadWorkload({path: dump([{id: 1, start: 0, end: 2, nodes: 'n1'}])}));
	engine.state.control.nextDue = now => now;
	expect(() => engine.run(10_000)).toThrow('the replay is stuck');
});

test('the summary gives a job that never started the reason that why ends on', () => {
	const queue = 'fixtures/slurm/mixed/snapshots/t030/squeue.json';
	const answer = (...args) => JSON.parse(xceSim([...args, '--json']).stdout);
	const {stillPending} = answer('run', queue);
	expect(stillPending).toMatchObject({DEPENDENCY: {jobs: '10 11 12'}, HELD: {jobs: '14'}});
	for (const [reason, {jobs}] of Object.entries(stillPending)) {
		const [first] = jobs.split(' ');
		expect(answer('why', queue, first).timeline.at(-1).reason, first).toBe(reason);
	}
});
