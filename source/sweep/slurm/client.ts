import {InputError} from '../../base/errors.js';
import {quoted} from '../../base/text.js';
import {runSlurmCommand} from '../../slurm/run-command.js';

const TIMEOUT_SECONDS = 120;
export const USUAL_ARRAY_SIZE = 1001;

/** With any of these the sweep could not find its job or its results. sbatch takes a prefix for the whole. */
const reservedOptions = [
	'array',
	'job-name',
	'clusters',
	'wrap',
	'wait',
	'test-only',
	'quiet',
	'help',
	'usage',
	'version',
];
const reservedVariables = /^(SQUEUE_|SBATCH_(ARRAY_INX|JOB_NAME|CLUSTERS|WAIT)$|SLURM_CLUSTERS$)/;
const endStates = /^(COMPLETED|FAILED|CANCELLED|TIMEOUT|OUT_OF_MEMORY|NODE_FAIL|BOOT_FAIL|DEADLINE|PREEMPTED|REVOKED)$/;

/** An element of a job array, as squeue shows it. */
export interface Element {
	readonly name: string;
	readonly job: string;
	readonly index: number;
	readonly state: string;
}

export const isOver = ({state}: Pick<Element, 'state'>) => endStates.test(state);

/** In the user's own environment, which sbatch hands on to the job. */
function runSlurm(command: readonly string[]): Promise<string> {
	const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !reservedVariables.test(name)));
	return runSlurmCommand(command, {env, seconds: TIMEOUT_SECONDS});
}

/** `partition=short` as sbatch takes it. */
export function sbatchOption(text: string): string {
	const [, name, value = ''] = /^(?:--)?([a-z][a-z-]+)(=.*)?$/s.exec(text) ?? [];
	if (!name) throw new InputError(`--sbatch takes a long option of sbatch, as in partition=short, not ${quoted(text)}`);
	const reserved = reservedOptions.find(option => option.startsWith(name));
	if (reserved) throw new InputError(`--sbatch cannot set ${reserved}: the sweep would lose track of its job`);
	return `--${name}${value}`;
}

/** The most elements that the cluster allows an array. */
export async function largestArray(): Promise<number> {
	const config = await runSlurm(['scontrol', 'show', 'config']);
	const size = /^MaxArraySize\s*=\s*(\d+)/m.exec(config)?.[1] ?? USUAL_ARRAY_SIZE;
	const most = Math.min(Number(size), Number(/\bmax_array_tasks=(\d+)/.exec(config)?.[1] ?? size));
	if (most === 0) throw new InputError('this cluster allows no job arrays: its MaxArraySize is 0');
	return most;
}

/** Submits a script, and returns the job's id. */
export async function submit(script: string, options: readonly string[], args: readonly string[]): Promise<string> {
	const said = await runSlurm(['sbatch', ...options, '--parsable', script, ...args]);
	const id = /^(\d+)(;.*)?$/m.exec(said)?.[1];
	if (!id) throw new InputError(`sbatch gave no job id, but ${quoted(said.trim())}`);
	return id;
}

/** Those that Slurm still remembers, of the arrays with these names. */
export async function elementsNamed(names: readonly string[]): Promise<Element[]> {
	if (names.length === 0) return [];
	const options = ['--noheader', '--all', '--array', '--states=all', '--format=%j %F %K %T', `--name=${names.join()}`];
	const said = await runSlurm(['squeue', ...options]);
	return [...said.matchAll(/^(\S+) (\d+) (\S+) (\S+)$/gm)].map(([, name, job, index, state]) => ({
		name,
		job,
		index: Number(index),
		state,
	}));
}
