import {tableLines} from '../base/table.js';
import {formatCount, formatDuration, formatShare} from '../base/units.js';
import {csvCell} from '../io/csv.js';
import type {Row} from './study.js';

const csvFigures = [
	'jobs',
	'started',
	'neverStarted',
	'hosts',
	'slots',
	'rounds',
	'makespan',
	'utilization',
	'meanWait',
	'maxWait',
	'meanBoundedSlowdown',
	'workLost',
	'preemptions',
] as const;

export function rowsCsv(keys: readonly string[], rows: readonly Row[]): string {
	const figures = csvFigures.filter(name => !keys.includes(name));
	const cell = (value: string | number) => (typeof value === 'number' ? value : csvCell(value));
	const cells = rows.map(row => [...keys.map(key => row.settings[key]), ...figures.map(name => row[name])]);
	return [[...keys, ...figures], ...cells].map(line => `${line.map(cell).join(',')}\n`).join('');
}

interface Column {
	readonly title: string;
	text(row: Row): string;
	/** If given, the column is shown only where this holds of some row. */
	matters?(row: Row, first: Row): boolean;
}

const columns: readonly Column[] = [
	{title: 'jobs', text: row => formatCount(row.jobs), matters: (row, first) => row.jobs !== first.jobs},
	{title: 'never started', text: row => formatCount(row.neverStarted), matters: row => row.neverStarted > 0},
	{title: 'mean wait', text: row => formatDuration(row.meanWait)},
	{title: 'longest wait', text: row => formatDuration(row.maxWait)},
	{title: 'slowdown', text: row => row.meanBoundedSlowdown.toFixed(2)},
	{title: 'utilization', text: row => formatShare(row.utilization)},
	{title: 'makespan', text: row => formatDuration(row.makespan)},
	{title: 'slot-hours lost', text: row => (row.workLost / 3600).toFixed(1), matters: row => row.workLost > 0},
];

export const rowsTable = (keys: readonly string[], rows: readonly Row[]) => tableLines(rowsCells(keys, rows));

/** The titles, then a line for each row. */
export function rowsCells(keys: readonly string[], rows: readonly Row[]): string[][] {
	const shown = columns.filter(({matters}) => !matters || rows.some(row => matters(row, rows[0])));
	return [
		[...keys, ...shown.map(({title}) => title)],
		...rows.map(row => [...keys.map(key => String(row.settings[key])), ...shown.map(({text}) => text(row))]),
	];
}
