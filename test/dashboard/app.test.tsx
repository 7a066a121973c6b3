import {setImmediate as settle} from 'node:timers/promises';
import {stripVTControlCharacters} from 'node:util';
import {cleanup, render} from 'ink-testing-library';
import stringWidth from 'string-width';
import {afterEach, describe, expect, test, vi} from 'vitest';
import {App} from '../../source/dashboard/app.js';
import {Controller} from '../../source/dashboard/controller.js';
import {ThemeContext} from '../../source/dashboard/draw/rows.js';
import {themeFor} from '../../source/dashboard/draw/theme.js';
import {sampleFrame, sampleHosts} from './sample.js';

afterEach(cleanup);

async function open({frame = sampleFrame(), size = [80, 24], env = {}, answer = []} = {}) {
	const engine = {
		setViewport: vi.fn(),
		openRow: async () => 'job',
		visitTime: vi.fn(async () => ({lines: []})),
		trySuggestion: vi.fn(async () => ({lines: []})),
		move: vi.fn(),
		togglePlay: vi.fn(),
		run: vi.fn(async () => ({lines: answer, failed: false, quit: false})),
		complete: async line => ['info', 'index'].filter(word => word.startsWith(line)),
	};
	const controller = new Controller(engine, () => {});
	const app = render(
		<ThemeContext value={themeFor(env)}>
			<App controller={controller} name="big.swf" />
		</ThemeContext>,
	);
	await settle();
	Object.defineProperties(app.stdout, {columns: {value: size[0]}, rows: {value: size[1]}});
	app.stdout.emit('resize');
	if (frame) controller.show(frame);
	const screen = () => stripVTControlCharacters(app.lastFrame());
	const type = async keys => {
		app.stdin.write(keys);
		for (let turn = 0; turn < 4; turn++) await settle();
		return screen();
	};
	await type('');
	return {engine, controller, screen, type, painted: app.lastFrame, commands: () => engine.run.mock.calls.flat()};
}

function expectWholeBorders(screen, [columns, rows]) {
	const lines = screen.split('\n');
	expect(lines).toHaveLength(rows);
	for (const line of lines.slice(1, -2)) {
		expect(stringWidth(line), line).toBe(columns);
		expect(line).toMatch(/^[╭│╰┏┃┗].*[╮│╯┓┛┃█]$/);
	}
}

describe.each([
	[60, 18],
	[80, 24],
	[121, 37],
	[250, 70],
])('at %i×%i', (...size) => {
	test('four panes fill the window, and the essentials show', async () => {
		const screen = (await open({size})).screen();
		expectWholeBorders(screen, size);
		for (const text of ['Hosts', 'Pending · 9', 'Rounds', 'Job 7[5]', '▸7[5-12]', '×65 identical', 'q quit']) {
			expect(screen).toContain(text);
		}
	});

	test.each(['計算機センターの利用者'.repeat(4), 'a\u001b[2J\u001b]0;x\u0007\n\u202eb', '👩‍👩‍👧e\u0301'])(
		'the name %j breaks no border and controls nothing',
		async name => {
			const {screen, painted} = await open({size, frame: sampleFrame({name})});
			expectWholeBorders(screen(), size);
			expect(
				painted()
					.replaceAll('\u001b', 'ESC')
					.replace(/ESC\[\d+m|\n/g, ''),
			).not.toMatch(/ESC|\p{Cc}|\u202e/u);
		},
	);
});

test('hosts get bars while they fit, and a heat map beyond', async () => {
	expect((await open()).screen()).toMatch(/node1 ■+ +8\/8|node1 ■{4}/);
	const screen = (await open({frame: sampleFrame({hosts: sampleHosts([['n', 40_000, 16]])})})).screen();
	expect(screen).toMatch(/each cell is \d+ hosts/);
	expectWholeBorders(screen, [80, 24]);
});

test('NO_COLOR leaves no colour, and a locale without UTF-8 gets ASCII', async () => {
	expect((await open()).painted()).toMatch(/\[3\dm/);
	expect((await open({env: {NO_COLOR: '1'}})).painted()).not.toMatch(/\[3\dm/);
	const ascii = (await open({env: {LANG: 'C'}})).screen();
	expect(ascii).toMatch(/^[ -~\n]+$/);
	expect(ascii.replace('? help', '')).not.toContain('?');
});

test('a small window is told so, and a file that is loading shows how far', async () => {
	expect((await open({size: [40, 10]})).screen()).toContain('too small');
	const {controller, type} = await open({frame: null});
	controller.loading(0.5);
	expect(await type('')).toMatch(/Reading big\.swf\s+━+─+ +50%/);
});

test('keys that arrive together act in order, through completion too', async () => {
	const {type, commands} = await open();
	await type('sn:inf\tjobs\rb');
	expect(commands()).toEqual(['step', 'next', 'info jobs', 'back']);
});

test('the command line offers completions, edits and remembers', async () => {
	const {type, commands} = await open();
	expect(await type(':i\t')).toMatch(/\(xce\) in.*\n info {2}index/);
	await type('fo hots\u001b[D\u001b[Ds\r');
	await type(':\u001b[A\u007f\r');
	expect(commands()).toEqual(['info hosts', 'info host']);
});

test('long output scrolls to its end, and tab returns to the panes', async () => {
	const {type} = await open({answer: Array.from({length: 300}, (_, index) => `line ${index + 1}.`)});
	expect(await type(':info jobs\r')).toContain('line 1.');
	expect(await type('G')).toMatch(/line 300\.[\s\S]*282–300 of 300/);
	expect(await type('\t')).toContain('Pending');
});

test('enter opens the selected job, whose trace scrolls', async () => {
	const {type} = await open();
	expect(await type('\r')).not.toContain('Pending');
	expect(await type('G')).toContain('plan 60');
});

test('in the Job pane, enter goes to the selected stretch or tries the selected suggestion', async () => {
	const {type, engine} = await open();
	expect(await type('\rjj')).toMatch(/■{38}━{38}[\s\S]*now ↑[\s\S]*▸━ RESERVED/);
	await type('\rjj\r');
	expect(engine.visitTime.mock.calls).toEqual([[3600]]);
	expect(engine.trySuggestion.mock.calls).toEqual([[1]]);
});

test('hints follow the focus, and help lists the keys', async () => {
	const {type, screen} = await open();
	expect(screen()).toContain('enter open');
	expect(await type('\t')).toContain('enter go there');
	expect(await type('?')).toMatch(/space +play or pause/);
});
