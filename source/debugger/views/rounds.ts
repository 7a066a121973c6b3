import type {Work} from '../../base/work.js';
import type {Position} from '../../model/events.js';
import type {JobTable} from '../../model/jobs.js';
import {entryText, repeatsOf, roundsText} from '../log-text.js';
import {LOG_CAPACITY, type Narrator} from '../narrator.js';
import {paced} from '../paced.js';
import type {LogEntry} from '../round-log.js';
import type {Timeline} from '../timeline.js';
import {clamp, windowOn} from './clamp.js';
import type {Step} from './inquiries.js';
import type {RoundRow, RoundsView} from './types.js';

/** Older lines are looked for when the selection is within this many screens of the oldest; so many times as many. */
const SCREENS_AHEAD = 3;
const GROWTH = 4;

/** Naming a large array's elements reads them all, so it is done once. */
const texts = new WeakMap<LogEntry, string>();

function textOf(jobs: JobTable, entry: LogEntry): string {
	const text = texts.get(entry) ?? entryText(jobs, entry);
	texts.set(entry, text);
	return text;
}

/** The last `count` entries, then the last round's events and decisions if they are wanted. */
function readLog(narrator: Narrator, count: number, withDetail: boolean) {
	const {round, state} = narrator.engine;
	const {jobs} = state;
	const entries = narrator.entries.slice(-count).map(
		(entry): RoundRow => ({
			rounds: roundsText(entry),
			round: entry.round,
			text: textOf(jobs, entry),
			repeats: repeatsOf(entry),
		}),
	);
	// Structural events are entries already, even if too many to be in view.
	const ofRound = withDetail ? narrator.entries.filter(entry => entry.round >= round) : [];
	const told = new Set([...entries.map(({text}) => text), ...ofRound.map(entry => textOf(jobs, entry))]);
	const detail = withDetail ? narrator.detail.filter(({text}) => !told.has(text)) : [];
	return {
		rows: [...entries, ...detail.map(({text}): RoundRow => ({rounds: '', round, text, repeats: 1}))],
		entries: entries.length,
	};
}

/** The log as it was when someone began to scroll it. */
interface Held extends ReturnType<typeof readLog> {
	readonly timeline: Timeline;
	readonly place: Position;
	readonly withDetail: boolean;
	first: number;
	selected: number;
	hasOldest: boolean;
	reading?: Work<Narrator>;
}

/** A window on the round log. It follows the replay until a line is selected, and then stands still while play goes on. */
export class RoundsList {
	private held?: Held;

	get selectedRound(): number | undefined {
		return this.held?.rows[this.held.selected]?.round;
	}

	follow(): void {
		this.held = undefined;
	}

	move(timeline: Timeline, by: number, height: number, withDetail: boolean): void {
		this.held ??= hold(timeline, height, withDetail);
		const {held} = this;
		held.selected = clamp(held.selected + by, held.rows.length - 1);
		if (by === Infinity || held.rows.length === 0) this.follow();
	}

	/** Works for a few milliseconds on older lines, which have to be played again. */
	readBack(height: number): Step {
		const {held} = this;
		if (!held || held.hasOldest || (!held.reading && held.selected >= SCREENS_AHEAD * height)) return 'idle';
		held.reading ??= paced(held.timeline.narrateApart(held.place, GROWTH * Math.max(held.entries, height)));
		const {done, value: narrator} = held.reading.next();
		if (!done) return 'more';
		const log = readLog(narrator, LOG_CAPACITY, held.withDetail);
		const added = log.entries - held.entries;
		const selected = clamp(held.selected + added, log.rows.length - 1);
		const hasOldest = !narrator.isShortOf(LOG_CAPACITY);
		this.held = {...held, ...log, first: held.first + added, selected, hasOldest, reading: undefined};
		return 'news';
	}

	/** `place` is among the rows in view. */
	pick(timeline: Timeline, place: number, height: number, withDetail: boolean): void {
		this.move(timeline, 0, height, withDetail);
		if (this.held) this.move(timeline, this.held.first + place - this.held.selected, height, withDetail);
	}

	view(timeline: Timeline, height: number, withDetail: boolean): RoundsView {
		if (this.held) {
			const {rows, selected} = this.held;
			const first = windowOn(selected, this.held.first, height, rows.length);
			this.held.first = first;
			return {rows: rows.slice(first, first + height), held: {first, total: rows.length, selected}, below: 0};
		}
		const {rows, entries} = readLog(timeline.glance(height), height, withDetail);
		const first = homeOf(rows.length, entries, height);
		return {rows: rows.slice(first, first + height), below: Math.max(0, rows.length - first - height)};
	}
}

function hold(timeline: Timeline, height: number, withDetail: boolean): Held {
	const narrator = timeline.glance(height);
	const {round, events} = narrator.engine;
	const log = readLog(narrator, LOG_CAPACITY, withDetail);
	const [first, selected] = [homeOf(log.rows.length, log.entries, height), log.entries - 1];
	const hasOldest = !narrator.isShortOf(LOG_CAPACITY);
	return {...log, timeline, place: {round, events}, withDetail, first, selected, hasOldest};
}

/** The end of the log, unless the detail would push its own round out of view. */
function homeOf(rows: number, entries: number, height: number): number {
	return clamp(entries - 1, rows - height);
}
