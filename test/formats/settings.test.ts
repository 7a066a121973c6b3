import {expect, test} from 'vitest';
import {changeSettings} from '../../source/formats/scenario/settings.js';
import {profileOf} from '../../source/model/jobs.js';
import {loadWorkload} from '../../source/workload/load.js';
import {fuzz, soup} from '../support/fuzz.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const scenario = 'fixtures/every-key.yaml';
const log = 'fixtures/untidy.swf';
const {site} = await loadWorkload({path: scenario});

test.each([
	[['policy=fcfs'], {policy: 'fcfs', reservations: undefined}],
	[['reservations=3', 'policy=fcfs'], {policy: 'fcfs', reservations: 3}],
	[['interval='], {interval: undefined}],
	[['shared.matlab=3', 'shared.ansys=1'], {shared: {matlab: 3, ansys: 1}}],
	[['queues.urgent.priority=5'], {queues: [site.queues[0], {name: 'urgent', priority: 5}]}],
	[['hosts.1.mem=1G', 'hosts.gpu1.slots=8'], {hosts: [site.hosts[0], {...site.hosts[1], mem: 1024, slots: 8}]}],
	[['queues=[{name: q}]'], {queues: [{name: 'q', priority: 0}]}],
])('%j changes only its keys', (assignments, changed) => {
	const before = structuredClone(site);
	expect(changeSettings(site, assignments)).toStrictEqual(changed);
	expect(site).toEqual(before);
});

test.each([
	['policy', 'expected KEY=VALUE'],
	['queues.nromal.priority=1', 'did you mean "normal"'],
	['hosts.0.slot=1', 'did you mean "slots"'],
	['hosts.0.slots=many', 'slots must be a whole number'],
	['hosts.0.name=other', 'unknown host "node01"'],
	['__proto__.policy=easy', 'unknown key "__proto__"'],
])('%s is refused', (assignment, cause) => expect(() => changeSettings(site, [assignment])).toThrow(cause));

test('any assignment leaves hosts with slots, or is refused', () => {
	const paths = ['hosts.', 'hosts.0.', 'queues.', 'shared.', 'policy', 'slots', 'name', 'length', 'interval'];
	const check = text => expect({...site, ...changeSettings(site, [text])}.hosts[0].slots).toBeGreaterThan(0);
	return fuzz(soup([...paths, ...'.=1[{', '=', '=1', '=[]'], 4), check, 2000);
});

test("a log's numbered queues can be given priorities", async () => {
	const {site} = await loadWorkload({path: log, settings: ['queues.2.priority=5', 'queues.0.priority=1']});
	expect(site.queues.map(({name, priority}) => `${name}:${priority}`)).toEqual(['2:5', '0:1']);
});

test('a cluster file replaces the machine, and the settings that it states', async () => {
	const clusters = [write('c.yaml', 'interval: 5\nhosts: [{name: big, slots: 64}]\nqueues: [{name: q}]')];
	const onLog = await loadWorkload({path: log, clusters});
	expect(onLog.site).toMatchObject({policy: 'recorded', placement: 'pack', interval: 5, hosts: [{name: 'big'}]});
	const {jobs} = await loadWorkload({path: write('j.yaml', 'jobs: [{runtime: 1}]'), clusters});
	expect(profileOf(jobs, 0).queue).toBe('q');
});

test('on a pool, jobs ask for slots only and events on hosts are left out', async () => {
	const {site, jobs, changes, notes} = await loadWorkload({path: scenario, slots: 9});
	expect(site.hosts).toEqual([{name: 'pool', slots: 9}]);
	expect(site.queues.map(queue => queue.hosts)).toEqual([undefined, undefined]);
	expect(profileOf(jobs, 4).request).toBe('');
	expect(changes.map(({change}) => change.type)).toEqual(['JOB_KILL', 'CONFIG', 'CONFIG']);
	expect(notes.join()).toContain('Left out 2 events');
	const compound = write('p.yaml', 'jobs: [{runtime: 1, tasks: 99, request: "2*{a} + 4*{b}"}]');
	expect([...(await loadWorkload({path: compound, slots: 9})).jobs.minTasks]).toEqual([6]);
});

test("a scenario's later settings do not undo those of the command line", async () => {
	const {changes} = await loadWorkload({path: scenario, settings: ['queues.urgent.priority=99']});
	expect(changes[3].change.settings.queues.map(queue => queue.priority)).toEqual([60, 99]);
});

test('the demo takes a policy and settings', async () => {
	const {name, site} = await loadWorkload({policy: 'fcfs', settings: ['interval=7']});
	expect([name, site.policy, site.interval]).toEqual(['demo', 'fcfs', 7]);
});
