import {isBlank, parseJobId, parseState, parseWallTime} from '../../formats/slurm/values.js';
import {expandIndices} from '../../model/index-runs.js';
import {type Column, FIELD_END} from './queries.js';

/** One attempt of a job, in Slurm's words and under sacct's names. Blank fields are left out. */
export type Row = Partial<Record<Column, string>>;

/** A job's name may hold a newline, but not after a field's end and before an id. */
const rowEnd = new RegExp(`${FIELD_END}\\n(?=\\d[^\\n${FIELD_END}]*${FIELD_END}|$)`);

/** A row with the wrong number of fields comes out empty. */
export function parseRows(text: string, columns: readonly Column[]): Row[] {
	const lines = text.split(rowEnd).filter(line => line.trim() !== '');
	return lines.map(line => {
		const fields = line.split(FIELD_END);
		if (fields.length !== columns.length) return {};
		const isWanted = (column: Column, at: number) => (column === 'JobName' ? fields[at] : !isBlank(fields[at]));
		return Object.fromEntries(columns.flatMap((column, at) => (isWanted(column, at) ? [[column, fields[at]]] : [])));
	});
}

export const timeIn = (text = '') => parseWallTime(text);
export const stateIn = ({State = ''}: Row) => parseState(State);
export const isUnfinished = (row: Row) => stateIn(row) === 'PEND' || stateIn(row) === 'RUN';

/** A row for each element of an array, by the element's name. Empty if the row has no id. */
export function byJob(row: Row): [name: string, row: Row][] {
	const parsed = parseJobId(row.JobID ?? '');
	if (typeof parsed !== 'object') return [];
	const {id, indices, throttle} = parsed;
	if (typeof indices !== 'object') return [[row.JobID as string, row]];
	return Array.from(expandIndices(indices), index => [
		`${id}_${index}`,
		{...row, JobID: `${id}_[${index}${throttle ? `%${throttle}` : ''}]`},
	]);
}
