// The fields that a job gets from its submit line, and the rows that a requeued or resized job gets.
import {expect, test} from 'vitest';
import {readWorkload} from '../../source/formats/read.js';
import {jobName} from '../../source/model/job-ids.js';
import {profileOf} from '../../source/model/jobs.js';
import {fitToPolicy} from '../../source/workload/fit-to-policy.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const T = Date.UTC(2025, 2, 1, 9) / 1000;
const at = minutes => new Date((T + minutes * 60) * 1000).toISOString().slice(0, 19);
const cluster = {
	hosts: [{name: 'n[1-4]', slots: 8, mem: 16_000, resources: {gpu: 4}}],
	queues: [{name: 'p'}, {name: 'q'}, {name: 'whole', exclusive: true}],
	maintenance: [{name: 'course', from: T, to: T + 86_400}],
};

function read(...jobs) {
	const rows = jobs.map(job => {
		const {id = 1, queue = 'p', submit = 0, start = submit, end = start + 60, state = 'COMPLETED', on = 'n1'} = job;
		const {asked = 'cpu=1,node=1', given = asked, options = '', line = `sbatch ${options} a.sh`} = job;
		return [id, queue, at(submit), at(start), at(end), '04:00:00', state, asked, given, on, line].join('|');
	});
	const header = 'JobID|Partition|Submit|Start|End|Timelimit|State|ReqTRES|AllocTRES|NodeList|SubmitLine';
	return readWorkload(write('dump.txt', [header, ...rows, ''].join('\n')), {cluster});
}

test.each([
	[{options: '-p q,p --nice'}, {queue: 'p', queues: 'q,p', nice: 100}],
	[{options: '--part q,gone,p --nic=-5 --no-req'}, {queues: 'q,p', nice: -5, noRequeue: true}],
	[{options: '--reservation=course --exclusive=user'}, {reservation: 'course', exclusiveUser: true, exclusive: false}],
	[{options: '--reservation=gone'}, {reservation: ''}],
	[{line: '/usr/bin/srun --pty -C ib bash'}, {noRequeue: true, request: 'select[ib]'}],
	[
		{options: '-w n2 -n12', asked: 'cpu=12,node=1', given: 'cpu=12,node=2', on: 'n[1-2]'},
		{requiredHosts: 'n2', request: '', maxHosts: 0},
	],
	[
		{options: '-n12 --gres=gpu:2', asked: 'cpu=12,node=1,gres/gpu=2', given: 'cpu=12,node=2,gres/gpu=4', on: 'n[1-2]'},
		{request: 'rusage[gpu=2]', minHosts: 0, maxHosts: 0},
	],
	[
		{options: '-n12 --gpus=4', asked: 'cpu=12,node=1,gres/gpu=4', given: 'cpu=12,node=2,gres/gpu=4', on: 'n[1-2]'},
		{request: 'rusage[gpu=2]', minHosts: 2, maxHosts: 2, askedHosts: 1},
	],
	[
		{options: '-n10 --ntasks-per-node=4', asked: '', given: 'cpu=10,node=3', on: 'n[1-3]'},
		{request: 'span[ptile=4]', minHosts: 0, askedHosts: 0},
	],
	[
		{options: '-n3', asked: 'cpu=3,node=1', given: 'cpu=4,node=1'},
		{request: 'span[block=2]', maxHosts: 0, askedTasks: 3},
	],
	[
		{queue: 'whole', given: 'cpu=8,node=1'},
		{maxHosts: 0, askedTasks: 1},
	],
	[{options: '--gres=gpu:2 --mem-per-gpu=3000', given: 'cpu=1,mem=6000M,node=1'}, {request: 'rusage[mem=6000M:gpu=2]'}],
	[
		{options: '--mem=0', given: 'cpu=1,mem=16000M,node=1'},
		{request: 'rusage[mem=16000M]', exclusive: false},
	],
])('%j asks for %j', async (job, expected) => {
	expect(profileOf((await read(job)).jobs, 0)).toMatchObject(expected);
});

test('each part of a heterogeneous job has its own options', async () => {
	const line = 'sbatch --nice=7 -C big : --gres=gpu:1 a.sh';
	const {jobs} = await read({id: '5+0', line}, {id: '5+1', line}, {id: 7, options: '-d afterok:5'});
	expect([0, 1, 2].map(job => profileOf(jobs, job))).toMatchObject([
		{together: '5', nice: 7, request: 'select[big]'},
		{together: '5', nice: 7, request: 'rusage[gpu=1]'},
		{together: '', depends: 'afterok:5'},
	]);
});

test('what is not modelled is counted', async () => {
	const {jobs, adjusted} = await read(
		{options: '--time-min=5'},
		{id: 2, start: 10, options: '-d after:1+10 -b now+10minutes'},
	);
	expect([profileOf(jobs, 1).depends, jobs.begin[1] - T]).toEqual(['after:1', 600]);
	expect(Object.keys(adjusted)).toEqual([expect.stringMatching(/^--time-min/), expect.stringMatching(/^delay/)]);
});

/** Id, submit, start and run time in minutes, tasks and hosts. */
const rowsOf = ({jobs}) =>
	Array.from(jobs.id, (_, job) => {
		const minutes = [jobs.submit[job] - T, jobs.recordedStart[job] - T, jobs.runtime[job]].map(time => time / 60);
		return [jobName(jobs, job), ...minutes, jobs.minTasks[job], jobs.texts[jobs.recordedHosts[job]]].join(' ');
	});

test('earlier attempts stay, unless the simulation can preempt by itself', async () => {
	const log = await read(
		{end: 20, state: 'PREEMPTED'},
		{id: 2, submit: 5, start: 90, options: '-d afterok:1'},
		{submit: 20, start: 30, on: 'n2'},
	);
	const logged = ['1~1 0 0 20 1 n1', '2 5 90 60 1 n1', '1 20 30 60 1 n2'];
	expect([rowsOf(log), profileOf(log.jobs, 1).depends]).toEqual([logged, 'afterok:1']);
	const on = qos => ({...log, site: {...log.site, policy: 'easy', qos}});
	const preempting = on([{name: 'high', preempts: ['low']}]);
	expect(rowsOf(fitToPolicy(on([])))).toEqual(logged);
	expect(rowsOf(fitToPolicy(preempting, {keepsAttempts: true}))).toEqual(logged);
	expect(rowsOf(fitToPolicy(preempting))).toEqual(['1 0 30 60 1 n2', '2 5 90 60 1 n1']);
});

test.each([
	['its first start', 0, 0],
	['its first start, after a wait', -10, 0],
	['the time of each change', -10, undefined],
])('a job that shrank twice holds each part until it gave it back, in rows with %s', async (_, submit, start) => {
	const asked = 'cpu=24,node=3';
	const log = await read(
		{submit, start: 0, end: 10, state: 'RESIZING', asked, on: 'n[1-3]'},
		{submit: 10, start, end: 30, state: 'RESIZING', asked, given: 'cpu=16,node=2', on: 'n[1-2]'},
		{submit: 30, start, end: 60, asked, given: 'cpu=8,node=1'},
	);
	expect(rowsOf(log)).toEqual([`1~1 ${submit} 0 10 8 n3`, `1~2 ${submit} 0 30 8 n2`, `1 ${submit} 0 60 8 n1`]);
});

test("squeue's table is refused as what it is", async () => {
	const text = 'JOBIDNAME  STATE  START_TIME\n1    a     PENDING  2027-01-04T16:54:54\n';
	await expect(readWorkload(write('queue.txt', text))).rejects.toThrow(/table of squeue/);
});
