import {formatTimeNear} from '../../base/clock.js';
import {tableLines} from '../../base/table.js';
import {formatCount, formatDuration} from '../../base/units.js';
import {lastRoundPlan} from '../../explain/reservations.js';
import {windowName, windowsAhead} from '../../explain/windows.js';
import {briefly} from '../../explain/wording.js';
import {jobName} from '../../model/job-ids.js';
import {profileOf} from '../../model/jobs.js';
import {formatPlacement} from '../../model/placement-text.js';
import type {Scene} from '../scene.js';

const ROWS_SHOWN = 60;

function bounded(headings: string[], rows: string[][], isCut = false): string[] {
	const more = rows.length - ROWS_SHOWN;
	return [
		...tableLines([headings, ...rows.slice(0, ROWS_SHOWN)]),
		...(more > 0 ? [`and ${isCut ? 'at least ' : ''}${formatCount(more)} more`] : []),
	];
}

export function reservationLines(scene: Scene): string[] {
	const {state, now, workload} = scene.engine;
	const {jobs, cluster, scheduler, site} = state;
	const {reservations, isCut} = lastRoundPlan(scene);
	const clock = (time: number) => (time === Infinity ? 'no limit' : formatTimeNear(time, now, workload.calendar));
	const reserved = reservations.map(({job, from, until, tasks, placement}) => [
		jobName(jobs, job),
		profileOf(jobs, job).user,
		formatCount(tasks),
		clock(from),
		formatDuration(from - now),
		clock(until),
		placement ? briefly(formatPlacement(placement, cluster.resources.hosts)) : 'any',
	]);
	const windows = windowsAhead(state, now).map(({window}) => [
		briefly(windowName(window)),
		clock(window.from),
		window.from > now ? formatDuration(window.from - now) : 'now',
		clock(window.to),
		briefly(window.hosts ?? 'all'),
	]);
	const none = `no reservations${windows.length > 0 ? ' for jobs' : ''}${scheduler.depth === 0 ? `: ${site.policy} makes none` : ''}`;
	return [
		...(reserved.length > 0
			? bounded(['JOB', 'USER', 'SLOTS', 'FROM', 'IN', 'UNTIL', 'HOSTS'], reserved, isCut)
			: [none]),
		...(windows.length > 0 ? ['', ...bounded(['WINDOW', 'FROM', 'IN', 'UNTIL', 'HOSTS'], windows)] : []),
	];
}
