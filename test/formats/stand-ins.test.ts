import {expect, test} from 'vitest';
import {loadWorkload} from '../../source/workload/load.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const path = write(
	'jobs.txt',
	'JobID|User|Partition|Submit|Start|End|Timelimit|State|NCPUS|NodeList\n1|ada|all|2025-03-01T09:00:00|2025-03-01T09:00:00|2025-03-01T09:30:00|01:00:00|COMPLETED|1|n1\n',
);
const confText = `ClusterName=c
PriorityWeightAge=10
NodeName=n[1-2] CPUs=4
PartitionName=all Nodes=ALL MaxTime=120
`;
const conf = write('slurm.conf', confText);
const node = (name, state) => `NodeName=${name} CPUTot=4 CPUEfctv=4 RealMemory=900 CfgTRES=cpu=4 State=${state}\n`;
const shown = [
	write('nodes.txt', node('n1', 'IDLE') + node('n2', 'IDLE+DRAIN')),
	write('partitions.txt', 'PartitionName=all Nodes=n[1-2] MaxTime=02:00:00 TotalNodes=2\n'),
	write('config.txt', 'Configuration data as of 2025\nClusterName = c\nPriorityWeightAge = 10\n'),
];
const loaded = (clusters, standIn) => loadWorkload({path, clusters, policy: 'site', settings: [`cluster=${standIn}`]});
const proposing = (from, to, clusters = [conf, ...shown]) =>
	loaded(clusters, write('proposed.conf', confText.replace(from, to)));

test.each([
	['beside its original', [conf, ...shown]],
	['alone', shown],
])('what a slurm.conf changes goes over what scontrol shows, %s', async (_, clusters) => {
	const siteWith = async (from, to) => (await proposing(from, to, clusters)).site;
	expect((await siteWith('Age=10', 'Age=20')).priority.weights).toEqual({age: 20});
	expect((await siteWith('PriorityWeightAge=10', '')).priority.weights).toEqual({});
	expect((await siteWith('CPUs=4', 'CPUs=8')).hosts).toMatchObject([{name: 'n[1-2]', slots: 8}]);
	expect((await siteWith('n[1-2]', 'n1')).hosts).toMatchObject([{name: 'n1'}]);
	expect((await siteWith('n[1-2]', 'n[1-3]')).queues).toMatchObject([{hosts: 'n[1-3]'}]);
	expect((await siteWith('Name=all', 'Name=new')).queues).toMatchObject([{name: 'new'}]);
	expect((await proposing('CPUs=4', 'CPUs=8', clusters)).changes).toMatchObject([{change: {hosts: 'n2'}}]);
});

test('what it leaves alone is still as scontrol shows', async () => {
	expect((await proposing('CPUs=4', 'CPUs=8')).site.hosts).toMatchObject([{mem: 900}]);
});

test('a cap on time that it lowers does not yield to the log', async () => {
	expect((await proposing('MaxTime=120', 'MaxTime=10')).site.limits).toMatchObject([{time: 600}]);
});

test('of several files of a kind, the most alike is replaced', async () => {
	const licences = write('licences.conf', 'Licenses=matlab:2\n');
	expect((await proposing('Age=10', 'Age=20', [licences, conf])).site.shared).toEqual({matlab: 2});
	const [hosts, limits] = ['hosts: [{name: n1, slots: 2}]', 'limits: [{name: one, per: user, jobs: 1}]'];
	const scenarios = [write('limits.yaml', limits), write('hosts.yaml', `policy: fcfs\n${hosts}`)];
	const {site} = await loaded(scenarios, write('more.yaml', `policy: fcfs\n${hosts.replace('2', '6')}`));
	expect(site).toMatchObject({hosts: [{slots: 6}], limits: [{jobs: 1}]});
});

test('a scenario does not silently undo the change', async () => {
	const hosts = write('own.yaml', 'hosts: [{name: n1, slots: 2}]');
	await expect(proposing('CPUs=4', 'CPUs=8', [conf, hosts])).rejects.toThrow(
		'the change to hosts would have no effect',
	);
	expect((await loaded([hosts], conf)).site.hosts).toMatchObject([{slots: 4}]);
});
