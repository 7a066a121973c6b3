import * as fc from 'fast-check';
import {afterEach, expect, test, vi} from 'vitest';
import {seeded} from '../support/fuzz.js';
import {replay} from '../support/replay.js';
import {drive, scenarioDriver} from '../support/scenario-driver.js';
import {scenarioText} from '../support/site-text.js';
import {anySite} from '../support/slurm-sites.js';

const {load} = scenarioDriver();
afterEach(() => vi.restoreAllMocks());

function look({say, debug}) {
	const {entries, detail} = debug.timeline.logAndReasons(Infinity);
	const said = ['info jobs', 'info hosts', 'info host a1', 'info job 1', 'info launch 1', 'trace 1'].map(line =>
		say(line),
	);
	return structuredClone({place: debug.place, said, entries, detail});
}

test('fair share is as of the present after rounds that passed all at once', async () => {
	const workload = await load({
		interval: 1,
		priority: {weights: {fairshare: 1000}, fairshare: 'classic', halfLife: 0, period: 1},
		accounts: [{name: 'all', users: {ada: {shares: 1}, bo: {shares: 1, usage: 30}}}],
		hosts: [{name: 'a', slots: 2}],
		jobs: [
			{user: 'ada', account: 'all', begin: 20, runtime: 1},
			{user: 'ada', account: 'all', runtime: 15},
		],
	});
	const priorityAfter = (...commands) => {
		const {debug, say} = drive(workload);
		say(...commands);
		return debug.engine.state.scheduler.order.scoreOf(0);
	};
	expect(priorityAfter('goto round 10')).toBeLessThan(priorityAfter('goto round 3'));
	expect(priorityAfter('goto round 10')).toBe(priorityAfter(...Array(10).fill('step')));
});

test('a round looks the same whether it is reached forwards, by back or by goto', {timeout: 120_000}, async () => {
	// Checkpoints are spaced by time played, so a racing clock makes many.
	let clock = 0;
	vi.spyOn(performance, 'now').mockImplementation(() => ++clock);
	let withCheckpoints = 0;
	await fc.assert(
		fc.property(anySite, fc.array(fc.nat(), {minLength: 4, maxLength: 4}), async (site, picks) => {
			const workload = await load(scenarioText(site));
			const last = Math.min(30, replay(workload).summary.rounds);
			const stepped = drive(workload);
			const seen = [look(stepped)];
			while (seen.length <= last) {
				stepped.say('step');
				seen.push(look(stepped));
			}
			if (stepped.debug.timeline.history.latest(({round}) => round < last).round > 0) withCheckpoints++;
			const jumping = drive(workload);
			for (const round of picks.map(pick => pick % (last + 1))) {
				stepped.say(`goto round ${last}`, `back ${last - round}`);
				expect(look(stepped)).toEqual(seen[round]);
				jumping.say(`goto round ${round}`);
				expect(look(jumping)).toEqual(seen[round]);
			}
		}),
		seeded(Number(process.env.XCE_SIM_RUNS ?? 30)),
	);
	expect(withCheckpoints).toBeGreaterThan(10);
});

test('the last lines of the log and the reasons are the same when earlier rounds go unobserved', async () => {
	const tail = ({debug}, wanted, count) => {
		const {entries, detail} = debug.timeline.logAndReasons(wanted);
		return structuredClone({entries: entries.slice(-count), detail});
	};
	await fc.assert(
		fc.property(anySite, fc.array(fc.integer({min: 1, max: 12})), async (site, strides) => {
			const workload = await load(scenarioText(site));
			const [whole, skimmed] = [drive(workload), drive(workload)];
			for (const stride of strides) {
				for (const {say} of [whole, skimmed]) say(`step ${stride}`);
				const count = 1 + (stride % 3);
				expect(tail(skimmed, count, count)).toEqual(tail(whole, Infinity, count));
			}
		}),
		seeded(Number(process.env.XCE_SIM_RUNS ?? 30)),
	);
});

test('a step says the same after rounds that passed in silence, in which no reasons were kept', async () => {
	await fc.assert(
		fc.property(anySite, fc.array(fc.integer({min: 1, max: 5})), async (site, strides) => {
			const workload = await load(scenarioText(site));
			const [stepped, jumping] = [drive(workload), drive(workload)];
			for (const stride of strides) {
				stepped.say(`step ${stride}`);
				jumping.say(`goto round ${stepped.debug.engine.round}`);
				expect(jumping.say('step')).toEqual(stepped.say('step'));
			}
		}),
		seeded(Number(process.env.XCE_SIM_RUNS ?? 30)),
	);
});
