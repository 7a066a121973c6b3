import {readdirSync, readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {loadWorkload} from '../../source/workload/load.js';
import {xceSim} from '../support/program.js';
import {fidelityTo} from '../support/real-run.js';
import {reasonsByRound} from '../support/reasons-by-round.js';
import {scratchFolder} from '../support/scratch.js';
import {sharesIn} from '../support/shares.js';

const {write} = scratchFolder();
const settings = [
	'slurm.conf',
	'scontrol-reservation.txt',
	...['assoc', 'qos', 'event'].map(name => `sacctmgr-${name}.txt`),
];
const fileOf = (run, name) => `fixtures/slurm/${run}/${name}`;
const linesOf = (run, name) => readFileSync(fileOf(run, name), 'utf8').trimEnd().split('\n');
const clustersOf = run => settings.map(name => fileOf(run, name));
const unix = time => Date.parse(`${time}Z`) / 1000;

/** Slurm's last start and node list for each job that started. Fields are counted from the end, past any "|" in a name. */
function slurmStarts(run) {
	const rows = linesOf(run, 'sacct-x-duplicates-since.txt').slice(1);
	const starts = rows.map(row => {
		const [, id, start, nodes] = /^([^|]+)\|.*\|([^|]+)\|[^|]+\|[\d:]+\|billing[^|]*\|[^|]*\|([^|]+)\|[A-Z]/.exec(row);
		return [id, {start: unix(start), nodes}];
	});
	return new Map(starts.filter(([, {start}]) => start > 0));
}

function ourStarts(run, policy, clusters = clustersOf(run)) {
	const flags = ['--policy', policy, '--jobs', '-', ...clusters.flatMap(path => ['--cluster', path])];
	const {stdout} = xceSim(['run', fileOf(run, 'sacct-all.txt'), ...flags]);
	const rows = stdout.trimEnd().split('\n').slice(1);
	const starts = rows.map(row => {
		const [id, , , , start, , , , ...rest] = row.split(',');
		return [id, {start: Number(start), hosts: rest.slice(0, -1).join().replaceAll('"', '')}];
	});
	return new Map(starts.filter(([, {start}]) => start > 0));
}

const namesOf = hosts =>
	sharesIn(hosts)
		.map(([name]) => name)
		.sort();

describe.each(['fifo', 'backfill', 'mixed'])('the %s run of a real Slurm', run => {
	test('recorded has every start and node list', () => {
		const ours = [...ourStarts(run, 'recorded')].map(([id, {start, hosts}]) => [id, [start, namesOf(hosts)]]);
		const theirs = [...slurmStarts(run)].map(([id, {start, nodes}]) => [id, [start, namesOf(`${nodes}:1`)]]);
		expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(theirs));
	});
});

test('recorded adds the hosts that a cluster file lacks, and says so', async () => {
	const clusters = [write('three.conf', 'NodeName=n[1-3] CPUs=8 RealMemory=16000\nPartitionName=other Nodes=ALL')];
	expect(ourStarts('fifo', 'recorded', clusters)).toEqual(ourStarts('fifo', 'recorded'));
	const {notes} = await loadWorkload({path: fileOf('fifo', 'sacct-all.txt'), clusters});
	expect(notes.join()).toMatch(/1 host that the cluster lacks \("n4"\).*lacks 1 queue that jobs name \("batch"\)/);
});

test.each(['fifo', 'backfill'])(
	"simulated from its own settings, %s is within a median of 5 s of Slurm's starts",
	run => {
		const ours = ourStarts(run, 'site');
		const errors = [...slurmStarts(run)].map(([id, {start}]) => Math.abs(ours.get(id).start - start));
		expect(errors.sort((a, b) => a - b)[errors.length >> 1]).toBeLessThanOrEqual(5);
	},
);

test("simulated from its own settings, fifo starts jobs in Slurm's order", () => {
	const [ours, theirs] = [ourStarts('fifo', 'site'), [...slurmStarts('fifo')]];
	const overtaken = theirs.filter(([id, {start}]) =>
		theirs.some(([other, later]) => later.start > start && ours.get(other).start < ours.get(id).start),
	);
	expect(overtaken).toEqual([]);
});

test.each(readdirSync('fixtures/slurm').filter(name => name.startsWith('random-')))(
	"%s has Slurm's starts, nodes, priorities, allocations and mean wait",
	async run => {
		const found = await fidelityTo(`fixtures/slurm/${run}`);
		expect(found.matched).toBeGreaterThanOrEqual(0.9);
		expect(found.sameHosts).toBeGreaterThanOrEqual(0.75);
		expect(found.samePriority).toBeGreaterThanOrEqual(0.8);
		expect(found.sameSlots).toBeGreaterThanOrEqual(0.85);
		expect(Math.abs(found.waitError)).toBeLessThanOrEqual(0.15);
	},
);

test.each(['busy-22b', 'busy-26a'])('verify matches 90% of the starts of %s', async run =>
	expect((await fidelityTo(`fixtures/slurm/${run}`)).matched).toBeGreaterThanOrEqual(0.9),
);

const kinds = [
	[/^Dependency/, /^DEPENDENCY/],
	[/^JobHeld/, /^HELD$/],
	[/^BeginTime/, /^BEGIN_TIME$/],
	[/^JobArrayTaskLimit/, /^ARRAY_THROTTLE$/],
	[/^Licenses/, /^NO_RESOURCE$/],
	[/^QOS/, /^LIMIT$/],
	[/^ReqNodeNotAvail|^Nodes required/, /^HOST_UNAVAILABLE$/],
];

/** Every column of every job, and the few columns that there are of those that never became eligible. */
function wholeMixedRun() {
	const [header, ...rows] = linesOf('mixed', 'sacct-all.txt');
	const [few, ...others] = linesOf('mixed', 'sacct-x-by-id.txt').map(line => line.split('|'));
	const neverEligible = others.filter(row => row[few.indexOf('Eligible')] === 'Unknown');
	const widened = neverEligible.map(row => header.split('|').map(column => row[few.indexOf(column)] ?? ''));
	return write('whole.txt', [header, ...rows, ...widened.map(row => row.join('|'))].join('\n'));
}

test("our reason is of the kind that squeue showed, in at least 90% of the mixed run's samples", async () => {
	const rounds = reasonsByRound(await loadWorkload({path: wholeMixedRun(), clusters: clustersOf('mixed')}));
	let reasons = {};
	const samples = linesOf('mixed', 'squeue-snapshots.txt').flatMap(line => {
		if (line.startsWith('#')) reasons = rounds.findLast(({time}) => time <= Number(line.split(' ')[1]))?.reasons ?? {};
		const [id, state, theirs] = line.split('|');
		const kind = state === 'PENDING' && kinds.find(([word]) => word.test(theirs))?.[1];
		return kind ? {id, theirs, ours: reasons[id], agrees: kind.test(reasons[id])} : [];
	});
	const misses = samples.filter(({agrees}) => !agrees);
	expect(samples.length).toBeGreaterThan(200);
	expect(misses.length / samples.length).toBeLessThanOrEqual(0.1);
});
