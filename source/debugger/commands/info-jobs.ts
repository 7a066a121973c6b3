import {tableLines} from '../../base/table.js';
import {formatCount, formatDuration} from '../../base/units.js';
import {briefly, taskRange} from '../../explain/wording.js';
import {formatJobRanges, jobName} from '../../model/job-ids.js';
import {profileOf} from '../../model/jobs.js';
import {formatPlacement} from '../../model/placement-text.js';
import {jobOf, wholeNumber} from '../arguments.js';
import type {Command} from '../command.js';
import {reportJob} from '../job-report.js';
import {PendingRows} from '../pending-rows.js';

const ROWS_SHOWN = 50;
const headings = ['JOB', 'STATE', 'USER', 'QUEUE', 'TASKS', 'LIMIT', 'WAIT', 'REASON OR HOSTS'];

export const infoJobs: Command = {
	name: 'info jobs',
	aliases: ['i'],
	usage: '[N]',
	summary: `The pending jobs in priority order, then the running; N of each (${ROWS_SHOWN})`,
	group: 'Look',
	run({engine, timeline, console}, rest) {
		const most = wholeNumber(rest, 'a number of rows', ROWS_SHOWN);
		const {state, now} = engine;
		const {jobs, runs, waiting, cluster} = state;
		const {reasons} = timeline.logAndReasons();
		const pending = new PendingRows(state, reasons);
		const cells = (job: number, id: string, jobState: string, tasks: string, until: number, last: string) => {
			const {user, queue} = profileOf(jobs, job);
			const durations = [jobs.limit[job], until - jobs.submit[job]].map(seconds => formatDuration(seconds));
			return [id, jobState, user, queue, tasks, ...durations, last];
		};
		const pendingRows = Array.from(pending.firsts.subarray(0, most), (job, row) => {
			const tasks = taskRange(jobs.minTasks[job], jobs.maxTasks[job]);
			return cells(job, formatJobRanges(jobs, [pending.at(row)]), 'PEND', tasks, now, reasons.reasonOf(job) ?? '');
		});
		const shownRuns = runs.sort((a, b) => a.job - b.job).slice(0, most);
		const runningRows = shownRuns.map(({job, tasks, start, placement, suspension}) => {
			const hosts = briefly(formatPlacement(placement, cluster.resources.hosts));
			const runState = suspension ? 'SUSPENDED' : 'RUN';
			return cells(job, jobName(jobs, job), runState, String(suspension?.run.tasks ?? tasks), start, hosts);
		});
		const rows = [...pendingRows, ...runningRows];
		if (rows.length > 0) console.print(tableLines([headings, ...rows]));
		const toCome = state.firstAdded - state.nextJob;
		const ended = jobs.count - toCome - waiting.size - runs.length;
		const leftOut = pending.count + runs.length - rows.length;
		const suspended = state.scheduler.suspendedCount;
		const counts = `${formatCount(waiting.size)} pending, ${formatCount(runs.length - suspended)} running, ${suspended > 0 ? `${formatCount(suspended)} suspended, ` : ''}${formatCount(ended)} ended, ${formatCount(toCome)} to come`;
		console.print(leftOut > 0 ? `${counts}; ${formatCount(leftOut)} rows left out` : counts);
	},
};

export const infoJob: Command = {
	name: 'info job',
	usage: 'JOB',
	summary: "A job's request, state and reason",
	group: 'Look',
	run(debug, rest) {
		const {id, state = 'not submitted yet', diagnosis, sentence, facts} = reportJob(debug.timeline, jobOf(debug, rest));
		debug.console.print([
			`Job ${id}`,
			`  State: ${state}`,
			...facts.map(([label, value]) => `  ${label}: ${value}`),
			...(diagnosis ? [`  Reason: ${diagnosis.reason.main}`] : []),
			`  ${sentence}`,
		]);
	},
};
