import * as fc from 'fast-check';
import {dump, load} from 'js-yaml';
import {describe, expect, test} from 'vitest';
import {finish} from '../../source/base/work.js';
import {longestWaits} from '../../source/explain/why/longest.js';
import {suggest} from '../../source/explain/why/suggest.js';
import {waitLines, withFurther} from '../../source/explain/why/text.js';
import {explainWait} from '../../source/explain/why/wait.js';
import {findJobs, jobName} from '../../source/model/job-ids.js';
import {loadWorkload} from '../../source/workload/load.js';
import {xceSim} from '../support/program.js';
import {reasonsByRound} from '../support/reasons-by-round.js';
import {replay} from '../support/replay.js';
import {scratchFolder} from '../support/scratch.js';
import {scenarioText} from '../support/site-text.js';
import {anySite} from '../support/slurm-sites.js';

const search = {seed: Number(process.env.XCE_SIM_SEED ?? 4), numRuns: Number(process.env.XCE_SIM_RUNS ?? 40)};
const {write} = scratchFolder();
const open = (text, spec = {}) => loadWorkload({path: write('input', text), ...spec});
const waitOf = (workload, id, at) => finish(explainWait(workload, findJobs(workload.jobs, id)[0][0], {at}));
const timeline = ({stretches, jobs}) =>
	stretches.map(({from, to, reason, blockers}) => [from, to, reason, blockers.map(job => jobName(jobs, job)).join()]);

const forAllSites = check =>
	fc.assert(
		fc.property(anySite.map(scenarioText), async text => check(await open(text), text)),
		search,
	);

describe('on random sites', () => {
	test('a timeline covers its wait exactly', () =>
		forAllSites(workload => {
			for (const [job, row] of replay(workload).rows.entries()) {
				const wait = finish(explainWait(workload, job));
				expect(wait.start).toBe(row.start);
				if (row.state !== 'PEND') expect(wait.end).toBe(row.start ?? row.end);
				const edges = [row.submit, ...wait.stretches.flatMap(({from, to}) => [from, to]), wait.end];
				for (let at = 0; at < edges.length; at += 2) expect(edges[at + 1]).toBe(edges[at]);
				for (const [index, {from, to, reason}] of wait.stretches.entries()) {
					if (row.start !== undefined || index < wait.stretches.length - 1) expect(to).toBeGreaterThan(from);
					if (reason !== 'REQUEUED') expect(reason).not.toBe(wait.stretches[index - 1]?.reason);
				}
				if (wait.diagnosis) expect(wait.diagnosis.reason.main).toBe(wait.reason);
				expect(waitLines(wait).join('\n')).not.toMatch(/undefined|NaN/);
			}
		}));

	test('each suggestion, applied to the input, gives the start that it promised', async () => {
		let confirmed = 0;
		await forAllSites(async (workload, text) => {
			for (const [job, row] of [...replay(workload).rows.entries()].slice(-6)) {
				for (const {change, start} of withFurther(finish(suggest(finish(explainWait(workload, job)))))) {
					const scenario = load(text);
					const {set, ...fields} = change;
					Object.assign(
						scenario.jobs.find(({id}) => id === workload.jobs.id[job]),
						fields,
					);
					expect(replay(await open(dump(scenario), {settings: set ? [set] : []})).rows[job].start).toBe(start);
					expect(start).toBeLessThan(row.start ?? Infinity);
					expect(change.limit ?? Infinity).toBeGreaterThanOrEqual(workload.jobs.runtime[job]);
					confirmed++;
				}
			}
		});
		expect(confirmed).toBeGreaterThan(50);
	});

	test('the longest waits have the timelines that each has alone', () =>
		forAllSites(workload => {
			for (const {job, stretches} of finish(longestWaits(workload, 3)).waits) {
				expect(stretches).toEqual(finish(explainWait(workload, job)).stretches);
			}
		}));
});

describe('suggestions', () => {
	const site = jobs => `policy: easy
hosts: [{name: a, slots: 8, mem: 8G}, {name: b, slots: 2}]
queues: [{name: normal, hosts: a}, {name: side, hosts: b}]
jobs: [{id: 1, tasks: 5, request: "rusage[mem=6G]", runtime: 100, limit: 100}, ${jobs}]`;
	const changesFor = async jobs =>
		finish(suggest(waitOf(await open(site(jobs)), '2'))).map(({change, start}) => [change, start]);

	test('are the most tasks that start sooner', async () =>
		expect(await changesFor('{id: 2, tasks: 6, runtime: 10}')).toEqual([[{tasks: 3}, 0]]));

	test('are the most memory that starts sooner', async () =>
		expect(await changesFor('{id: 2, request: "rusage[mem=4G]", runtime: 10}')).toEqual([
			[{request: 'rusage[mem=2G]'}, 0],
		]));

	test('name another queue', async () =>
		expect(await changesFor('{id: 3, tasks: 3, runtime: 50}, {id: 2, runtime: 10}')).toEqual([[{queue: 'side'}, 0]]));

	test('say so when nothing helps', () => {
		const path = write('full.yaml', 'hosts: [{name: a, slots: 1}]\njobs: [{runtime: 9}, {runtime: 9}]');
		expect(xceSim(['why', path, '2']).stdout).toContain('Nothing that was tried starts it sooner');
	});
});

describe('the record', () => {
	const log = (slots, rows) =>
		`; MaxProcs: ${slots}\n${rows.map(([id, submit, wait, runtime, got, asked = got]) => `${id} ${submit} ${wait} ${runtime} ${got} -1 -1 ${asked} 500 -1 1 ${id} 1 -1 1 -1 -1 -1\n`).join('')}`;
	const rows = [
		[1, 0, 0, 100, 3],
		[2, 10, 90, 50, 4],
		[3, 20, 160, 10, 1],
	];

	test('is the default for a log with start times, and starts each job when the log says, with what it got', async () => {
		const {summary, rows: jobs} = replay(await open(log(4, [...rows, [4, 30, 5, 10, 2, 1]])));
		expect(summary.policy).toBe('recorded');
		expect(jobs.map(({start, tasks}) => [start, tasks])).toEqual([
			[0, 3],
			[100, 4],
			[180, 1],
			[35, 2],
		]);
	});

	test('lets older jobs claim the room first, and says when nothing accounts for a wait', async () => {
		const wait = waitOf(await open(log(4, rows)), '3');
		expect(timeline(wait)).toEqual([
			[20, 100, 'PRIORITY', '2'],
			[100, 150, 'NO_RESOURCE', '2'],
			[150, 180, 'UNEXPLAINED', ''],
		]);
	});

	test('gives one hole to one job, not to all that would fit it', async () => {
		const waiting = [2, 3, 4].map(id => [id, 10, 90, 10, 1]);
		const [, {reasons}] = reasonsByRound(await open(log(4, [[1, 0, 0, 100, 3], ...waiting])));
		expect(reasons).toEqual({2: 'UNEXPLAINED', 3: 'PRIORITY', 4: 'PRIORITY'});
	});

	test('promises no start in a suggestion', async () =>
		expect(finish(suggest(waitOf(await open(log(4, rows)), '2')))).toMatchObject([{change: {tasks: 1}, fittedAt: 10}]));

	test('suggests nothing that fits only once the job has room as it is', async () => {
		const wait = waitOf(
			await open(
				log(4, [
					[1, 0, 0, 100, 4],
					[2, 10, 500, 50, 4],
				]),
			),
			'2',
		);
		expect(timeline(wait).map(stretch => stretch[2])).toEqual(['NO_RESOURCE', 'UNEXPLAINED']);
		expect(finish(suggest(wait))).toEqual([]);
	});

	test('leaves out, and counts, a job with no start', async () =>
		expect(replay(await open(log(4, [...rows, [4, 30, -1, 10, 1]]))).summary).toMatchObject({
			jobs: 3,
			skipped: {'no recorded start': 1},
		}));

	test('is refused for an input with no start times', () =>
		expect(open(log(4, [[1, 0, -1, 10, 1]]), {policy: 'recorded'})).rejects.toThrow('needs a log with start times'));

	test('can be left for a simulation at any moment, and rolls up its starts', () => {
		const input =
			'kill 3\nuntil 20\nset policy=first-fit\ncontinue\nexpect job(3).start == 20\nundo\ncontinue\nexpect job(3).start == 180\n';
		const {status, stdout, stderr} = xceSim(['repl', write('real.swf', log(4, rows))], {input});
		expect(stderr).toContain('the record cannot be changed');
		expect(stdout).toMatch(/00:03:00 {2}dispatch 1 {2}pend none/);
		expect(status).toBe(0);
	});

	test('has the reasons that claiming job by job gives, in every round', () => {
		const between = (min, max) => fc.integer({min, max});
		const row = fc.tuple(between(0, 20), between(0, 25), between(1, 15), between(1, 4));
		const logs = fc.array(row, {minLength: 1, maxLength: 25, size: 'max'});
		const property = fc.property(logs, async drafts => {
			const jobs = drafts.toSorted((a, b) => a[0] - b[0]).map((draft, index) => [index + 1, ...draft]);
			for (const {time, reasons} of reasonsByRound(await open(log(9, jobs), {policy: 'recorded', slots: 9}))) {
				const running = jobs.filter(
					([, submit, wait, runtime]) => submit + wait <= time && time < submit + wait + runtime,
				);
				const free = running.reduce((left, job) => left - job[4], 9);
				const expected = {};
				let left = free;
				for (const [id, submit, wait, , tasks] of jobs) {
					if (submit > time || submit + wait <= time) continue;
					expected[id] = tasks > free ? 'NO_RESOURCE' : tasks > left ? 'PRIORITY' : 'UNEXPLAINED';
					left = tasks > left ? 0 : left - tasks;
				}
				expect(reasons).toEqual(expected);
			}
		});
		return fc.assert(property, {...search, numRuns: 5 * search.numRuns});
	});
});
