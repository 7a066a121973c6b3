import {gzipSync} from 'node:zlib';
import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';
import {recordRounds} from '../debugger/record.js';
import {Engine} from '../engine/engine.js';
import {beginningWith, recording, SCENARIO_MARK, SWF_MARK} from '../formats/output-kinds.js';
import {headOf} from '../formats/recording/write-head.js';
import {scenarioOf} from '../formats/scenario/write.js';
import {swfOf} from '../formats/swf/write.js';
import {claimOutput, type Pieces, streamFile} from '../io/output-file.js';
import {fitToPolicy} from '../model/record.js';
import type {Workload} from '../model/workload.js';

function* replayOf(workload: Workload): Pieces {
	const engine = new Engine(fitToPolicy(workload), true);
	// The head has the jobs that this policy skips too, since the file may be opened under another.
	yield* headOf(workload);
	yield* recordRounds(engine);
}

const formats = {
	yaml: {write: scenarioOf, kind: beginningWith(SCENARIO_MARK, 'a scenario')},
	swf: {write: swfOf, kind: beginningWith(SWF_MARK, 'a log')},
	replay: {write: replayOf, kind: recording},
};
type Ending = keyof typeof formats;

function* gzipped(pieces: Pieces): Pieces {
	for (const piece of pieces) yield gzipSync(piece);
}

const endingOf = (path: string) => /\.(\w+?)(\.gz)?$/.exec(path.toLowerCase())?.[1].replace('yml', 'yaml') as Ending;

/** Claims an output whose name must have one of these endings, and returns which. */
export function claimWorkloadOutput(path: string, endings: readonly Ending[]): Ending {
	const ending = endingOf(path);
	if (!endings.includes(ending)) {
		const choices = `.${endings.slice(0, -1).join(', .')} or .${endings.at(-1)}`;
		throw new InputError(`OUT must end in ${choices}, with or without .gz: not ${quoted(path)}`);
	}
	claimOutput(path, formats[ending].kind);
	return ending;
}

/** Writes to a path that has been claimed. */
export function writeWorkload(path: string, workload: Workload): Promise<void> {
	const pieces = formats[endingOf(path)].write(workload);
	return streamFile(path, /\.gz$/i.test(path) ? gzipped(pieces) : pieces);
}
