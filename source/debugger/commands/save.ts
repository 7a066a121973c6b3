import {homedir} from 'node:os';
import {InputError} from '../../base/errors.js';
import {Engine} from '../../engine/engine.js';
import {recording} from '../../formats/formats.js';
import {headOf} from '../../formats/recording/write-head.js';
import {checkOutput, writeFile} from '../../io/output-file.js';
import type {Command} from '../command.js';
import {recordRounds} from '../record.js';

export const save: Command = {
	name: 'save',
	usage: 'FILE',
	summary: 'Write a snapshot, which opens at this place',
	group: 'Keep',
	*run(debug, rest) {
		const file = rest.replace(/^--force(\s+|$)|\s+--force$/, '');
		const path = file.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=\/)/, homedir);
		if (!path || path === '-') throw new InputError('expected a file, such as here.replay');
		checkOutput(path, recording, file !== rest);
		const {workload, round, events} = debug.engine;
		const chunks: Buffer[] = [];
		for (const part of [headOf(workload, {round, events}), recordRounds(new Engine(workload), {lastRound: round})]) {
			for (const chunk of part) {
				chunks.push(Buffer.from(chunk));
				yield;
			}
		}
		writeFile(path, chunks);
		debug.console.print(`saved ${path} ${debug.place}`);
	},
};
