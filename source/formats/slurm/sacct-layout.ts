import {InputError} from '../../base/errors.js';
import {didYouMean} from '../../base/nearest.js';
import {quoted} from '../../base/text.js';
import {plural} from '../../base/units.js';
import {lineBreak} from '../../io/lines.js';
import {type Column, checkColumns, columnNamed, isHeading, sacctAdvice, xdmodColumns} from './sacct-columns.js';
import {fitPieces} from './sacct-fit.js';
import {bareRow, MOST_PREAMBLE_LINES, parseHeader} from './sacct-header.js';

export interface Layout {
	readonly columns: readonly Column[];
	/** Empty for spaces. */
	readonly delimiter: string;
	/** Whether a delimiter follows the last column too, as with `sacct -p`. */
	readonly isClosed: boolean;
	/** Where each column begins and ends, in a table of fixed widths. */
	readonly spans?: readonly (readonly [from: number, to: number])[];
	/** How many lines come before the first row. */
	readonly linesAbove: number;
}

export const ruleLine = /^-+(?: +-+)+\s*$/;

/** Headings that sacct does not have. They may run together. */
const queueHeader = /^\s*JOBID.*(?:START_TIME|SUBMIT_TIME|NODELIST\(REASON\))/;

export function splitRow(text: string, delimiter: string): string[] {
	return delimiter ? text.split(delimiter) : text.trim().split(/\s+/);
}

/** `JobID,User%20`, as sacct's `--format` takes it; or `xdmod`. */
function parseColumnList(list: string): Column[] {
	const names = /^xdmod$/i.test(list.trim()) ? xdmodColumns : list.trim().split(/\s*[,|]\s*|\s+/);
	const columns = names.map(name => columnNamed(name.replace(/%-?\d*$/, '')));
	try {
		checkColumns(columns);
	} catch (error) {
		const stranger = names.find(name => !isHeading(name) && didYouMean(name.toLowerCase(), xdmodColumns));
		const hint = stranger && `${quoted(stranger)} is unknown${didYouMean(stranger.toLowerCase(), xdmodColumns)}: `;
		throw new InputError(`--columns: ${hint ?? ''}${(error as InputError).problem}`);
	}
	return columns;
}

/** What follows a row's first time, or else its first word. Empty cells repeat it. */
function delimiterOf(row: string): string {
	const between =
		(/T\d\d:\d\d:\d\d([^\w"]+)/.exec(row) ?? /^"?[\w.+]*(?:\[[^\]]*\])?"?([^\w"]+)/.exec(row))?.[1] ?? '|';
	if (between.startsWith('|') && !between.startsWith('|#')) return '|';
	return between.startsWith(' ') ? '' : between.replace(/^(.+?)\1*$/su, '$1');
}

function headerless(lines: readonly string[], columnList?: string): Layout {
	const first = lines.findIndex(line => bareRow.test(line));
	const linesAbove = first >= 0 ? first : lines.findIndex(line => /\d/.test(line) && !/\bsacct\b/.test(line));
	const row = lines[linesAbove] ?? '';
	const delimiter = delimiterOf(row);
	const rows = lines.slice(Math.max(linesAbove, 0)).map(line => splitRow(line, delimiter));
	const [pieces] = rows;
	const columns = parseColumnList(columnList ?? 'xdmod');
	const endsEmpty = rows.slice(0, -1).every(cells => cells.length < pieces.length || cells.at(-1) === '');
	const isClosed = endsEmpty && !rows.some(cells => cells.length === columns.length);
	const layout = {columns, delimiter, isClosed, linesAbove};
	if (rows.some(cells => fitRow(cells, layout))) return layout;
	const count = plural(pieces.length - (isClosed && pieces.at(-1) === '' ? 1 : 0), 'field');
	const problem =
		columnList === undefined
			? `no header: name the ${count} with --columns, as in sacct's --format; or ${sacctAdvice}`
			: `--columns names ${plural(columns.length, 'column')}, which do not match this row of ${count}`;
	throw new InputError(problem, {line: Math.max(linesAbove, 0) + 1});
}

/** One cell for each column, if the pieces can be read so. */
export function fitRow(pieces: string[], {columns, delimiter, isClosed}: Layout): string[] | undefined {
	const fit = (some: string[]) => fitPieces(some, columns, delimiter || ' ');
	return fit(isClosed && pieces.at(-1) === '' ? pieces.slice(0, -1) : pieces) ?? fit(withoutPadding(pieces, columns));
}

/** Without the empty pieces that `sacct -p` or a spreadsheet puts after the last column. */
export function withoutPadding(pieces: string[], columns: readonly Column[]): string[] {
	let end = pieces.length;
	while (end > columns.length && pieces[end - 1].trim() === '') end--;
	return pieces.slice(0, end);
}

/** How the table is laid out, from the text that the file starts with. A header outranks `--columns`. */
export function layoutOf(head: string, columnList?: string): Layout {
	const lines = head.split(lineBreak, 4 * MOST_PREAMBLE_LINES);
	for (const [at, line] of lines.entries()) {
		if (columnList === undefined && queueHeader.test(line))
			throw new InputError(
				`this is a table of squeue, which lacks what a replay needs: give squeue --json, or use capture; or ${sacctAdvice}`,
				{line: at + 1},
			);
		const header = parseHeader(line);
		if (!header && bareRow.test(line)) break;
		if (!header) continue;
		const rule = lines.slice(at + 1).find(next => next.trim() !== '') ?? '';
		const spans = ruleLine.test(rule.trim())
			? [...rule.matchAll(/-+/g)].map(({index, 0: dashes}) => [index, index + dashes.length] as const)
			: undefined;
		if (spans && spans.length !== header.headings.length)
			throw new InputError('the dashes do not match the headings above them', {line: at + 2});
		const columns = header.headings.map(heading => columnNamed(heading, spans !== undefined));
		checkColumns(columns, at + 1);
		const {delimiter} = header;
		const isClosed = delimiter !== '' && line.trimEnd().endsWith(delimiter);
		return {columns, delimiter, isClosed, spans, linesAbove: at + 1};
	}
	return headerless(lines, columnList);
}
