// A marker is planted in the text of each kind of input, and looked for in each kind of output.
import {readFileSync} from 'node:fs';
import {gunzipSync} from 'node:zlib';
import {expect, test} from 'vitest';
import {scenarioOf} from '../../source/formats/scenario/write.js';
import {anonymized} from '../../source/workload/convert/anonymize.js';
import {loadWorkload} from '../../source/workload/load.js';
import {xceSim} from '../support/program.js';
import {replay} from '../support/replay.js';
import {scratchFolder} from '../support/scratch.js';

const {path, write} = scratchFolder();
const marker = /zq|Zurich|\b4711\b|10\.47/i;
const load = text => loadWorkload({path: write('input', text)});
const timesOf = workload =>
	replay(workload).rows.map(({submit, start, end, tasks, state}) => [submit, start, end, tasks, state]);

function converted(name, ...args) {
	const {status, stderr} = xceSim(['convert', ...args, path(name)]);
	expect(status, stderr).toBe(0);
	const bytes = readFileSync(path(name));
	// No flag, so no name or comment, and no time.
	if (name.endsWith('.gz')) expect(bytes.toString('hex', 3, 8)).toBe('0000000000');
	return String(name.endsWith('.gz') ? gunzipSync(bytes) : bytes);
}

async function expectAnonymous(file, clusters = []) {
	const args = [file, ...clusters.flatMap(cluster => ['--cluster', cluster])];
	expect(converted('plain.replay', ...args)).toMatch(marker);
	for (const name of ['zq.yaml', 'zq.replay.gz', 'zq.swf']) {
		expect(converted(name, ...args, '--anonymize')).not.toMatch(marker);
		for (const policy of name === 'zq.swf' ? [] : [undefined, 'easy', 'conservative']) {
			const [copy, source] = [{path: path(name)}, {path: file, clusters}].map(spec => loadWorkload({...spec, policy}));
			expect(timesOf(await copy)).toEqual(timesOf(await source));
		}
	}
}

test('a scenario', () => expectAnonymous('fixtures/secrets.yaml'));

test("a recording, with a branch's changes", () => {
	const commands = ['step', 'submit id=zqlate user=zqnew name=zq runtime=5', 'set queues.zqspare.priority=2'];
	const input = [...commands, 'close zqkestrel2', `save ${path('zq-branch.replay')}`].join('\n');
	expect(xceSim(['repl', 'fixtures/secrets.yaml'], {input}).stderr).toBe('');
	const text = converted('zq.replay', path('zq-branch.replay'), '--anonymize');
	expect(text.match(/"after":/g)).toHaveLength(3);
	expect(text).not.toMatch(marker);
});

test("SWF's header and numbered users", () => {
	const header = '; Computer: zq\n; UnixStartTime: 1000000000\n; TimeZoneString: Europe/Zurich\n; MaxProcs: 4\n';
	return expectAnonymous(write('zq-log.swf', `${header}1 0 0 5 1 -1 -1 1 9 -1 1 4711 4711 -1 4711 -1 -1 -1 ; zq\n`));
});

/** A copy of a fixture with the marker before each of its names. */
function planted(file) {
	const names =
		/\b(?:[ng](?=\d\b|\[)|node\d|(?:u\d|ada|bo|cy|bio|optics|physics|batch|scavenge|long|limited|matlab|intel|amd|bigmem|maint1|sleep|solve|mesh|sweep|victim|disk check|Resources)\b)/g;
	return write(`zq-${file.replaceAll('/', '-')}`, readFileSync(`fixtures/${file}`, 'utf8').replace(names, 'zq$&'));
}

test.each([
	'slurm/mixed/sacct-all.txt',
	'slurm/mixed/jobcomp.txt',
	'slurm/mixed/sacct.json',
	'slurm/mixed/snapshots/t030/squeue.json',
	'lsf/lsb.acct',
	'lsf/lsb.events',
])('%s', file => expectAnonymous(planted(file)));

test.each([
	['slurm.conf sacctmgr-assoc.txt sacctmgr-qos.txt sacctmgr-event.txt sacctmgr-reservation.txt'],
	['scontrol-config.txt scontrol-partition.txt scontrol-reservation.txt snapshots/t030/scontrol-node.txt'],
])('a log on %s', files => {
	const [log, ...clusters] = ['sacct-x.txt', ...files.split(' ')].map(file => planted(`slurm/mixed/${file}`));
	return expectAnonymous(log, clusters);
});

test('an alias is never an original name', async () => {
	const source = await load(
		'hosts: [{name: host1, slots: 1}]\njobs: [{user: user2, runtime: 1}, {user: user1, runtime: 1}]',
	);
	expect([...scenarioOf(anonymized(source))].join('')).not.toMatch(/host1|user\d/);
});

test('a rule that does sums with a name is refused', async () => {
	const source = await load('order: user > 1000\nhosts: [{name: a, slots: 1}]\njobs: [{user: 1001, runtime: 1}]');
	expect(() => anonymized(source)).toThrow(/takes user for a number/);
});
