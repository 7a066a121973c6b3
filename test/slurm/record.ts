import {execFile} from 'node:child_process';
import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {promisify} from 'node:util';
import {randomJobs} from './random-jobs.js';

const SUBMITTING_MS = 150_000;
const DRAINING_MS = 200_000;
const SAMPLING_MS = 20_000;
const MOST_WAITING = 22;

const columns =
	'JobID,User,Account,Partition,QOS,Submit,Eligible,Start,End,Timelimit,State,ReqTRES,AllocTRES,NodeList,Priority,Flags,SubmitLine';
const outputs = {
	'sacct-x.txt': `sacct -a -X -D -P -S now-1hours -o ${columns}`,
	'slurm.conf': 'cat ../etc/slurm.conf',
	'scontrol-config.txt': 'scontrol show config',
	'sacctmgr-assoc.txt': 'sacctmgr -P show assoc',
	'sacctmgr-qos.txt': 'sacctmgr -P show qos',
};

/** Keeps a cluster of a random site busy for some minutes, lets it drain, and writes what Slurm says of it to a folder. */
export async function record(slurm, seed, site, folder) {
	const call = async (...args) => (await promisify(execFile)(...slurm.command(...args))).stdout;
	const run = line => call('exec', ...line.split(' '));
	const count = async states => (await run(`squeue -h -r -t ${states} -o %i`)).split('\n').length - 1;
	for (const line of site.accounting) await run(`sacctmgr -i ${line}`);

	const samples = ['Time|JobID|Partition|Reason|Priority|StartTime|SchedNodes'];
	const sampler = setInterval(async () => {
		const time = new Date().toISOString().slice(0, 19);
		const rows = await run('squeue -h -r -t PD -o %i|%P|%r|%Q|%S|%Y');
		for (const row of rows.split('\n').filter(Boolean)) samples.push(`${time}|${row}`);
	}, SAMPLING_MS);

	const ids = [];
	const lastSubmission = Date.now() + SUBMITTING_MS;
	for (const {user, options, after, seconds} of randomJobs(seed, site, 130)) {
		while (Date.now() < lastSubmission && (await count('PD')) >= MOST_WAITING) await sleep(1700);
		if (Date.now() >= lastSubmission) break;
		const dependency = ids[after?.job] ? [`-d${after.kind}:${ids[after.job]}`, '--kill-on-invalid-dep=yes'] : [];
		const sbatch = ['sbatch', '--parsable', '-o/dev/null', ...options, ...dependency, '--wrap', `sleep ${seconds}`];
		ids.push(await call('as', user, ...sbatch).then(Number, refusedBySbatch));
		await sleep(ids.length < 25 ? 100 : 700);
	}

	for (const end = Date.now() + DRAINING_MS; Date.now() < end && (await count('PD,R,CG')) > 0;) await sleep(2000);
	clearInterval(sampler);
	for (const user of ['u1', 'u2', 'u3']) await run(`scancel -u ${user}`);
	// slurmdbd hears of a job a few seconds after the controller.
	await sleep(7000);
	mkdirSync(folder, {recursive: true});
	for (const [name, line] of Object.entries(outputs)) writeFileSync(join(folder, name), await run(line));
	writeFileSync(join(folder, 'squeue-samples.txt'), `${samples.join('\n')}\n`);
}

function refusedBySbatch(error) {
	if (!/sbatch: (error|fatal)/.test(error.stderr)) throw error;
}
