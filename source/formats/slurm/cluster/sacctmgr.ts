import {parse} from 'csv-parse/sync';
import {InputError} from '../../../base/errors.js';
import {type ClusterReader, Entry, type Kind, linesOf} from './entry.js';

/** A table is of the first kind whose headings it has. */
const tables: readonly (readonly [kind: Kind, name: string, alsoOneOf: RegExp])[] = [
	['reservation', 'name', /^timestart$/],
	['event', 'nodename', /^timestart$/],
	['share', 'account', /^rawusage$/],
	['association', 'account', /^(share|parentname|grp.*|max.*)$/],
	['qos', 'name', /^(priority|gracetime|usagefactor|grp.*|max.*)$/],
];

const synonyms = new Map([
	['parname', 'parentname'],
	['fairshare', 'share'],
	['start', 'timestart'],
	['end', 'timeend'],
	['nodenames', 'nodes'],
]);

function columnName(heading: string): string {
	const name = heading.toLowerCase().replace(/\s/g, '');
	return (
		synonyms.get(name) ??
		name
			.replace(/peruser$/, 'pu')
			.replace(/peraccount$/, 'pa')
			.replace(/perjob$/, '')
	);
}

function headerOf(lines: readonly string[]) {
	for (const [index, line] of lines.slice(0, 20).entries()) {
		const delimiter = /[|,;\t]/.exec(line)?.[0];
		const headings = line.split(delimiter ?? /\s+/).map(heading => heading.replaceAll('"', '').trim());
		const columns = headings.map(columnName);
		// sacct's table has accounts too.
		if (columns.some(column => /^job(id|name)|^submit$/.test(column))) return undefined;
		const table = tables.find(([, name, other]) => columns.includes(name) && columns.some(each => other.test(each)));
		if (table && (delimiter || /^[- ]+$/.test(lines[index + 1] ?? '')))
			return {line: index + 1, delimiter, headings, columns, table};
	}
	return undefined;
}

/** `sacctmgr -P show assoc`, `qos`, `event` and `reservation`, and `sshare -P`, with any columns. */
export const sacctmgr: ClusterReader = {
	recognises: head => headerOf(linesOf(head)) !== undefined,
	read({file, text}) {
		const lines = linesOf(text);
		const {line, delimiter, headings, columns, table} = headerOf(lines) as NonNullable<ReturnType<typeof headerOf>>;
		const [kind, nameColumn] = table;
		const program = kind === 'share' ? 'sshare' : 'sacctmgr';
		if (!delimiter) throw new InputError(`${program} cuts values short in this layout: run it with -P`, {file, line});
		return lines.slice(line).flatMap((row, index) => {
			const place = {file, line: line + index + 1};
			if (/^[\s|,;"]*$|^```/.test(row) || (!row.includes(delimiter) && /[$#%>]( |$)/.test(row))) return [];
			const cells = delimiter === '|' && !row.startsWith('"') ? row.split('|') : spreadsheetCells(row, delimiter);
			// Only a reason is free text, so any delimiters too many are its own.
			const reason = columns.indexOf('reason');
			const extra = cells.length - columns.length;
			if (extra > 0 && reason >= 0) cells.splice(reason, extra + 1, cells.slice(reason, reason + extra + 1).join('|'));
			if (cells.length !== columns.length)
				throw new InputError(`expected ${columns.length} fields, as in the header, and found ${cells.length}`, place);
			const entry = new Entry(kind, place);
			for (const [at, column] of columns.entries()) {
				entry.set({key: headings[at], value: cells[at].trim(), place}, column === nameColumn ? 'name' : column);
				if (kind === 'reservation' && column === 'nodename')
					entry.set({key: headings[at], value: cells[at].trim(), place}, 'nodes');
				// With "tree", an account is indented beneath its parent.
				if (column === 'account') entry.set({key: 'depth', value: String(Math.max(0, cells[at].search(/\S/))), place});
			}
			return entry;
		});
	},
};

function spreadsheetCells(row: string, delimiter: string): string[] {
	return parse(row, {delimiter, relax_quotes: true, skip_records_with_error: true})[0] ?? [];
}
