import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import * as z from 'zod';
import {readWorkload} from '../../source/formats/read.js';
import {scenarioSchema} from '../../source/formats/scenario/read.js';
import {jobName} from '../../source/model/job-ids.js';
import {defaultProfile, endings, profileOf} from '../../source/model/jobs.js';
import {damaged, fuzz} from '../support/fuzz.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const everyKey = readFileSync('fixtures/every-key.yaml', 'utf8');
const read = text => readWorkload(write('s.yaml', text));
const start = 'hosts: [{name: a, slots: 4}]\njobs:\n  - {id: 1, runtime: 10}\n';
const namesOf = jobs => Array.from({length: jobs.count}, (_, job) => jobName(jobs, job)).join(' ');

test('the site is read', async () => {
	expect((await read(everyKey)).site).toEqual({
		policy: 'easy',
		reservations: 2,
		interval: 10,
		placement: 'pack',
		hosts: [
			{name: 'node[01-04]', slots: 8, mem: 16_384, attributes: {type: 'x86_64', rack: '007', ssd: true, cores: 8}},
			{name: 'gpu1', slots: 4, mem: 512, resources: {gpu: 2, tmp: 1024}},
		],
		shared: {matlab: 6},
		queues: [
			{name: 'normal', priority: 30, hosts: 'node[01-04]'},
			{name: 'urgent', priority: 50},
		],
	});
});

test('jobs keep their spelling, in order of submission', async () => {
	const {jobs} = await read(everyKey);
	expect(namesOf(jobs)).toBe('1e3[1] 1e3[3] 1e3[5] 1 007');
	const columns = ['submit', 'runtime', 'limit', 'minTasks', 'maxTasks'];
	expect(columns.map(name => jobs[name][3])).toEqual([0, 10, Infinity, 1, 1]);
	expect(columns.map(name => jobs[name][4])).toEqual([750, 5400, 86_400, 2, 5]);
	expect([profileOf(jobs, 3).queue, endings[jobs.ending[4]]]).toEqual(['normal', 'FAILED']);
	expect(profileOf(jobs, 4)).toEqual({
		...defaultProfile,
		user: 'ada',
		account: 'physics',
		queue: 'urgent',
		priority: -2,
		request: 'rusage[mem=4G/task:matlab=1]',
		launch: 'mpi',
		command: './solve --fast',
	});
});

test('events become changes in order of time', async () => {
	expect((await read(everyKey)).changes).toMatchObject([
		{at: 1200, change: {type: 'HOST_CLOSE', hosts: 'node[03-04]'}},
		{at: 1800, change: {type: 'HOST_OPEN', hosts: 'node03'}},
		{
			at: 2400,
			change: {
				type: 'JOB_KILL',
				jobs: [
					[1, 2],
					[3, 4],
				],
			},
		},
		{at: 3000, change: {type: 'CONFIG', settings: {queues: [{priority: 60}, {priority: 50}]}}},
		{at: 3000, change: {type: 'CONFIG', text: 'shared.matlab=1', settings: {shared: {matlab: 1}}}},
	]);
});

test.each([
	['  - {runtime: 1}\n  - {id: 2, runtime: 1}\n  - {runtime: 1}', '1 3 2 4'],
	['  - {array: [4, 0], runtime: 1, limit: }', '1 2[0] 2[4]'],
	['  - {array: "1,3,5-6", runtime: 1}', '1 2[1] 2[3] 2[5] 2[6]'],
	['  - &like {runtime: 1}\n  - {<<: *like, id: b}', '1 2 b'],
])('%j gives the jobs %s', async (more, names) => expect(namesOf((await read(start + more)).jobs)).toBe(names));

test('JSON is a scenario too', async () => {
	const json = JSON.stringify({hosts: [{name: 'a', slots: 4}], jobs: [{id: 1, runtime: 10}]}, null, '\t');
	expect(await read(json)).toEqual(await read(start));
});

test.each([
	['  - {runtme: 10}', '4: unknown key "runtme"; did you mean "runtime"?'],
	['  - runtime: 10\n    taks: 4', '5: unknown key "taks"; did you mean "tasks"?'],
	['  - {runtime: 1, limit:1h}', '4: unknown key "limit:1h"; a colon needs a space'],
	['  - {runtime: 1, array: 1,3}', '4: unknown key "3"; inside {…}, a value with commas needs quotes'],
	['  - {id: 2}', '4: runtime is missing'],
	['  - {runtime: soon}', '4: runtime must be a duration'],
	['  - {runtime: 1, tasks: 0}', '4: tasks must be a count'],
	['  - 7', '4: each entry of jobs must be a mapping'],
	['  - {id: 1, runtime: 1}', '4: job id "1" is used twice'],
	['  - {runtime: 1, array: "1-3,2"}', '4: the array has index 2 twice'],
	['  - {runtime: 1, array: 1-999999999}', '4: more than 20,000,000 jobs'],
	['  - runtime: 1\n    request: rusage[mem]', '5: request is not valid: column 11: expected "="'],
	['  - {runtime: 1, request: span[pack]}', /4: bad YAML.*needs quotes/],
	['  - {runtime: 1, queue: lnog}\nqueues: [{name: long}]', '4: unknown queue "lnog"; did you mean "long"?'],
	['queues:\n  - {name: q, hosts: b}', '5: unknown host "b"'],
	['policy: eazy', /4: policy must be one of.*did you mean "easy"/],
	['events:\n  - {at: 1, close: b}', '5: unknown host "b"'],
	['events:\n  - {at: 9, hold: 1}\n  - {at: 1, kill: 2}', '6: unknown job "2"'],
	['events:\n  - {at: 1}', '5: an event needs one of'],
	['events:\n  - {at: 1, set: polcy=easy}', /5: cannot set.*did you mean "policy"/],
])('%j is refused with its line', (more, message) => expect(read(start + more)).rejects.toThrow(message));

test.each([
	['hosts:\n  - {name: "n[1-2]", slots: 1}\n  - {name: n2, slots: 1}', 's.yaml:3: host "n2" is declared twice'],
	[`policy: easy\ninterval:\u00a05\n${start}`, 'no-break space'],
	['jobs: [{runtime: 1}]', 'hosts is missing'],
	['hosts: [{name: a, slots: 1}]', 'jobs is missing'],
	[Buffer.from(`${start}  - {runtime: 1, user: Zoë}`, 'latin1'), /s.yaml:4: .*not UTF-8/],
])('a faulty whole is refused (%#)', (text, message) => expect(read(text)).rejects.toThrow(message));

test('the schema can be published, with each key described', () => {
	const {properties} = z.toJSONSchema(scenarioSchema, {io: 'input'});
	const lists = ['hosts', 'queues', 'accounts', 'qos', 'limits', 'maintenance', 'jobs', 'events'];
	const keys = [properties, properties.priority.properties, ...lists.map(key => properties[key].items.properties)];
	expect(keys.flatMap(Object.entries).filter(([, key]) => !key.description)).toEqual([]);
});

test('a damaged scenario has sound jobs, or is refused', () => {
	const pieces = [...'{}[]:,-"&*!|#\n\t 0.', '1e999', 'null', '__proto__', '\n---\n'];
	const check = async text => {
		const {jobs} = await read(text);
		expect([...jobs.submit, ...jobs.runtime].every(Number.isSafeInteger)).toBe(true);
		expect([...jobs.limit, ...jobs.minTasks].every(value => value > 0)).toBe(true);
	};
	return fuzz(damaged(everyKey, pieces), check, 600);
});

test('a bracket may close under the key that opened it', async () => {
	const {jobs} = await read('hosts: [\n  {name: a, slots: 4},\n]\njobs:\n  - {id: 1,\n  runtime: 10}\n');
	expect([...jobs.runtime]).toEqual([10]);
});
