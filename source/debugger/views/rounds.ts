import type {Work} from '../../base/work.js';
import type {Position} from '../../model/events.js';
import type {JobTable} from '../../model/jobs.js';
import {inSlices} from '../in-slices.js';
import {LOG_CAPACITY, type LogAndReasons, replayLog} from '../log-and-reasons.js';
import {entryLine, type LogLine, repeatsOf, roundsText} from '../log-text.js';
import type {LogEntry} from '../round-log.js';
import type {Scene} from '../scene.js';
import {clamp, windowOn} from './clamp.js';
import type {RoundRow, RoundsView} from './types.js';
import type {Progress} from './wait-explainer.js';

/** Older lines are loaded once the selection is within this many screens of the oldest. */
const SCREENS_AHEAD = 3;
/** Each load makes the log this many times as long. */
const GROWTH = 4;

/** Naming a large array's elements reads them all, so it is done once. */
const lines = new WeakMap<LogEntry, LogLine>();

function rowOf(jobs: JobTable, entry: LogEntry): RoundRow {
	const line = lines.get(entry) ?? entryLine(jobs, entry);
	lines.set(entry, line);
	return {rounds: roundsText(entry), round: entry.round, line, repeats: repeatsOf(entry)};
}

/** The last `count` entries, then the last round's events and decisions if they are wanted. */
function readLog(source: LogAndReasons, count: number, withDetail: boolean) {
	const {round, state} = source.engine;
	const all = source.entries;
	const rows = all.slice(-count).map(entry => rowOf(state.jobs, entry));
	// Structural events are entries already, even if too many to be in view.
	const ofRound = withDetail ? all.filter(entry => entry.round >= round) : [];
	const logged = new Set(ofRound.flatMap(entry => (entry.kind === 'event' ? entry.event : [])));
	const detail = withDetail ? source.detail.filter(({event}) => !event || !logged.has(event)) : [];
	return {
		rows: [...rows, ...detail.map(({line}): RoundRow => ({rounds: '', round, line, repeats: 1}))],
		entries: rows.length,
	};
}

/** The log as it was when someone began to scroll it. */
interface ScrolledLog extends ReturnType<typeof readLog> {
	readonly scene: Scene;
	readonly place: Position;
	readonly withDetail: boolean;
	first: number;
	selected: number;
	hasOldest: boolean;
	loading?: Work<LogAndReasons>;
}

/** A window on the round log. It follows the replay until a line is selected, and then stays put while play goes on. */
export class RoundsList {
	private scrolled?: ScrolledLog;

	get selectedRound(): number | undefined {
		return this.scrolled?.rows[this.scrolled.selected]?.round;
	}

	follow(): void {
		this.scrolled = undefined;
	}

	move(scene: Scene, by: number, height: number, withDetail: boolean): void {
		this.scrolled ??= startScrolling(scene, height, withDetail);
		const {scrolled} = this;
		scrolled.selected = clamp(scrolled.selected + by, scrolled.rows.length - 1);
		if (by === Infinity || scrolled.rows.length === 0) this.follow();
	}

	/** Works for a few milliseconds on older lines, which have to be played again. */
	loadOlder(height: number): Progress {
		const {scrolled} = this;
		if (!scrolled || scrolled.hasOldest || (!scrolled.loading && scrolled.selected >= SCREENS_AHEAD * height))
			return 'idle';
		scrolled.loading ??= inSlices(
			replayLog(scrolled.scene, scrolled.place, GROWTH * Math.max(scrolled.entries, height)),
		);
		const {done, value: source} = scrolled.loading.next();
		if (!done) return 'more';
		const log = readLog(source, LOG_CAPACITY, scrolled.withDetail);
		const added = log.entries - scrolled.entries;
		const selected = clamp(scrolled.selected + added, log.rows.length - 1);
		const hasOldest = !source.isShortOf(LOG_CAPACITY);
		this.scrolled = {...scrolled, ...log, first: scrolled.first + added, selected, hasOldest, loading: undefined};
		return 'news';
	}

	/** `place` is among the rows in view. */
	pick(scene: Scene, place: number, height: number, withDetail: boolean): void {
		this.move(scene, 0, height, withDetail);
		if (this.scrolled) this.move(scene, this.scrolled.first + place - this.scrolled.selected, height, withDetail);
	}

	view(scene: Scene, height: number, withDetail: boolean): RoundsView {
		if (this.scrolled) {
			const {rows, selected} = this.scrolled;
			const first = windowOn(selected, this.scrolled.first, height, rows.length);
			this.scrolled.first = first;
			return {rows: rows.slice(first, first + height), scrolled: {first, total: rows.length, selected}, below: 0};
		}
		const {rows, entries} = readLog(scene.quickLog(height), height, withDetail);
		const first = firstInView(rows.length, entries, height);
		return {rows: rows.slice(first, first + height), below: Math.max(0, rows.length - first - height)};
	}
}

function startScrolling(scene: Scene, height: number, withDetail: boolean): ScrolledLog {
	const source = scene.quickLog(height);
	const {round, events} = source.engine;
	const log = readLog(source, LOG_CAPACITY, withDetail);
	const [first, selected] = [firstInView(log.rows.length, log.entries, height), log.entries - 1];
	const hasOldest = !source.isShortOf(LOG_CAPACITY);
	return {...log, scene, place: {round, events}, withDetail, first, selected, hasOldest};
}

/** Shows the end of the log, unless the last round's detail would push that round's own line out of view. */
function firstInView(rows: number, entries: number, height: number): number {
	return clamp(entries - 1, rows - height);
}
