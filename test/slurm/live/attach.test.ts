import {expect, onTestFinished, test} from 'vitest';
import {pauseAfter} from '../../../source/slurm/live/pace.js';
import {xceSim} from '../../support/program.js';
import {openTerminal} from '../../support/terminal.js';
import {fakeSlurm, NO_CONTROLLER} from './fake-slurm.js';

async function attach(slurm) {
	const terminal = openTerminal(['attach', '--every', '1s'], {columns: 170, rows: 50, env: slurm.env});
	onTestFinished(terminal.close);
	await terminal.see(/● (live|Slurm slow)/);
	return terminal;
}

const polls = slurm => slurm.calls().filter(call => call.startsWith('squeue')).length;

/** Waits until a poll has begun and ended. */
async function afterAPoll(terminal, slurm) {
	const before = polls(slurm);
	await terminal.see(() => polls(slurm) >= before + 2);
}

async function leaveOutput(terminal) {
	terminal.type('\x1b');
	await terminal.see(screen => !screen.includes('Output'));
}

const clockOf = screen => /\d\d:\d\d:\d\d/.exec(screen)[0];

test('without a terminal it lists the pending jobs once, with both reasons', () => {
	const {env} = fakeSlurm('t030');
	const {stdout, status} = xceSim(['attach'], {env});
	expect(status).toBe(0);
	expect(stdout).toMatch(/^4 .* NO_RESOURCE +Resources$/m);
	expect(stdout).toMatch(/^10 .* DEPENDENCY +Dependency$/m);
	expect(stdout).toMatch(/^14 .* HELD +JobHeldUser$/m);
	expect(stdout).toMatch(/^13_\[2-5\] .* ARRAY_THROTTLE +JobArrayTaskLimit$/m);
	expect(JSON.parse(xceSim(['attach', '--json'], {env}).stdout)).toMatchObject({cluster: 'sim', running: 8});
});

test('an idle cluster opens', async () => {
	const slurm = fakeSlurm('t030');
	for (const name of ['squeue', 'sacct']) slurm.answer(name, '');
	const terminal = await attach(slurm);
	slurm.moveTo('t030');
	await terminal.see(/HELD +JobHeldUser/);
});

test('it follows the present, and asks only for what is new', async () => {
	const slurm = fakeSlurm('t030');
	const terminal = await attach(slurm);
	expect(await terminal.see(/HELD +JobHeldUser/)).not.toContain('DependencyNeverSatisfied');
	slurm.moveTo('t055');
	await terminal.see(/DEPENDENCY_NEVER +DependencyNever/);
	const starts = slurm.calls().flatMap(call => /^sacct .*--starttime=(\S+)/.exec(call)?.[1] ?? []);
	expect(Date.parse(starts[1]) - Date.parse(starts[0])).toBeGreaterThan(3_000_000);
	expect(slurm.calls().filter(call => call.endsWith('show config'))).toHaveLength(1);
	terminal.type('q');
	expect(await terminal.exited).toBe(0);
});

test('a place in the past and a selection survive a poll', async () => {
	const slurm = fakeSlurm('t030');
	const terminal = await attach(slurm);
	terminal.type(':info job 14\r');
	await terminal.see('Slurm says: JobHeldUser');
	await leaveOutput(terminal);
	terminal.type(':why 14\r');
	await terminal.see('Output');
	await leaveOutput(terminal);
	await terminal.see('Job 14');
	terminal.type('b');
	const before = await terminal.see('paused');
	slurm.moveTo('t055');
	await afterAPoll(terminal, slurm);
	expect(terminal.screen()).toContain('Job 14');
	expect(clockOf(terminal.screen())).toBe(clockOf(before));
	terminal.type('c');
	await terminal.see(/DEPENDENCY_NEVER +DependencyNever/);
});

test('a breakpoint stops at what a poll brings', async () => {
	const slurm = fakeSlurm('t030');
	const terminal = await attach(slurm);
	terminal.type(':break dispatch 10\r');
	await terminal.see('Breakpoint 1');
	slurm.moveTo('t055');
	await terminal.see(/stopped at .* for job 10/);
});

test('a change branches into the policy of the site, and undo returns to the present', async () => {
	const slurm = fakeSlurm('t030');
	const terminal = await attach(slurm);
	terminal.type(':kill 3\r');
	await terminal.see('what if: jobs run to limits');
	slurm.moveTo('t055');
	await afterAPoll(terminal, slurm);
	terminal.type(':info job 4\r');
	await terminal.see('State: RUN');
	await leaveOutput(terminal);
	terminal.type(':undo\r');
	await terminal.see(/DEPENDENCY_NEVER +DependencyNever/);
});

test('it rides out a silent controller', async () => {
	const slurm = fakeSlurm('t030');
	const terminal = await attach(slurm);
	slurm.before('squeue', NO_CONTROLLER);
	await terminal.see('Unable to contact slurm controller');
	expect(await terminal.see('▲ Slurm silent')).toMatch(/HELD +JobHeldUser/);
	slurm.moveTo('t055');
	slurm.before('squeue', '');
	expect(await terminal.see(/DEPENDENCY_NEVER +DependencyNever/)).not.toContain('Slurm silent');
});

test('the pause grows when Slurm is slow or silent, up to five minutes', () => {
	expect([0.2, 3, 6, 100].map(took => pauseAfter(30, took, 0))).toEqual([30, 30, 60, 300]);
	expect([1, 2, 3, 2000].map(failures => pauseAfter(30, 0, failures))).toEqual([30, 60, 120, 300]);
	expect(pauseAfter(600, 100, 3)).toBe(600);
});
