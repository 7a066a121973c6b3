import {Recorder} from '../analysis/recorder.js';
import {type Engine, Next} from '../engine/engine.js';
import {RoundWriter} from '../formats/recording/round-writer.js';

export interface RecordOptions {
	/** By default, the replay's own. */
	readonly lastRound?: number;
	/** Whether every PEND is to have its whole reason, whatever that costs. */
	readonly strict?: boolean;
}

/** Runs a new engine as the chunks are asked for, giving the lines of a recording that follow its head. */
export function* recordRounds(engine: Engine, {lastRound = Infinity, strict}: RecordOptions = {}): Generator<Buffer> {
	const writer = new RoundWriter(engine);
	new Recorder(engine, writer, strict);
	for (let next = engine.peek(); next !== Next.End && engine.round < lastRound; next = engine.peek()) {
		engine.perform(next, lastRound);
		writer.endRound();
		if (writer.out.isFull) yield writer.out.take();
	}
	writer.end(lastRound === Infinity ? undefined : engine.moment);
	yield writer.out.take();
}
