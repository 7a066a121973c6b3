import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {Engine} from '../../source/engine/engine.js';
import {findJobs} from '../../source/model/job-ids.js';
import {loadWorkload} from '../../source/workload/load.js';
import {xceSim} from './program.js';

const settings = [
	'slurm.conf',
	'scontrol-config.txt',
	'sacctmgr-assoc.txt',
	'sacctmgr-qos.txt',
	'sacctmgr-reservation.txt',
];
const mean = values => values.reduce((sum, value) => sum + value, 0) / values.length;
const rowsOf = (text, separator) =>
	text
		.trimEnd()
		.split('\n')
		.slice(1)
		.map(line => line.split(separator));

function startedJobs(args) {
	const rows = rowsOf(xceSim(['run', ...args, '--jobs', '-']).stdout, ',').filter(([, , , , start]) => start);
	return new Map(
		rows.map(([id, , , submit, start, , , slots]) => [id, {submit: Number(submit), start: Number(start), slots}]),
	);
}

/** Whether each priority that squeue showed is ours on the record, but for rounding and a second's age. */
async function prioritiesAgree(folder, path, clusters) {
	const engine = new Engine(await loadWorkload({path, clusters, timeZone: 'UTC', policy: 'recorded'}));
	const {weights, maxAge} = engine.workload.site.priority;
	const slack = 1 + (weights.age ?? 0) / maxAge;
	const samples = rowsOf(readFileSync(join(folder, 'squeue-samples.txt'), 'utf8'), '|');
	return samples.flatMap(([text, id, partition, , priority]) => {
		const time = Date.parse(`${text}Z`) / 1000;
		for (let next = engine.peek(); !engine.isComplete && engine.nextTime <= time; next = engine.peek())
			engine.perform(next, engine.round + 1, time);
		const {jobs, scheduler} = engine.state;
		const job = findJobs(jobs, id.replace(/_(\d+)$/, '[$1]'))[0]?.[0];
		// squeue has one priority for a job's several partitions, and the log only the last run of a requeued job.
		if (job === undefined || partition.includes(',') || jobs.submit[job] > time) return [];
		return Math.abs(scheduler.order.scoreOf(job) - Number(priority)) <= slack;
	});
}

/** How near we come to a recorded run of Slurm. All but `starts` are fractions; `waitError` and `sameSlots` are of a free run. */
export async function fidelityTo(folder) {
	const log = join(folder, 'sacct-x.txt');
	const clusters = settings.map(name => join(folder, name)).filter(path => existsSync(path));
	const args = [log, ...clusters.flatMap(path => ['--cluster', path])];
	const {starts, matched, sameHosts} = JSON.parse(xceSim(['verify', ...args, '--json']).stdout);
	const [real, ours] = [startedJobs(args), startedJobs([...args, '--policy', 'site'])];
	const ids = [...real.keys()];
	// From the real submission, which for a requeued job is its last.
	const meanWait = jobs => mean(ids.map(id => (jobs.get(id)?.start ?? Infinity) - real.get(id).submit));
	return {
		starts,
		matched: matched / starts,
		sameHosts: sameHosts / starts,
		samePriority: mean((await prioritiesAgree(folder, log, clusters)).map(Number)),
		sameSlots: mean(ids.map(id => Number(ours.get(id)?.slots === real.get(id).slots))),
		waitError: meanWait(ours) / meanWait(real) - 1,
	};
}
