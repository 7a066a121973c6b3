import {execFileSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {gzipSync} from 'node:zlib';
import {program} from '../support/program.js';
import {scratchFolder} from '../support/scratch.js';
import {blocks} from './pages.js';

const scratch = scratchFolder();

const defaults = {
	hosts: '[{name: "node[01-16]", slots: 8, mem: 512G, resources: {gpu: 4}, attributes: {type: x86_64, rack: a}}]',
	jobs: '[{user: ada, runtime: 1h, limit: 1h}]',
};

/** A scenario, from YAML that may show only some of its keys. */
export const completed = text =>
	Object.entries(defaults).reduce(
		(all, [key, value]) => (new RegExp(`^${key}:`, 'm').test(all) ? all : `${all}${key}: ${value}\n`),
		`${text}\n`,
	);

/** A file of the recorded Slurm, moved to the dates that the manual uses. */
const slurm = name => readFileSync(`fixtures/slurm/mixed/${name}`, 'utf8').replaceAll('2027-01-02', '2025-03-04');
const swfRow = (id, runtime) => `${id} 1000 -1 ${runtime} 4 -1 -1 4 100 -1 1 1 1 -1 1 -1 -1 -1\n`;
const log = readFileSync('fixtures/cases/engine/four-policies.swf', 'utf8') + swfRow(790, 100) + swfRow(812, 100);
const [firstEvent, ...laterEvents] = readFileSync('fixtures/lsf/lsb.events', 'utf8').split(/(?<=\n)/);

const files = {
	'log.swf': log,
	'log.swf.gz': gzipSync(log),
	'broken.swf': `; MaxProcs: 4\n${swfRow(1, 10)}${swfRow(2, 10)}${swfRow(3, 'ten')}`,
	'sacct.txt': slurm('sacct-x.txt'),
	'slurm.conf': slurm('slurm.conf'),
	'proposed.conf': slurm('slurm.conf').replace('sched/backfill', 'sched/builtin'),
	'nodes.txt': slurm('snapshots/t030/scontrol-node.txt'),
	'accounts.txt': slurm('sacctmgr-assoc.txt'),
	'qos.txt': slurm('sacctmgr-qos.txt'),
	'events.txt': slurm('sacctmgr-event.txt'),
	'reservations.txt': slurm('scontrol-reservation.txt'),
	'lsb.events.2': firstEvent,
	'lsb.events.1': laterEvents.slice(0, 2).join(''),
	'lsb.events': laterEvents.slice(2).join(''),
	...Object.fromEntries(
		blocks
			.filter(({file}) => file)
			.map(({file, language, text}) => [file, language === 'yaml' ? completed(text) : `${text}\n`]),
	),
};

// Only these can be called, so a block that should have been marked fails and never reaches a real Slurm.
const tools = ['bash', 'cat', 'gzip'];
const bin = scratch.path('bin');
mkdirSync(bin);
for (const tool of tools) {
	symlinkSync(execFileSync('sh', ['-c', `command -v ${tool}`], {encoding: 'utf8'}).trim(), join(bin, tool));
}
writeFileSync(join(bin, 'xce-sim'), '#!/bin/sh\nexec "$NODE" "$PROGRAM" "$@"\n', {mode: 0o755});

/** The options that start a process in a new folder, which holds the files that the manual names. */
export function readersFolder() {
	const cwd = mkdtempSync(scratch.path('reader-'));
	for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
	return {cwd, env: {PATH: bin, NODE: process.execPath, PROGRAM: program, LANG: 'C.UTF-8'}, encoding: 'utf8'};
}
