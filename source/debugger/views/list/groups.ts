import {formatCount, formatDuration, plural} from '../../../base/units.js';
import {userInProse} from '../../../explain/wording.js';
import type {Grouping, GroupRow, PendingView} from '../types.js';
import {JUST_IN, type Listing} from './listing.js';

export interface Group {
	readonly group: string;
	readonly rows: number[];
	jobs: number;
	slots: number;
	oldest: number;
}

const MOST_NAMED = 3;

/** Groups already made, by their list of rows, which never changes. */
const known = new WeakMap<readonly number[], Partial<Record<Grouping, readonly Group[]>>>();

/** The one with most jobs first. */
export function groupsOf(listing: Listing, by: Grouping, rows = listing.rows): readonly Group[] {
	const groupings = known.get(rows) ?? {};
	known.set(rows, groupings);
	groupings[by] ??= divide(listing, by, rows);
	return groupings[by];
}

function divide(listing: Listing, by: Grouping, rows: readonly number[]): Group[] {
	const {values} = listing;
	const groups = new Map<string, Group>();
	for (const row of rows) {
		const name = String(values[by](row)) || '(none)';
		const group = groups.get(name) ?? {group: name, rows: [], jobs: 0, slots: 0, oldest: 0};
		if (group.rows.push(row) === 1) groups.set(name, group);
		const size = listing.sizeOf(row);
		group.jobs += size;
		group.slots += size * Number(values.tasks(row));
		group.oldest = Math.max(group.oldest, Number(values.waited(row)));
	}
	return [...groups.values()].sort((a, b) => b.jobs - a.jobs);
}

/** `mostly` is the users of a reason, or the reasons of any other group. */
export function groupCells(listing: Listing, by: Grouping, {group, rows, jobs, slots, oldest}: Group): GroupRow {
	const mostly = groupsOf(listing, by === 'reason' ? 'user' : 'reason', rows)
		.slice(0, MOST_NAMED)
		.map(part => `${userInProse(part.group)} ×${formatCount(part.jobs)}`)
		.join(', ');
	return {group, jobs: formatCount(jobs), slots: formatCount(slots), oldest: formatDuration(oldest), mostly};
}

/** What holds the most of these pending jobs, and whose they mostly are. */
export function mainCause(listing: Listing, rows: readonly number[]): PendingView['headline'] {
	const [most] = groupsOf(listing, 'reason', rows);
	if (!most) return ['', ''];
	if (most.group === JUST_IN) return ['', `${plural(most.jobs, 'job waits', 'jobs wait')} for the next round`];
	const all = listing.countOf(rows);
	const [user] = groupsOf(listing, 'user', most.rows);
	const share = most.jobs < all ? `${formatCount(most.jobs)} of ${formatCount(all)}` : plural(all, 'job');
	const isNamed = most.jobs > 1 && 2 * user.jobs > most.jobs && listing.values.user(user.rows[0]);
	const whose = isNamed ? `, ${user.jobs < most.jobs ? 'mostly' : 'all'} ${userInProse(user.group)}'s` : '';
	return [most.group, ` holds ${share}${whose}`];
}
