// Every expected value is worked out by hand. The first passes come a second after the first submission.
import {describe, expect, test} from 'vitest';
import {lastRoundPlan} from '../../source/explain/reservations.js';
import {jobName} from '../../source/model/job-ids.js';
import {recordingOf} from '../support/recording.js';
import {replay} from '../support/replay.js';
import {scenarioDriver} from '../support/scenario-driver.js';

const {load, open} = scenarioDriver();
const nodes = (count, slots = 1) => [{name: `n[1-${count}]`, slots}];
const job = (runtime, more = {}) => ({runtime, limit: runtime, ...more});
const slurm = ({hosts = nodes(2), scheduler, parameters, ...rest}) => ({
	policy: 'site',
	scheduler: {policy: 'slurm', ...scheduler, parameters},
	hosts,
	...rest,
});
const builtin = site => ({...site, scheduler: {backfill: false}});
const rowsOf = async site => replay(await load(slurm(site))).rows;
const startsOf = async site => (await rowsOf(site)).map(({start}) => start);
const hostsOf = async site => (await rowsOf(site)).map(({hosts}) => hosts);

async function sayAt(time, site, command) {
	const {say} = await open(slurm(site));
	return say(`until ${time}`, command).replace(/\s+/g, ' ');
}

/** After the first passes. */
async function planOf(site) {
	const {say, debug} = await open(slurm(site));
	say('step 2');
	const {jobs} = debug.engine.state;
	return lastRoundPlan(debug.timeline).reservations.map(({job, from}) => `${jobName(jobs, job)} from ${from}`);
}

/** On two hosts: the first runs from 1 to 601, and the second, which needs both, from 602 to 702. */
const blocked = [job(600), job(100, {tasks: 2})];

describe('the main pass', () => {
	test('comes a second after a submission, but no sooner than batch_sched_delay after the last', async () => {
		const jobs = [0, 2, 10].map(submit => job(100, {submit}));
		expect(await startsOf({hosts: nodes(3), jobs})).toEqual([1, 4, 11]);
		expect(await startsOf({hosts: nodes(3), jobs, parameters: {batch_sched_delay: 20}})).toEqual([1, 21, 21]);
	});

	test('comes a second after an end', async () =>
		expect(await startsOf({hosts: nodes(1), jobs: [job(10), job(10)]})).toEqual([1, 12]));

	test('does not come for a begin time', async () =>
		expect(await startsOf(builtin({jobs: [job(10, {begin: 10})]}))).toEqual([60]));

	test.each([
		['goes one past default_queue_depth, but for every sched_interval', {default_queue_depth: 1}, [1, 1, 60, 60]],
		['starts no more than sched_max_job_start', {sched_max_job_start: 1}, [1, 60, 120, 180]],
		['tries partition_job_depth in each queue', {partition_job_depth: 1}, [1, 60, 60, 1]],
	])('%s', async (_, parameters, starts) => {
		const jobs = [...'aaab'].map(queue => job(500, {queue}));
		expect(await startsOf(builtin({hosts: nodes(4), parameters, jobs}))).toEqual(starts);
	});

	test("blocks a busy job's queue, and withdraws its hosts from the queues that share them", async () => {
		const queues = Object.entries({left: 'n[1-2]', middle: 'n[2-3]', right: 'n4'}).map(([name, hosts]) => ({
			name,
			hosts,
		}));
		const jobs = [
			job(100),
			job(10, {tasks: 2}),
			job(10),
			job(500, {queue: 'middle'}),
			job(10, {queue: 'middle'}),
			job(10, {queue: 'right'}),
		];
		const rows = await rowsOf(builtin({hosts: nodes(4), queues, jobs}));
		expect(rows.map(({start}) => start)).toEqual([1, 102, 113, 1, 113, 1]);
		expect(rows[3].hosts).toBe('n3:1');
	});

	const licence = {request: 'rusage[licence=1]'};
	const wide = {tasks: 2};
	test.each([
		['is over a limit', {limits: [{per: 'user', jobs: 1}]}, {user: 'ada'}, {user: 'ada', tasks: 2}],
		['is short of a licence', {shared: {licence: 1}}, licence, licence],
		['names the busy host', {}, {}, {requiredHosts: 'n1'}],
		['a window keeps out', {maintenance: [{from: 200, to: 900}]}, {}, {limit: 300}],
		['is under bf_min_age_reserve', {parameters: {bf_min_age_reserve: 50}}, {}, wide],
		['is under bf_min_prio_reserve', {parameters: {bf_min_prio_reserve: 50}, priority: {weights: {age: 10}}}, {}, wide],
	])('is not blocked by a job that %s', async (_, site, first, second) => {
		const [, passed, behind] = await startsOf(
			builtin({...site, jobs: [job(100, first), job(10, second), job(10, {user: 'bo'})]}),
		);
		expect(passed).toBeGreaterThan(100);
		expect(behind).toBe(1);
	});

	test('is blocked by a job that needs more hosts than are open', async () => {
		const events = [
			{at: 0, close: 'n2'},
			{at: 100, open: 'n2'},
		];
		expect(await startsOf(builtin({events, jobs: [job(10, {hosts: 2}), job(10)]}))).toEqual([101, 112]);
	});
});

describe('backfill', () => {
	test('starts a job behind a blocked one bf_interval after its last pass', async () => {
		const jobs = [...blocked, job(60, {submit: 5})];
		expect(await startsOf({jobs})).toEqual([1, 602, 31]);
		expect(await startsOf({jobs, parameters: {bf_interval: 10}})).toEqual([1, 602, 11]);
	});

	test('keeps a whole host for a job, so one that would fit beside it waits', async () => {
		const site = {hosts: nodes(1, 4), jobs: [job(600, {tasks: 2}), job(600, {tasks: 3}), job(1000)]};
		expect(await startsOf(site)).toEqual([1, 602, 602]);
		expect(await sayAt(5, site, 'info reservations')).toMatch(/ 2 4 00:10:01 .* n1:4/);
		expect(await sayAt(5, site, 'info job 3')).toContain('all of n1 reserved from 00:10:01 (00:10 by bf_resolution)');
		expect(await sayAt(5, site, 'info idle')).toMatch(/reserved\D*2/);
	});

	test('says so when it finds no start within bf_window', async () =>
		expect(await sayAt(5, {parameters: {bf_window: 5}, jobs: blocked}, 'info job 2')).toContain(
			'Backfill finds no start for it within bf_window, 5m.',
		));

	test('plans with limits, not run times', async () =>
		expect(await startsOf({jobs: [...blocked, {runtime: 1}]})).toEqual([1, 602, 703]));

	test.each([
		['would start beyond bf_window', {parameters: {bf_window: 5}}],
		['is under bf_min_age_reserve', {parameters: {bf_min_age_reserve: 50}}],
		['has a QOS with noReserve', {qos: [{name: 'meek', noReserve: true}]}, {qos: 'meek'}],
	])('reserves nothing for a job that %s', async (_, site, more = {}) =>
		expect(await startsOf({...site, jobs: [job(600), job(100, {tasks: 2, ...more}), job(1000)]})).toEqual([1, 1002, 1]),
	);

	test.each([
		['22.05', 621],
		['25.11', 601],
	])('in %s lets jobs end in batches, and expects a start at %i', async (version, from) => {
		const jobs = [job(600), job(620, {requiredHosts: 'n3'}), job(100, {tasks: 2})];
		expect(await planOf({scheduler: {version}, hosts: nodes(3), jobs})).toEqual([`3 from ${from}`]);
	});

	test('rounds the start of a reservation down to bf_resolution', async () => {
		const lastStart = async (limit, parameters) =>
			(await startsOf({parameters, jobs: [job(110), job(100, {tasks: 2}), job(limit)]}))[2];
		expect(await lastStart(58)).toBe(1);
		expect(await lastStart(100)).toBe(213);
		expect(await lastStart(100, {bf_resolution: 1})).toBe(1);
	});

	test.each([
		['bf_max_job_test', 1],
		['bf_node_space_size', 2],
		['bf_max_job_part', 1],
	])('tries no job past %s', async (setting, most) => {
		const site = {parameters: {[setting]: most}, jobs: [...blocked, job(60)]};
		expect(await startsOf(site)).toEqual([1, 602, 703]);
		expect(await sayAt(5, site, 'trace 3')).toContain(`not tried by backfill: ${setting}=${most} is used up at 2`);
	});

	test.each(['bf_max_job_user', 'bf_max_job_user_part', 'bf_max_job_assoc'])(
		"skips one user's jobs past %s",
		async setting => {
			const jobs = [job(600), job(100, {tasks: 2, user: 'ada'}), job(60, {user: 'ada'}), job(60, {user: 'bo'})];
			expect(await startsOf({parameters: {[setting]: 1}, jobs})).toEqual([1, 602, 703, 1]);
		},
	);

	test('starts no more than bf_max_job_start in a pass', async () => {
		const jobs = [job(600), job(100, {tasks: 3}), job(100), job(100)];
		expect(await startsOf({hosts: nodes(3), parameters: {bf_max_job_start: 1}, jobs})).toEqual([1, 602, 1, 31]);
	});

	test.each([
		[{}, ['2[1] from 600', '2[2] from 720', '2[3] from 840']],
		[{bf_max_job_array_resv: 2}, ['2[1] from 600', '2[2] from 720']],
		[{bf_job_part_count_reserve: 1}, ['2[1] from 600']],
	])('with %j reserves for so many elements of an array', async (parameters, plan) =>
		expect(await planOf({hosts: nodes(1), parameters, jobs: [job(599), job(120, {array: '1-3'})]})).toEqual(plan),
	);

	test("plans as if a job's possible victims were gone", async () => {
		const queues = [
			{name: 'high', priority: 2, preempts: 'low'},
			{name: 'low', priority: 1},
		];
		const jobs = [job(300, {queue: 'high'}), job(900, {queue: 'low'}), job(60, {queue: 'high', tasks: 2, submit: 5})];
		expect(await sayAt(40, {queues, jobs}, 'info reservations')).toMatch(/ 3 2 00:05:01 /);
	});
});

describe('the choice of hosts', () => {
	/** Each is [slots, weight]. */
	const row = (...hosts) => hosts.map(([slots, weight], index) => ({name: `n${index + 1}`, slots, weight}));
	const leaves = ['n[1-3]', 'n[4-5]'].map((hosts, index) => ({name: `leaf${index}`, hosts}));
	const tree = {switches: [...leaves, {name: 'top', hosts: 'n[1-5]', level: 1}]};

	test.each([
		['the lightest first', {hosts: row([4, 2], [8, 1])}, {}, 'n2:1'],
		['the tightest run that is enough', {hosts: row([2], [2], [2], [2, 9], [2], [2])}, {tasks: 4}, 'n[5-6]:2'],
		['the tightest host that is enough', {hosts: row([8], [2], [4])}, {tasks: 3}, 'n3:3'],
		['else left to right', {hosts: row([4], [4], [4])}, {tasks: 6}, 'n1:4 n2:2'],
		['again without the smallest', {hosts: row([1], [4], [4])}, {tasks: 8, hosts: 2}, 'n[2-3]:4'],
		['as many as a range allows', {hosts: nodes(4, 8)}, {tasks: 5, hosts: '1..3'}, 'n1:3 n[2-3]:1'],
		['those after a required one', {hosts: nodes(4)}, {tasks: 3, requiredHosts: 'n2'}, 'n[2-4]:1'],
		['the last for a serial job', {hosts: nodes(3, 2), parameters: {pack_serial_at_end: true}}, {}, 'n3:1'],
		['the smallest switch that is enough', {hosts: nodes(5), scheduler: tree}, {tasks: 2}, 'n[4-5]:1'],
	])('takes %s', async (_, site, more, hosts) =>
		expect(await hostsOf({...site, jobs: [job(10, more)]})).toEqual([hosts]),
	);

	test('cannot be both required and left to the request', () =>
		expect(rowsOf({jobs: [job(10, {requiredHosts: 'n2', request: 'order[slots]'})]})).rejects.toThrow(
			'requiredHosts cannot go with order[]',
		));

	test('takes the least loaded, if told to', async () => {
		const site = {hosts: nodes(2, 4), jobs: [job(10), job(10)]};
		expect(await hostsOf(site)).toEqual(['n1:1', 'n1:1']);
		expect(await hostsOf({...site, scheduler: {leastLoaded: true}})).toEqual(['n1:1', 'n2:1']);
	});
});

describe('a job in several queues', () => {
	const queues = [
		{name: 'a', hosts: 'n1', priority: 2},
		{name: 'b', hosts: 'n2', priority: 1},
	];
	const either = job(60, {queues: ['a', 'b']});
	const busy = {queues, jobs: [job(599, {queue: 'a'}), job(299, {queue: 'b'}), {...either, submit: 5}]};

	test('starts in the first that has room', async () =>
		expect(await hostsOf({queues, jobs: [either, either]})).toEqual(['n1:1', 'n2:1']));

	test('is recorded in the queue that it started in, also on whole hosts', async () => {
		const jobs = [job(60, {queues: ['b', 'a'], exclusive: true})];
		expect(recordingOf(await load(slurm({hosts: nodes(2, 4), queues, jobs})))).toContain('"job":"1","queue":"a"');
	});

	test('reserves in each, unless bf_one_resv_per_job', async () => {
		expect(await sayAt(10, busy, 'info reservations')).toMatch(/n1:1.*n2:1/);
		expect(await sayAt(10, {...busy, parameters: {bf_one_resv_per_job: true}}, 'info reservations')).not.toContain(
			'n2',
		);
	});

	test('is told which queue its reason is about', async () => {
		const site = {...busy, queues: [{...queues[0], down: true}, queues[1]]};
		expect(await sayAt(10, site, 'info job 3')).toContain('it is nearest to starting in "b"');
	});
});

test('an array goes on after a start, and counts as one entry after a failure', async () => {
	const jobs = [job(500, {array: '1-9', user: 'ada'}), job(10, {user: 'bo'})];
	const site = {hosts: nodes(3), limits: [{per: 'user', jobs: 2}], parameters: {default_queue_depth: 3}, jobs};
	const starts = await startsOf(builtin(site));
	expect([...starts.slice(0, 3), starts[9]]).toEqual([1, 1, 502, 1]);
});

describe('the parts of a heterogeneous job', () => {
	const part = (more = {}) => job(100, {together: 'pair', ...more});

	test('are left to backfill, and block their queue until then', async () => {
		const jobs = [job(500), part({submit: 5}), part({submit: 5}), job(10, {submit: 5})];
		expect(await startsOf({hosts: nodes(4), jobs})).toEqual([1, 31, 31, 31]);
	});

	test('start only when all fit at once', async () => {
		const site = {jobs: [job(300), part(), part()]};
		expect(await startsOf(site)).toEqual([1, 302, 302]);
		expect(await startsOf(builtin(site))).toEqual([1, 302, 302]);
		expect(await sayAt(5, site, 'info job 2')).toMatch(/OTHER_PART.*it must start together with job 3/);
	});

	test('each reserve from the latest of their times, and leave the gap to others', async () => {
		const queues = [
			{name: 'a', hosts: 'n1'},
			{name: 'b', hosts: 'n2'},
		];
		const jobs = [job(599), part({queue: 'b'}), part(), job(1000, {queue: 'b'}), job(500, {queue: 'b'})];
		expect((await planOf({queues, jobs})).slice(0, 2)).toEqual(['2 from 600', '3 from 600']);
		expect(await startsOf({queues, jobs})).toEqual([1, 601, 601, 702, 1]);
	});
});

test('a job that backfill would skip, but the main pass will start, waits only for that pass', async () => {
	const site = {parameters: {bf_max_job_user: 1}, jobs: [job(10), job(10)]};
	const {say} = await open(slurm(site));
	expect(say('step', 'info job 2').replace(/\s+/g, ' ')).toMatch(/NEXT_PASS.*the next main pass is due at 00:00:01/);
});
