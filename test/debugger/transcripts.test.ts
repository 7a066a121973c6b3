import {describe, expect, test} from 'vitest';
import {InputError} from '../../source/base/errors.js';
import {commands} from '../../source/debugger/commands/list.js';
import {xceSim} from '../support/program.js';
import {logLines, scenarioDriver} from '../support/scenario-driver.js';

const {open, file} = scenarioDriver();
const scenario = `
hosts: [{name: "n[1-2]", slots: 2, mem: 4G}]
jobs:
  - {id: 1, user: ada, tasks: 3, runtime: 100, limit: 200}
  - {id: 2, user: bo, submit: 10, tasks: 2..4, runtime: 50}
  - {id: 3, user: bo, submit: 10, tasks: 9, runtime: 50}
`;
const after = async (...lines) => logLines((await open(scenario)).say(...lines));

describe('moving', () => {
	test.each([
		[['next'], ['1 JOB_PUSH 1']],
		[
			['step', 'next 2'],
			['2 JOB_PUSH 2', '2 JOB_PUSH 3'],
		],
		[
			['step 2', 'st'],
			['3 JOB_FINISH 1', '3 DISPATCH 2 n[1-2]:2', '3 PEND 3 NEVER_FITS'],
		],
		[['step', 'next', ''], ['2 JOB_PUSH 3']],
		[['step 3', 'back'], ['at round 2 · 00:00:10']],
		[['step 3', 'back 99'], ['before round 1 · 00:00:00']],
		[['back'], ['already at the beginning']],
		[['step', 'next', 'back'], ['at round 1 · 00:00:00']],
		[
			['step 2', 'until 2m'],
			['3 dispatch 1 pend 3', 'at round 3 · 00:01:40'],
		],
		[['goto round 3'], ['at round 3 · 00:01:40']],
		[['continue', 'goto 99'], ['at round 2 · 00:00:10']],
		[['goto round 99'], ['replay complete at round 4 · 00:02:30']],
	])('%j', async (lines, printed) => {
		expect(await after(...lines)).toEqual(printed);
	});

	test('the end names the jobs that never started', async () => {
		expect((await after('continue')).at(-1)).toMatch(/^never started: .*NEVER_FITS/);
	});
});

describe('looking', () => {
	test('info jobs lists the pending with their reasons, then the running with their hosts', async () => {
		expect((await after('step 2', 'info jobs')).slice(1)).toEqual([
			expect.stringMatching(/^2 PEND bo normal 2\.\.4 .* NO_RESOURCE$/),
			expect.stringMatching(/^3 PEND bo normal 9 .* NEVER_FITS$/),
			expect.stringMatching(/^1 RUN ada normal 3 .* n1:2 n2:1$/),
			'2 pending, 1 running, 0 ended, 0 to come',
		]);
	});

	test.each([
		['info job 2', ['State: PEND', 'Tasks: min = 2, max = 4', 'Limit: none', 'Reason: NO_RESOURCE']],
		['info hosts', ['n1 1 open 2/2 0/4G', 'n2 1 open 1/2 0/4G', 'all 2 3/4 0/8G']],
		['info host n2', ['slots: 1 of 2 in use', 'Jobs: 1']],
		['info queues', ['normal 0 2 1 3 all']],
		['trace 2', ['task count 2 (minimum)', 'outcome: PEND NO_RESOURCE']],
		['trace 1', ['job 1 was not pending in round 2', 'outcome: DISPATCH n1:2 n2:1']],
		['trace 2 round 3', ['round 3 has not been held yet: step first']],
	])('%s', async (line, printed) => {
		expect(await after('step 2', line)).toEqual(expect.arrayContaining(printed));
	});

	test('a past round has the trace that it had, without tracing having been on', async () => {
		expect(await after('continue', 'trace 2 round 2')).toEqual(await after('step 2', 'trace 2'));
	});

	test('a summary leaves out the hosts', async () => {
		expect((await after('step 2', 'trace 2')).join()).toContain('rejected');
		expect((await after('step 2', 'trace 2 summary')).join()).not.toContain('rejected');
	});

	test('trace on follows jobs, even before they are submitted, until trace off', async () => {
		const traced = async (...lines) => (await after(...lines, 'step 2')).join().match(/(?<=\[trace\] job )\d/g);
		expect(await traced('trace on 2')).toEqual(['2']);
		expect(await traced('trace on all')).toEqual(['1', '2', '3']);
		expect(await traced('trace on all', 'trace off')).toBeNull();
	});

	test('help lists every command, and explains one', async () => {
		const help = (await after('help')).join('\n');
		for (const {name} of commands) expect(help).toContain(name);
		expect((await after('help info launch'))[0]).toBe('info launch JOB');
	});

	test.each([
		['unt', ['until']],
		['info la', ['info launch']],
		['info host n', ['info host n1', 'info host n2']],
		['info job ', ['info job 2', 'info job 3', 'info job 1']],
		['nonsense ', []],
	])('%j is completed', async (line, completions) => {
		const {say, debug} = await open(scenario);
		say('step 2');
		expect(debug.complete(line)).toEqual(completions);
	});
});

test.each([
	['stpe', /not a command.*step/],
	['info', /expected a kind of info/],
	['info jo', /could be jobs or job/],
	['step two', /expected a number of rounds, not "two"/],
	['until soon', /expected a time/],
	['until 5', /has passed/],
	['info job 9', /no job "9"; the nearest is 3/],
	['info launch', /expected a job/],
	['info host n3', /no host "n3"/],
	['continue now', /expected nothing more/],
])('%j is refused, and moves nothing', async (line, message) => {
	const {say, debug} = await open(scenario);
	say('step 2');
	expect(() => say(line)).toThrow(InputError);
	expect(() => say(line)).toThrow(message);
	expect(debug.engine.round).toBe(2);
});

describe('repl', () => {
	const repl = input => xceSim(['repl', file(scenario)], {input});

	test('prints what the debugger says, and reads nothing after quit', async () => {
		const {say} = await open(scenario);
		expect(repl('step\ninfo launch 1\nquit\nstep\n')).toEqual({
			status: 0,
			stdout: `${say('step')}\n${say('info launch 1')}\n`,
			stderr: '',
		});
	});

	test('exits 2 at a line that it does not understand, and names it', () => {
		expect(repl('step\nstpe\nstep\n')).toMatchObject({status: 2, stderr: expect.stringMatching(/stdin\D+2.*stpe/)});
	});
});
