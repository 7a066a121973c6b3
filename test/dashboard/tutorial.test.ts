import {readFileSync} from 'node:fs';
import {expect, onTestFinished, test} from 'vitest';
import {finish} from '../../source/base/work.js';
import {Debugger} from '../../source/debugger/debugger.js';
import {demoWorkload} from '../../source/workload/demo/demo.js';
import {openTerminal} from '../support/terminal.js';

const tutorial = readFileSync('docs/tutorial.md', 'utf8');

test('its keys do what it says, and a small screen hints at each', async () => {
	const steps = [...tutorial.matchAll(/^\| `(\w+)` \|.*\| `(.+)` \|$/gm)];
	expect(steps).toHaveLength(5);
	const session = openTerminal([], {columns: 80, rows: 24});
	onTestFinished(session.close);
	for (const [, key, says] of steps) {
		await session.see(() => session.lines()[23].includes(` ${key} `));
		session.type(key === 'enter' ? '\r' : key);
		await session.see(says);
	}
});

test('its commands run, and their expectation holds', () => {
	const printed = [];
	const print = lines => void printed.push(...[lines].flat());
	const debug = new Debugger(demoWorkload(), {showsLog: false, print, warn: print});
	finish(debug.executeScript(tutorial.split('```')[1].split('\n'), 'tutorial.md'));
	expect(debug.failedExpectations).toBe(0);
	expect(printed.join('\n')).toMatch(/212 \(eli\)[\s\S]*"jobs-per-user" raised to 30[\s\S]*wait less/);
});
