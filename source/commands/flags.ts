import {policyNames} from '../model/site.js';

export interface Flag {
	/** What help calls its value. Absent for a switch. */
	readonly value?: string;
	readonly repeats?: boolean;
	readonly summary: string;
}

const table = {
	policy: {value: 'NAME', summary: policyNames.join(', ')},
	cluster: {
		value: 'FILE',
		repeats: true,
		summary: "replay on this cluster: slurm.conf, scontrol's or sacctmgr's output, or a scenario",
	},
	slots: {value: 'N', summary: 'replay on one plain pool of N slots'},
	set: {value: 'KEY=VALUE', repeats: true, summary: 'change a setting, such as queues.normal.priority=5'},
	load: {value: 'FACTOR', summary: 'let the jobs arrive this many times as fast, such as 1.2'},
	'exact-limits': {summary: "make each job's limit its run time"},
	with: {value: 'KEY=VALUE', repeats: true, summary: 'a setting of the other side, as for --set'},
	'with-cluster': {
		value: 'FILE',
		repeats: true,
		summary: 'a cluster file of the other side, in place of the one of its kind',
	},
	repeat: {
		value: 'N',
		summary: 'reruns on shifted submit times that measure noise; by default as many as it takes, 0 for none',
	},
	round: {value: 'N', summary: 'open just after that round'},
	vary: {value: 'KEY=A,B…', repeats: true, summary: 'the values to try for a setting, as for --set'},
	threads: {value: 'N', summary: 'how many replays to run at once; by default, one for each core'},
	csv: {summary: 'print the figures as CSV'},
	slurm: {summary: 'run the points as a Slurm job array that writes into --out'},
	sbatch: {value: 'OPTION=VALUE', repeats: true, summary: 'an option for sbatch, such as partition=short or time=30'},
	'dry-run': {summary: 'print the batch script, and submit nothing'},
	report: {value: 'OUT.html', summary: 'a page to write, where --out names a folder'},
	out: {value: 'PATH', summary: 'the page to write, OUT.html'},
	force: {summary: 'replace a file that holds something else; never an input'},
	format: {value: 'NAME', summary: "FILE's format, if its content does not tell"},
	columns: {value: 'LIST', summary: "the columns of a sacct dump with no header, as in sacct's --format"},
	timezone: {value: 'ZONE', summary: "the zone of a log's times, such as Europe/Berlin; default UTC"},
	at: {value: 'TIME', summary: 'the moment to look at, such as 2h or "day 2 09:00"'},
	from: {value: 'TIME', summary: 'where the window that the figures are for begins'},
	to: {value: 'TIME', summary: 'where it ends'},
	json: {summary: 'print the summary as JSON'},
	jobs: {value: 'OUT.csv', summary: 'write a row for each job; - prints them instead of the summary'},
	record: {value: 'OUT.replay', summary: 'write the events and decisions; - prints them instead of the summary'},
	strict: {summary: 'record whole pending reasons, not just the main ones'},
	anonymize: {summary: 'replace every name, and leave out all free text'},
	every: {value: 'TIME', summary: 'how often to ask Slurm; 30s by default'},
	timeout: {value: 'TIME', summary: 'how long one Slurm command may take'},
	script: {value: 'FILE', summary: 'read commands from a file instead of standard input'},
} as const satisfies Record<string, Flag>;

export type FlagName = keyof typeof table;
export const flags: Readonly<Record<FlagName, Flag>> = table;

type Given<Entry> = Entry extends {repeats: true}
	? readonly string[]
	: Entry extends {value: string}
		? string
		: boolean;

/** The command line's flags, as text. A command gets only those that its entry in the table lists. */
export type Flags = {readonly [Name in FlagName]?: Given<(typeof table)[Name]>};

/** The flags of every command that loads a workload. */
export const inputFlags: readonly FlagName[] = [
	'policy',
	'cluster',
	'slots',
	'set',
	'load',
	'exact-limits',
	'from',
	'to',
	'format',
	'columns',
	'timezone',
];
