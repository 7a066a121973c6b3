import {gzipSync} from 'node:zlib';
import {InputError} from '../base/errors.js';
import {quoted} from '../base/text.js';
import {recordRounds} from '../debugger/record.js';
import {Engine} from '../engine/engine.js';
import {recording} from '../formats/formats.js';
import {headOf} from '../formats/recording/write-head.js';
import {SCENARIO_MARK, scenarioOf} from '../formats/scenario/write.js';
import {SWF_MARK, swfOf} from '../formats/swf/write.js';
import {beginningWith, claimOutput, type Pieces, streamFile} from '../io/output-file.js';
import type {Workload} from '../model/workload.js';
import {asChosen, fitToPolicy} from '../workload/fit-to-policy.js';

function* replayOf(workload: Workload): Pieces {
	const engine = new Engine(fitToPolicy(workload), true);
	// The head has the jobs that this policy skips too, since the file may be opened under another.
	yield* headOf(workload);
	yield* recordRounds(engine);
}

const formats = {
	yaml: {
		write: (workload: Workload) => scenarioOf(asChosen(workload)),
		kind: beginningWith(SCENARIO_MARK, 'a scenario'),
	},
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
