import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {scenarioOf} from '../../source/formats/scenario/write.js';
import {JobRequests} from '../../source/formats/slurm/job-requests.js';
import {recordOfJson} from '../../source/formats/slurm/json-record.js';
import {loadWorkload} from '../../source/workload/load.js';
import {damaged, fuzz} from '../support/fuzz.js';
import {replay} from '../support/replay.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const load = text => loadWorkload({path: write('a.json', text)});
const jobsOf = workload => [...scenarioOf(workload)].join('').split('\njobs:\n')[1];
const [accounting, queue] = ['sacct.json', 'snapshots/t030/squeue.json'].map(name =>
	JSON.parse(readFileSync(`fixtures/slurm/mixed/${name}`, 'utf8')),
);

/** A job as later releases write it. */
const modern = job =>
	JSON.parse(JSON.stringify(job), (key, value) => {
		if (key === 'current' || key === 'job_state') return [value];
		const isWrapped = /^(limit|task_id|job_offset|array_\w+_id|\w+_time|time_limit|cpus|memory_per_\w+)$/.test(key);
		return isWrapped ? {set: value !== null, infinite: false, number: value ?? 0} : value;
	});

test.each(['fifo', 'backfill', 'mixed'])('sacct --json gives the jobs of the text dump: %s', async run => {
	const [json, text] = await Promise.all(
		['sacct.json', 'sacct-x-duplicates-since.txt'].map(name => loadWorkload({path: `fixtures/slurm/${run}/${name}`})),
	);
	expect(jobsOf(json)).toBe(jobsOf(text));
});

test.each([
	['sacct', accounting],
	['squeue', queue],
])('%s of old and new releases, mixed in one file, reads alike', async (_, {jobs}) => {
	const mixed = jobs.map((job, index) => (index % 2 ? job : modern(job)));
	expect(jobsOf(await load(JSON.stringify({jobs: mixed})))).toBe(jobsOf(await load(JSON.stringify({jobs}))));
});

const requests = new JobRequests();

test("the queue's expected starts and ends are not taken for real ones", () => {
	const recordOf = id =>
		recordOfJson(
			queue.jobs.find(job => job.job_id === id),
			1,
			requests,
		);
	expect(recordOf(4)).toMatchObject({
		state: 'PEND',
		start: undefined,
		reason: 'Resources',
		needs: {gresPerHost: {gpu: 2}},
	});
	expect(recordOf(2)).toMatchObject({state: 'RUN', start: 1_798_885_999, end: undefined, nodeList: 'g1', limit: 60});
	expect(recordOf(10)).toMatchObject({depends: 'afterok:8', eligible: Infinity});
	expect(recordOf(13)).toMatchObject({id: 13, indices: [{first: 2, count: 4, step: 1}], throttle: 2});
});

test('an infinite limit, a mask of waiting elements and a component are read', () => {
	const [job] = accounting.jobs;
	const limit = {set: true, infinite: true, number: 0};
	expect(recordOfJson({...job, time: {...job.time, limit}}, 1, requests).limit).toBeUndefined();
	expect(recordOfJson({...job, array: {job_id: 27, task: '0x2A0'}}, 1, requests)).toMatchObject({
		id: 27,
		indices: [5, 7, 9].map(first => ({first, count: 1})),
	});
	expect(recordOfJson({...job, het: {job_id: 46, job_offset: 1}}, 1, requests).id).toBe('46+1');
});

test('the submit line gives what the database does not', () => {
	const job = {...accounting.jobs[0], submit_line: 'sbatch --exclusive -d afterok:7 run.sh'};
	expect(recordOfJson(job, 1, requests)).toMatchObject({exclusive: true, depends: 'afterok:7'});
});

const few = accounting.jobs.slice(0, 3).map(({steps, ...job}) => ({...job, name: 'a "}] \\'}));
const small = JSON.stringify({meta: accounting.meta, jobs: few}, undefined, 1);

test.each([
	['after a prompt', `[ada@login ~]$ sacct --json\r\n${small.replaceAll('\n', '\r\n')}\r\n[ada@login ~]$ `],
	['as a bare list', JSON.stringify(few)],
	['in several documents', few.map(job => JSON.stringify({jobs: [job]})).join('\n')],
])('it reads alike %s', async (_, text) => expect(jobsOf(await load(text))).toBe(jobsOf(await load(small))));

test.each([
	[small.slice(0, -200), /a.json:\d+: the JSON is cut off/],
	[small.replace('"account"', 'account'), /a.json:\d+: the job that begins here is not valid JSON/],
	[JSON.stringify({meta: accounting.meta, nodes: []}), /no list of "jobs"/],
	[JSON.stringify({meta: accounting.meta, jobs: []}), /no jobs to replay/],
])('bad JSON is refused with its cause (%#)', (text, message) => expect(load(text)).rejects.toThrow(message));

test('a scenario in JSON is still a scenario', async () => {
	const {jobs} = await load(JSON.stringify({hosts: [{name: 'a', slots: 1}], jobs: [{id: 'job_id', runtime: 5}]}));
	expect(jobs.names).toEqual(['job_id']);
});

test('damaged JSON is replayed or refused', () =>
	fuzz(
		damaged(small, ['"', '{', '}', '[', ']', 'null', '-1', '1e30', '0', '\\', '0.5']),
		async bad => expect(replay(await load(bad)).rows.length).toBeGreaterThan(0),
		400,
	));
