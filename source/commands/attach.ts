import {formatTime} from '../base/clock.js';
import {tableLines} from '../base/table.js';
import {formatCount, formatDuration} from '../base/units.js';
import {finish} from '../base/work.js';
import {Debugger} from '../debugger/debugger.js';
import {PendingRows} from '../debugger/pending-rows.js';
import {countJobs, formatJobRanges} from '../model/job-ids.js';
import {profileOf} from '../model/jobs.js';
import {liveReason} from '../model/live.js';
import type {Workload} from '../model/workload.js';
import {periodOf} from '../slurm/live/period.js';
import {type Poll, type WatchSpec, watch} from '../slurm/live/watch.js';
import type {Invocation} from './invocation.js';
import {printJson, printLines, say} from './output.js';
import {secondsOf, timeZoneOf} from './slurm-options.js';

const DEFAULT_HISTORY = 3600;
const DEFAULT_EVERY = 30;
const DEFAULT_TIMEOUT = 60;

function presentOf(workload: Workload) {
	const debug = new Debugger(workload, {showsLog: false, print() {}, warn() {}});
	finish(debug.catchUp());
	const {engine, timeline} = debug;
	const {state, now} = engine;
	const {reasons} = timeline.logAndReasons();
	const rows = new PendingRows(state, reasons);
	const pending = Array.from(rows.firsts, (job, row) => ({
		job: formatJobRanges(state.jobs, [rows.at(row)]),
		jobs: countJobs([rows.at(row)]),
		user: profileOf(state.jobs, job).user,
		queue: profileOf(state.jobs, job).queue,
		wait: now - state.jobs.submit[job],
		reason: reasons.reasonOf(job) ?? '',
		slurmReason: liveReason(engine, job),
	}));
	return {cluster: workload.name, time: now, running: state.runningCount, waiting: state.waiting.size, pending};
}

async function print({workload, remarks}: Poll, json?: boolean): Promise<void> {
	for (const remark of remarks) say(`xce-sim: note: ${remark}`);
	if (!workload) return;
	const present = presentOf(workload);
	if (json) return printJson(present, 0);
	const {cluster, time, running, waiting, pending} = present;
	const rows = pending.map(job => [
		job.job,
		job.user,
		job.queue,
		formatDuration(job.wait),
		job.reason,
		job.slurmReason,
	]);
	await printLines([
		`${cluster} · ${formatTime(time, workload.calendar)} · ${formatCount(running)} running, ${formatCount(waiting)} pending`,
		...(rows.length > 0 ? tableLines([['JOB', 'USER', 'QUEUE', 'WAIT', 'REASON', 'SLURM SAYS'], ...rows]) : []),
	]);
}

export default async function attach({flags}: Invocation): Promise<number> {
	const timeZone = timeZoneOf(flags);
	const spec: WatchSpec = {
		every: secondsOf(flags, 'every', DEFAULT_EVERY),
		timeout: secondsOf(flags, 'timeout', DEFAULT_TIMEOUT),
		from: periodOf(flags, DEFAULT_HISTORY, timeZone).from,
		timeZone,
	};
	if (process.stdin.isTTY && process.stdout.isTTY && !flags.json)
		return (await import('./dashboard.js')).showDashboard({watch: spec}, 'Slurm');
	const {first, later} = await watch(spec);
	await print(first, flags.json);
	if (flags.every !== undefined) for await (const poll of later) await print(poll, flags.json);
	return 0;
}
