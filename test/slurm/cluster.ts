import {execFileSync, spawnSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {afterAll, beforeAll} from 'vitest';
import {program} from '../support/program.js';
import {openTerminal} from '../support/terminal.js';

const script = fileURLToPath(new URL('cluster.sh', import.meta.url));

/** A real Slurm that lasts for one test file. `files` are `site.conf` and `gres.conf`, as `cluster.sh` describes. */
export function slurmCluster(files = {}) {
	const folder = mkdtempSync(join(tmpdir(), 'xce-sim-slurm-'));
	const call = (verb, ...args) => execFileSync(script, [verb, folder, ...args], {encoding: 'utf8'}).trim();
	const run = (...command) => call('exec', ...command);
	const stop = () => {
		call('stop');
		rmSync(folder, {recursive: true, force: true});
	};
	beforeAll(() => {
		for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
		// The daemons are in a session of their own, which Ctrl-C does not reach.
		for (const signal of ['SIGINT', 'SIGTERM']) {
			process.once(signal, () => {
				stop();
				process.exit(1);
			});
		}
		call('start');
	});
	afterAll(stop);

	return {
		/** Runs a command in the cluster as root, and returns what it prints. */
		run,
		/** The file and arguments of a call of `cluster.sh`, for those who must not block. */
		command: (verb, ...args) => [script, [verb, folder, ...args]],
		/** Submits a job as u1, u2 or u3, and returns its id. */
		submit: (user, command, ...options) => call('as', user, 'sbatch', '--parsable', ...options, '--wrap', command),
		haltController: () => call('halt-controller'),
		startController: () => call('start-controller'),
		/** Waits until a command prints a text. */
		async until(wanted, ...command) {
			for (const deadline = Date.now() + 60_000; !run(...command).includes(wanted); await sleep(250)) {
				if (Date.now() > deadline) throw new Error(`${command.join(' ')} never printed ${wanted}:\n${run(...command)}`);
			}
		},
		/** The built program, run in the cluster. `environment` is a list of `NAME=VALUE`. */
		xceSim: (args, environment = []) =>
			spawnSync(script, ['exec', folder, 'env', ...environment, process.execPath, program, ...args], {
				encoding: 'utf8',
			}),
		/** The same in a pseudo-terminal. */
		openTerminal: (args, options = {}) =>
			openTerminal(args, {
				...options,
				env: {CLUSTER: script, FOLDER: folder},
				shell: command => `exec "$CLUSTER" exec "$FOLDER" env TERM=xterm-256color LC_ALL=C.UTF-8 ${command}`,
			}),
	};
}
