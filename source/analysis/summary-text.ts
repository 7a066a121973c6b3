import {formatTime} from '../base/clock.js';
import {formatCount, formatDuration, formatShare, plural} from '../base/units.js';
import {CLOSE_SECONDS} from '../engine/totals.js';
import type {Workload} from '../model/workload.js';
import type {Summary} from './summary.js';

type Row = [label: string, value: string];

export function summaryRows({calendar}: Workload, summary: Summary): Row[] {
	const {jobs, started, neverStarted} = summary;
	const rows: Row[] = [
		['jobs', `${formatCount(jobs)}${neverStarted > 0 ? `, of which ${formatCount(started)} started` : ''}`],
		['rounds', formatCount(summary.rounds)],
		['makespan', formatDuration(summary.makespan)],
		['utilization', formatShare(summary.utilization)],
		['mean wait', formatDuration(Math.round(summary.meanWait))],
		['longest wait', formatDuration(summary.maxWait)],
		['bounded slowdown', `${summary.meanBoundedSlowdown.toFixed(2)} on average`],
	];
	const {window, record, possiblyDown} = summary;
	if (window)
		rows.unshift([
			'window',
			`${formatTime(window.from, calendar)} to ${formatTime(window.to, calendar)}; waits and utilization are for this time`,
		]);
	if (record) {
		const mean = (seconds: number) => formatDuration(Math.round(seconds));
		rows.push(
			[
				'on the record',
				`mean wait ${mean(record.meanWait)} against ${mean(record.simulatedMeanWait)} here; longest ${formatDuration(record.maxWait)}`,
			],
			[
				'error',
				`a start is ${mean(record.meanStartError)} off on average; ${Math.round(100 * record.shareClose)}% are within ${formatDuration(CLOSE_SECONDS)}`,
			],
		);
	}
	if (possiblyDown) {
		const longest = possiblyDown.hosts.slice(0, 3).map(({host, hours}) => `${host} ${hours}h`);
		rows.push([
			'possibly down',
			`${plural(possiblyDown.count, 'host')} idle while jobs that fit waited, longest ${longest.join(', ')}`,
		]);
	}
	if (summary.preemptions > 0) rows.push(['preemptions', formatCount(summary.preemptions)]);
	if (summary.workLost > 0) rows.push(['work lost', `${(summary.workLost / 3600).toFixed(1)} slot-hours`]);
	for (const line of neverStartedLines(summary)) rows.push(['never started', line]);
	return [...rows, ...caveatRows(summary)];
}

/** What was skipped, adjusted or inferred. */
export function caveatRows(summary: Summary): Row[] {
	const rows: Row[] = [];
	for (const label of ['skipped', 'adjusted'] as const) {
		for (const [cause, count] of Object.entries(summary[label]))
			rows.push([label, `${plural(count, 'job')}: ${cause}`]);
	}
	for (const note of summary.notes) rows.push(['note', note]);
	return rows;
}

export function summaryLines(workload: Workload, summary: Summary): string[] {
	const {hosts, slots} = summary;
	return [
		`${workload.name} · ${summary.policy} · ${plural(slots, 'slot')} on ${plural(hosts, 'host')} · replay complete`,
		...summaryRows(workload, summary).map(([label, value]) => `  ${label.padEnd(18)}${value}`),
	];
}

export function neverStartedLines({neverStarted, stillPending}: Summary): string[] {
	const pending = Object.entries(stillPending);
	const cancelled = pending.reduce((left, [, {count}]) => left - count, neverStarted);
	const lines = pending.map(([reason, {count, jobs}]) => `${plural(count, 'job')}, ${reason}: ${jobs}`);
	return cancelled > 0 ? [...lines, `${plural(cancelled, 'job')}, CANCELLED`] : lines;
}
