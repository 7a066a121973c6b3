// What `npm run bench` times. A case has:
//   input      a name from logs.js
//   ours       the command to time, given that input
//   against    what it is a ratio of: {name, command}, on the same input unless it names another
//   target     the highest ratio that meets the target
//   megabytes  the most memory that meets the target
//   runs       how many times to run both, where the usual number takes too long
import {statSync} from 'node:fs';
import {buildSync} from 'esbuild';
import {writeLog} from './logs.js';
import {bareNode, baseline, cache, inProcess, library, outputOf, xceSim} from './programs.js';
import {screenCases} from './screen-cases.js';
import {generateSite, siteScenario} from './site.js';

const argumentsFor = ({path, slots, cluster = []}, policy) => [
	path,
	'--policy',
	policy,
	...cluster,
	...(slots ? ['--slots', slots] : []),
];
const replay = policy => input => xceSim('run', ...argumentsFor(input, policy));
const baselineUnder = policy => ({name: 'baseline', command: ({path, slots}) => baseline(path, policy, slots)});
const plainRun = {name: 'run', command: replay('easy')};
const recording = `${cache}/recording.replay`;
const record = input => ({argv: [...plainRun.command(input).argv, '--record', recording]});
function verifyRecording(input) {
	outputOf(record(input));
	return xceSim('verify', recording);
}
const page = `${cache}/report.html`;
const report = policy => input => {
	const command = xceSim('report', ...argumentsFor(input, policy), '--out', page);
	outputOf(command);
	if (statSync(page).size >= 3e6) throw new Error('the report is not under 3 MB');
	return command;
};
const startUp = {name: 'node -e ""', command: () => bareNode};

/** The measure of work that the baseline cannot do: its time on KTH×10 under easy. */
export const unit = {...baselineUnder('easy'), name: 'unit', input: 'KTH×10'};

const besideBaseline = (input, policy, targets) => ({
	name: `${input} ${policy}`,
	input,
	ours: replay(policy),
	against: baselineUnder(policy),
	...targets,
});

function longestWaiting(path, policy) {
	const [header, ...rows] = outputOf(xceSim('run', path, '--policy', policy, '--jobs', '-')).split('\n');
	const column = header.split(',').indexOf('wait');
	const waits = rows
		.map(row => row.split(',', column + 1))
		.map(cells => ({job: cells[0], wait: Number(cells[column])}));
	return waits.reduce((longest, next) => (next.wait > longest.wait ? next : longest), {wait: -1}).job;
}

const debugging = policy => [
	{
		name: `Curie ${policy} slowest back`,
		input: 'Curie',
		ours: ({path}) => inProcess('bench/travel.js', path, policy),
		against: unit,
		target: 0.5,
		megabytes: 200,
		runs: 3,
	},
	{
		name: `Curie ${policy} why`,
		input: 'Curie',
		ours: ({path}) => xceSim('why', path, longestWaiting(path, policy), '--policy', policy),
		against: {name: 'run', command: replay(policy)},
		target: 3,
		runs: 3,
	},
];

const onALongQueue = action => ({
	name: `50,000 pending slowest ${action}`,
	ours: () => inProcess('bench/long-queue.js', action, 20),
	against: unit,
	target: 1,
	runs: 3,
});

function readOnly({path}) {
	const outfile = `${cache}/read.mjs`;
	buildSync({
		entryPoints: ['bench/read.js'],
		outfile,
		bundle: true,
		platform: 'node',
		format: 'esm',
		packages: 'external',
	});
	return {argv: [process.execPath, outfile, path]};
}

function onItsSite({path}) {
	const cluster = writeLog('site-cluster.yaml', siteScenario(generateSite({hosts: 2000, jobs: 1})));
	return xceSim('run', path, '--policy', 'easy', '--cluster', cluster);
}

const loads = Array.from({length: 16}, (_, step) => (85 + step) / 100);
const sweepLoads = ({path}) => ({
	series: [xceSim('sweep', path, '--policy', 'easy', '--vary', `load=${loads}`, '--threads', 2)],
});
const runEachLoad = ({path}) => ({series: loads.map(load => xceSim('run', path, '--policy', 'easy', '--load', load))});

const besideSmaller = (name, input, smaller, targets) => ({
	name,
	input,
	ours: replay('easy'),
	against: {...plainRun, name: smaller, input: smaller},
	runs: 1,
	...targets,
});
const fairShare = 'priority={weights: {fairshare: 1000, age: 100}}';
const withFairShare = ({path}) => xceSim('run', path, '--policy', 'easy', '--set', fairShare);

export const cases = [
	besideBaseline('KTH×10', 'easy', {target: 3.3}),
	besideBaseline('Curie', 'easy', {target: 4, megabytes: 300}),
	besideBaseline('KTH-over', 'easy', {target: 7.5}),
	besideBaseline('KTH-over', 'conservative', {target: 0.2, runs: 1}),
	besideBaseline('RICC', 'easy', {target: 1, runs: 3}),
	besideBaseline('RICC', 'fcfs', {target: 1, runs: 3}),
	{name: 'RICC conservative', input: 'RICC', ours: replay('conservative'), against: unit, target: 300, runs: 1},
	{name: 'KTH fair share', input: 'KTH', ours: withFairShare, against: unit, target: 20, runs: 1},
	besideSmaller('ten times the jobs', 'KTH×10', 'KTH', {target: 12, runs: 3}),
	besideSmaller('ten times the hosts and jobs', 'site', 'tenth of the site', {target: 20}),
	// 17.6 times the jobs, at the rate allowed for ten times.
	besideSmaller('5,000,000 jobs', 'KTH×176', 'KTH×10', {target: 21, megabytes: 1000}),
	besideSmaller('a year of 1 s rounds', 'idle year', 'idle moment', {target: 1.5, runs: 3}),
	besideSmaller('1,000,000 idle elements', 'idle array', 'idle moment', {target: 2, runs: 3}),
	{name: 'site easy', input: 'site', ours: replay('easy'), against: unit, target: 30, runs: 3},
	{
		name: 'site fair tree',
		input: 'fair site',
		ours: replay('easy'),
		against: {...plainRun, name: 'plain site', input: 'site'},
		target: 2,
		runs: 3,
	},
	{
		name: 'tenth site 500 reservations',
		input: 'tenth of the site',
		ours: ({path}) => xceSim('run', path, '--set', 'reservations=500'),
		against: plainRun,
		target: 30,
		runs: 1,
	},
	{
		name: 'month under site',
		input: 'month',
		ours: replay('site'),
		against: unit,
		target: 500,
		megabytes: 1000,
		runs: 1,
	},
	{
		name: 'three times the days',
		input: 'month',
		ours: replay('site'),
		against: {name: 'ten days', input: 'ten days', command: replay('site')},
		target: 4,
		runs: 1,
	},
	{name: 'month recorded report', input: 'month', ours: report('recorded'), against: unit, target: 100, runs: 1},
	{name: 'sacct read', input: 'million rows', ours: readOnly, against: unit, target: 20, megabytes: 600, runs: 3},
	{name: 'sacct site easy', input: 'site sacct', ours: onItsSite, against: unit, target: 20, runs: 3},
	{name: 'Curie record', input: 'Curie', ours: record, against: plainRun, target: 3, runs: 3},
	// It fails on any mismatch.
	{name: 'Curie verify', input: 'Curie', ours: verifyRecording, against: plainRun, target: 15, runs: 1},
	...['easy', 'recorded'].map(policy => ({
		name: `Curie ${policy} report`,
		input: 'Curie',
		ours: report(policy),
		against: {name: 'run', command: replay(policy)},
		target: 5,
		runs: 3,
	})),
	{
		name: 'KTH×10 sweep, wall time',
		input: 'KTH×10',
		ours: sweepLoads,
		against: {name: '16 runs', command: runEachLoad},
		target: 0.6,
		runs: 3,
	},
	...debugging('easy'),
	...debugging('recorded'),
	...['group', 'sort', 'filter'].map(onALongQueue),
	...screenCases({unit, startUp, replay}),
	{name: 'KTH×10 library', input: 'KTH×10', ours: ({path}) => library(path), against: plainRun, target: 2},
	{
		name: 'KTH×10 own priority',
		input: 'KTH×10',
		ours: ({path}) => library(path, 'own'),
		against: {
			name: 'order expression',
			command: ({path}) => xceSim('run', path, '--policy', 'easy', '--set', 'order=wait / limit'),
		},
		target: 2,
		runs: 3,
	},
	{name: 'start-up --help', ours: () => xceSim('--help'), against: startUp, target: 3, runs: 15},
	{name: 'start-up ten jobs', input: 'ten jobs', ours: replay('easy'), against: startUp, target: 3, runs: 15},
];
