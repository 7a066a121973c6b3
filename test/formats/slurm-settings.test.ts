import {describe, expect, test} from 'vitest';
import {readSlurmCluster} from '../../source/formats/slurm/cluster/slurm-cluster.js';
import {profileOf} from '../../source/model/jobs.js';
import {loadWorkload} from '../../source/workload/load.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const read = (...texts) => readSlurmCluster(texts.map((text, index) => ({file: `file${index}`, text})));
const siteOf = (...texts) => read(...texts).site;
let files = 0;
const loadOn = (path, texts, spec = {}) =>
	loadWorkload({path, clusters: texts.map(text => write(`cluster-${files++}`, text)), ...spec});
const scenario = jobs => write(`jobs-${files++}.yaml`, JSON.stringify({jobs: jobs.map(job => ({runtime: 9, ...job}))}));
const sizesOf = ({jobs}) => [...jobs.minTasks].map((tasks, job) => [tasks, profileOf(jobs, job).request]);

/** Each row is a queue, an account, a start or `Unknown`, and ReqTRES. */
function log(...rows) {
	const lines = rows.map(([queue, account, start, tres = 'cpu=1,node=1'], index) => {
		const run = start === 'Unknown' ? 'Unknown|00:00:00|PENDING' : `2025-01-06T${start}:00|00:10:00|COMPLETED`;
		return `${index + 1}|ada|${queue}|${account}|2025-01-06T09:00:00|${run}|01:00:00|${tres}\n`;
	});
	const header = 'JobID|User|Partition|Account|Submit|Start|Elapsed|State|Timelimit|ReqTRES\n';
	return write(`log-${files++}.txt`, header + lines.join(''));
}

describe('the scheduler', () => {
	test('takes parameters under old names, and the time that an overdue job has', () => {
		const conf = `SchedulerParameters==max_job_bf=7,bf_interval=-1,bf_busy_nodes,bf_continue
			PreemptParameters=youngest_first\nSelectTypeParameters=CR_Core,CR_LLN`;
		expect(siteOf(conf).scheduler).toEqual({
			policy: 'slurm',
			backfill: false,
			leastLoaded: true,
			parameters: {bf_max_job_test: 7, bf_busy_nodes: true, preempt_youngest_first: true},
		});
	});

	test.each([
		['ClusterName=a', undefined, 'fair-tree', undefined],
		['SelectType=select/cons_res', '23.02', undefined, undefined],
		['ClusterName=a\nFastSchedule=1', '19.05', undefined, true],
		['CryptoType=crypto/openssl\nPriorityType=priority/multifactor', '18.08', 'classic', true],
		['SLURM_VERSION = 24.05.1', '24.05', 'fair-tree', undefined],
	])('defaults follow the release of %j', (settings, version, fairshare, exclusive) => {
		const {scheduler, priority, queues} = siteOf(settings, 'PartitionName=p');
		expect([scheduler.version, priority?.fairshare, queues[0].exclusive]).toEqual([version, fairshare, exclusive]);
	});

	test('a slurm.conf that stands in keeps the release that scontrol shows', () => {
		const shown = {file: 'config', text: 'ClusterName = a\nSLURM_VERSION = 24.05.1'};
		const {site} = readSlurmCluster(
			[shown, {file: 'conf', text: 'ClusterName=a\nSchedulerType=sched/builtin'}],
			'UTC',
			[shown],
		);
		expect(site.scheduler).toMatchObject({version: '24.05', backfill: false});
	});

	test('hosts go by weight, and then by name with numbers by value', () => {
		const {hosts} = siteOf('NodeName=n10,n9,m100\nNodeName=z1 Weight=0');
		expect(hosts.map(({name}) => name)).toEqual(['z1', 'm100,n[9-10]']);
	});

	const topology = 'SwitchName=top Switches=s[1-2]\nSwitchName=s1 Nodes=n[1-2]\nSwitchName=s2 Nodes=n3';

	test('switches count only under topology/tree, and are found beside slurm.conf', async () => {
		const switches = [
			{name: 'top', hosts: 'n[1-3]', level: 1},
			{name: 's1', hosts: 'n[1-2]', level: 0},
			{name: 's2', hosts: 'n3', level: 0},
		];
		expect(siteOf(topology).scheduler.switches).toEqual(switches);
		expect(siteOf(topology, 'ClusterName=a').scheduler.switches).toBeUndefined();
		write('topology.conf', topology);
		const switchesOn = async (...more) =>
			(await loadOn(scenario([{}]), ['TopologyPlugin=topology/tree\nNodeName=n[1-3]', ...more])).site.scheduler
				.switches;
		expect(await switchesOn()).toEqual(switches);
		expect(await switchesOn('SwitchName=one Level=0 LinkSpeed=1 Nodes=n[1-3]')).toEqual([
			{name: 'one', hosts: 'n[1-3]', level: 0},
		]);
	});

	test.each([
		['SwitchName=a', 'file0:1: switch "a" needs Nodes or Switches'],
		['SwitchName=a Switches=b', 'file0:1: Switches names "b"'],
		['SwitchName=a Switches=b\nSwitchName=b Switches=a', 'file0:1: switch "a" is below itself'],
		['PartitionName=p TRESBillingWeights=CPU=much', 'file0:1: TRESBillingWeights must be a list'],
		['Account|User|RawUsage\nlab|ada|lots', 'file0:2: RawUsage must be a number'],
	])('refuses %j', (text, message) => expect(() => read(text)).toThrow(message));
});

describe('priority and preemption', () => {
	test('weights are for one unit or one MB', () => {
		const {queues, priority} = siteOf(`PriorityWeightTRES=Node=10,License/x=2\nPriorityFavorSmall=YES
			PriorityFlags=NO_NORMAL_QOS,MAX_TRES\nPartitionName=p TRESBillingWeights="CPU=1.5,Mem=0.5G,GRES/gpu:a100=8"`);
		expect(queues[0].billing).toEqual({slots: 1.5, mem: 1 / 2048, gpu_a100: 8});
		expect(priority.resourceWeights).toEqual({hosts: 10, x: 2});
		expect(priority.flags).toEqual(['FAVOR_SMALL', 'MAX_TRES', 'NO_NORMAL_QOS']);
	});

	test('sshare gives usage and the tree, and sacctmgr is believed on shares', () => {
		const sshare =
			'Account|User|RawShares|RawUsage\nroot|||70\n lab||4|70\n  sub||parent|70\n   sub|ada|2|30\n   sub|ada|2|40';
		expect(siteOf(sshare, 'Account|User|Share|Priority\nlab||9|\nsub|||5\nsub|ada||').accounts.slice(1)).toEqual([
			{name: 'lab', shares: 9},
			{name: 'sub', parent: 'lab', shares: 1, sharesParent: true, users: {ada: {shares: 2, usage: 70, priority: 5}}},
		]);
	});

	test("a QOS has its own mode or the cluster's, under preempt/qos alone", () => {
		const table = 'Name|Priority|Preempt|PreemptMode|Flags\nlow|1||cancel|NoReserve\nhigh|2|low|within|';
		expect(siteOf(table, 'PreemptType=preempt/qos\nPreemptMode=REQUEUE\nPreemptExemptTime=2').qos).toEqual([
			{name: 'low', priority: 1, preemptMode: 'cancel', preemptExemptTime: 120, noReserve: true},
			{name: 'high', priority: 2, preempts: ['low', 'high'], preemptMode: 'requeue', preemptExemptTime: 120},
		]);
		expect(siteOf(table, 'ClusterName=a').qos[1]).toEqual({name: 'high', priority: 2});
	});

	test('JobRequeue=0 goes to every job', async () => {
		const {jobs} = await loadOn(scenario([{}]), ['NodeName=a\nJobRequeue=0']);
		expect(profileOf(jobs, 0).noRequeue).toBe(true);
	});
});

describe('limits and access', () => {
	test("a partition's QOS comes before a job's, unless that says otherwise, and associations last", () => {
		const {limits} = siteOf(
			'PartitionName=p QOS=part MaxTime=5',
			'Name|Flags|MaxJobsPU\npart||1\nover|OverPartQOS,PartitionTimeLimit|2',
			'Account|User|MaxJobs\nlab|ada|3',
		);
		const ranked = limits.filter(({group}) => group === 'MaxPU').sort((a, b) => a.rank - b.rank);
		expect(ranked.map(({name}) => name)).toEqual([
			'over/MaxJobsPU',
			'p/part/MaxJobsPU',
			'part/MaxJobsPU',
			'lab/MaxJobs',
		]);
		expect(limits.find(({name}) => name === 'p/MaxTime').qos).toEqual(['part']);
	});

	test('billing, run minutes and distinct nodes are capped', () => {
		const {limits} = siteOf('Name|GrpTRES|MaxTRES|GrpTRESRunMins\nq|node=2,billing=9|node=1|cpu=600,gres/gpu=60');
		expect(limits).toMatchObject([
			{hosts: 2, distinctHosts: true, billing: 9},
			{runMinutes: {slots: 600, gpu: 60}},
			{per: 'job', hosts: 1},
		]);
	});

	test("a user's association for a partition stands in for the other there", () => {
		const {limits} = siteOf(
			'PartitionName=a\nPartitionName=b',
			'Account|User|Partition|MaxJobs\nlab|ada||1\nlab|ada|b|5',
		);
		expect(limits.map(({jobs, queues}) => [jobs, queues])).toEqual([
			[1, ['a']],
			[5, ['b']],
		]);
	});

	test('state and access lists yield to the starts of the log', async () => {
		const path = log(['a', 'lab', '09:30'], ['a', 'lab', 'Unknown'], ['b', 'guest', '09:00'], ['c', 'lab', 'Unknown']);
		const conf = `NodeName=n1 CPUs=4\nPartitionName=a State=DOWN\nPartitionName=b AllowAccounts=lab DenyQos=x
			PartitionName=c State=INACTIVE`;
		const {site, changes, jobs} = await loadOn(path, [conf]);
		expect(site.queues.map(({down}) => down)).toEqual([undefined, undefined, true]);
		expect(site.queues[1]).toMatchObject({allowAccounts: ['lab', 'guest'], denyQos: ['x']});
		expect(changes.map(({at, change}) => [at - jobs.submit[0], change.settings.queues[0].down])).toEqual([
			[1801, true],
		]);
		expect((await loadOn(path, [conf], {policy: 'easy'})).changes).toEqual([]);
	});

	test('a node that does not respond is out since it was last busy, unless it sleeps', () => {
		const node = (name, state) => `NodeName=${name} CPUTot=1 State=${state} LastBusyTime=2025-01-06T09:00:00\n`;
		const {outages} = read(node('a', 'IDLE+NOT_RESPONDING') + node('b', 'IDLE+POWERED_DOWN+NOT_RESPONDING'));
		expect(outages).toEqual([{host: 'a', from: Date.parse('2025-01-06T09:00Z') / 1000, to: Infinity}]);
	});
});

describe('what a job is given', () => {
	const threaded = 'NodeName=n[1-4] CoresPerSocket=8 ThreadsPerCore=2 RealMemory=16000\nDefMemPerCPU=500';

	test('cores are whole, with the default memory of each thread', async () => {
		const path = scenario([{}, {tasks: 6, request: 'span[ptile=3] rusage[mem=1G]'}]);
		const workload = await loadOn(path, [threaded]);
		expect(sizesOf(workload)).toEqual([
			[2, 'rusage[mem=500/task] span[block=2]'],
			[8, 'rusage[mem=1G] span[ptile=4]'],
		]);
		expect(profileOf(workload.jobs, 0).askedTasks).toBe(1);
		const {jobs} = await loadOn(path, [`${threaded}\nSelectTypeParameters=CR_CPU_Memory`]);
		expect([...jobs.minTasks]).toEqual([1, 6]);
	});

	test('on the record only a job that never started grows, and keeps its total of memory', async () => {
		const path = log(['', '', '09:00'], ['', '', 'Unknown', 'cpu=1,mem=3000M,node=1']);
		const [ran, pending] = sizesOf(await loadOn(path, [threaded]));
		expect([ran[0], pending[0]]).toEqual([1, 2]);
		expect(pending[1]).toContain('mem=1500M/task');
	});

	test('memory over MaxMemPerCPU takes more slots', async () => {
		const path = scenario([{request: 'rusage[mem=7000]'}, {tasks: 2, request: 'rusage[mem=2400/task]'}]);
		expect(sizesOf(await loadOn(path, ['NodeName=n1 CPUs=8 RealMemory=16000\nMaxMemPerCPU=1000']))).toEqual([
			[7, 'rusage[mem=7000] span[ptile=7]'],
			[6, 'rusage[mem=800M/task] span[block=3]'],
		]);
	});

	test('a GPU brings its default slots and memory, and its shards', async () => {
		const conf = 'NodeName=g1 CPUs=8 RealMemory=9000 Gres=gpu:2,shard:8\nDefCpuPerGPU=3\nDefMemPerGPU=1000';
		const path = scenario([{request: 'rusage[gpu=2]'}]);
		expect(sizesOf(await loadOn(path, [conf]))).toEqual([[6, 'rusage[shard=8:mem=2000/host:gpu=2] span[ptile=6]']]);
		const {notes} = await loadOn(path, [`${conf}\nNodeName=g2 Gres=gpu:1`]);
		expect(notes.join()).toContain('A GPU may be given whole while its shard is in use');
	});

	test('jobs that differ only in memory that is not counted keep their other fields', async () => {
		const path = log(
			['a', 'x', '09:00', 'cpu=1,mem=1G'],
			['a', 'x', '09:00', 'cpu=1,mem=2G'],
			['a', 'y', '09:00'],
			['a', 'z', 'Unknown'],
		);
		const {jobs} = await loadOn(path, ['NodeName=n1 CPUs=4\nSelectTypeParameters=CR_Core'], {policy: 'easy'});
		expect([0, 1, 2].map(job => profileOf(jobs, job).account)).toEqual(['x', 'x', 'y']);
	});
});
