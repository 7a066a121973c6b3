// The logs that are replayed, unpacked into the cache so that both programs read the same plain file.
import {execFileSync} from 'node:child_process';
import {existsSync, readdirSync, readFileSync, renameSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {gunzipSync} from 'node:zlib';
import {cache, fail} from './programs.js';
import {sacctDump} from './sacct.js';
import {generateSite, siteScenario} from './site.js';
import {generateLog, generateLongQueue} from './stand-ins.js';

const DEFAULT_FOLDER = '../shared/logs/swf';

export const whereToGetLogs = `The public logs are not part of this project. They come from Dror Feitelson's Parallel Workloads
Archive, https://www.cs.huji.ac.il/labs/parallel/workload/, whose pages name those who gave them:
KTH-SP2 (Lars Malinowsky), CEA-Curie (Joseph Emeras) and RICC (Motoyoshi Kurokawa).
Put the .swf or .swf.gz files in a folder, and name it with --logs DIR or XCE_SIM_LOGS.`;

/** `prefix` begins the file's name; `slots` is given for a log whose header may not say. */
const publicLogs = {
	KTH: {prefix: 'KTH-SP2', like: {jobs: 28_489, slots: 100, hosts: 100, widest: 100, load: 0.7, burst: 2}},
	Curie: {prefix: 'CEA-Curie', like: {jobs: 312_826, slots: 93_312, hosts: 5544, widest: 40_000, load: 0.6, burst: 30}},
	RICC: {
		prefix: 'RICC',
		slots: 8192,
		like: {jobs: 447_794, slots: 8192, hosts: 1, widest: 2048, load: 0.9, burst: 500},
	},
};

export const knownSlots = file => Object.values(publicLogs).find(({prefix}) => file.startsWith(prefix))?.slots;

/** The SWF logs at hand, as {name, read}. */
export function findLogs(given = process.env.XCE_SIM_LOGS) {
	if (given && !existsSync(given)) fail(`There is no folder ${given}.`);
	const folder = given || DEFAULT_FOLDER;
	const names = existsSync(folder) ? readdirSync(folder).filter(name => /\.swf(\.gz)?$/.test(name)) : [];
	return names.sort().map(name => ({
		name: name.replace(/\.gz$/, ''),
		read() {
			const bytes = readFileSync(join(folder, name));
			return (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString('latin1');
		},
	}));
}

export function writeLog(name, text) {
	const path = join(cache, name);
	// Replaced whole, since another run may be reading it.
	writeFileSync(`${path}.${process.pid}`, text, 'latin1');
	renameSync(`${path}.${process.pid}`, path);
	return path;
}

/** Replaces a log's rows, as lists of fields, and keeps only the size of the machine from its header. */
function editRows(text, edit) {
	const lines = text.split('\n').map(line => line.trim());
	const header = lines.filter(line => /^; *Max(Nodes|Procs):/.test(line));
	const rows = lines.filter(line => line && !line.startsWith(';')).map(line => line.split(/\s+/));
	return [...header, ...edit(rows).map(row => row.join(' ')), ''].join('\n');
}

const endToEnd = times => rows => {
	const period = Number(rows.at(-1)[1]) + 1;
	const tails = rows.map(row => row.slice(2).join(' '));
	const copies = Array.from({length: times}, (_, copy) =>
		rows.map(([, submit], index) => [copy * rows.length + index + 1, Number(submit) + copy * period, tails[index]]),
	);
	return copies.flat();
};
const squeezed = factor => rows => rows.map(([id, submit, ...rest]) => [id, Math.floor(submit * factor), ...rest]);

const siteWith = settings => () => siteScenario(generateSite({hosts: 2000, jobs: 200_000}), settings);
const fairTreeAndLimit = `priority: {weights: {age: 1000, fairshare: 10000}, fairshare: fair-tree}
limits: [{per: user, slots: 16000}]
`;

/** One job waits behind another, beside an array that is held. */
const idling = (runtime, elements) => `interval: 1s
hosts: [{name: a, slots: 1}]
jobs: [{runtime: ${runtime}}, {array: 1-${elements}, runtime: 1, hold: true}, {runtime: 5}]
`;

/** A busy Slurm site of 1,000 nodes: its dump, and the flags that name its cluster files. */
function busySite(days) {
	const folder = join(cache, `busy-site-${days}`);
	try {
		execFileSync('python3', ['bench/month.py', folder, '--days', `${days}`], {stdio: ['ignore', 'ignore', 'inherit']});
	} catch (error) {
		fail(`The benchmark needs python3 to run bench/month.py: ${error.message}`);
	}
	const cluster = ['slurm.conf', 'assoc.txt', 'qos.txt'].flatMap(name => ['--cluster', join(folder, name)]);
	return {path: join(folder, 'sacct.txt'), cluster};
}

const inputs = {
	'KTH×10': {log: 'KTH', edit: endToEnd(10)},
	'KTH-over': {log: 'KTH', edit: squeezed(0.6)},
	'KTH×176': {log: 'KTH', edit: endToEnd(176)},
	KTH: {log: 'KTH'},
	'ten jobs': {log: 'KTH', edit: rows => rows.slice(0, 10)},
	Curie: {log: 'Curie'},
	RICC: {log: 'RICC'},
	'long queue': {file: 'long-queue.swf', generate: generateLongQueue},
	site: {file: 'site.yaml', generate: siteWith('')},
	'tenth of the site': {file: 'tenth.yaml', generate: () => siteScenario(generateSite({hosts: 200, jobs: 20_000}))},
	'idle year': {file: 'idle-year.yaml', generate: () => idling('365d', 1)},
	'idle array': {file: 'idle-array.yaml', generate: () => idling('5s', 1_000_000)},
	'idle moment': {file: 'idle-moment.yaml', generate: () => idling('5s', 1)},
	'site sacct': {file: 'site.sacct', generate: () => sacctDump(generateSite({hosts: 2000, jobs: 200_000}))},
	'million rows': {file: 'million.sacct', generate: () => sacctDump(generateSite({hosts: 2000, jobs: 1_000_000}))},
	month: {days: 30},
	'ten days': {days: 10},
	'fair site': {file: 'fair-site.yaml', generate: siteWith(fairTreeAndLimit)},
};

/** Returns a function from an input's name to {path, slots, cluster, standIn}, which prepares each input once. */
export function inputsFrom(logs) {
	const prepared = new Map();
	function prepare(name) {
		const {log, edit, file, generate, days} = inputs[name];
		if (days) return busySite(days);
		if (generate) return {path: writeLog(file, generate())};
		const {prefix, slots, like} = publicLogs[log];
		const found = logs.find(each => each.name.startsWith(prefix));
		const text = found ? found.read() : generateLog(like);
		const path = writeLog(
			`${name.replace(/\W/g, '-')}${found ? '' : '-stand-in'}.swf`,
			edit ? editRows(text, edit) : text,
		);
		return {path, slots, standIn: !found};
	}
	return name => prepared.get(name) ?? prepared.set(name, prepare(name)).get(name);
}
