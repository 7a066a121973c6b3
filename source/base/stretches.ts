import {getOrInsert} from './maps.js';

const BLOCK = 1024;

/**
 * Makes a function that finds where a stretch of rows ends: at the first row after `first`, up to `to`, that does not
 * continue the one before it. An array may have a million rows, so blocks that lie within one stretch are read only once.
 * A table must never change.
 */
export function stretchFinder<Table extends {readonly count: number}>(
	continues: (table: Table, row: number) => boolean,
) {
	const blocksByTable = new WeakMap<Table, (boolean | undefined)[]>();

	function scan(table: Table, from: number): boolean {
		for (let row = from; row < from + BLOCK; row++) if (!continues(table, row)) return false;
		return true;
	}

	function isUnbroken(table: Table, from: number): boolean {
		const blocks = getOrInsert(blocksByTable, table, () => new Array(Math.ceil(table.count / BLOCK)));
		blocks[from / BLOCK] ??= scan(table, from);
		return blocks[from / BLOCK] as boolean;
	}

	return (table: Table, first: number, to: number): number => {
		let end = first + 1;
		while (end < to && continues(table, end))
			end += end % BLOCK === 0 && end + BLOCK <= to && isUnbroken(table, end) ? BLOCK : 1;
		return end;
	};
}
