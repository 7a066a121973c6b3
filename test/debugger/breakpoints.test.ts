import * as fc from 'fast-check';
import {afterEach, describe, expect, test, vi} from 'vitest';
import {seeded} from '../support/fuzz.js';
import {drive, scenarioDriver} from '../support/scenario-driver.js';
import {scenarioText} from '../support/site-text.js';
import {allFeatures, sitesWith} from '../support/sites.js';

const {open, load} = scenarioDriver();
afterEach(() => vi.restoreAllMocks());

// Job 2 reserves at 10 and starts at 100; job 3 would delay it, and starts at 150.
const scenario = `
policy: easy
hosts: [{name: "n[1-2]", slots: 2}]
jobs:
  - {id: 1, user: ada, tasks: 3, runtime: 100, limit: 100}
  - {id: 2, user: bo, submit: 10, tasks: 4, runtime: 50, limit: 50}
  - {id: 3, user: cy, submit: 20, runtime: 30, limit: 500}
`;
const stopIn = text => /^Breakpoint \d+ \(.*\): stopped (.*)$/m.exec(text)?.[1];

function stopsOf({say}, command) {
	const stops = [];
	for (let stop = stopIn(say(command)); stop; stop = stopIn(say(command))) stops.push(stop);
	return stops;
}

describe('stops', () => {
	test.each([
		['break event finish if user != ada', ['before JOB_FINISH 2 at 00:02:30', 'before JOB_FINISH 3 at 00:03:00']],
		['break event JOB_PUSH if time > 10', ['before JOB_PUSH 3 at 00:00:20']],
		['break event if job(3).reason == RESERVED', ['before JOB_FINISH 1 at 00:01:40']],
		['break round 2', ['at round 2 · 00:00:10']],
		['break if pending == 2', ['at round 3 · 00:00:20']],
		['break dispatch 3', ['at round 5 · 00:02:30, for job 3']],
		['break dispatch if wait > 1m && user == bo', ['at round 4 · 00:01:40, for job 2']],
		['break pend 3', ['at round 3 · 00:00:20, for job 3', 'at round 4 · 00:01:40, for job 3']],
		['break pend if reason == RESERVED', ['at round 3 · 00:00:20, for job 3']],
		['watch pending > 0', ['at round 2 · 00:00:10']],
		['watch wait > 100', ['at round 5 · 00:02:30, for job 3']],
		['watch job(1).state', ['at round 1 · 00:00:00, was not set, is RUN', 'at round 4 · 00:01:40, was RUN, is DONE']],
	])('%s, forwards and backwards', async (line, stops) => {
		const driver = await open(scenario);
		driver.say(line);
		expect(stopsOf(driver, 'continue')).toEqual(stops);
		expect(stopsOf(driver, 'reverse-continue')).toEqual(stops.toReversed());
		expect(driver.debug.engine.round).toBe(0);
	});

	test('a stop selects its job', async () => {
		expect((await open(scenario)).say('break dispatch 2', 'continue', 'print user')).toBe('bo');
	});

	test('a watch sees a change made by an event that was stepped over', async () => {
		const {say} = await open(scenario);
		expect(stopIn(say('step', 'next', 'watch pending', 'continue'))).toBe('at round 2 · 00:00:10, was 0, is 1');
	});

	test('breakpoints are listed, disabled, enabled and deleted', async () => {
		const {say} = await open(scenario);
		say('break round 1', 'break round 2', 'break round 3', 'break round 4', 'disable 1 2', 'enable 2', 'delete 3');
		expect([say('continue'), say('continue')].map(stopIn)).toEqual(['at round 2 · 00:00:10', 'at round 4 · 00:01:40']);
		expect(say('info breakpoints').split('\n')).toEqual([
			'N  STATE     HITS  WHAT',
			'1  disabled  0     break round 1',
			'2  enabled   1     break round 2',
			'4  enabled   1     break round 4',
		]);
		expect(say('delete', 'info breakpoints')).toBe('no breakpoints');
	});

	test.each([
		['brak round', 'did you mean "break"'],
		['break dispach', 'did you mean "dispatch"'],
		['break dispatch 33', 'no job "33"'],
		['break pend if wiat > 1', 'did you mean "wait"'],
		['break pend if reason == RESERVD', 'did you mean "RESERVED"'],
		['watch job(1).state == RUNN', 'did you mean "RUN"'],
		['watch job(1).strat', 'did you mean "start"'],
		['break round if wait > 1', 'a round has no job'],
		['delete 7', 'no breakpoint 7'],
	])('%s is refused', async (line, message) => {
		const {say} = await open(scenario);
		expect(() => say(line)).toThrow(message);
	});
});

const someBreakpoints = fc.subarray(
	[
		'break event finish if tasks > 1',
		'break event push',
		'break event if job(1).reason == NO_RESOURCE',
		'break round 3',
		'break dispatch if wait > 2',
		'break pend if reason == RESERVED',
		'watch pending',
		'watch wait > 5',
		'watch job(1).state',
	],
	{minLength: 1, maxLength: 3},
);

test('breakpoints change no decision, and going backwards finds the same places', {timeout: 120_000}, async () => {
	// Checkpoints are spaced by time played, so a racing clock makes many.
	let clock = 0;
	vi.spyOn(performance, 'now').mockImplementation(() => ++clock);
	let stopCount = 0;
	const placesOf = ({say, debug: {engine}}, command) => {
		const places = new Set();
		while (stopIn(say(command))) places.add(`${engine.round}+${engine.events}`);
		return [...places];
	};
	const runsOf = ({debug: {engine, timeline}}) =>
		Array.from({length: engine.state.jobs.count}, (_, job) => {
			const {attempt, ...status} = timeline.outcomes.statusOf(job);
			return {...status, start: attempt?.start, ranges: Array.from(attempt?.placement.ranges ?? [])};
		});
	await fc.assert(
		fc.property(sitesWith(allFeatures), someBreakpoints, async (site, lines) => {
			const workload = await load(scenarioText(site));
			const [plain, stopped] = [drive(workload), drive(workload)];
			plain.say('continue');
			stopped.say(...lines);
			const forwards = placesOf(stopped, 'continue');
			expect(runsOf(stopped)).toEqual(runsOf(plain));
			const earlier = forwards.filter(place => place !== `${plain.debug.engine.round}+0`);
			expect(placesOf(stopped, 'reverse-continue')).toEqual(earlier.toReversed());
			stopCount += earlier.length;
		}),
		seeded(Number(process.env.XCE_SIM_RUNS ?? 40)),
	);
	expect(stopCount).toBeGreaterThan(200);
});

test('every breakpoint that stops in one place is reported', async () => {
	const {say} = await open(scenario);
	say('break round 4', 'break dispatch 2', 'watch job(2).state == RUN');
	expect(say('continue').match(/^Breakpoint.*/gm)).toEqual([
		'Breakpoint 1 (break round 4): stopped at round 4 · 00:01:40',
		'Breakpoint 2 (break dispatch 2): here too, for job 2',
		'Breakpoint 3 (watch job(2).state == RUN): here too',
	]);
});

test('goto takes a share of the replay, from either side', async () => {
	const {say} = await open(scenario);
	const rounds = ['50%', '100%', '50%', '+10%', '-1%', '0%'].map(share => /round \d/.exec(say(`goto ${share}`))[0]);
	expect(rounds).toEqual(['round 3', 'round 6', 'round 3', 'round 4', 'round 3', 'round 1']);
	expect(() => say('goto 140%')).toThrow('from 0% to 100%');
});
