import {expect, test} from 'vitest';
import {RoundLog} from '../../source/debugger/round-log.js';
import {Engine} from '../../source/engine/engine.js';
import {ReasonTracker} from '../../source/engine/reason-tracker.js';
import {logLines, scenarioDriver} from '../support/scenario-driver.js';

const {open, load} = scenarioDriver();
const hosts = [{name: 'a', slots: 2}];
/** Job 2 waits through rounds 1 to 10. */
const waiting = {interval: 10, hosts, jobs: [1, 2].map(id => ({id, tasks: 2, runtime: 100}))};
const log = async (scenario, ...commands) => logLines((await open(scenario)).say(...commands));

test('stepping shows every event and decision, round by round', async () => {
	expect(await log(waiting, 'step 3')).toEqual([
		'1 JOB_PUSH 1',
		'1 JOB_PUSH 2',
		'1 DISPATCH 1 a:2',
		'1 PEND 2 NO_RESOURCE',
		'2 PEND 2 NO_RESOURCE',
		'3 PEND 2 NO_RESOURCE',
	]);
	expect(await log(waiting, 'step 10', 'step')).toEqual(['11 JOB_FINISH 1', '11 DISPATCH 2 a:2']);
});

test('running shows only structural events and rollups, and the end closes the last', async () => {
	expect(await log(waiting, 'continue')).toEqual([
		'1 JOB_PUSH 1',
		'1 JOB_PUSH 2',
		'1 dispatch 1 pend 2',
		'2–10 dispatch 0 pend 2 ×9 identical',
		'11 dispatch 1 pend none',
		'12 dispatch 0 pend none',
		'replay complete at round 12 · 00:03:20',
	]);
});

test('a rollup counts the jobs that went to running, and names those that still pend', async () => {
	const jobs = [{id: 7, array: '1-5', runtime: 10}];
	expect((await log({hosts, jobs}, 'continue')).slice(1, 4)).toEqual([
		'1 dispatch 2 pend 7[3-5]',
		'2 dispatch 2 pend 7[5]',
		'3 dispatch 1 pend none',
	]);
});

test('rounds with the same pending jobs but another main reason are not identical', async () => {
	const jobs = [
		{id: 1, runtime: 100, limit: 100},
		{id: 2, runtime: 45, limit: 45},
		{id: 3, tasks: 2, runtime: 10, limit: 10},
		{id: 4, runtime: 500, limit: 500},
	];
	const lines = await log({policy: 'easy', interval: 10, hosts, jobs}, 'continue');
	expect(lines.slice(5, 7)).toEqual(['2–5 dispatch 0 pend 3 4 ×4 identical', '6–10 dispatch 0 pend 3 4 ×5 identical']);
});

test('a routine event does not close a run', async () => {
	const jobs = [
		{id: 1, runtime: 100},
		{id: 2, runtime: 45},
		{id: 3, tasks: 2, runtime: 10},
	];
	expect(await log({interval: 10, hosts, jobs}, 'continue')).toContain('2–10 dispatch 0 pend 3 ×9 identical');
});

test('a structural event closes the run before it is shown, though it changes nothing', async () => {
	expect((await log({...waiting, events: [{at: 45, open: 'a'}]}, 'continue')).slice(3, 6)).toEqual([
		'2–5 dispatch 0 pend 2 ×4 identical',
		'6 HOST_OPEN a',
		'6–10 dispatch 0 pend 2 ×5 identical',
	]);
});

test.each([
	['a time', ['until 45'], /^at round 5/],
	['a round breakpoint', ['break round 5', 'continue'], /^Breakpoint 1/],
	['a decision breakpoint', ['break pend 2 if round == 5', 'continue'], /^Breakpoint 1/],
])('a stop at %s closes the run first, and no round is told twice', async (_, commands, stop) => {
	const {say} = await open(waiting);
	expect(logLines(say(...commands)).slice(-2)).toEqual([
		'2–5 dispatch 0 pend 2 ×4 identical',
		expect.stringMatching(stop),
	]);
	expect(logLines(say('continue'))[0]).toBe('6–10 dispatch 0 pend 2 ×5 identical');
});

test.each(['until', 'goto'])('%s +45m, repeated, crosses a stretch in which nothing happens', async command => {
	const {say, debug} = await open({hosts, jobs: [7200, 36_000].map(runtime => ({runtime}))});
	const timeAfter = (...lines) => say(...lines) && debug.engine.now;
	const onward = `${command} +45m`;
	expect(timeAfter(onward, onward)).toBe(0);
	expect(timeAfter(onward)).toBe(7200);
	// Any other move makes it count from the clock again.
	expect(timeAfter('back', onward, onward)).toBe(0);
	expect(timeAfter(onward)).toBe(7200);
});

test('a stop before an event closes the run first', async () => {
	expect((await log(waiting, 'break event JOB_FINISH', 'continue')).slice(-2)).toEqual([
		'2–10 dispatch 0 pend 2 ×9 identical',
		expect.stringContaining('stopped before JOB_FINISH 1'),
	]);
});

test('a flush is safe before any round, and twice', async () => {
	const engine = new Engine(await load(waiting));
	const reasons = new ReasonTracker(engine);
	const closed = [];
	const rounds = new RoundLog(engine, reasons, entry => closed.push(entry));
	engine.observe(reasons);
	engine.observe(rounds);
	rounds.flush();
	expect(closed).toEqual([]);
	engine.run(5);
	rounds.flush();
	rounds.flush();
	expect(closed.filter(({kind}) => kind === 'rollup').map(({round, lastRound}) => [round, lastRound])).toEqual([
		[1, 1],
		[2, 5],
	]);
});

test('continue after the end says so, and changes nothing', async () => {
	const {say, debug} = await open(waiting);
	const jobs = say('continue', 'info jobs');
	expect(say('continue')).toBe('replay complete: there is nothing more to run');
	expect(say('continue', 'info jobs')).toBe(jobs);
	expect(debug.engine.round).toBe(12);
});

test('ids are shown as ranges, array by array', async () => {
	const jobs = [
		{id: '0-5-1791529946-0', array: '1-12', runtime: 10},
		{id: 7, array: '1-4,9', runtime: 10},
	];
	expect((await log({hosts: [{name: 'a', slots: 4}], jobs}, 'continue')).slice(0, 3)).toEqual([
		'1 JOB_PUSH 0-5-1791529946-0[1-12]',
		'1 JOB_PUSH 7[1-4,9]',
		'1 dispatch 4 pend 0-5-1791529946-0[5-12] 7[1-4,9]',
	]);
});

test("the dashboard's line counts up in place across steps", async () => {
	const {say, debug} = await open(waiting);
	for (const lastRound of [3, 4, 5]) {
		say(lastRound === 3 ? 'step 3' : 'step');
		expect(debug.timeline.logAndReasons(9).entries.at(-1)).toMatchObject({round: 2, lastRound});
	}
});
