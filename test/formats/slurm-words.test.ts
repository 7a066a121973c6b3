import {readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {changeSettings} from '../../source/formats/scenario/settings.js';
import {slurmLinesFor} from '../../source/formats/slurm/words/lines.js';
import {loadWorkload} from '../../source/workload/load.js';
import {xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';

const {write, path} = scratchFolder();
const conf = `ClusterName=c
SchedulerParameters=bf_continue,bf_window=60,defer
PriorityType=priority/multifactor
PriorityFlags=CALCULATE_RUNNING,DEPTH_OBLIVIOUS
AccountingStorageEnforce=limits
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=n[1-2] CPUs=4 RealMemory=1000 Gres=gpu:2
PartitionName=batch Nodes=n[1-2] Default=YES PriorityTier=1 MaxTime=10
PartitionName=gpu Nodes=n[1-2] PriorityTier=5 QOS=part
`;
const qos = "Name|Priority|MaxTRESPU|MaxJobsPU\nnormal|0|cpu=6,mem=1G|\npart|0||\nit's|0||\n";
const assoc = 'Cluster|Account|User|Share\nc|root||1\nc|physics||2\n';
const jobs = write('jobs.yaml', 'jobs: [{user: ada, qos: normal, runtime: 100, limit: 100, array: 1-2}]');
const filesOf = (...texts) => texts.map((text, index) => write(`cluster-${index}.txt`, text));
const open = (settings, texts = [conf, qos, assoc], policy = 'site') =>
	loadWorkload({path: jobs, clusters: filesOf(...texts), policy, settings});
const {site} = await open([]);
const linesFor = (...changes) => slurmLinesFor(site, changes, [{file: 'slurm.conf', text: conf}]);
const comparable = site => ({...site, limits: site.limits.toSorted((a, b) => a.name.localeCompare(b.name))});

describe("Slurm's words", () => {
	test.each([
		['BF_Window=2880', 'bf_window=60', 'bf_window=2880'],
		['bf_busy_nodes=yes', 'defer', 'bf_busy_nodes'],
		['SchedulerParameters=bf_interval=5,bf_continue', 'bf_window=60', 'bf_interval=5'],
		['SchedulerType=sched/builtin', 'ClusterName=c', '$&\nSchedulerType=sched/builtin'],
		['priorityweightage=7', 'ClusterName=c', '$&\nPriorityWeightAge=7'],
		['PriorityDecayHalfLife=90', 'ClusterName=c', '$&\nPriorityDecayHalfLife=1:30:00'],
		['PriorityFlags=MAX_TRES', 'DEPTH_OBLIVIOUS', 'MAX_TRES'],
		['PriorityFavorSmall=YES', 'ClusterName=c', '$&\nPriorityFavorSmall=YES'],
		['partition.batch.MaxTime=1-0', 'MaxTime=10', 'MaxTime=1440'],
		['partition.batch.MaxTime=UNLIMITED', ' MaxTime=10', ''],
		['partition.batch.PriorityTier=9', 'PriorityTier=1', 'PriorityTier=9'],
		['qos.normal.MaxJobsPerUser=10', 'mem=1G|', '$&10'],
		['qos.normal.MaxTRESPU=CPU=2', 'cpu=6', 'cpu=2'],
		['qos.normal.MaxTRESPU=mem=-1,gres/gpu=1', 'mem=1G', 'gres/gpu=1'],
		['qos.part.MaxJobsPU=3', 'part|0||', '$&3'],
		['qos.normal.Priority=4', 'normal|0', 'normal|4'],
		['account.physics.Fairshare=parent', 'physics||2', 'physics||parent'],
	])('%s does what an edit of the files does', async (setting, from, to) => {
		const texts = [conf, qos, assoc].map(text => text.replace(from, to));
		const edited = (await open([], texts)).site;
		expect(edited).not.toEqual(site);
		expect(comparable((await open([setting])).site)).toEqual(comparable(edited));
	});

	test.each([
		[['bf_windw=1'], /did you mean "bf_window"/],
		[['bf_window=1d'], /whole number/],
		[['SchedulerParameters=bf_windw=1'], /did you mean "bf_window"/],
		[['PriorityFlags=MAX_TERS'], /did you mean "MAX_TRES"/],
		[['qos.normal.MaxJobPU=1'], /did you mean "MaxJobsPU"/],
		[['qos.normal.MaxTRESPU=gpu=1'], /unknown resource "gpu"/],
		[['partition.gpus.MaxTime=1'], /unknown partition "gpus"/],
		[['policy=easy', 'bf_window=1'], /the policy is easy/],
		[['scheduler.policy=easy', 'scheduler.parameters.bf_window=1'], /no effect while scheduler.policy is easy/],
		[['SchedulerType=builtin', 'bf_window=1'], /backfill is off/],
	])('%j is refused', (settings, message) => expect(() => changeSettings(site, settings)).toThrow(message));

	test("keep a QOS free of its partition's cap", async () => {
		const flagged = 'Name|Priority|Flags\nnormal|0|\npart|0|PartitionTimeLimit\n';
		const {limits} = (await open(['partition.batch.MaxTime=20'], [conf, flagged])).site;
		expect(limits).toEqual([{name: 'batch/MaxTime', per: 'job', time: 1200, queues: ['batch'], qos: ['normal']}]);
	});

	test('may be set aside by a later policy, and an item that is not simulated is named', async () => {
		expect(changeSettings(site, ['bf_window=1', 'scheduler.policy=conservative']).scheduler.policy).toBe(
			'conservative',
		);
		expect((await open(['SchedulerParameters=bf_continue'])).notes).toContain(
			'These have no effect here: bf_continue.',
		);
	});
});

describe('the lines that make a change', () => {
	test.each([
		[['bf_window=2880'], {conf: ['SchedulerParameters=bf_continue,bf_window=2880,defer'], partial: []}],
		[['bf_window='], {conf: ['SchedulerParameters=bf_continue,defer']}],
		[['scheduler.reservations=20'], {conf: ['SchedulerParameters=bf_continue,bf_window=60,defer,bf_max_job_test=20']}],
		[['SchedulerParameters=bf_max_time=9'], {conf: ['SchedulerParameters=bf_max_time=9']}],
		[['preempt_youngest_first=yes'], {conf: ['PreemptParameters=youngest_first']}],
		[['priority.maxAge=36h', 'load=2'], {conf: ['PriorityMaxAge=1-12:00:00'], leftOut: ['load=2']}],
		[['priority.fairshare=fair-tree'], {conf: ['PriorityFlags=CALCULATE_RUNNING']}],
		[['limits.batch/MaxTime.time=1h'], {partitions: ['PartitionName=batch MaxTime=01:00:00']}],
		[['qos.normal.MaxTRESPU=mem=-1'], {commands: ['sacctmgr modify qos where name=normal set MaxTRESPU=cpu=6,mem=-1']}],
		[["qos.it's.Priority=1"], {commands: ["sacctmgr modify qos where 'name=it'\\''s' set Priority=1"]}],
		[['accounts.physics.shares=5'], {commands: ['sacctmgr modify account where name=physics set Fairshare=5']}],
	])('%j', (changes, lines) => expect(linesFor(...changes)).toMatchObject(lines));

	test.each(['policy=fcfs', 'priority.weights.age=0.5', 'queues.batch.priority=9'])('are none for %s', change =>
		expect(linesFor(change)).toBeUndefined(),
	);

	test('may lack items where no file gave the line', () =>
		expect(slurmLinesFor(site, ['bf_window=5']).partial).toEqual(['SchedulerParameters']));

	test("are in compare's text, JSON and page", () => {
		const clusters = filesOf(conf, qos).flatMap(file => ['--cluster', file]);
		const args = [
			'compare',
			jobs,
			...clusters,
			'--policy',
			'easy',
			'--repeat',
			'0',
			'--with',
			'qos.normal.MaxJobsPU=1',
		];
		const line = 'sacctmgr modify qos where name=normal set MaxJobsPU=1';
		expect(xceSim([...args, '--out', path('page.html')]).stdout).toContain(line);
		expect(readFileSync(path('page.html'), 'utf8')).toContain(line);
		expect(JSON.parse(xceSim([...args, '--json']).stdout)).toMatchObject({later: 1, slurm: {commands: [line]}});
	});
});

test.each([
	['scheduler: {policy: easy, parameters: {bf_window: 1}}', '{runtime: 1}', /no effect while/],
	['scheduler: {policy: slurm, switches: [{name: s, hosts: b}]}', '{runtime: 1}', /unknown host "b"/],
	['qos: [{name: high, preempts: low}]', '{runtime: 1}', /unknown QOS "low"/],
	['queues: [{name: q, billing: {cpu: 1}}]', '{runtime: 1}', /unknown key "cpu"/],
	['queues: [{name: q}]', '{runtime: 1, queues: [q, r]}', /unknown queue "r"/],
	['', '{runtime: 1, queue: p, queues: [q, r]}', /not one of its queues/],
	['', '{runtime: 1, reservation: course}', /unknown reservation "course"/],
])('a scenario with %s and the job %s is refused', (line, job, message) =>
	expect(
		loadWorkload({path: write('bad.yaml', `hosts: [{name: a, slots: 1}]\n${line}\njobs: [${job}]`)}),
	).rejects.toThrow(message),
);
