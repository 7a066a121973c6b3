import {readFileSync} from 'node:fs';
import * as fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {checkSite, siteSchema} from '../../source/formats/scenario/site.js';
import {validate} from '../../source/formats/scenario/values.js';
import {withSlurmCluster} from '../../source/formats/slurm/cluster/overlay.js';
import {readSlurmCluster} from '../../source/formats/slurm/cluster/slurm-cluster.js';
import {loadWorkload} from '../../source/workload/load.js';
import {damaged, fuzz, seeded} from '../support/fuzz.js';
import {xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const mixed = name => readFileSync(`fixtures/slurm/mixed/${name}`, 'utf8');
const read = (...texts) => readSlurmCluster(texts.map((text, index) => ({file: `file${index}`, text})));
const siteOf = (...texts) => read(...texts).site;
const shown = ['snapshots/t055/scontrol-node.txt', 'scontrol-partition.txt', 'scontrol-config.txt'].map(mixed);
const tables = ['assoc', 'qos', 'event', 'reservation'].map(table => mixed(`sacctmgr-${table}.txt`));
const everything = [mixed('slurm.conf'), mixed('gres.conf'), mixed('scontrol-reservation.txt'), ...shown, ...tables];
const unix = time => Date.parse(`${time}Z`) / 1000;

const twoJobs = write('jobs.yaml', 'hosts: [{name: "n[1-2]", slots: 4}]\njobs: [{runtime: 10}, {runtime: 10}]\n');
const dated = write(
	'dated.swf',
	`; MaxProcs: 8\n; UnixStartTime: ${unix('2027-01-02T10:33:00')}\n1 0 -1 10 1 -1 -1 1 10 -1 1 1 1 -1 -1 -1 -1 -1\n`,
);
let files = 0;
const loadOn = (path, texts, spec = {}) =>
	loadWorkload({path, clusters: texts.map(text => write(`cluster-${files++}`, text)), ...spec});

describe('slurm.conf', () => {
	test('defaults carry over, in any case and over continued lines, and the lightest nodes come first', () => {
		const {hosts} = siteOf(`
			NodeName=DEFAULT RealMemory=1000 Sockets=2 CoresPerSocket=4 Weight=5  # the usual
			nodename=a[1-2] threadspercore=2 \\
				Feature=CPU-N,48gb
			NodeName=default RealMemory=2000 MemSpecLimit=500
			NodeName=b1 Procs=6 Gres=gpu:a100:2,gpu:v100:1 Weight=1
			NodeName=c1 CoreSpecCount=1
			NodeName=later State=FUTURE`);
		expect(hosts).toEqual([
			{name: 'b1', slots: 6, mem: 1500, resources: {gpu: 3, gpu_a100: 2, gpu_v100: 1}},
			{name: 'a[1-2]', slots: 16, mem: 1000, attributes: {CPU_N: true, _48gb: true}, weight: 5},
			{name: 'c1', slots: 7, mem: 1500, weight: 5},
		]);
	});

	test('partitions name nodes by list, set or ALL, and bare times are minutes', () => {
		const {queues, limits} = siteOf(`
			PreemptType = preempt/partition_prio
			PreemptMode=CANCEL
			NodeName=a[1-2] Features=fast
			NodeName=b[1-2]
			NodeSet=quick Feature=fast
			PartitionName=DEFAULT MaxTime=90
			PartitionName=low Nodes=ALL AllowGroups= MaxTime=INFINITE
			PartitionName=high Nodes=quick,b2 Priority=7 PreemptMode=OFF Default=YES`);
		expect(queues).toEqual([
			{name: 'high', priority: 7, factor: 7, hosts: 'a[1-2],b2', preempts: ['low']},
			{name: 'low', priority: 1, factor: 1, hosts: 'a[1-2],b[1-2]', preemptMode: 'cancel'},
		]);
		expect(limits).toEqual([{name: 'high/MaxTime', per: 'job', time: 5400, queues: ['high']}]);
	});

	test('an included file is found beside a copy of the one that names it', async () => {
		write('lab-nodes.conf', 'NodeName=x[1-3] CPUs=2\n');
		const {site} = await loadOn(twoJobs, ['ClusterName=lab\ninclude /etc/no-such-folder/%c-nodes.conf\n']);
		expect(site.hosts).toEqual([{name: 'x[1-3]', slots: 2}]);
		const loop = write('loop.conf', 'Include loop.conf\n');
		await expect(loadWorkload({path: twoJobs, clusters: [loop]})).rejects.toThrow(/loop.conf:1: .*read already/);
	});

	test.each([
		['NodeName=a CPUs=many', 'file0:1: CPUs must be a whole number, not "many"'],
		['NodeName=DEFAULT RealMemory=big\nNodeName=a', 'file0:1: RealMemory must be a size'],
		['\nNodeName=a[3-1]', /file0:2: NodeName: .*runs backwards/],
		['NodeName=a\nPartitionName=p Nodes=a, b', 'file0:2: expected KEY=VALUE, not "b"'],
		['NodeName=a\nInclude gone.conf', 'file0:2: cannot include "gone.conf": no such file'],
		['NodeName=a[1-999999]\nNodeName=b[1-999999]', /file0:2: more than 1,000,000 hosts/],
		['Name|Priority\nnormal', 'file0:2: expected 2 fields'],
		['  Name   Priority\n------ --------\nnormal        0', /file0:1: .*run it with -P/],
	])('refuses %j', (text, message) => expect(() => read(text)).toThrow(message));

	test('sockets are for each board, and CPUs set aside by a list are noted', () => {
		const {site, notes} = read('NodeName=a Boards=2 Sockets=2 CoresPerSocket=4 CpuSpecList=0');
		expect([site.hosts[0].slots, notes]).toEqual([16, ['Slurm settings that are not modelled: node CpuSpecList.']]);
	});

	test('gives the scheduler, and lists once what is not modelled', () => {
		const conf = 'SchedulerParameters = bf_max_job_test=40,defer\nCompleteWait=5\nMaxMemPerNode=0';
		const {site, notes} = read(conf, conf);
		expect(site.scheduler).toEqual({policy: 'slurm', backfill: true, parameters: {bf_max_job_test: 40}});
		expect(notes).toEqual(['Slurm settings that are not modelled: defer, CompleteWait.']);
		expect(siteOf('SchedulerType=sched/builtin').scheduler).toEqual({policy: 'slurm', backfill: false});
	});
});

describe('scontrol and sacctmgr', () => {
	test('scontrol shows the cluster that slurm.conf declares, in blocks or lines, in one file or several', () => {
		const sorted = site => ({...site, hosts: site.hosts.toSorted((a, b) => (a.name < b.name ? -1 : 1))});
		const declared = sorted(siteOf(mixed('slurm.conf'), 'SLURM_VERSION = 22.05.8\nBOOT_TIME = 2027-01-02T10:33:13'));
		expect(declared.priority).toMatchObject({
			weights: {age: 1000, fairshare: 10_000},
			halfLife: 600,
			period: 60,
			phase: 13,
		});
		expect(siteOf(...shown)).toEqual(declared);
		expect(siteOf(shown.join('\n').replace(/\n {3}/g, ' '))).toEqual(declared);
		expect(siteOf(shown[0].replace(/ (?=RealMemory|Gres|State)/g, '\n   ')).hosts).toEqual(declared.hosts);
	});

	test('the order of the files, their line endings and a prompt above them change nothing', async () => {
		const expected = read(...everything);
		const shuffled = fc.shuffledSubarray(everything, {minLength: everything.length});
		const saved = text => `\ufeff[ada@login ~]$ show it\n${text}\n\n`.replaceAll('\n', '\r\n');
		await fc.assert(
			fc.property(shuffled, texts => void expect(read(...texts.map(saved))).toEqual(expected)),
			seeded(20),
		);
	});

	test('accounts nest by indentation, and users with the same cap share a limit', () => {
		const {accounts, limits} = siteOf(
			'Account|User|Share|GrpTRES|MaxJobs\nroot||1||\n lab||6|cpu=8,gres/gpu=0|2\n  sub||3||2\n   sub|ada|4||2\n   sub|bo|1||2\n other||4||',
		);
		expect(accounts.slice(1)).toEqual([
			{name: 'lab', shares: 6},
			{name: 'sub', parent: 'lab', shares: 3, users: {ada: {shares: 4}, bo: {shares: 1}}},
			{name: 'other', shares: 4},
		]);
		expect(limits).toEqual([
			{name: 'lab/GrpTRES', per: 'cluster', slots: 8, resources: {gpu: 0}, accounts: ['lab'], group: 'Grp', rank: 3},
			{name: 'sub/MaxJobs', per: 'user', jobs: 2, accounts: ['sub'], users: ['ada', 'bo'], group: 'MaxPU', rank: 3},
		]);
	});

	test('the limits of a QOS count only where they are enforced', () => {
		const qos = 'name;priority;maxtrespu\nsmall;5;"cpu=6,mem=2G"';
		expect(siteOf(qos).limits).toEqual([
			{name: 'small/MaxTRESPU', per: 'user', slots: 6, mem: 2048, qos: ['small'], group: 'MaxPU', rank: 2},
		]);
		const unenforced = read(qos, 'AccountingStorageEnforce=associations');
		expect(unenforced.site.limits).toBeUndefined();
		expect(unenforced.notes.join()).toContain('AccountingStorageEnforce');
	});

	test('a damaged file gives a sound site or a message', async () => {
		const workload = await loadWorkload({path: dated});
		const pieces = ['=', '|', '\n', ' ', ',', '[', '"', '\\\n', '0', '99999999999', '-', ':', '#', '__proto__'];
		const short = everything.map(text => text.replace(/^(?!Node|Part|Pr|Sched|Lic)\w+ *=.*\n/gm, ''));
		const texts = fc.oneof(...short.filter(text => text.trim()).map(text => damaged(text, pieces)));
		await fuzz(texts, text => checkSite(validate(siteSchema, withSlurmCluster(workload, read(text)).site)));
	});
});

describe('a workload on a Slurm cluster', () => {
	test('outages and reservations fall on its clock, and an event ends what a look at the node cannot', async () => {
		const {changes, site} = await loadOn(dated, everything);
		expect(changes).toEqual([
			{at: 59, change: {type: 'HOST_CLOSE', hosts: 'n4'}},
			{at: 109, change: {type: 'HOST_OPEN', hosts: 'n4'}},
		]);
		expect(site.maintenance).toEqual([
			{name: 'maint1', from: 169, to: 229, hosts: 'g[1-2]', users: ['root'], entry: 'named'},
		]);
		expect((await loadOn(dated, everything, {timeZone: 'America/New_York'})).changes[0].at).toBe(59 + 5 * 3600);
	});

	test('outages that overlap close a host once', async () => {
		const rows = ['33:10|2027-01-02T10:33:30|DRAIN', '33:20|2027-01-02T10:33:40|DOWN*', '34:00|Unknown|IDLE~'];
		const events = `NodeName|TimeStart|TimeEnd|State\n${rows.map(row => `n1|2027-01-02T10:${row}\n`).join('')}`;
		const {changes} = await loadOn(dated, ['NodeName=n[1-2]\nDownNodes=n2 Reason="no power"', events]);
		expect(changes.map(({at, change}) => `${at} ${change.type} ${change.hosts}`)).toEqual([
			'0 HOST_CLOSE n2',
			'10 HOST_CLOSE n1',
			'40 HOST_OPEN n1',
		]);
	});

	test('partitions alone are laid over its own hosts', async () => {
		const {site, jobs} = await loadOn(twoJobs, ['PartitionName=normal Nodes=n[2-9] MaxTime=5']);
		expect(site.hosts).toEqual([{name: 'n[1-2]', slots: 4}]);
		expect(site.queues[0].hosts).toBe('n2');
		expect([...jobs.limit]).toEqual([300, 300]);
	});

	test('memory is taken by default, and only where it is counted', async () => {
		const jobs = write('memory.yaml', 'jobs: [{runtime: 10}, {runtime: 10, request: "rusage[mem=9G:gpu=1]"}]\n');
		const requestsOn = async conf =>
			(await loadOn(jobs, [`NodeName=a CPUs=4 RealMemory=1000\n${conf}`])).jobs.profiles.map(({request}) => request);
		expect(await requestsOn('DefMemPerCPU=600')).toEqual(['rusage[mem=600/task]', 'rusage[mem=9G:gpu=1]']);
		expect(await requestsOn('DefMemPerCPU=600\nSelectTypeParameters=CR_Core')).toEqual(['', 'rusage[gpu=1]']);
	});

	test("a scenario's keys go over Slurm's", async () => {
		const {site} = await loadOn(twoJobs, ['shared: {matlab: 9}\n', mixed('slurm.conf')]);
		expect([site.shared, site.queues.length]).toEqual([{matlab: 9}, 3]);
	});

	test('the site policy is the configured scheduler', () => {
		const jobs = write(
			'three.yaml',
			'jobs: [{runtime: 60, limit: 60}, {tasks: 2, runtime: 9}, {runtime: 9, limit: 9}]',
		);
		const waitOn = conf => {
			const args = ['run', jobs, '--json', '--policy', 'site', '--cluster', write(`conf-${files++}`, conf)];
			const {policy, meanWait} = JSON.parse(xceSim(args).stdout);
			return [policy, meanWait];
		};
		// Slurm's passes come a little after each event: within 5 s, and within the 30 s between backfill passes.
		expect(waitOn('NodeName=a CPUs=2\nSchedulerType=sched/builtin')).toEqual(['site', expect.closeTo(43, -1)]);
		expect(waitOn('NodeName=a CPUs=2\nSchedulerType=sched/backfill')[1]).toBeLessThanOrEqual((0 + 65 + 30) / 3);
		expect(waitOn('hosts: [{name: a, slots: 2}]\npolicy: fcfs')).toEqual(['site', 43]);
		expect(xceSim(['run', twoJobs, '--policy', 'site']).stderr).toContain('--cluster');
	});

	test('a cluster given as FILE is pointed to --cluster', async () => {
		for (const name of ['slurm.conf', 'scontrol-config.txt', 'sacctmgr-qos.txt'])
			await expect(loadWorkload({path: `fixtures/slurm/mixed/${name}`})).rejects.toThrow('this with --cluster');
	});
});
