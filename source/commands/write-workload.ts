import {gzipSync} from 'node:zlib';
import {recordRounds} from '../debugger/record.js';
import {Engine} from '../engine/engine.js';
import {swfOf} from '../formats/convert/swf.js';
import {type Pieces, streamFile} from '../formats/output-file.js';
import {headOf} from '../formats/replay/write-head.js';
import {scenarioOf} from '../formats/scenario/write.js';
import {fitToPolicy} from '../model/record.js';
import type {Workload} from '../model/workload.js';

function* replayOf(workload: Workload): Pieces {
	const engine = new Engine(fitToPolicy(workload), true);
	// The head has the jobs that this policy skips too, since the file may be opened under another.
	yield* headOf(workload);
	yield* recordRounds(engine);
}

const writers = {yaml: scenarioOf, yml: scenarioOf, swf: swfOf, replay: replayOf};

function* gzipped(pieces: Pieces): Pieces {
	for (const piece of pieces) yield gzipSync(piece);
}

/** What a file of this name is to hold; undefined if it does not say. */
export function outputKind(path: string) {
	return /\.(ya?ml|swf|replay)(\.gz)?$/.exec(path.toLowerCase())?.[1] as keyof typeof writers | undefined;
}

/** Writes to a path that has an `outputKind`. */
export function writeWorkload(path: string, workload: Workload, inputs: string[] = []): Promise<void> {
	const pieces = writers[outputKind(path) as keyof typeof writers](workload);
	return streamFile(path, /\.gz$/i.test(path) ? gzipped(pieces) : pieces, inputs);
}
