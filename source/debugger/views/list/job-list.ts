import {InputError} from '../../../base/errors.js';
import type {Scene} from '../../scene.js';
import {clamp, windowOn} from '../clamp.js';
import {
	type GroupColumn,
	type Grouping,
	type JobColumn,
	type PendingView,
	ROWS_ABOVE_PREVIEW,
	type Scope,
	type Sort,
} from '../types.js';
import {type Group, groupCells, groupsOf, mainCause} from './groups.js';
import {Listing, type LongWait} from './listing.js';
import {nextSort, sortBy, sorted} from './sorting.js';

const scopes: Scope[] = ['pending', 'running', 'ended', 'all'];
const groupings = ['reason', 'user', 'queue', 'request', 'none'] as const;
const jobColumns: JobColumn[] = ['waited', 'tasks', 'limit', 'reason', 'job', 'user', 'queue'];
const groupColumns: GroupColumn[] = ['oldest', 'slots', 'jobs', 'group'];

const headlines: Record<Exclude<Scope, 'pending'>, string> = {
	running: 'Running now, in submit order',
	ended: 'Ended so far, the newest first',
	all: 'Every job, past and to come',
	longest: 'In the whole replay; enter goes to one',
};

export type Arrangement = 'scope' | 'longest' | 'group' | 'sort' | 'reverse';

/** The rows as they are shown. With `groups`, each row is the first job of its group. */
interface Arranged {
	readonly listing: Listing;
	readonly rows: readonly number[];
	readonly by?: Grouping;
	readonly groups?: readonly Group[];
	readonly jobs: number;
	readonly headline: PendingView['headline'];
}

/** A window on a list of jobs, how it is filtered, grouped and sorted, and the selection in it. */
export class JobList {
	/** The selected job, which may have left the list. */
	job?: number;
	scope: Scope = 'pending';
	private height = 1;
	private longest?: readonly LongWait[];
	/** Until it is chosen, a queue is grouped by reason when it is longer than the pane. */
	private grouping?: (typeof groupings)[number];
	private opened?: {readonly by: Grouping; readonly name: string};
	private filter = '';
	private jobSort?: Sort<JobColumn>;
	private groupSort?: Sort<GroupColumn>;
	/** Until it is moved, the selection is whichever job is first. */
	private pinned?: 'job' | {readonly group: string};
	private row = 0;
	private first = 0;
	private cache?: Arranged;
	private listed?: {readonly key: string; readonly listing: Listing};

	constructor(private readonly scene: () => Scene) {}

	/** The replay has moved. */
	invalidate(): void {
		this.cache = this.listed = undefined;
	}

	resize(height: number): void {
		if (height !== this.height) this.cache = undefined;
		this.height = height;
	}

	setLongest(waits?: readonly LongWait[]): void {
		if (waits !== this.longest) this.invalidate();
		this.longest = waits;
	}

	select(job?: number): void {
		this.job = job;
		this.pinned = job === undefined ? undefined : 'job';
	}

	/** Moving up without end unpins the selection. */
	move(by: number): void {
		const {rows, groups} = this.arranged;
		if (rows.length === 0) return;
		// A job that has left the list stood just above the row that took its place.
		const from = this.locate() < 0 && by > 0 ? this.row - 1 : this.row;
		const row = clamp(from + by, rows.length - 1);
		this.job = rows[row];
		this.pinned = by === -Infinity ? undefined : groups ? groups[row] : 'job';
	}

	/** `place` is among the rows in view. A job of the preview opens its group. */
	pick(place: number): void {
		const {rows, groups} = this.arranged;
		const row = this.first + place;
		const previewed = this.previewed()[row - rows.length - ROWS_ABOVE_PREVIEW];
		if (row < rows.length) {
			this.job = rows[row];
			this.pinned = groups ? groups[row] : 'job';
		} else if (previewed !== undefined) {
			this.select(previewed);
			this.openGroup();
		}
	}

	arrange(how: Arrangement): void {
		const {by} = this.arranged;
		if (how === 'sort' || how === 'reverse') {
			const change = <Column extends string>(columns: Column[], sort?: Sort<Column>) =>
				how === 'reverse' && sort ? sortBy(sort.column, sort) : nextSort(columns, sort);
			if (by) this.groupSort = change(groupColumns, this.groupSort);
			else this.jobSort = change(jobColumns, this.jobSort);
		} else if (how === 'group') {
			this.grouping = groupings[groupings.indexOf(by ?? this.opened?.by ?? 'none') + 1] ?? groupings[0];
			this.opened = undefined;
		} else if (how === 'scope') this.show(scopes[(scopes.indexOf(this.scope) + 1) % scopes.length]);
		else {
			this.filter = '';
			this.show(this.scope === 'longest' ? 'pending' : 'longest');
		}
		this.restart();
	}

	/** The same column again reverses the order. */
	sortBy(column: JobColumn | GroupColumn): void {
		const isOfGroups = (key: string): key is GroupColumn => groupColumns.some(each => each === key);
		if (isOfGroups(column)) this.groupSort = sortBy(column, this.groupSort);
		else this.jobSort = sortBy(column, this.jobSort);
		this.restart();
	}

	/** Unless it `isDraft`, a filter that finds nothing here looks among all jobs. A bad one throws, and changes nothing. */
	setFilter(text: string, isDraft = false): void {
		const finds = (scope: Scope) => this.listingOf(scope, text).rows.length > 0;
		if (text && !finds(this.scope) && !isDraft && finds('all')) this.show('all');
		this.filter = text;
		this.restart();
	}

	/** Says whether a group was selected. */
	openGroup(): boolean {
		const {by, groups} = this.arranged;
		const group = groups?.[this.locate()];
		if (!by || !group) return false;
		this.opened = {by, name: group.group};
		if (this.pinned !== 'job') this.pinned = undefined;
		this.cache = undefined;
		return true;
	}

	/** Leaves the open group; else drops the filter; else returns to the pending jobs. */
	leave(): void {
		if (this.opened) {
			this.pinned = {group: this.opened.name};
			this.opened = undefined;
		} else if (this.filter) this.filter = '';
		else if (this.scope !== 'pending') this.show('pending');
		this.cache = undefined;
	}

	view(): PendingView {
		const {listing, rows, by, groups, jobs, headline} = this.arranged;
		const selected = this.locate();
		const first = windowOn(this.row, this.first, this.height, rows.length);
		const end = first + this.height;
		this.first = first;
		const preview = listing.cells(this.previewed());
		const groupRows = by && groups?.slice(first, end).map(group => groupCells(listing, by, group));
		const table =
			by && groupRows
				? {by, rows: groupRows, preview, sort: this.groupSort}
				: {rows: listing.cells(rows.slice(first, end)), sort: this.jobSort};
		const {scope, opened, filter} = this;
		const isWorking = scope === 'longest' && !this.longest;
		return {scope, isWorking, table, opened: opened?.name, filter, headline, first, total: rows.length, selected, jobs};
	}

	/** The selected job's row, or −1. Unless a job is pinned, it first selects the first job of the list or pinned group. */
	locate(): number {
		const {listing, rows, groups} = this.arranged;
		const {pinned} = this;
		const place = pinned === 'job' ? -1 : pinned ? (groups?.findIndex(({group}) => group === pinned.group) ?? -1) : 0;
		this.job = rows[place] ?? this.job;
		const {job = -1} = this;
		const row = groups ? groups.findIndex(group => listing.find(group.rows, job) >= 0) : listing.find(rows, job);
		if (row >= 0) this.row = row;
		return row;
	}

	/** The jobs of the selected group, and then of those after it, in the room that the groups leave. */
	private previewed(): number[] {
		const {groups = []} = this.arranged;
		const spare = this.height - groups.length - ROWS_ABOVE_PREVIEW;
		if (spare <= 0) return [];
		return groups
			.slice(Math.max(0, this.locate()))
			.flatMap(({rows}) => rows.slice(0, spare))
			.slice(0, spare);
	}

	private show(scope: Scope): void {
		this.scope = scope;
		this.opened = this.grouping = this.jobSort = undefined;
	}

	private restart(): void {
		this.pinned = this.cache = undefined;
	}

	private get arranged(): Arranged {
		this.cache ??= this.arrangeRows();
		return this.cache;
	}

	private listingOf(scope: Scope, filter: string): Listing {
		const key = `${scope} ${filter}`;
		if (this.listed?.key !== key) this.listed = {key, listing: new Listing(this.scene(), scope, filter, this.longest)};
		return this.listed.listing;
	}

	/** A filter that names a job of a dropped branch can no longer be compiled, and is cleared. */
	private listing(): Listing {
		try {
			return this.listingOf(this.scope, this.filter);
		} catch (error) {
			if (!(error instanceof InputError && this.filter)) throw error;
			this.filter = '';
			return this.listing();
		}
	}

	private arrangeRows(): Arranged {
		const {scope, opened, jobSort, groupSort} = this;
		const listing = this.listing();
		const rows = opened
			? (groupsOf(listing, opened.by).find(({group}) => group === opened.name)?.rows ?? [])
			: listing.rows;
		const headline = scope === 'pending' ? mainCause(listing, rows) : (['', headlines[scope]] as const);
		const about = {listing, headline, jobs: listing.countOf(rows)};
		const isLong = scope === 'pending' && !this.filter && !jobSort && rows.length > this.height;
		const by = opened ? 'none' : (this.grouping ?? (isLong ? 'reason' : 'none'));
		if (by === 'none') {
			return {...about, rows: jobSort ? sorted(rows, listing.values[jobSort.column], jobSort.descending) : rows};
		}
		const bySize = groupsOf(listing, by);
		const groups = groupSort ? sorted(bySize, group => group[groupSort.column], groupSort.descending) : bySize;
		return {...about, by, groups, rows: groups.map(group => group.rows[0])};
	}
}
