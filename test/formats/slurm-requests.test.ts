// What a Slurm job asks for, from its row and its submit line, and what a simulation then does with it.
import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {readWorkload} from '../../source/formats/read.js';
import {readSlurmCluster} from '../../source/formats/slurm/cluster/slurm-cluster.js';
import {xceSim} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const at = minutes => new Date(Date.UTC(2025, 2, 1, 9, minutes)).toISOString().slice(0, 19);
const nodes = (list, rest = '') =>
	`SelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\nNodeName=${list} CPUs=8 RealMemory=16000 ${rest}\nPartitionName=p Nodes=ALL\n`;

function rowOf(job, index) {
	const {name = 'job', user = 'ada', submit = 0, eligible = submit, start = eligible, minutes = 60, options = ''} = job;
	const {asked = 'cpu=1,node=1', given = asked, on = 'n1'} = job;
	const times = [submit, eligible, start, start + minutes].map(at);
	return [index + 1, name, user, 'p', ...times, '04:00:00', 'COMPLETED', asked, given, on, `sbatch ${options} a.sh`];
}
const header =
	'JobID|JobName|User|Partition|Submit|Eligible|Start|End|Timelimit|State|ReqTRES|AllocTRES|NodeList|SubmitLine';
const dumpOf = jobs =>
	write('dump.txt', [header, ...jobs.map((job, index) => rowOf(job, index).join('|')), ''].join('\n'));
const filesOf = (jobs, cluster) => [dumpOf(jobs), ...(cluster ? ['--cluster', write('slurm.conf', cluster)] : [])];

/** Each job's wait in minutes, and its hosts. */
function simulated(jobs, cluster, ...options) {
	const {stdout, stderr, status} = xceSim([
		'run',
		...filesOf(jobs, cluster),
		'--policy',
		'easy',
		...options,
		'--jobs',
		'-',
	]);
	expect(status, stderr).toBe(0);
	const [columns, ...rows] = stdout
		.trim()
		.split('\n')
		.map(line => line.replaceAll('"', '').split(','));
	return rows.map(
		row =>
			`${row[columns.indexOf('wait')] === '' ? 'never' : row[columns.indexOf('wait')] / 60} ${row[columns.indexOf('hosts')]}`,
	);
}
const waits = (...parts) =>
	simulated(...parts)
		.map(line => line.split(' ')[0])
		.join(' ');
const times = (count, job) => Array.from({length: count}, (_, index) => ({start: index * 60, ...job}));
const half = host => ({asked: 'cpu=4,node=1', on: host, options: `-w ${host} -n4`});

test('a job takes the CPUs that it was given, on no more hosts', () => {
	const whole = {given: 'cpu=8,node=1', start: 60};
	expect(simulated([half('n1'), half('n2'), whole], nodes('n[1-2]'))[2]).toBe('60 n1:8');
});

test.each([
	['', '--ntasks-per-node=2', 2],
	['CoresPerSocket=4 ThreadsPerCore=2', '', 1],
])('with a range of nodes, tasks follow the nodes that are free: %s %s', (cores, option, each) => {
	const whole = {asked: 'cpu=8,node=1', options: '-w n1 -n8'};
	const range = {asked: `cpu=${each},node=1`, given: 'cpu=4,node=2', on: 'n[1-2]', options: `-N1-2 ${option}`};
	expect(simulated([whole, {...range, start: 60}], nodes('n[1-2]', cores))[1]).toBe('0 n2:2');
	expect(simulated([range], nodes('n[1-2]', cores))).toEqual(['0 n[1-2]:2']);
});

test('memory that was asked for each CPU is not multiplied by the CPUs that MaxMemPerCPU added', () => {
	const job = {asked: 'cpu=1,mem=8000M,node=1', given: 'cpu=4,mem=8000M,node=1', options: '--mem-per-cpu=8000'};
	expect(waits(times(3, job), nodes('n1'))).toBe('0 0 60');
});

test.each(['', '--mem=9000'])('memory that grew with the nodes is paid on each, with options "%s"', options => {
	const wide = {asked: 'cpu=10,mem=9000M,node=1', given: 'cpu=10,mem=18000M,node=2', on: 'n[1-2]', options};
	expect(waits([wide, {asked: 'cpu=1,mem=9000M,node=1', start: 60}], nodes('n[1-2]'))).toBe('0 60');
});

test('memory that was lowered after submission is not taken from the submit line', async () => {
	const pending = `1|job|ada|p|${at(0)}|${at(0)}|Unknown|Unknown|04:00:00|PENDING|cpu=2,mem=4000M,node=1||None assigned|`;
	const requestWith = async size =>
		(
			await readWorkload(
				write('dump.txt', `${header}\n${pending}sbatch -n2 --mem=${size} a.sh\n${rowOf({}, 1).join('|')}\n`),
			)
		).jobs.profiles.map(({request}) => request);
	expect(await requestWith('4000')).toContain('rusage[mem=4000M]');
	expect(await requestWith('900G')).toContain('rusage[mem=2000M/task]');
});

test.each([
	['-c 6', 'cpu=6,node=1', 'n1', '60 n1:6'],
	['-n2 -c3', 'cpu=6,node=1', 'n1', '0 n[1-2]:3'],
	['-n6', 'cpu=6,node=1', 'n1', '0 n1:4 n2:2'],
	['-N2 --ntasks-per-node=3', 'cpu=6,node=2', 'n[1-2]', '0 n[1-2]:3'],
])('the tasks of %s are kept whole', (options, asked, on, expected) => {
	expect(simulated([half('n1'), half('n2'), {options, asked, on, start: 60}], nodes('n[1-2]'))[2]).toBe(expected);
});

test('a layout does not keep a job out of a pool, or off inferred hosts', () => {
	const jobs = [
		{options: '-n3 -c4', asked: 'cpu=12,node=2', on: 'n[1-2]'},
		{options: '-N2 --ntasks-per-node=2 -x n3', asked: 'cpu=4,node=2', on: 'n[1-2]', start: 60},
	];
	expect([waits(jobs), waits(jobs, undefined, '--slots', '12')]).toEqual(['0 60', '0 60']);
});

test.each([
	['-w n[2-3]', 'n3', '0 n2:1'],
	['--exclude=n[1-2]', 'n3', '0 n3:1'],
	['-x n1', 'n1', '0 n1:1'],
	['-w n2', 'n1', '0 n1:1'],
	['-x ./bad-nodes.txt', 'n3', '0 n1:1'],
])('%s counts only if a run on %s bears it out', (options, on, expected) => {
	expect(simulated([{options, on}], nodes('n[1-3]'))).toEqual([expected]);
});

test.each(['--gres=gpu:2', '--gpus=2', '-G a100:2', '--gpus-per-node 2', '--gpus-per-task=2', '-L cad:1'])(
	'%s counts although accounting does not track it, if the cluster has it',
	options => {
		expect(waits(times(2, {options}), `${nodes('n1', 'Gres=gpu:a100:2')}Licenses=cad:1\n`)).toBe('0 60');
		expect(waits(times(2, {options}), nodes('n1'))).toBe('0 0');
	},
);

test('an amount too large to count costs a job nothing else, and never runs out', () => {
	const cluster = nodes('n1', 'Gres=gpu:2,scratch:100G');
	expect(waits(times(2, {asked: `cpu=1,node=1,gres/gpu=2,gres/scratch=${10 * 2 ** 30}`}), cluster)).toBe('0 60');
	expect(waits(times(3, {asked: `cpu=1,node=1,gres/scratch=${2 ** 30}`}), cluster)).toBe('0 0 0');
});

const full = {asked: 'cpu=8,node=1'};

test.each([
	['afterok:2', 130, '10'],
	['afterok:2:999', 131, '10'],
	['afterok:2', 200, '200'],
])('with -d %s, being eligible at minute %i gives a wait of %s on a larger cluster', (depends, eligible, wait) => {
	const jobs = [
		{...full, minutes: 120},
		{...full, start: 120, minutes: 10},
		{options: `-d ${depends}`, eligible},
	];
	expect(waits(jobs, nodes('n[1-2]'))).toBe(`0 0 ${wait}`);
});

test('a chain moves up under another load too', () => {
	const jobs = [
		{...full, minutes: 120},
		{...full, start: 120, minutes: 10},
		{options: '-d afterok:2', eligible: 130},
	];
	expect(waits(jobs, nodes('n[1-2]'), '--set', 'load=2')).toBe('0 0 10');
});

test('a singleton waits for all earlier jobs of its name and user, also on the record', () => {
	const single = {options: '--dependency=singleton'};
	const jobs = [
		{minutes: 90},
		{minutes: 30},
		{...single, start: 90},
		{...single, start: 150},
		{...single, user: 'bo'},
		{...single, name: 'other'},
	];
	expect(waits(jobs, nodes('n1'))).toBe('0 0 90 150 0 0');
	expect(JSON.parse(xceSim(['why', dumpOf(jobs), '4', '--json']).stdout).reason).toBe('DEPENDENCY');
});

test("26.05's nodes name their reservations, and its reservations their cores", () => {
	const texts = ['node', 'node-dynamic', 'reservation'].map(name => {
		const file = `fixtures/slurm/26.05/scontrol-${name}.txt`;
		return {file, text: readFileSync(file, 'utf8')};
	});
	const {hosts, maintenance} = readSlurmCluster(texts).site;
	expect(hosts.find(({name}) => name === 'f1')).toMatchObject({name: 'f1', slots: 2});
	expect(maintenance.at(-1)).toMatchObject({name: 'cores', hosts: 'b1', users: ['u2']});
});
