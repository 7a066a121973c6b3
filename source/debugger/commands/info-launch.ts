import {requireJobs} from '../../analysis/find-job.js';
import {formatTimeNear} from '../../base/clock.js';
import {tableLines} from '../../base/table.js';
import {plural} from '../../base/units.js';
import {launchLog} from '../../engine/launch.js';
import type {Attempt} from '../../engine/outcomes.js';
import {jobName} from '../../model/job-ids.js';
import {profileOf} from '../../model/jobs.js';
import {sharesOf} from '../../model/placement.js';
import type {Command} from '../command.js';
import type {Scene} from '../scene.js';
import {workerText} from '../worker-text.js';

const JOBS_SHOWN = 10;
/** Past this many hosts, those that log the same are one line. */
const HOSTS_APART = 8;

function attemptLines({engine, outcomes}: Scene, attempt: Attempt): string[] {
	const {state, now, workload} = engine;
	const {job, placement} = attempt;
	const hostCount = sharesOf(placement).size;
	const rows: {time: number; hosts: number[]; text: string}[] = [];
	for (const entry of launchLog(outcomes, attempt)) {
		const text = workerText(state, entry);
		const alike = hostCount > HOSTS_APART ? rows.find(row => row.text === text && row.time === entry.time) : undefined;
		if (alike) alike.hosts.push(entry.host);
		else rows.push({time: entry.time, hosts: [entry.host], text});
	}
	const lines = tableLines(
		rows.map(({time, hosts, text}) => [
			formatTimeNear(time, now, workload.calendar),
			state.cluster.resources.hosts.formatBriefly(hosts),
			text,
		]),
	);
	const size = `${plural(placement.tasks, 'task')} on ${plural(hostCount, 'host')}`;
	return [
		`Job ${jobName(state.jobs, job)}: ${profileOf(state.jobs, job).launch} launch of ${size}`,
		...lines.map(line => `  ${line}`),
	];
}

export const infoLaunch: Command = {
	name: 'info launch',
	usage: 'JOB',
	summary: "What each host's worker started and ended for a job",
	group: 'Look',
	run({timeline, console}, rest) {
		const {jobs} = timeline.engine.state;
		let count = 0;
		for (const [from, to] of requireJobs(jobs, rest)) {
			for (let job = from; job < Math.min(to, from + JOBS_SHOWN - count); job++) {
				const attempts = timeline.outcomes.attemptsOf(job);
				if (attempts.length === 0) console.print(`Job ${jobName(jobs, job)} has not been launched`);
				for (const attempt of attempts) console.print(attemptLines(timeline, attempt));
			}
			count += to - from;
		}
		if (count > JOBS_SHOWN) console.print(`${plural(count - JOBS_SHOWN, 'more element')} left out`);
	},
};
