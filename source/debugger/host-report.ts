import {formatTimeNear} from '../base/clock.js';
import {tableLines} from '../base/table.js';
import {formatAmount, plural} from '../base/units.js';
import {type WorkerEntry, workerLog} from '../engine/launch.js';
import {windowName, windowsAhead} from '../explain/windows.js';
import {briefly, jobAndUser} from '../explain/wording.js';
import {jobName} from '../model/job-ids.js';
import {tasksOn} from '../model/placement.js';
import {HostStatus} from '../scheduler/index.js';
import type {Scene} from './scene.js';
import {workerText} from './worker-text.js';

const WINDOWS_SHOWN = 3;
const JOBS_SHOWN = 100;
const ENTRIES_SHOWN = 20;

export function statusName(status: HostStatus): string {
	return HostStatus[status].toLowerCase();
}

/** One host as of the present. */
export function reportHost({engine, outcomes}: Scene, host: number): string[] {
	const {cluster, runs, jobs} = engine.state;
	const {hosts, declaredPools} = cluster.resources;
	const clock = (time: number) => formatTimeNear(time, engine.now, engine.workload.calendar);
	const attributes = Object.entries(hosts.groups[hosts.groupOf[host]].attributes ?? {});
	const here = runs.filter(run => tasksOn(run, host) > 0);
	const log = workerLog(engine.state, outcomes, host, ENTRIES_SHOWN + 1);
	const cellsOf = (entry: WorkerEntry) => [
		clock(entry.time),
		jobName(jobs, entry.attempt.job),
		workerText(engine.state, entry, briefly),
	];
	return [
		`Host ${hosts.names[host]}`,
		`  Status: ${statusName(cluster.status[host])}`,
		...windowsAhead(engine.state, engine.now)
			.filter(({covers}) => covers(host))
			.slice(0, WINDOWS_SHOWN)
			.map(({window}) => `  Window: ${windowName(window)}, from ${clock(window.from)} to ${clock(window.to)}`),
		...declaredPools
			.filter(pool => !pool.shared && pool.total[host] > 0)
			.map(
				({name, total, free}) =>
					`  ${name}: ${formatAmount(name, total[host] - free[host])} of ${formatAmount(name, total[host])} in use`,
			),
		...(attributes.length > 0
			? [`  Attributes: ${attributes.map(([name, value]) => `${name}=${value}`).join(' ')}`]
			: []),
		`  Jobs: ${here.length || 'none'}`,
		...here.slice(0, JOBS_SHOWN).map(run => {
			if (run.suspension)
				return `    ${jobAndUser(jobs, run.job)}  ${plural(tasksOn(run, host), 'task')} suspended since ${clock(run.suspension.since)}`;
			const until = run.plannedEnd === Infinity ? 'no limit' : `limit ends ${clock(run.plannedEnd)}`;
			return `    ${jobAndUser(jobs, run.job)}  ${plural(tasksOn(run, host), 'task')} since ${clock(run.start)}, ${until}`;
		}),
		`  Worker log:${log.length === 0 ? ' empty' : log.length > ENTRIES_SHOWN ? ` the last ${ENTRIES_SHOWN} entries` : ''}`,
		...tableLines(log.slice(-ENTRIES_SHOWN).map(cellsOf)).map(line => `    ${line}`),
	];
}
