import stringWidth from 'string-width';
import {printable} from './text.js';

/** Rows as lines with their columns aligned. */
export function tableLines(rows: readonly (readonly string[])[]): string[] {
	const cells = rows.map(row => row.map(printable).map(text => ({text, width: stringWidth(text)})));
	const widths: number[] = [];
	for (const row of cells)
		for (const [column, {width}] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, width);
	return cells.map(row =>
		row
			.map(({text, width}, column) => text + ' '.repeat(widths[column] - width))
			.join('  ')
			.trimEnd(),
	);
}
