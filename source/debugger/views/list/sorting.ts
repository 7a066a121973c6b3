import type {Sort} from '../types.js';

const collator = new Intl.Collator('en', {numeric: true});
const largestFirst = ['waited', 'tasks', 'limit', 'jobs', 'slots', 'oldest'];

/** The sort after this one; after the last column there is none. */
export function nextSort<Column extends string>(
	columns: readonly Column[],
	sort?: Sort<Column>,
): Sort<Column> | undefined {
	const column = columns[sort ? columns.indexOf(sort.column) + 1 : 0];
	return column && sortBy(column);
}

/** The same column as before is reversed. */
export function sortBy<Column extends string>(column: Column, before?: Sort<Column>): Sort<Column> {
	return {column, descending: before?.column === column ? !before.descending : largestFirst.includes(column)};
}

/** Ties keep their order. */
export function sorted<Item>(items: readonly Item[], keyOf: (item: Item) => number | string, descending: boolean) {
	let keys = items.map(keyOf);
	if (typeof keys[0] === 'string') {
		// Few texts differ, and collating is slow.
		const ranks = new Map([...new Set(keys as string[])].sort(collator.compare).map((text, rank) => [text, rank]));
		keys = keys.map(text => ranks.get(text as string) as number);
	}
	const sign = descending ? -1 : 1;
	return items
		.map((_, place) => place)
		.sort((a, b) => (keys[a] === keys[b] ? 0 : keys[a] < keys[b] ? -sign : sign))
		.map(place => items[place]);
}
