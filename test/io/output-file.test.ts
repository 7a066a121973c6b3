import {spawnSync} from 'node:child_process';
import {readdirSync, readFileSync} from 'node:fs';
import {buildSync} from 'esbuild';
import {expect, test} from 'vitest';
import {scratchFolder} from '../support/scratch.js';

const {path, folder} = scratchFolder();

test.each(['SIGINT', 'SIGTERM'])('%s in the midst of writeFile ends the program once the file is whole', sent => {
	const contents = `
		import {writeFile} from './source/io/output-file.js';
		function* chunks() {
			yield 'before ';
			process.kill(process.pid, '${sent}');
			yield 'and after';
		}
		writeFile(process.argv[2], chunks());`;
	const {outputFiles} = buildSync({stdin: {contents, resolveDir: '.'}, bundle: true, platform: 'node', write: false});
	const {signal} = spawnSync(process.execPath, ['-', path(sent)], {input: outputFiles[0].text});
	expect([signal, readFileSync(path(sent), 'utf8')]).toEqual([sent, 'before and after']);
	expect(readdirSync(folder).filter(name => name.endsWith('.tmp'))).toEqual([]);
});
