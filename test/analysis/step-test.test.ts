import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import * as fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {guidedWorkload} from '../../source/analysis/verify/log/guided-workload.js';
import {stepTest} from '../../source/analysis/verify/log/step-test.js';
import {forEachHost} from '../../source/model/placement.js';
import {loadWorkload, readInput, wholeWorkload} from '../../source/workload/load.js';
import {between} from '../support/exhaustive.js';
import {seeded} from '../support/fuzz.js';
import {program, xceSim} from '../support/program.js';
import {replay} from '../support/replay.js';
import {scratchFolder} from '../support/scratch.js';
import {scenarioText, swfText} from '../support/site-text.js';
import {everyFeature, sitesWith} from '../support/sites.js';

const {path, write} = scratchFolder();
const tested = async (spec, most) => stepTest(guidedWorkload(await wholeWorkload(await readInput(spec))), most);
const poolLog = (slots, jobs) =>
	write(
		'pool.swf',
		swfText(
			{hosts: [{slots}], jobs: jobs.map((job, index) => ({...job, id: index + 1, limit: job.runtime}))},
			jobs.map(({wait}) => wait),
		),
	);

/** The measure by its definition, with the state worked out afresh at each instant. */
function counted(slots, jobs, policy) {
	const startOf = ({submit, wait}) => submit + wait;
	const early = new Set();
	let matched = 0;
	for (const now of new Set(jobs.map(startOf))) {
		const running = jobs.filter(job => startOf(job) < now && startOf(job) + job.runtime > now);
		let free = slots - running.reduce((sum, {min}) => sum + min, 0);
		for (const job of jobs.filter(job => job.submit <= now && startOf(job) >= now)) {
			if (job.min > free && policy === 'fcfs') break;
			if (job.min > free) continue;
			free -= job.min;
			if (startOf(job) === now) matched++;
			if (startOf(job) > now + 60) early.add(job);
		}
	}
	return {starts: jobs.length, matched, sameHosts: null, early: early.size};
}

test.for(['fcfs', 'first-fit'])(
	'the counts under %s are those of the definition, on logs that may overfill',
	policy => {
		const tens = most => between(0, most).map(count => 10 * count);
		const job = fc.record({
			submit: tens(20),
			wait: tens(15),
			runtime: tens(12).map(time => time + 10),
			min: between(1, 8),
		});
		const property = fc.property(fc.array(job, {minLength: 1, maxLength: 25}), async unsorted => {
			const jobs = unsorted.toSorted((a, b) => a.submit - b.submit);
			const found = await tested({path: poolLog(8, jobs), policy, slots: 8});
			expect(found).toMatchObject(counted(8, jobs, policy));
			expect(found.groups.reduce((sum, {count}) => sum + count, 0)).toBe(found.starts - found.matched);
		});
		return fc.assert(property, seeded(200));
	},
);

/** The workload with a simulation of it for its record. */
function withOwnRecord(workload) {
	const {jobs} = workload;
	const recordedStart = jobs.recordedStart.slice();
	const recordedTasks = jobs.recordedTasks.slice();
	const recordedHosts = jobs.recordedHosts.slice();
	const neverRan = new Uint8Array(jobs.count).fill(1);
	const texts = [...jobs.texts];
	const hostNames = workload.site.hosts.flatMap(({name}) =>
		Array.from({length: Number(/(\d+)]/.exec(name)[1])}, (_, index) => `${name[0]}${index + 1}`),
	);
	replay(workload, {
		round(starts) {
			for (const {job, start, tasks, ranges} of starts) {
				const hosts = new Set();
				forEachHost({ranges}, host => hosts.add(hostNames[host]));
				recordedStart[job] = start;
				recordedTasks[job] = tasks;
				recordedHosts[job] = texts.push([...hosts].join()) - 1;
				neverRan[job] = 0;
			}
		},
	});
	return {...workload, jobs: {...jobs, recordedStart, recordedTasks, recordedHosts, neverRan, texts}};
}

describe('a log that a policy made', () => {
	// Left out: what a log's starts cannot show, such as their order within an instant, and promises made between them.
	const features = everyFeature.filter(feature => !/preempt|event|guarantee|growth/i.test(feature));
	const sites = sitesWith(features).map(site => ({
		...site,
		interval: undefined,
		jobs: site.jobs.map(job => ({...job, depends: undefined})),
	}));

	test('is matched whole by that policy', () => {
		const property = fc.property(sites, async site => {
			const log = withOwnRecord(await loadWorkload({path: write('site.yaml', scenarioText(site))}));
			const starts = log.jobs.neverRan.filter(never => !never).length;
			expect(stepTest(guidedWorkload(log))).toMatchObject({
				starts,
				matched: starts,
				sameHosts: starts || null,
				early: 0,
			});
		});
		return fc.assert(property, seeded(200));
	});

	test('gives another policy the same result with and without the speed-ups', () => {
		let misses = 0;
		const property = fc.property(sites, fc.constantFrom('fcfs', 'easy', 'conservative'), async (site, policy) => {
			const log = withOwnRecord(await loadWorkload({path: write('site.yaml', scenarioText(site))}));
			const other = guidedWorkload({...log, site: {...log.site, policy, placement: 'pack'}});
			const found = stepTest(other);
			expect(stepTest({...other, without: ['all']})).toEqual(found);
			misses += found.starts - found.matched;
		});
		return fc.assert(property, seeded(200)).then(() => expect(misses).toBeGreaterThan(0));
	});
});

test('a job is not early while its dependency keeps it out, nor does a failed host end a job', async () => {
	const scenario = `policy: recorded
hosts: [{name: "n[1-2]", slots: 2}]
jobs:
  - {id: 1, runtime: 500, recorded: {start: 0, hosts: n1}}
  - {id: 2, runtime: 10, depends: done(1), recorded: {start: 500, hosts: n2}}
  - {id: 3, submit: 100, runtime: 10, recorded: {start: 100, hosts: n2}}
events: [{at: 50, fail: n1}]
`;
	const found = await tested({path: write('chain.yaml', scenario), policy: 'easy'});
	expect(found).toMatchObject({starts: 3, matched: 3, sameHosts: 3, early: 0});
});

test('a sample is spread over the whole log', async () => {
	// In the second half each job is passed by the next, which fcfs never allows.
	const jobs = Array.from({length: 1000}, (_, pair) => [
		{submit: 100 * pair, wait: pair < 500 ? 0 : 10, runtime: 10, min: 1},
		{submit: 100 * pair, wait: pair < 500 ? 10 : 0, runtime: 10, min: 1},
	]).flat();
	const {starts, matched, startsInLog} = await tested({path: poolLog(1, jobs), policy: 'fcfs'}, 200);
	expect(startsInLog).toBe(2000);
	expect(Math.abs(starts - 200)).toBeLessThan(4);
	expect(Math.abs(matched - 150)).toBeLessThan(6);
});

describe('on the command line', () => {
	// 3 is backfilled past 2. 4 waits for no reason, and takes the room of 5. 6 is cancelled while it waits.
	const rows = [
		'JobID|User|Submit|Start|End|Timelimit|State|NCPUS|NodeList',
		'1|ann|T00:00|T00:00|T10:00|00:10:00|COMPLETED|4|n1',
		'2|bob|T00:10|T10:00|T11:00|00:01:00|COMPLETED|8|n[1-2]',
		'3|cy|T00:20|T00:20|T01:20|00:01:00|COMPLETED|4|n2',
		'4|di|T20:00|T30:00|T31:00|00:01:00|COMPLETED|8|n[1-2]',
		'5|ed|T20:10|T20:10|T21:10|00:01:00|COMPLETED|4|n2',
		'6|flo|T40:00|None|T50:00|00:01:00|CANCELLED|1|None assigned',
		'7|gus|T41:00|T41:00|T42:00|00:01:00|COMPLETED|4|n2',
	];
	const log = write('real log.txt', `${rows.join('\n').replace(/T(?=\d)/g, '2025-03-01T00:')}\n`);
	const cluster = write('cluster.yaml', 'hosts: [{name: "n[1-2]", slots: 4}]\nplacement: pack\n');
	const input = [log, '--cluster', cluster, '--timezone', 'UTC'];
	const json = (...args) => JSON.parse(xceSim([...args, '--json']).stdout);

	test('the misses are grouped by cause, and are no failure', () => {
		const {status, stdout} = xceSim(['verify', ...input, '--policy', 'fcfs']);
		expect(status).toBe(0);
		expect(stdout).toContain("fcfs makes 4 of the log's 6 starts, 3 on the same nodes; 2 too early");
		expect(json('verify', ...input, '--policy', 'fcfs')).toMatchObject({
			earlyNeverStarted: 1,
			groups: [
				{cause: 'PRIORITY', count: 1, example: {job: '3', other: '2'}},
				{cause: 'ROOM_TAKEN_EARLY', count: 1, example: {job: '5', other: '4'}},
			],
		});
	});

	test('with no scheduler described it says which policy it tests', () => {
		expect(xceSim(['verify', ...input]).stdout).toMatch(/easy makes 5 of.*so easy is tested/s);
	});

	test('only the starts in the window count', () => {
		expect(json('verify', ...input, '--from', '00:15', '--to', '00:35')).toMatchObject({
			starts: 2,
			matched: 1,
			early: 1,
		});
	});

	test('the command for the first miss opens where the policy leaves that job waiting', () => {
		const {command} = json('verify', ...input, '--policy', 'fcfs').firstMiss;
		const why = command.replace('xce-sim dashboard', '"$0" "$1" why');
		const {stdout} = spawnSync('sh', ['-c', `${why} 3`, process.execPath, program], {encoding: 'utf8'});
		expect(stdout).toContain('PRIORITY');
	});

	test.for([['--policy', 'recorded'], ['--load', '2'], ['--strict'], ['--from', '00:55']])(
		'%s %s is refused',
		flags => {
			expect(xceSim(['verify', ...input, ...flags]).status).toBe(2);
		},
	);

	test('compare quotes the base, at the real load', () => {
		const args = ['compare', ...input, '--load', '2', '--with', 'policy=fcfs', '--repeat', '0'];
		expect(json(...args).trust).toMatchObject({policy: 'easy', starts: 6, matched: 5, early: 2});
		expect(xceSim([...args, '--out', path('compare.html')]).stdout).toContain('easy makes 5 of');
		expect(readFileSync(path('compare.html'), 'utf8')).toContain('easy makes 5 of');
	});

	test('report quotes it for a simulation only', () => {
		expect(xceSim(['report', ...input, '--policy', 'fcfs', '--out', '-']).stdout).toContain('fcfs makes 4 of');
		expect(xceSim(['report', ...input, '--out', '-']).stdout).toMatch(/^(?!.*How far to trust).*The record/s);
	});
});

describe("under Slurm's scheduler, what happens in the second of a start may have come after it", () => {
	const logOf = jobs =>
		write(
			'second.json',
			JSON.stringify({
				hosts: [{name: 'n[1-2]', slots: 1}],
				scheduler: {policy: 'slurm'},
				jobs: jobs.map((job, row) => ({id: row + 1, runtime: 100, ...job})),
			}),
		);
	const first = {submit: 0, recorded: {start: 0, hosts: 'n1'}};

	test.each([
		[10, 3],
		[9, 2],
	])('a job that outranks it, submitted at %i, leaves %i matched', async (submit, matched) => {
		const urgent = {submit, priority: 9, recorded: {start: 100, hosts: 'n1'}};
		const path = logOf([first, {submit: 5, recorded: {start: 10, hosts: 'n2'}}, urgent]);
		expect(await tested({path, policy: 'site'})).toMatchObject({starts: 3, matched});
	});

	test.each([
		[10, 2],
		[9, 1],
	])('an end at %i on the host that it passed over leaves %i on the same hosts', async (runtime, sameHosts) => {
		const path = logOf([
			{...first, runtime},
			{submit: 10, recorded: {start: 10, hosts: 'n2'}},
		]);
		expect(await tested({path, policy: 'site'})).toMatchObject({matched: 2, sameHosts});
	});
});
