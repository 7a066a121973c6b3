import {readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {submission, withFields} from '../../source/formats/scenario/job-edits.js';
import {siteSchema} from '../../source/formats/scenario/site.js';
import {findJobs} from '../../source/model/job-ids.js';
import {profileOf} from '../../source/model/jobs.js';
import {loadWorkload} from '../../source/workload/load.js';
import {damaged, fuzz} from '../support/fuzz.js';
import {recordingOf} from '../support/recording.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const everyPolicy = readFileSync('fixtures/every-policy.yaml', 'utf8');
const load = (text, spec = {}) => loadWorkload({path: write('s.yaml', text), ...spec});
const start = 'hosts: [{name: a, slots: 4}]\njobs:\n  - {id: 1, runtime: 10}\n';

function fieldsOf(jobs, id) {
	const [[job]] = findJobs(jobs, id);
	return {...profileOf(jobs, job), begin: jobs.begin[job], tasks: [jobs.minTasks[job], jobs.maxTasks[job]]};
}

test('short forms are spelled out, and the result reads as itself', async () => {
	const {site} = await load(everyPolicy);
	expect(site).toMatchObject({
		guarantee: true,
		priority: {weights: {fairshare: 10_000}, fairshare: 'fair-tree', halfLife: 0, maxAge: 604_800, period: 300},
		queues: [{factor: 2, preemptMode: 'suspend'}, {preempts: ['normal']}],
		accounts: [{users: {ada: {shares: 2}, bo: {shares: 1, usage: 3600}}}, {shares: 1, users: {cy: {shares: 1}}}],
		limits: [
			{name: 'per-user', resources: {gpu: 2}},
			{name: 'per-user-2', mem: 16_384, users: ['ada']},
			{name: 'brief', time: 3600},
		],
		maintenance: [{from: 3600, users: ['ada', 'bo'], accounts: ['theory']}, {to: 32_400}],
	});
	expect(siteSchema.parse(site)).toEqual(site);
});

test('jobs take throttles, dependencies, holds and numbers of hosts', async () => {
	const {jobs} = await load(everyPolicy);
	expect(['1', '3', '4'].map(id => fieldsOf(jobs, id))).toMatchObject([
		{throttle: 2, qos: 'high'},
		{minHosts: 2, maxHosts: 3, tasks: [8, 12], exclusive: true, begin: 30},
		{tasks: [2, 2], hold: true, depends: '(started(3)) && (1)'},
	]);
});

test('a recording carries all of it', async () => {
	const original = await load(everyPolicy);
	const {site, jobs, changes} = await load(recordingOf(original));
	expect({site, jobs, changes}).toEqual({site: original.site, jobs: original.jobs, changes: original.changes});
	expect(changes[0].change).toMatchObject({type: 'HOST_ADD', settings: {hosts: [{}, {}, {name: 'x[1-2]'}]}});
});

describe('other settings', () => {
	test.each([
		[everyPolicy, 'limits.per-user.gpu=3', {name: 'per-user', per: 'user', slots: 12, resources: {gpu: 3}}],
		[everyPolicy, 'limits.per-user.gpu=', {name: 'per-user', per: 'user', slots: 12, resources: {}}],
		[start, 'limits.per-user.slots=8', {name: 'per-user', per: 'user', slots: 8}],
	])('change a limit, or make it (%#)', async (text, setting, limit) =>
		expect((await load(text, {settings: [setting]})).site.limits[0]).toEqual(limit),
	);

	test('keep the hosts that are added later', async () => {
		const {changes} = await load(everyPolicy, {settings: ['hosts.g1.slots=9']});
		expect(changes[0].change.settings.hosts).toMatchObject([{}, {slots: 9}, {name: 'x[1-2]'}]);
	});

	test('a plain pool drops what names hosts, and can be recorded', async () => {
		const {site, jobs, changes, notes} = await load(recordingOf(await load(everyPolicy, {slots: 16})));
		expect(site.maintenance).toEqual([{from: 28_800, to: 32_400}]);
		expect(site.limits[0]).toEqual({name: 'per-user', per: 'user', slots: 12});
		expect(fieldsOf(jobs, '3')).toMatchObject({minHosts: 0, exclusive: false, tasks: [8, 12]});
		expect(changes.map(({change}) => change.type)).toEqual(['JOB_RELEASE', 'CONFIG']);
		expect(notes.join()).toMatch(/1 limit or window.*2 events/);
	});
});

test('the debugger submits and updates with the same keys', async () => {
	const {jobs, site} = await load(everyPolicy);
	const update = (id, fields) => fieldsOf(withFields(jobs, site, findJobs(jobs, id), fields), id);
	const {table} = submission(jobs, site, 5, {runtime: 1, depends: 'afterok:1', hosts: 2, hold: true});
	expect(fieldsOf(table, '6')).toMatchObject({depends: 'afterok:1', tasks: [2, 2], hold: true});
	expect(update('1', {throttle: 1, begin: '1m', hosts: 3})).toMatchObject({throttle: 1, begin: 60, tasks: [3, 3]});
	expect(update('4', {depends: null, hosts: null})).toMatchObject({depends: '', minHosts: 0});
	expect(() => update('1', {depends: 'done(4)'})).toThrow('dependency cycle: 1 → 4 → 1');
	expect(() => submission(jobs, site, 5, {runtime: 1, depends: '9'})).toThrow('unknown job, "9"');
});

test.each([
	['  - {runtime: 1, depends: "done(9)"}', '4: depends on an unknown job, "9"'],
	['  - {runtime: 1, depends: "dnoe(1)"}', /4: depends is not valid.*did you mean "done"/],
	['  - {id: a, runtime: 1, depends: b}\n  - {id: b, runtime: 1, depends: a}', '4: dependency cycle: a → b → a'],
	['  - id: 2\n    runtime: 1\n    array: 1-3\n    depends: ended(2[1])', '7: dependency cycle: 2 → 2'],
	['  - {runtime: 1, array: "1-3%"}', '4: array must be indices'],
	['  - {runtime: 1, qos: hihg}\nqos: [{name: high}]', '4: unknown QOS "hihg"; did you mean "high"?'],
	['qos:\n  - {name: q}\n  - {name: q}', '6: QOS "q" is declared twice'],
	['queues:\n  - {name: p}\n  - {name: q, preempts: r}', '6: unknown queue "r"'],
	['queues:\n  - {name: p, preempts: q}\n  - {name: q, preempts: [p]}', '5: preemption cycle: p → q → p'],
	['queues: [{name: q}]\nlimits:\n  - {per: user, jobs: 1, queues: r}', '6: unknown queue "r"'],
	['limits:\n  - per: user\n    slot: 4', '6: unknown key "slot"; did you mean "slots"?'],
	['limits:\n  - {per: user, jobs: 1, user: ada}', '5: unknown key "user"; did you mean "users"?'],
	['limits:\n  - {per: user}', '5: limit "per-user" caps nothing'],
	['limits:\n  - {name: l, per: user, jobs: 1}\n  - {name: l, per: job, slots: 1}', '6: limit "l" is declared twice'],
	['accounts:\n  - {name: x, parent: x}', '5: account "x" is its own parent'],
	['accounts:\n  - {name: x, parent: y}\n  - {name: y, parent: x}', '5: account "x" is its own ancestor: x → y → x'],
	['accounts:\n  - {name: x, parent: y}', '5: unknown parent account "y"'],
	['maintenance:\n  - from: 2h\n    to: 1h', '6: a window must end after it begins'],
	['maintenance:\n  - {from: 1, to: 2, hosts: b}', '5: unknown host "b"'],
	['order: -limt', /4: order is not valid.*"limit"/],
	['events:\n  - {at: 1, add: {name: a, slots: 1}}', '5: host "a" is declared twice'],
	['events:\n  - {at: 1, set: hosts.0.name=b}', '5: hosts can be added at the end or closed, but not removed'],
])('%j is refused with its line', (more, message) => expect(load(start + more)).rejects.toThrow(message));

test('a cycle at the end of a chain of 100,000 is found', {timeout: 60_000}, () => {
	const chain = Array.from({length: 100_000}, (_, at) => `  - {runtime: 1, depends: ${2 + ((at + 1) % 100_000)}}\n`);
	return expect(load(start + chain.join(''))).rejects.toThrow('4: dependency cycle: 2 → 3 → 4 → 5 → 6 → 7 → … → 2');
});

test('damaged policies read as themselves again, or are refused', () => {
	const check = async text => {
		const {site} = await load(text);
		expect(siteSchema.parse(site)).toEqual(site);
	};
	return fuzz(damaged(everyPolicy, [...'{}[]:,-"&*!%?(\n 0.', '1e99', 'null', '__proto__']), check, 500);
});
