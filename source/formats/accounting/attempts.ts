import type {JobColumns} from '../../model/jobs.js';

/** A job is requeued soon after it ends, so an id that comes back later than this belongs to another job. */
const ID_REUSE_SECONDS = 86_400;

/** What the columns do not say of a row. */
interface RowFacts {
	isRunning(row: number): boolean;
	/** Whether it ends with a change of the job's size, and whether it begins with one. */
	isResized(row: number): boolean;
	isRemainder(row: number): boolean;
	/** How much it tells, since dumps may have different columns. */
	detail(row: number): number;
}

/** The rows of each id that has several. */
function rowsOfRepeatedIds({id, element}: JobColumns, count: number): Iterable<number[]> {
	// Open addressing: a Map of millions of ids would take most of the time and memory of reading them.
	const bits = Math.ceil(Math.log2(count + 1)) + 1;
	const slots = new Int32Array(2 ** bits).fill(-1);
	const groups = new Map<number, number[]>();
	for (let row = 0; row < count; row++) {
		let slot = Math.imul(Math.imul(element[row], 0x85ebca6b) + (id[row] | 0), 0x9e3779b1) >>> (32 - bits);
		while (slots[slot] >= 0 && (id[slots[slot]] !== id[row] || element[slots[slot]] !== element[row]))
			slot = (slot + 1) & (slots.length - 1);
		const first = slots[slot];
		if (first < 0) slots[slot] = row;
		else if (groups.has(first)) groups.get(first)?.push(row);
		else groups.set(first, [first, row]);
	}
	return groups.values();
}

/**
 * The rows that count, in whatever order the log has them: of each attempt that ran, the last that is known. `drop` is
 * told of each other row, and whether the next one is of the same attempt. `histories` has the rows of each job with several.
 */
export function attemptsIn(
	columns: JobColumns,
	count: number,
	{isRunning, isResized, isRemainder, detail}: RowFacts,
	drop: (row: number, isCopy: boolean) => void,
): {rows: Int32Array; histories: number[][]} {
	const {submit, recordedStart, recordedHosts, runtime, limit, cancelledAt, neverRan} = columns;
	const latestEnd = (row: number) =>
		Math.max((recordedStart[row] || submit[row]) + (isRunning(row) ? limit : runtime)[row], cancelledAt[row]);
	const byStart = (a: number, b: number) =>
		submit[a] - submit[b] || neverRan[b] - neverRan[a] || (recordedStart[a] || 0) - (recordedStart[b] || 0);
	const byProgress = (a: number, b: number) =>
		byStart(a, b) ||
		+isRemainder(a) - +isRemainder(b) ||
		(isRemainder(a) ? +isResized(b) - +isResized(a) : 0) ||
		+isRunning(b) - +isRunning(a) ||
		cancelledAt[a] - cancelledAt[b] ||
		runtime[a] - runtime[b] ||
		detail(a) - detail(b);
	const isDropped = new Uint8Array(count);
	const histories: number[][] = [];
	let kept = count;
	for (const rows of rowsOfRepeatedIds(columns, count)) {
		// A row from a dump without start times is of the attempt that the next tells of.
		rows.sort(byStart);
		for (let at = rows.length - 2; at >= 0; at--) {
			const [row, next] = [rows[at], rows[at + 1]];
			if (submit[row] === submit[next] && !neverRan[row]) recordedStart[row] ||= recordedStart[next];
		}
		rows.sort(byProgress);
		let history: number[] = [];
		for (const [at, row] of rows.entries()) {
			const next = rows[at + 1];
			if (next === undefined || submit[next] > latestEnd(row) + ID_REUSE_SECONDS) {
				if (history.length > 0) histories.push([...history, row]);
				history = [];
				continue;
			}
			const goesOn = isResized(row) && isRemainder(next) && !(isResized(next) && runtime[row] === runtime[next]);
			const isCopy = !goesOn && submit[row] === submit[next] && (neverRan[row] > 0 || byStart(row, next) === 0);
			if (isCopy) recordedHosts[next] ||= recordedHosts[row];
			else if (recordedStart[row] >= 0 && runtime[row] > 0) {
				history.push(row);
				continue;
			}
			drop(row, isCopy);
			isDropped[row] = 1;
			kept--;
		}
	}
	const rows = new Int32Array(kept);
	for (let row = 0, at = 0; row < count; row++) if (!isDropped[row]) rows[at++] = row;
	return {rows, histories};
}
