import {readFileSync} from 'node:fs';
import {describe, expect, test, vi} from 'vitest';
import {headOf} from '../../source/formats/recording/write-head.js';
import {siteKeys} from '../../source/formats/scenario/site.js';
import {scenarioOf} from '../../source/formats/scenario/write.js';
import {loadWorkload, readInput, withClusters, workloadWith} from '../../source/workload/load.js';
import {parseSettings} from '../../source/workload/settings.js';
import {scratchFolder} from '../support/scratch.js';

const {write} = scratchFolder();
const mixed = name => `fixtures/slurm/mixed/${name}`;
const path = mixed('sacct-x.txt');
const unix = time => Date.parse(`${time}Z`) / 1000;

describe('a window on a log in Unix time', () => {
	const first = unix('2027-01-02T10:33:19');

	test.each([
		['1m', first + 60],
		['0', first],
		['day 1 10:35', unix('2027-01-02T10:35:00')],
		['10:35', unix('2027-01-02T10:35:00')],
		['2027-01-02 10:35', unix('2027-01-02T10:35:00')],
		[String(first + 7), first + 7],
	])('opens at %s', async (from, expected) => {
		const {window, notes} = await loadWorkload({path, from});
		expect(window.from).toBe(expected);
		expect(notes.join()).not.toContain('No job was submitted');
	});

	test('says so if no job is submitted in it', async () => {
		const {notes} = await loadWorkload({path, from: '2026-01-02', to: '2026-01-03'});
		expect(notes.at(-1)).toMatch(/^No job was submitted from 2026-01-02 .* the first came at 2027-01-02 10:33:19 /);
	});
});

test('a cluster is said to be inferred only until the real hosts are given', async () => {
	const isSaid = ({notes, isClusterInferred = false}) => [/is inferred/.test(notes.join()), isClusterInferred];
	const input = await readInput({path});
	const text = [...scenarioOf(await workloadWith(input))].join('');
	const [saved, corrected] = [
		write('saved.yaml', text),
		write('corrected.yaml', text.replace('  inferred: true\n', '')),
	];
	for (const spec of [{path}, {path: saved}, {path, clusters: [mixed('sacctmgr-qos.txt')]}])
		expect(isSaid(await loadWorkload(spec))).toEqual([true, true]);
	for (const spec of [{path: corrected}, {path: saved, clusters: [mixed('slurm.conf')]}, {path: saved, slots: 48}])
		expect(isSaid(await loadWorkload(spec))).toEqual([false, false]);
	expect(isSaid(await workloadWith(await withClusters(input, [mixed('slurm.conf')])))).toEqual([false, false]);
});

test.each(['sacct-x.txt', 'sacct.json', 'squeue-snapshots.txt'])(
	'%s is refused as a cluster, by what it is not',
	name =>
		expect(loadWorkload({path, clusters: [mixed(name)]})).rejects.toThrow(`${name}:1: --cluster takes slurm.conf`),
);

test("sacctmgr's table may come through a spreadsheet or a ticket", async () => {
	const table = readFileSync(mixed('sacctmgr-assoc.txt'), 'utf8');
	const accountsOf = async text => (await loadWorkload({path, clusters: [write('assoc.txt', text)]})).site.accounts;
	const pasted = `\`\`\`\n${table.replace('|40|', '|4E+01|').replace('|60|', '|60.00|')}\`\`\`\n`;
	expect(await accountsOf(pasted)).toEqual(await accountsOf(table));
	await expect(accountsOf(table.replace('|40|', '|4.5|'))).rejects.toThrow(':4: Share must be a whole number');
});

test('the note on a reservation without nodes gives the command whose answer places it', async () => {
	const load = file => loadWorkload({path, clusters: [mixed('slurm.conf'), file]});
	const {notes} = await load(mixed('sacctmgr-reservation.txt'));
	const [, columns] = /"sacctmgr -P show reservation .*format=(.*?)"/.exec(notes.join());
	const row = 'maint1|cpu=16|2027-01-02T10:35:49|2027-01-02T10:36:49|g[1-2]|MAINT,SPEC_NODES';
	const {site} = await load(write('reservations.txt', `${columns.replaceAll(',', '|')}\n${row}\n`));
	expect(site.maintenance).toMatchObject([{name: 'maint1', hosts: 'g[1-2]'}]);
});

test('a recording opens with comments and a fence round it, and one that is spread over lines says so', async () => {
	const text = readFileSync('fixtures/version-1.replay', 'utf8');
	const plain = await loadWorkload({path: 'fixtures/version-1.replay'});
	const {jobs, recording} = await loadWorkload({path: write('a.replay', `# last night\n\`\`\`json\n${text}\`\`\`\n`)});
	expect([jobs, recording.count, recording.warning]).toEqual([plain.jobs, plain.recording.count, undefined]);
	const spread = write('b.replay', JSON.stringify(JSON.parse(text.split('\n')[0]), undefined, 2));
	await expect(loadWorkload({path: spread})).rejects.toThrow(':1: this line is damaged: it is not JSON');
});

test("a slip in a workload's setting is named, and no key of the site is taken for one", () => {
	expect(() => parseSettings(['laod=2'])).toThrow('did you mean "load"?');
	const settings = Object.keys(siteKeys).map(key => `${key}=1`);
	expect(parseSettings(settings).assignments.map(({text}) => text)).toEqual(settings);
});

test('earlier attempts are not skipped, and no note sends the reader to their lines', async () => {
	const {skipped, notes} = await loadWorkload({path: mixed('sacct-x-duplicates-since.txt')});
	expect(skipped).toEqual({});
	expect(notes.join()).not.toContain('Skipped');
});

test.each([
	['all', ['all']],
	['one, two', ['one', 'two']],
	['', undefined],
])('XCE_SIM_WITHOUT=%s names the speed-ups that are off', async (text, expected) => {
	vi.stubEnv('XCE_SIM_WITHOUT', text);
	expect((await loadWorkload({path}).finally(vi.unstubAllEnvs)).without).toEqual(expected);
});

test('a recording, which holds only sentences, still gives up its inferred hosts and its policy', async () => {
	const saved = write(
		'window.replay',
		Buffer.concat(
			Array.from(headOf(await loadWorkload({path, from: '1m', policy: 'easy'})), chunk => Buffer.from(chunk)),
		),
	);
	expect(readFileSync(saved, 'utf8')).toContain('"settings":{"policy":"easy"},"text":"policy=easy: the window opens"}');
	const {changes, notes} = await loadWorkload({path: saved, policy: 'fcfs', slots: 48});
	expect(changes).toMatchObject([{change: {settings: {policy: 'fcfs'}}}]);
	expect(notes.join()).not.toMatch(/inferred|Left out/);
});
