import {readFileSync} from 'node:fs';
import {finish} from '../../source/base/work.js';
import {Debugger} from '../../source/debugger/debugger.js';
import {recordRounds} from '../../source/debugger/record.js';
import {Engine} from '../../source/engine/engine.js';
import {headOf} from '../../source/formats/recording/write-head.js';

export function recordingOf(workload, options = {}) {
	const parts = [headOf(workload), recordRounds(new Engine(workload), options)];
	return Buffer.concat(parts.flatMap(part => Array.from(part, chunk => Buffer.from(chunk)))).toString();
}

export const roundLines = text => text.split('\n').filter(line => line.startsWith('{"round"'));
const _roundLinesIn = path => roundLines(readFileSync(path, 'utf8'));

/** A debugger after these commands, and what it printed. */
export function debugged(workload, ...commands) {
	const output = [];
	const print = lines => output.push(...[lines].flat());
	const debug = new Debugger(workload, {print, warn: print, showsLog: true});
	for (const command of commands) finish(debug.execute(command));
	return {debug, output};
}
