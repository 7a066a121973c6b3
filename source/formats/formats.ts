// A large reader is loaded only when there is a file for it.

import type {OutputKind} from '../io/output-file.js';
import type {Format} from './reader.js';
import {bareRow, MOST_PREAMBLE_LINES, parseHeader} from './slurm/sacct-header.js';
import {swf} from './swf/read.js';

/** A recording or a snapshot. */
const replay: Format = {
	name: 'replay',
	recognises: head => /^[ \t]*(?:\{[^\n]*)?"format"\s*:\s*"xce-replay"/m.test(head),
	read: async input => (await import('./recording/read.js')).readReplay(input),
};

/** `sacct --json`, `squeue --json` and slurmrestd. No scenario has the keys that it is told by. */
export const slurmJson: Format = {
	name: 'slurm-json',
	recognises: head => /^[ \t]*[{[]\s*["{]/m.test(head) && /[{,]\s*"(?:job_id"\s*:|plugin"\s*:\s*\{)/.test(head),
	read: async input => (await import('./slurm/json-read.js')).readSlurmJson(input),
};

/** LSF's `lsb.acct` and `lsb.events`. */
const lsf: Format = {
	name: 'lsf',
	recognises: head => /^[ \t]*"[A-Z][A-Z_\d]+"[ \t]+"\d[\d.]*"[ \t]+\d/m.test(head),
	read: async input => (await import('./lsf/read.js')).readLsf(input),
};

/** The log of Slurm's `jobcomp/filetxt`. */
const jobcomp: Format = {
	name: 'jobcomp',
	recognises: head => /^[ \t]*JobId=\d+ UserId=.* JobState=/im.test(head),
	read: async input => (await import('./slurm/jobcomp-read.js')).readJobcomp(input),
};

/** What Slurm's `sacct` prints. */
export const sacct: Format = {
	name: 'sacct',
	recognises: head => head.split(/[\r\n]+/, MOST_PREAMBLE_LINES).some(line => bareRow.test(line) || parseHeader(line)),
	read: async input => (await import('./slurm/sacct-read.js')).readSacct(input),
};

/** A scenario. */
export const yaml: Format = {
	name: 'yaml',
	recognises: head => /^[ \t]*(?:[#{[]|---(?!-)|- |["']?[\w-]+["']?[ \t]*:)/m.test(head),
	read: async input => (await import('./scenario/read.js')).readScenario(input),
};

/** The first that recognises a file reads it, so the less particular come later. */
export const formats: readonly Format[] = [replay, slurmJson, lsf, jobcomp, sacct, swf, yaml];

export const recording: OutputKind = {name: 'a recording', recognises: replay.recognises};
