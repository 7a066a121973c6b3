import * as fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {seeded} from '../support/fuzz.js';
import {xceSim} from '../support/program.js';
import {drive, logLines, scenarioDriver} from '../support/scenario-driver.js';
import {scratchFolder} from '../support/scratch.js';
import {scenarioText} from '../support/site-text.js';
import {allFeatures, sitesWith} from '../support/sites.js';
import {slurmSitesWith} from '../support/slurm-sites.js';

const {open, load, file} = scenarioDriver();
const {write, path} = scratchFolder();

// Unchanged, the jobs start at 0, 100 and 150.
const scenario = `
policy: easy
hosts: [{name: "n[1-2]", slots: 2}]
jobs:
  - {id: 1, user: ada, tasks: 3, runtime: 100, limit: 100}
  - {id: 2, user: bo, submit: 10, tasks: 4, runtime: 50, limit: 50}
  - {id: 3, user: cy, submit: 20, runtime: 30, limit: 500}
`;

describe('a change at 20 s', () => {
	test.each([
		[['update 3 limit=80'], '0 100 20'],
		[['kill 1'], '0 20 70'],
		[['kill 2'], '0 not set 20'],
		[['hold 2'], '0 not set 20'],
		[['hold 2', 'release 2'], '0 100 20'],
		[['close n1'], '0 not set 20'],
		[['close n1', 'open n1'], '0 100 20'],
		[['fail n1'], 'not set not set 20'],
		[['set policy=first-fit'], '0 100 20'],
		[['submit tasks=4 runtime=10 limit=10 priority=9'], '0 110 160'],
		[['kill 1', 'undo'], '0 100 150'],
	])('%j', async (lines, starts) => {
		const {say} = await open(scenario);
		say('goto 20', ...lines, 'continue');
		expect([1, 2, 3].map(job => say(`print job(${job}).start`)).join(' ')).toBe(starts);
	});

	test.each([
		['update 1 tasks=2', 'declined: 1 has started, and keeps its tasks'],
		['hold 1', 'declined: 1 has started'],
		['set hosts.0.name=m1', 'declined: hosts can be added at the end or closed, but not removed or renamed'],
		['release 2', 'declined: 2 is not held'],
		['open n1', 'declined: n1 is already open'],
		['diff', 'there is no branch to compare: make a change first'],
		['undo', 'there is no branch to drop'],
	])('%s only warns', async (line, warning) => {
		const {say, debug} = await open(scenario);
		expect(say('goto 20', line)).toBe(`warning: ${warning}`);
		expect(debug.original).toBeUndefined();
	});

	test('diff says who gained and who lost, and what became of new jobs', async () => {
		const {say} = await open(scenario);
		const lines = logLines(
			say('goto 20', 'update 3 limit=80', 'submit tasks=4 runtime=10 limit=10 priority=9', 'diff'),
		);
		expect(lines).toEqual(
			expect.arrayContaining([
				'jobs started 3 4 +1 (33%)',
				'New job 4 starts at 00:01:40, after 1m 20s.',
				'1 job waits less, and 1 longer.',
				'3 cy 00:02:30 00:00:20 2m 10s sooner',
				'2 bo 00:01:40 00:01:50 10s later',
			]),
		);
	});
});

describe('a script', () => {
	const run = (...lines) => xceSim(['repl', file(scenario), '--script', write('check.xce', lines.join('\n'))]);

	test('exits 0 if every expectation holds, also in a file that it sources', () => {
		const inner = write('inner.xce', '# the end\n\ncontinue\nexpect job(3).start == 150\n');
		expect(run('step', 'hold 1', `source ${inner}`)).toMatchObject({
			status: 0,
			stdout: expect.stringContaining('ok: job(3)'),
		});
	});

	test('goes on after a failed expectation, gives its values, and exits 1', () => {
		const {status, stdout} = run('continue', 'expect job(3).wait < 1m', 'expect pending == 0');
		expect(stdout).toMatch(/FAILED: expect job\(3\).wait < 1m \(job\(3\).wait is 130;.*\nok: pending == 0/);
		expect(status).toBe(1);
	});

	test.each([
		['update 3 limt=3', /check.xce:2: .*did you mean "limit"/],
		['set polcy=easy', /check.xce:2: .*did you mean "policy"/],
		[`source ${path('check.xce')}`, /source each other/],
	])('ends at a line that is not understood, and exits 2 (%#)', (line, message) => {
		const {status, stdout, stderr} = run('', line, 'print 6 * 7');
		expect({status, stdout}).toEqual({status: 2, stdout: ''});
		expect(stderr).toMatch(message);
	});
});

const someChanges = fc.subarray(
	[
		'kill 1',
		'hold 1',
		'update 1 limit=3',
		'fail a1',
		'close b1',
		'set policy=conservative',
		'submit tasks=2 runtime=9',
	],
	{minLength: 1, maxLength: 3},
);

test('a branch is the same, begun or seen on the way forwards or after going back', {timeout: 120_000}, async () => {
	const look = ({say}) => ['info jobs', 'info hosts', 'info job 1', 'info reservations', 'diff'].map(line => say(line));
	let branches = 0;
	await fc.assert(
		fc.property(
			fc.oneof(sitesWith(allFeatures), slurmSitesWith(allFeatures)),
			fc.nat(12),
			someChanges,
			async (site, round, changes) => {
				const workload = await load(scenarioText(site));
				const [direct, roundabout] = [drive(workload), drive(workload)];
				direct.say(`goto round ${round}`, ...changes, 'step 3');
				roundabout.say('continue', `goto round ${round}`, ...changes, 'continue', 'goto round 0');
				roundabout.say(`goto round ${direct.debug.engine.round}`);
				expect(look(roundabout)).toEqual(look(direct));
				if (direct.debug.original) branches++;
			},
		),
		seeded(Number(process.env.XCE_SIM_RUNS ?? 40)),
	);
	expect(branches).toBeGreaterThan(25);
});

test('a change made after going back says that it drops the later ones', async () => {
	const {say} = await open(scenario);
	expect(say('until 20', 'hold 2', 'release 2')).not.toContain('dropped');
	expect(say('goto round 2', 'kill 1')).toContain('dropped 2 changes that came later than here, at round 2');
});
