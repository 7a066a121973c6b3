import {capsInForce} from '../analysis/limit-use.js';
import {lastRoundPlan} from '../analysis/reservations.js';
import {windowName, windowsAhead} from '../analysis/windows.js';
import type {Cap} from '../model/caps.js';
import {capQuantity} from '../model/caps.js';
import {formatTimeNear} from '../model/clock.js';
import type {Hosts} from '../model/hosts.js';
import {jobName} from '../model/job-ids.js';
import {profileOf} from '../model/jobs.js';
import {formatPlacement} from '../model/placement-text.js';
import {tableLines} from '../model/table.js';
import {formatAmount, formatCount, formatDuration} from '../model/units.js';
import {briefly} from '../model/wording.js';
import {accumulates, capsOf, isPerHost} from '../scheduler/limits.js';
import type {Timeline} from './timeline.js';

const ROWS_SHOWN = 60;

function bounded(headings: string[], rows: string[][], isCut = false): string[] {
	const more = rows.length - ROWS_SHOWN;
	return [
		...tableLines([headings, ...rows.slice(0, ROWS_SHOWN)]),
		...(more > 0 ? [`and ${isCut ? 'at least ' : ''}${formatCount(more)} more`] : []),
	];
}

/** Under a cap on each host, hosts with the same use are one holder, the fullest first. */
function usesOf(cap: Cap, hosts: Hosts): [holder: string, used: string][] {
	if (!isPerHost(cap)) return [[cap.holder || '-', accumulates(cap) ? formatAmount(cap.resource, cap.used[0]) : '-']];
	const alike = new Map<number, number[]>();
	for (const [host, used] of cap.used.entries()) if (!alike.get(used)?.push(host)) alike.set(used, [host]);
	return [...alike]
		.sort(([a], [b]) => b - a)
		.map(([used, members]) => [hosts.formatBriefly(members), formatAmount(cap.resource, used)]);
}

/** Within a limit, the holders that stop the most jobs come first. */
function limitLines({engine}: Timeline): string[] {
	const {site, cluster} = engine.state;
	if (!site.limits?.length) return ['no limits'];
	const caps = [...capsInForce(engine)].sort(
		([a, stopsA], [b, stopsB]) =>
			stopsB - stopsA || Number(a.holder > b.holder) - Number(a.holder < b.holder) || a.index - b.index,
	);
	const rows = site.limits.flatMap(limit => {
		const own = caps.filter(([cap]) => cap.limit === limit);
		if (own.length === 0)
			return capsOf(limit).map(([resource, most]) => [limit.name, '-', '-', capQuantity({resource}, most), '0']);
		return own.flatMap(([cap, stops]) =>
			usesOf(cap, cluster.resources.hosts).map((use, row) => [
				limit.name,
				...use,
				capQuantity(cap, cap.most),
				row === 0 ? formatCount(stops) : '',
			]),
		);
	});
	return tableLines([['LIMIT', 'HOLDER', 'USE', 'CAP', 'STOPPING'], ...rows]);
}

function reservationLines(timeline: Timeline): string[] {
	const {state, now, workload} = timeline.engine;
	const {jobs, cluster, scheduler, site} = state;
	const {reservations, isCut} = lastRoundPlan(timeline);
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

/** What `info` prints, and the dashboard keeps up to date. */
export const policyTables = {limits: limitLines, reservations: reservationLines};
export type TableName = keyof typeof policyTables;
