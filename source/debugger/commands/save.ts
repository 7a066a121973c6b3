import {homedir} from 'node:os';
import {Engine} from '../../engine/engine.js';
import {startOfFile, writeFile} from '../../formats/output-file.js';
import {headOf} from '../../formats/replay/write-head.js';
import {replay} from '../../formats/replay.js';
import {InputError} from '../../model/errors.js';
import type {Command} from '../command.js';
import {recordRounds} from '../record.js';

export const save: Command = {
	name: 'save',
	usage: 'FILE',
	summary: 'Write a snapshot, which opens at this place',
	group: 'Keep',
	*run(debug, rest) {
		const path = rest.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=\/)/, homedir);
		if (!path) throw new InputError('expected a file, such as here.replay');
		const existing = startOfFile(path);
		if (existing && !replay.recognises(existing)) {
			throw new InputError('will not write over a file that is not a recording', {file: path});
		}
		const {workload, round, events} = debug.engine;
		const chunks: Buffer[] = [];
		for (const part of [headOf(workload, {round, events}), recordRounds(new Engine(workload), {lastRound: round})]) {
			for (const chunk of part) {
				chunks.push(Buffer.from(chunk));
				yield;
			}
		}
		writeFile(path, chunks, [workload.recording?.file]);
		debug.console.print(`saved ${path} ${debug.place}`);
	},
};
