import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {jobFields, replayFields} from '../../source/analysis/conditions.js';
import {finish} from '../../source/base/work.js';
import {commands, synopsis} from '../../source/debugger/commands/list.js';
import {Debugger} from '../../source/debugger/debugger.js';
import {demoWorkload} from '../../source/workload/demo/demo.js';

const path = '../../docs/debugger.md';
const manual = readFileSync(new URL(path, import.meta.url), 'utf8');

test('the manual ends with the command table; `npx vitest run -u` writes it', async () => {
	const rows = commands.map((command, index) => {
		const group = commands[index - 1]?.group === command.group ? '' : command.group;
		const aliases = (command.aliases ?? []).map(alias => `\`${alias}\``).join(' ');
		const cells = [group, `\`${synopsis(command)}\``, aliases, command.summary];
		return `| ${cells.map(cell => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
	});
	const [prose] = manual.split('## Commands\n');
	const table = `| | Command | Short | Does |\n|---|---|---|---|\n${rows.join('')}`;
	await expect(`${prose}## Commands\n\n${table}`).toMatchFileSnapshot(path);
});

test('the manual names every field of a condition', () => {
	expect(Object.keys({...jobFields, ...replayFields}).filter(name => !manual.includes(`\`${name}\``))).toEqual([]);
});

const workload = demoWorkload();

test.each(commands.flatMap(({examples = []}) => examples))('the example "%s" works on the demo', line => {
	const [printed, warned] = [[], []];
	const debug = new Debugger(workload, {
		showsLog: false,
		print: text => void printed.push(text),
		warn: text => warned.push(text),
	});
	finish(debug.execute('until 5h'));
	const {place} = debug;
	printed.length = 0;
	finish(debug.execute(line));
	expect([warned, debug.failedExpectations]).toEqual([[], 0]);
	expect(printed.length > 0 || debug.place !== place).toBe(true);
});
