import {memo} from 'react';
import {formatCount} from '../../base/units.js';
import {
	type Grouping,
	type GroupRow,
	type JobRow,
	type PendingView,
	ROWS_ABOVE_PREVIEW,
	type Scope,
} from '../../debugger/views/types.js';
import type {Line} from '../draw/line.js';
import {notice} from '../draw/notice.js';
import {inside, Pane, type PaneProps} from '../draw/pane.js';
import type {Area} from '../draw/rows.js';
import {type Column, columnAt, Table} from '../draw/table.js';
import {reasonTone} from './reason-tone.js';

/** The headline and the table's headings. */
export const ROWS_ABOVE_JOBS = 2;

/** Other columns are left out before an id of this length is cut. */
const WHOLE_ID = 16;

const slurmColumn: Column<JobRow> = {key: 'slurm', title: 'Slurm says', least: 10, most: 24, tone: () => 'faint'};

const jobColumns = (scope: Scope, rows: readonly JobRow[]): Column<JobRow>[] => [
	{key: 'job', least: Math.max(7, ...rows.map(row => Math.min(row.job.length, WHOLE_ID))), most: 28},
	{key: 'name', least: 6, most: 20, dropRank: 5},
	{key: 'user', least: 5, most: 14, dropRank: 2},
	{key: 'queue', least: 6, most: 14, dropRank: 3},
	{key: 'tasks', least: 6, most: 12, align: 'right', dropRank: 1},
	{key: 'limit', least: 7, most: 8, align: 'right', dropRank: 4},
	{key: 'waited', least: 7, most: 8, align: 'right'},
	{key: 'reason', title: scopes[scope].status, least: 11, most: 32, tone: row => reasonTone(row.status)},
	...(rows.some(row => row.slurm) ? [slurmColumn] : []),
];

const groupColumns = (by: Grouping, scope: Scope): Column<GroupRow>[] => [
	{
		key: 'group',
		title: by === 'reason' ? scopes[scope].status : by,
		least: by === 'reason' ? 'HOST_UNAVAILABLE'.length : 11,
		most: 60,
		tone: row => (by === 'reason' ? reasonTone(row.group) : 'plain'),
	},
	{key: 'jobs', least: 5, most: 9, align: 'right'},
	{key: 'slots', least: 6, most: 11, align: 'right', dropRank: 1},
	{key: 'oldest', least: 7, most: 8, align: 'right'},
	{key: 'mostly', least: 9, most: 48, dropRank: 2, tone: () => 'faint'},
];

const scopes: Record<Scope, {title: string; status: string}> = {
	pending: {title: 'Pending', status: 'reason'},
	running: {title: 'Running', status: 'state'},
	ended: {title: 'Ended', status: 'state'},
	all: {title: 'All jobs', status: 'state'},
	longest: {title: 'Longest waits', status: 'cause'},
};

export type Stage = 'before' | 'under way' | 'complete';

const whenNonePends: Record<Stage, [string, string]> = {
	before: ['No job has been submitted yet.', 'Press space to play, s to step, or w for the longest waits.'],
	'under way': ['No job is waiting.', 'Press a for running jobs, or w for the longest waits.'],
	complete: ['No job is left waiting.', 'Press w for the longest waits, or b to step back.'],
};

function whenEmpty({scope, filter, opened, isWorking}: PendingView, stage: Stage): [string, string] {
	if (isWorking) return ['Running the whole replay…', 'Press esc to give up.'];
	if (filter) return ['No job here matches.', 'Press esc to drop the filter.'];
	if (opened) return ['No job is left in this group.', 'Press esc for the others.'];
	if (scope === 'pending') return whenNonePends[stage];
	return [scope === 'longest' ? 'No job ever waits.' : 'There is none.', 'Press esc for the pending jobs.'];
}

function headlineOf({scope, headline: [reason, rest]}: PendingView): Line {
	return [
		[reason, reasonTone(reason)],
		[rest, scope === 'pending' ? 'plain' : 'faint'],
	];
}

function tableArea(pane: Area): Area {
	const {left, top, width, height} = inside(pane);
	return {left: left - 1, top: top + 1, width: width + 2, height: height - 1};
}

/** The heading in a column of the screen, if the list can be sorted by it. */
export function headingAt({table, scope}: PendingView, pane: Area, column: number) {
	const area = tableArea(pane);
	const key = table.by
		? columnAt({...table, area, columns: groupColumns(table.by, scope)}, column)
		: columnAt({...table, area, columns: jobColumns(scope, table.rows)}, column);
	return key === 'mostly' || key === 'slurm' || key === 'status' ? undefined : key;
}

export const PendingPane = memo(({view, stage, ...pane}: PaneProps & {view: PendingView; stage: Stage}) => {
	const inner = inside(pane.area);
	const {scope, table, first, total, opened, filter} = view;
	const shown = Math.min(table.rows.length, inner.height - ROWS_ABOVE_JOBS);
	const area = tableArea(pane.area);
	const shared = {area, selected: view.selected - first};
	const above = shown + ROWS_ABOVE_PREVIEW;
	const below = {...area, top: area.top + above, height: area.height - above};
	const detail = [
		!view.isWorking && formatCount(view.jobs),
		table.by && `by ${table.by}`,
		opened && `in ${opened}`,
		filter && `/${filter}`,
	];
	return (
		<>
			<Pane
				{...pane}
				title={scopes[scope].title}
				detail={detail.filter(Boolean).join(' · ')}
				lines={total === 0 ? notice(inner, ...whenEmpty(view, stage)) : [headlineOf(view)]}
				scroll={{first, shown, total}}
			/>
			{total > 0 && table.by && (
				<Table {...shared} {...table} columns={groupColumns(table.by, scope)} rows={table.rows.slice(0, shown)} />
			)}
			{total > 0 && !table.by && (
				<Table {...shared} {...table} columns={jobColumns(scope, table.rows)} rows={table.rows.slice(0, shown)} />
			)}
			{table.by && table.preview.length > 0 && below.height > 1 && (
				<Table
					area={below}
					columns={jobColumns(scope, table.preview)}
					rows={table.preview.slice(0, below.height - 1)}
					selected={-1}
				/>
			)}
		</>
	);
});
