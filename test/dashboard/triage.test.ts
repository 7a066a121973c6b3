import {expect, test, vi} from 'vitest';
import {finish} from '../../source/base/work.js';
import {Player} from '../../source/dashboard/worker/player.js';
import {demoWorkload} from '../../source/workload/demo/demo.js';
import {loadWorkload} from '../../source/workload/load.js';
import {scratchFolder} from '../support/scratch.js';

const path = scratchFolder().write(
	'queue.yaml',
	`policy: easy
hosts: [{name: "n[1-2]", slots: 4}]
jobs:
  - {id: 1, user: ada, tasks: 6, runtime: 1h, limit: 1h}
  - {id: 2, submit: 1m, user: bo, tasks: 8, runtime: 1h}
  - {id: 3, submit: 2m, user: chen, tasks: 2, array: "1-10", runtime: 10m, limit: 3h}
  - {id: 4, submit: 3m, user: bo, tasks: 4, runtime: 2h}
  - {id: 5, submit: 4m, user: dara, tasks: 9, runtime: 1h}
`,
);

async function open({rows = 10, workload} = {}) {
	const told = [];
	const player = new Player(workload ?? (await loadWorkload({path})), {
		changed() {},
		tell: reply => told.push(...reply.lines),
	});
	const {viewer, debug} = player;
	const run = line => player.perform(() => debug.execute(line));
	viewer.show({pending: rows, rounds: 10});
	await run('until 5m');
	const look = () => viewer.views('paused');
	const column = key => look().pending.table.rows.map(row => row[key]);
	return {player, viewer, debug, list: viewer.list, told, run, look, column};
}

test('a queue longer than the pane is grouped, and a group opens to its jobs', async () => {
	const {list, viewer, look, column} = await open({rows: 3});
	expect(look().pending.headline).toEqual(['RESERVED', " holds 10 of 13, all chen's"]);
	expect(look().pending.table.rows).toEqual([
		{group: 'RESERVED', jobs: '10', slots: '20', oldest: '2m', mostly: 'chen ×10'},
		{group: 'NO_RESOURCE', jobs: '2', slots: '12', oldest: '3m', mostly: 'bo ×2'},
		{group: 'NEVER_FITS', jobs: '1', slots: '9', oldest: '0s', mostly: 'dara ×1'},
	]);
	list.move(1);
	expect(look().pending.table.preview).toEqual([]);
	expect(viewer.openRow()).toBe('group');
	expect(column('job')).toEqual(['2', '4']);
	list.leave();
	expect(look().pending.selected).toBe(1);
	list.arrange('group');
	expect(column('group')).toEqual(['chen', 'bo', 'dara']);
	viewer.show({pending: 10, rounds: 10});
	list.move(1);
	expect(look().pending.table.preview.map(row => row.job)).toEqual(['2', '4', '5']);
});

test('jobs sort by a column, either way', async () => {
	const {list, column} = await open();
	list.arrange('sort');
	list.arrange('sort');
	expect(column('tasks')).toEqual(['9', '8', '4', '2']);
	list.arrange('reverse');
	expect(column('job')).toEqual(['3[1-10]', '4', '2', '5']);
});

test.each([
	['bo', ['2', '4']],
	['never', ['5']],
	['3[4]', ['3[4]']],
	['bo 4', ['4']],
	['tasks > 2 && user != dara', ['2', '4']],
	['ada', ['1']],
	['nobody', []],
])('the filter %j finds %j', async (text, jobs) => {
	const {list, column} = await open();
	list.setFilter(text);
	expect(column('job')).toEqual(jobs);
});

test('a bad filter is refused, and leaves the list as it was', async () => {
	const {player, list, column} = await open();
	const reply = await player.answerInTurn(() => list.setFilter('usr == bo'));
	expect(reply).toMatchObject({failed: true, lines: [expect.stringMatching(/no field "usr".*user/)]});
	expect(column('job')).toHaveLength(4);
});

test('a filter and a selection that name a job of the branch go with it', async () => {
	const {list, run, look} = await open();
	await run('submit tasks=8 runtime=1h');
	expect(look().job.id).toBe('6');
	list.setFilter('tasks == job(6).tasks');
	await run('undo');
	expect(look()).toMatchObject({pending: {filter: '', jobs: 13}, job: {id: '2'}});
});

test('a breakpoint pauses play, says why and selects its job', async () => {
	const {player, run, told, look, debug} = await open();
	await run('break dispatch 4');
	player.changeSpeed(20);
	player.togglePlay();
	await vi.waitFor(() => expect(told.join()).toMatch(/Breakpoint 1.*for job 4/), 20_000);
	expect(player.frame().playback.mode).toBe('paused');
	expect(look().job).toMatchObject({id: '4', state: 'RUN'});
	player.viewer.move('pending', -Infinity);
	expect(debug.selectedJob).toBe(player.viewer.list.job);
});

test('enter on a line of the round log goes to that round', async () => {
	const {viewer, debug, look} = await open();
	viewer.move('rounds', -4);
	const {rows, scrolled} = look().rounds;
	const round = Number.parseInt(rows[scrolled.selected - scrolled.first].rounds, 10);
	expect(round).toBeLessThan(debug.engine.round);
	finish(viewer.visitRound());
	expect(debug.engine.round).toBe(round);
});

test('a suggestion tried on a branch gives the start that it promised', async () => {
	const {player, viewer, list, debug, run, look} = await open({workload: demoWorkload()});
	const settle = () => {
		while (viewer.workInBackground() !== 'idle');
	};
	list.arrange('longest');
	settle();
	let tried = 0;
	for (let row = 0; row < 4; row++) {
		const {job} = list;
		for (const [place, text] of look().job.wait.suggestions.entries()) {
			await player.trySuggestion(place);
			const {status, job: shown} = look();
			const promised = /starts at (?:\S+ )?(\d\d:\d\d)/.exec(text)?.[1];
			expect([status.changes, shown.state, list.job]).toEqual([1, 'RUN', job]);
			expect(promised ? status.time : shown.sentence, text).toContain(promised ?? 'with no wait');
			await run('undo');
			tried++;
		}
		list.move(1);
		settle();
	}
	expect(tried).toBeGreaterThan(4);
	expect(debug.original).toBeUndefined();
});

test('picking a job beneath the groups opens its group on it', async () => {
	const {viewer, list, look} = await open();
	list.arrange('group');
	viewer.pick('pending', 1);
	expect(look().pending.table.preview.map(({job}) => job)).toEqual(['2', '4', '5']);
	viewer.pick('pending', 6);
	expect(look()).toMatchObject({pending: {opened: 'NO_RESOURCE', selected: 1}, job: {id: '4'}});
});

test("the Job pane gives a time its day, unless that is the header's", async () => {
	const {viewer, list, run, look} = await open({workload: demoWorkload()});
	const began = async line => {
		await run(line);
		look();
		while (viewer.workInBackground() !== 'idle');
		return look().job.wait.stretches[0].began;
	};
	list.setFilter('212');
	expect(await began('goto 5h')).toMatch(/^\d\d:\d\d/);
	expect(await began('goto 20h')).toMatch(/^2025-03-03 /);
});
