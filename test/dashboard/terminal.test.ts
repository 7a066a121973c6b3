import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, expect, onTestFinished, test} from 'vitest';
import {sheets} from '../../source/dashboard/sheets/list.js';
import {openTerminal} from '../support/terminal.js';

const folder = mkdtempSync(join(tmpdir(), 'xce-sim-'));
afterAll(() => rmSync(folder, {recursive: true}));

function file(name, text) {
	writeFileSync(join(folder, name), text);
	return join(folder, name);
}

const blocked = file(
	'blocked.yaml',
	`interval: 10s
hosts: [{name: "n[1-2]", slots: 4}]
jobs:
  - {id: 1, user: ada, tasks: 8, runtime: 1h}
  - {id: 2, name: relax, user: bo, tasks: 8, runtime: 1h}
  - {id: 3, user: chen, tasks: 2, array: "1-500", runtime: 1h}
  - {id: 4, user: dara, tasks: 9, runtime: 1h}
`,
);

/** Runs the dashboard between two readings of the terminal's settings. */
function open(args, options = {}) {
	const shell = command => `echo before; stty -g; ${command}; echo status $?; stty -g`;
	const session = openTerminal(args, {shell, ...options});
	onTestFinished(session.close);
	return session;
}

async function expectRestored(session, status) {
	await session.exited;
	const [before, settings, ...rest] = session.screen().trimEnd().split('\n');
	expect(session.terminal.buffer.active.type).toBe('normal');
	expect(session.written().lastIndexOf('[?25h')).toBeGreaterThan(session.written().lastIndexOf('[?25l'));
	expect(session.terminal.modes.mouseTrackingMode).toBe('none');
	expect([before, ...rest.slice(-2)]).toEqual(['before', `status ${status}`, settings]);
	return rest.slice(0, -2);
}

const roundOn = screen => Number(/round ([\d,]+)/.exec(screen)?.[1].replaceAll(',', ''));

test('step, select, type a command, resize, play and quit, even with CI set', async () => {
	const session = open([blocked], {env: {CI: 'true'}});
	expect(await session.see('Press space to play')).toMatch(/blocked\.yaml · first-fit.*round 0.*paused/);

	session.type('s');
	expect(await session.see('Job 2 ')).toMatch(/3\[1-500\] +chen +normal +2 .*NO_RESOURCE/);
	session.type('sss');
	await session.see(/round 4[\s\S]*×3 identical/);
	session.type('jj');
	await session.see(/▸4 +dara[\s\S]*Job 4 .*NEVER_FITS/);
	session.type('b');
	await session.see(/round 3[\s\S]*×2 identical/);

	session.type(':inf\tjob 3[7]\r');
	await session.see('Tasks: min = 2, max = 2');
	session.type('\u001b');
	await session.see('Rounds');

	session.resize(80, 24);
	await session.see(() => session.lines()[23].includes('q quit') && session.lines()[21].endsWith('╯'));
	session.resize(200, 50);
	await session.see(() => session.lines()[49].includes('q quit') && session.lines()[47].length === 200);

	session.type(' ');
	expect(await session.see(screen => screen.includes('▶') && roundOn(screen) > 400)).toContain('Job 4 ');
	session.type('c');
	await session.see(/■ complete.*100%/);

	session.type('q');
	expect(await expectRestored(session, 0)).toEqual([]);
});

test('Ctrl-C stops the demo playing, and then quits it', async () => {
	const session = open([]);
	await session.see('Pending');
	session.type(' ');
	await session.see(screen => roundOn(screen) > 3);
	session.type('\u0003');
	await session.see('paused');
	session.type('\u0003');
	await expectRestored(session, 0);
});

test('an engine that dies leaves the terminal as it was, and says how to reproduce it', async () => {
	const fault = file(
		'fault.cjs',
		`require('node:worker_threads').parentPort?.on('message', call => {
			if (call.m === 'run') throw new Error('planted fault');
		});`,
	);
	const session = open([blocked], {columns: 250, env: {NODE_OPTIONS: `--require ${fault}`}});
	await session.see(/Reading|Pending/);
	session.type('s');
	expect((await expectRestored(session, 1)).join('\n')).toMatch(/To reproduce it[\s\S]*planted fault/);
});

test('a bad file leaves one message on the terminal as it was', async () => {
	const session = open([file('bad.yaml', 'hosts: [{name: a, slots: 4}]\njobs:\n  - {runtime: soon}\n')], {
		columns: 250,
	});
	expect(await expectRestored(session, 2)).toEqual([expect.stringMatching(/^xce-sim: .*bad\.yaml:3: .*soon/)]);
});

const report = (button, [column, row]) => `\u001b[<${button};${column + 1};${row + 1}M`;
const click = place => report(0, place) + report(0, place).replace('M', 'm');

async function placeOf(session, text) {
	await session.see(text);
	const row = session.lines().findIndex(line => line.includes(text));
	return [session.lines()[row].indexOf(text), row];
}

test('the mouse selects, opens, scrolls, presses hints and drags the timeline', async () => {
	const session = open([blocked]);
	await session.see('Press space to play');
	expect(session.terminal.modes.mouseTrackingMode).toBe('drag');
	session.type(click(await placeOf(session, 's step')));
	await session.see('Job 2 ');
	session.type(click(await placeOf(session, 'dara')));
	await session.see(/▸4 +dara[\s\S]*Job 4 /);
	session.type(report(64, await placeOf(session, 'dara')));
	await session.see(/▸3\[1-500\][\s\S]*Job 3\[1\] /);
	session.type(click(await placeOf(session, ' n2 ')));
	await session.see(/┏ Hosts[\s\S]*▸n2 busy/);
	session.type(click(await placeOf(session, ' bo ')).repeat(2));
	await session.see(/┏ Job 2 [\s\S]*from 00:00/);
	session.type(click(await placeOf(session, 'from 00:00')));
	await session.see('▸■ NO_RESOURCE');
	session.type('\u001b');
	await session.see('Rounds');
	session.type(click(await placeOf(session, 'JOB_PUSH 2')));
	await session.see('┏ Rounds · enter goes there');

	// The bar is the twelve columns from 102.
	session.type(report(0, [103, 0]) + report(32, [108, 0]) + report(32, [111, 5]));
	await session.see(/paused.* 8[12]%/);
	session.type(report(32, [119, 0]));
	await session.see(/complete.*100%/);
	session.type(report(32, [0, 0]));
	await session.see('round 0 ');

	session.type('m');
	await session.see(() => session.terminal.modes.mouseTrackingMode === 'none');
	session.type('m');
	await session.see(() => session.terminal.modes.mouseTrackingMode === 'drag');
	session.type('q');
	expect(await expectRestored(session, 0)).toEqual([]);
});

test('a filter acts as it is typed, a heading sorts, and hasty jumps add up', async () => {
	const session = open([blocked], {columns: 160});
	await session.see('Press space to play');
	session.type('s/rela');
	expect(await session.see('Pending · 1 · /rela')).toMatch(/▸2 +relax +bo/);
	session.type('\u001b');
	await session.see('Pending · 502 ');
	session.type(click(await placeOf(session, 'tasks  ')));
	await session.see(/tasks↓.*\n.*▸4 /);
	session.type(click(await placeOf(session, 'tasks↓')));
	await session.see(/tasks↑.*\n.*▸3\[/);
	session.type(':goto 50%\r');
	await session.see(/paused.* 50%/);
	session.type(']]]]');
	await session.see(/paused.* 7[01]%/);
	session.close();
});

test('each sheet opens by its key, and keeps up with the replay', async () => {
	const session = open([]);
	await session.see('Press space to play');
	session.type(':until 5h\r');
	await session.see(/14:00:00.*paused/);
	for (const {key, title} of sheets) {
		session.type(key);
		await session.see(`┏ ${title} · `);
	}
	session.type('i');
	await session.see('Rounds');
	session.type('i');
	const [idle] = /\d+ of 3,616 slots idle, with \d+ jobs/.exec(await session.see('slots idle'));
	session.type(']');
	await session.see(screen => screen.includes('slots idle') && !screen.includes(idle));
	session.close();
});

test('Ctrl-Z gives the shell its terminal, and fg redraws at the new size', async () => {
	const shell = command => `set -m; stty -g; ${command}; stty -g; echo stopped; read line; fg; echo status $?`;
	const session = open([blocked], {shell});
	await session.see('Pending');
	session.type('s');
	await session.see('Job 2 ');
	session.type('\u001a');
	const [settings, ...rest] = (await session.see('stopped')).split('\n');
	expect(rest).toContain(settings);
	expect(session.terminal.buffer.active.type).toBe('normal');
	expect(session.terminal.modes.mouseTrackingMode).toBe('none');

	session.resize(100, 30);
	session.type('\r');
	await session.see(() => session.lines()[29].includes('q quit') && session.lines()[27].endsWith('╯'));
	session.type(click(await placeOf(session, 'dara')));
	await session.see('Job 4 ');
	expect(session.terminal.modes.mouseTrackingMode).toBe('drag');
	session.type('q');
	await session.see('status 0');
});

test.each(['SIGTERM', 'SIGINT'])('%s turns the mouse off', async signal => {
	const session = open([blocked], {shell: command => `exec ${command}`});
	await session.see(screen => screen.includes('Pending') && session.terminal.modes.mouseTrackingMode === 'drag');
	process.kill(session.pid, signal);
	await session.exited;
	expect(session.terminal.modes.mouseTrackingMode).toBe('none');
	expect(session.terminal.buffer.active.type).toBe('normal');
});
