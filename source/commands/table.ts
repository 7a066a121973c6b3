import {inputFlags} from './flags.js';
import type {Subcommand} from './invocation.js';

const opening = {at: 'open at that time, such as 2h or "day 2 09:00"'};
const liveZone = "the zone of the times that you give and see; by default, this machine's";

export const usageOf = ({name, usage}: Subcommand) => ['xce-sim', name, ...usage].join(' ');

export const dashboard: Subcommand = {
	name: 'dashboard',
	summary: 'Watch and step through a replay on a full screen',
	usage: ['[FILE]'],
	examples: ['xce-sim', 'xce-sim log.swf.gz --policy conservative'],
	flags: ['at', 'round', ...inputFlags],
	about: 'It opens paused. Press space to play, ? for the keys and q to quit.',
	meanings: opening,
	load: () => import('./dashboard.js'),
};

export const run: Subcommand = {
	name: 'run',
	summary: 'Replay to the end and print the summary',
	usage: ['[FILE]'],
	examples: ['xce-sim run log.swf.gz --policy fcfs --json', 'xce-sim run campus.yaml --jobs jobs.csv'],
	flags: ['jobs', 'record', 'force', 'strict', 'json', ...inputFlags],
	load: () => import('./run.js'),
};

export const subcommands: readonly Subcommand[] = [
	dashboard,
	run,
	{
		name: 'repl',
		summary: 'Debug a replay on plain lines',
		usage: ['[FILE]'],
		examples: ['xce-sim repl campus.yaml', 'xce-sim repl log.swf --script commands.txt'],
		flags: ['script', 'at', 'round', ...inputFlags],
		about: "It takes the commands of the dashboard's command line. Type help for a list.",
		meanings: opening,
		load: () => import('./repl.js'),
	},
	{
		name: 'why',
		summary: 'Explain why a job waited; with no job, list the longest waits',
		usage: ['FILE', '[JOB]'],
		examples: [
			'xce-sim why log.swf.gz',
			'xce-sim why campus.yaml 7_5 --at 2h',
			'xce-sim why log.swf 812 --policy easy --json',
		],
		flags: ['at', 'json', ...inputFlags],
		about: 'JOB is an id, such as 812, 7[5] or 7_5.',
		meanings: {at: 'say why it pends at that time, such as 2h or "day 2 09:00"', json: 'print the explanation as JSON'},
		load: () => import('./why.js'),
	},
	{
		name: 'sweep',
		summary: 'Replay with every combination of some settings, on all cores or as a Slurm job array',
		usage: ['[FILE]'],
		examples: [
			'xce-sim sweep log.swf.gz --vary policy=fcfs,easy --vary load=1,1.1,1.2',
			'xce-sim sweep site.yaml --vary load=1,1.2 --out results --slurm',
		],
		flags: ['vary', 'out', 'report', 'force', 'csv', 'json', 'threads', 'slurm', 'sbatch', 'dry-run', ...inputFlags],
		meanings: {
			out: 'a folder that keeps the results, so that a sweep can resume; or a page to write, OUT.html',
			json: 'print the figures as JSON',
		},
		load: () => import('./sweep.js'),
	},
	{
		name: 'compare',
		summary: 'Simulate with and without a change, and say who gains and who loses',
		usage: ['[FILE]'],
		examples: [
			'xce-sim compare log.swf.gz --with policy=conservative',
			'xce-sim compare sacct.txt --cluster slurm.conf --with-cluster proposed.conf',
			'xce-sim compare campus.yaml --with load=1.2 --json',
		],
		flags: ['with', 'with-cluster', 'repeat', 'threads', 'out', 'force', 'json', ...inputFlags],
		meanings: {json: 'print the comparison as JSON'},
		load: () => import('./compare.js'),
	},
	{
		name: 'verify',
		summary: "Hold a policy to a log's real starts, or the engine to a recording's decisions",
		usage: ['FILE'],
		examples: [
			'xce-sim verify sacct.txt --cluster slurm.conf',
			'xce-sim verify sacct.txt --policy fcfs --json',
			'xce-sim verify night.replay',
		],
		flags: ['strict', 'json', ...inputFlags],
		about:
			'For a log the exit status is 0, however few starts match. For a recording, which run --record writes, it is 1 if any decision differs.',
		meanings: {
			strict: 'for a recording: compare whole pending reasons, not just the main ones',
			json: 'print the verdict as JSON',
		},
		load: () => import('./verify.js'),
	},
	{
		name: 'convert',
		summary: 'Write a log or a scenario as .yaml, .swf or .replay; --from and --to cut it',
		usage: ['FILE', 'OUT'],
		examples: [
			'xce-sim convert sacct.txt site.yaml',
			'xce-sim convert sacct.txt case.replay.gz --from 2025-03-01 --anonymize',
		],
		flags: ['anonymize', 'force', ...inputFlags],
		about: "OUT's ending chooses its format, and may be followed by .gz.",
		meanings: {from: 'where the cut begins'},
		load: () => import('./convert.js'),
	},
	{
		name: 'report',
		summary: 'Write one self-contained page: utilization, waits and their causes',
		usage: ['[FILE]'],
		examples: ['xce-sim report sacct.txt --out march.html', 'xce-sim report log.swf.gz --policy fcfs --out fcfs.html'],
		flags: ['out', 'force', ...inputFlags],
		load: () => import('./report.js'),
	},
	{
		name: 'capture',
		summary: 'Ask the local Slurm for its cluster, settings and jobs, and write a .yaml or .replay',
		usage: ['OUT'],
		examples: [
			'xce-sim capture last-week.yaml',
			'xce-sim capture case.yaml --from 2025-03-01 --to 2025-03-02 --anonymize',
		],
		flags: ['from', 'to', 'anonymize', 'force', 'timezone', 'timeout'],
		about: 'It only reads. OUT ends in .yaml or .replay, with or without .gz.',
		meanings: {
			from: 'where the period begins; by default it is a week long',
			to: 'where it ends; by default, now',
			timezone: liveZone,
		},
		load: () => import('./capture.js'),
	},
	{
		name: 'attach',
		summary: 'Watch the live Slurm, read-only; without a terminal, list its pending jobs',
		usage: [],
		examples: ['xce-sim attach', 'xce-sim attach --from 6h --every 1m'],
		flags: ['from', 'every', 'json', 'timezone', 'timeout'],
		meanings: {
			from: 'how far back the history goes; an hour by default',
			json: 'print the pending jobs as JSON',
			timezone: liveZone,
		},
		load: () => import('./attach.js'),
	},
	{
		name: 'completion',
		summary: 'Print the script that completes commands and options in a shell',
		about:
			'SHELL is bash, zsh or fish. Put its line from the examples in ~/.bashrc, in ~/.zshrc after compinit, or in config.fish.',
		usage: ['SHELL'],
		examples: [
			'eval "$(xce-sim completion bash)"',
			'source <(xce-sim completion zsh)',
			'xce-sim completion fish | source',
		],
		flags: [],
		load: async () => ({default: (await import('./completion.js')).completionOf(subcommands)}),
	},
];
