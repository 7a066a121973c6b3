import {type ExecFileException, execFile} from 'node:child_process';
import {InputError} from '../base/errors.js';
import {formatDuration} from '../base/units.js';

const MAX_ANSWER_MB = 480;

interface Options {
	readonly env: NodeJS.ProcessEnv;
	readonly seconds: number;
	/** Whether the last line of its errors tells the cause, so that the rest is left out. */
	readonly lastLineOnly?: boolean;
}

function causeOf({code, killed, signal}: ExecFileException, stderr: string, {seconds, lastLineOnly}: Options): string {
	if (code === 'ENOENT') return 'is not on PATH: run this where the Slurm commands work, such as a login node';
	if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return `printed more than ${MAX_ANSWER_MB} MB, which is the limit`;
	if (killed) return `gave no answer in ${formatDuration(seconds)}`;
	const lines = stderr
		.replaceAll(/^\w+: (error|fatal): /gm, '')
		.trim()
		.split('\n');
	return `failed: ${lines.slice(lastLineOnly ? -1 : 0).join('; ') || (signal ?? `exit status ${code}`)}`;
}

/** What one of Slurm's commands prints. It runs with no shell, and its failure is an InputError. */
export function runSlurmCommand([program, ...args]: readonly string[], options: Options): Promise<string> {
	const limits = {timeout: options.seconds * 1000, killSignal: 'SIGKILL', maxBuffer: MAX_ANSWER_MB * 2 ** 20} as const;
	return new Promise((resolve, reject) => {
		const child = execFile(program, args, {env: options.env, ...limits}, (error, stdout, stderr) =>
			error ? reject(new InputError(`${program} ${causeOf(error, stderr, options)}`)) : resolve(stdout),
		);
		child.stdin?.end();
	});
}
