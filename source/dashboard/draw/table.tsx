import {Box, Text} from 'ink';
import InkTable from 'ink-table';
import {type ComponentType, type ReactNode, useContext} from 'react';
import type {Sort} from '../../debugger/views/types.js';
import {fit, paint, widthOf} from './line.js';
import {type Area, ThemeContext} from './rows.js';
import type {Tone} from './theme.js';

export interface Column<Row> {
	readonly key: keyof Row & string;
	/** Its heading, if that is not its key. */
	readonly title?: string;
	readonly align?: 'right';
	/** Its least width, so that it does not jump about as rows come and go. */
	readonly least: number;
	/** Its greatest width. */
	readonly most: number;
	/** Columns are left out of a narrow table, the highest of these first. */
	readonly dropRank?: number;
	readonly tone?: (row: Row) => Tone;
}

/** Other columns are narrowed to keep one whose `dropRank` is at most this. */
const WORTH_A_SQUEEZE = 2;
const WIDE = 76;

interface CellProps {
	readonly children: string;
}

// ink-table's own types describe its CommonJS form, and React 16.
const Grid = InkTable as unknown as ComponentType<{
	data: Record<string, string>[];
	columns: string[];
	header: ComponentType<CellProps>;
	cell: ComponentType<CellProps>;
	skeleton: () => ReactNode;
}>;

// ink-table pads by string length, which colours and wide characters upset. So cells go in already fitted, between
// guards, and come out without its padding.
const guarded = (cell: string) => `<${cell}>`;
const Cell = ({children}: CellProps) => <Text>{children.trim().slice(1, -1)}</Text>;
const NoRules = () => null;

/** The columns that fit and are not empty, their widths, and the gap after each. */
function arrange<Row extends Record<keyof Row, string>>(table: Omit<Props<Row>, 'selected'>) {
	const {area, columns: all, rows, sort} = table;
	const room = area.width - 1;
	const leastGap = room >= WIDE ? 2 : 1;
	const hasContent = ({key, dropRank}: Column<Row>) => !dropRank || key === sort?.column || rows.some(row => row[key]);
	let columns = all.filter(hasContent).map(column => {
		const widest = Math.max(column.least, ...rows.map(row => widthOf(row[column.key])));
		return {
			...column,
			dropRank: column.key === sort?.column ? 0 : column.dropRank,
			width: Math.min(column.most, widest),
		};
	});
	const left = (size: 'least' | 'width') => columns.reduce((rest, column) => rest - column[size] - leastGap, room);
	while (left('width') < 0) {
		const dropRank = Math.max(...columns.map(column => column.dropRank ?? 0));
		if (dropRank > WORTH_A_SQUEEZE || (dropRank > 0 && left('least') < 0))
			columns = columns.filter(column => column.dropRank !== dropRank);
		else columns.reduce((a, b) => (b.width - b.least > a.width - a.least ? b : a)).width--;
	}
	const gap = leastGap + Math.min(4 - leastGap, Math.floor(left('width') / columns.length));
	columns[columns.length - 1].width += left('width') - (gap - leastGap) * columns.length;
	return {columns, gap};
}

interface Props<Row> {
	readonly area: Area;
	readonly columns: readonly Column<Row>[];
	readonly rows: readonly Row[];
	/** An index in `rows`. */
	readonly selected: number;
	readonly sort?: Sort<keyof Row>;
}

/** The key of the column that a column of the screen falls in. */
export function columnAt<Row extends Record<keyof Row, string>>(table: Omit<Props<Row>, 'selected'>, at: number) {
	const {columns, gap} = arrange(table);
	let end = table.area.left + 1;
	for (const {key, width} of columns) {
		end += width + gap;
		if (at < end) return key;
	}
	return undefined;
}

export function Table<Row extends Record<keyof Row, string>>(table: Props<Row>) {
	const {area, rows, selected, sort} = table;
	const theme = useContext(ThemeContext);
	const {columns, gap} = arrange(table);
	const cell = (index: number, text: string, tone: Tone) => {
		const {width, align} = columns[index];
		const marker = index > 0 ? '' : tone === 'selected' ? '▸' : ' ';
		return guarded(
			paint([[marker + fit(text, width, align) + ' '.repeat(gap), tone]], marker.length + width + gap, theme),
		);
	};
	const headings = columns.map(({key, title = key}, index) =>
		key === sort?.column ? cell(index, title + (sort.descending ? '↓' : '↑'), 'focus') : cell(index, title, 'faint'),
	);
	const data = rows.map((row, place) => {
		const cells = columns.map(({key, tone}, index) => [
			headings[index],
			cell(index, row[key], place === selected ? 'selected' : (tone?.(row) ?? 'plain')),
		]);
		return Object.fromEntries(cells);
	});
	return (
		<Box position="absolute" {...area}>
			<Grid data={data} columns={headings} header={Cell} cell={Cell} skeleton={NoRules} />
		</Box>
	);
}
