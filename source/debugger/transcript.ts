import {differsFromRecording} from '../analysis/verify/as-recorded.js';
import {formatTime} from '../base/clock.js';
import type {Engine} from '../engine/engine.js';
import type {Observer} from '../engine/observer.js';
import type {ReasonTracker} from '../engine/reason-tracker.js';
import type {ReplayEvent} from '../model/events.js';
import type {Eviction, RoundMoves, Run} from '../scheduler/index.js';
import {
	entryLine,
	eventLine,
	MISMATCH,
	moveLines,
	noMoves,
	pendLines,
	plainText,
	repeatsOf,
	roundsText,
} from './log-text.js';
import {RoundLog} from './round-log.js';

/** Stepping shows every event and decision; running shows structural events and rollups. */
export type Pace = 'stepping' | 'running';

/** The round log on plain lines, printed as the replay moves. */
export class Transcript implements Observer {
	/** Absent between moves and in a silent one, when it prints nothing. */
	pace?: Pace;
	private readonly log: RoundLog;
	/** A round and its events share a time, and a date is slow to format. */
	private stamp = {time: Number.NaN, text: ''};

	constructor(
		private readonly engine: Engine,
		private readonly reasons: ReasonTracker,
		private readonly print: (line: string) => void,
	) {
		this.log = new RoundLog(engine, reasons, entry => {
			const repeats = repeatsOf(entry);
			const text = plainText(entryLine(engine.state.jobs, entry)) + (repeats > 1 ? `  ×${repeats} identical` : '');
			this.say(roundsText(entry), entry.kind === 'event' ? entry.event.time : entry.time, text);
		});
	}

	/** Whether the last round only repeated the one before. */
	get isRepeating(): boolean {
		return !!this.log.open && repeatsOf(this.log.open) > 1;
	}

	flush(): void {
		this.log.flush();
	}

	event(event: ReplayEvent): void {
		if (this.pace === 'running') this.log.event(event);
		if (this.pace === 'stepping')
			this.say(String(this.engine.round + 1), event.time, plainText(eventLine(this.engine.state.jobs, event)));
	}

	round(starts: readonly Run[], evictions: readonly Eviction[]): void {
		if (this.pace === 'running') this.log.round(starts, evictions);
		else this.sayDecisions(this.engine.state.scheduler.moves);
	}

	idleRounds(count: number): void {
		if (this.pace === 'running') this.log.idleRounds(count);
		else this.sayDecisions(noMoves);
	}

	private sayDecisions(moves: RoundMoves): void {
		if (this.pace !== 'stepping') return;
		const {state, round, now} = this.engine;
		const decisions = [...moveLines(state, moves), ...pendLines(state, this.reasons)].map(plainText);
		if (differsFromRecording(this.engine, moves.starts, moves.evictions))
			decisions.push(`${MISMATCH} with the recording`);
		for (const text of decisions.length > 0 ? decisions : ['nothing to decide']) this.say(String(round), now, text);
	}

	private say(rounds: string, time: number, text: string): void {
		if (time !== this.stamp.time) this.stamp = {time, text: formatTime(time, this.engine.workload.calendar)};
		this.print(`${rounds.padStart(6)}  ${this.stamp.text}  ${text}`);
	}
}
