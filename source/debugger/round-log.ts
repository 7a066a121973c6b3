import {differsFromRecording} from '../analysis/verify/as-recorded.js';
import type {ReadonlyRangeSet} from '../base/range-set.js';
import type {Engine} from '../engine/engine.js';
import type {Observer} from '../engine/observer.js';
import type {ReasonTracker} from '../engine/reason-tracker.js';
import type {State} from '../engine/state.js';
import {isStructural, type JobRange, type ReplayEvent} from '../model/events.js';
import type {Eviction, Run} from '../scheduler/index.js';

export interface EventEntry {
	readonly kind: 'event';
	/** The round that follows it. */
	readonly round: number;
	readonly event: ReplayEvent;
}

/** Rounds `round` to `lastRound`, which had the same counts, the same pending jobs and the same main reasons. */
export interface RollupEntry {
	readonly kind: 'rollup';
	readonly round: number;
	lastRound: number;
	readonly time: number;
	readonly started: number;
	readonly preempted: number;
	/** Whether it is unlike the recording that was opened. */
	readonly differs: boolean;
	readonly pendingCount: number;
	/** The first few. */
	readonly pending: readonly JobRange[];
}

export type LogEntry = EventEntry | RollupEntry;

export const PENDING_SHOWN = 6;

function firstPending({waiting, scheduler}: State): JobRange[] {
	const ranges: JobRange[] = [];
	const offer = (from: number, to: number) => {
		let at = ranges.length;
		while (at > 0 && ranges[at - 1][0] > from) at--;
		if (at === PENDING_SHOWN) return false;
		ranges.splice(at, 0, [from, to]);
		if (ranges.length > PENDING_SHOWN) ranges.pop();
		return true;
	};
	const isEarly = (set: ReadonlyRangeSet) => ranges.length < PENDING_SHOWN || set.first < ranges[PENDING_SHOWN - 1][0];
	for (const set of waiting.parked.values()) if (set.size > 0 && isEarly(set)) set.visit(offer);
	scheduler.forEachClass(members => (isEarly(members) ? members.visit(offer) : !scheduler.order.isRowOrder));
	return ranges;
}

/** Structural events, and one rollup for each run of identical rounds. Nothing is formatted here. */
export class RoundLog implements Observer {
	/** The run that may still grow. */
	open?: RollupEntry;
	private pendingVersion = -1;
	private reasonVersion = -1;

	constructor(
		private readonly engine: Engine,
		private readonly reasons: ReasonTracker,
		private readonly onClosed: (entry: LogEntry) => void,
	) {}

	/** Closes the run. Safe to call twice. */
	flush(): void {
		const {open} = this;
		this.open = undefined;
		if (open) this.onClosed(open);
	}

	restored(): void {
		this.open = undefined;
	}

	event(event: ReplayEvent): void {
		if (!isStructural(event.type)) return;
		this.flush();
		this.onClosed({kind: 'event', round: this.engine.round + 1, event});
	}

	round(starts: readonly Run[], evictions: readonly Eviction[]): void {
		this.add(1, starts.length, evictions.length, differsFromRecording(this.engine, starts, evictions));
	}

	idleRounds(count: number): void {
		this.add(count, 0, 0, false);
	}

	private add(count: number, started: number, preempted: number, differs: boolean): void {
		const {open, engine, reasons} = this;
		const {waiting, site} = engine.state;
		const isSameQueue = waiting.version === this.pendingVersion && reasons.version === this.reasonVersion;
		if (open && isSameQueue && open.started === started && open.preempted === preempted && open.differs === differs) {
			open.lastRound = engine.round;
			return;
		}
		this.flush();
		this.pendingVersion = waiting.version;
		this.reasonVersion = reasons.version;
		this.open = {
			kind: 'rollup',
			round: engine.round - count + 1,
			lastRound: engine.round,
			time: engine.now - (count - 1) * (site.interval ?? 0),
			started,
			preempted,
			differs,
			pendingCount: waiting.size,
			pending: firstPending(engine.state),
		};
	}
}
