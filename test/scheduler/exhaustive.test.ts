// Placement and backfill against a search of every placement. XCE_SIM_RUNS makes a longer search.
import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {Engine} from '../../source/engine/engine.js';
import {Outcomes} from '../../source/engine/outcomes.js';
import {
	between,
	canPlace,
	compoundText,
	isSound,
	less,
	obeys,
	parts,
	partText,
	scenarioOf,
	sharesByPart,
	smallSites,
} from '../support/exhaustive.js';
import {seeded} from '../support/fuzz.js';
import {scenarioDriver} from '../support/scenario-driver.js';

const {load} = scenarioDriver();
const search = runs => seeded(Number(process.env.XCE_SIM_RUNS ?? runs));

/** Each job's run, if it had one. */
async function runsOf(scenario) {
	const engine = new Engine(await load(scenario));
	const outcomes = new Outcomes(engine);
	engine.observe(outcomes);
	engine.run();
	return scenario.jobs.map((_, job) => outcomes.statusOf(job).attempt);
}

function siteAfter(site, counted, {placement}) {
	const byPart = sharesByPart(placement, site.hosts.length);
	return counted.reduce((left, {count, part}, index) => {
		const {shares, lead} = byPart[index];
		expect(shares.reduce((a, b) => a + b)).toBe(count);
		expect(obeys(site, part, shares)).toBe(true);
		return less(left, part, shares, lead);
	}, site);
}

function countsAllowed({span, size}, min, max) {
	const counts = Array.from({length: max - min + 1}, (_, index) => min + index);
	const whole = counts.filter(count => count % size === 0);
	return span === 'ptile' && whole.length > 0 ? whole : counts;
}

test.each([
	['needs per task, host and job', parts()],
	['a shared resource taken on each host', parts({sharedModes: ['host']})],
])('the count placed is the largest that can be placed, with %s', (_, anyPart) =>
	fc.assert(
		fc.property(smallSites, anyPart, between(1, 4), between(0, 10), async (site, part, min, extra) => {
			const job = {tasks: `${min}..${min + extra}`, request: partText(part), runtime: 1};
			const [run] = await runsOf(scenarioOf(site, [job]));
			const count = countsAllowed(part, min, min + extra).findLast(count => canPlace(site, [{count, part}]));
			expect(run?.placement.tasks, job.request).toBe(count);
			if (run) expect(isSound(siteAfter(site, [{count, part}], run))).toBe(true);
		}),
		search(400),
	),
);

const counted = (options?) => fc.record({count: between(1, 3), part: parts(options)});
const anyCompound = fc.array(counted(), {minLength: 2, maxLength: 3});
/** Its parts cannot compete for a host. */
const splitCompound = fc.tuple(counted({rack: 'x'}), counted({rack: 'y'}));

test('a compound request gets each part as asked, and overfills nothing', () =>
	fc.assert(
		fc.property(smallSites, anyCompound, async (site, compound) => {
			const [run] = await runsOf(scenarioOf(site, [{request: compoundText(compound), runtime: 1}]));
			if (run) expect(isSound(siteAfter(site, compound, run))).toBe(true);
		}),
		search(300),
	));

test('a compound request whose parts use different hosts starts whenever it can be placed', () =>
	fc.assert(
		fc.property(smallSites, splitCompound, async (site, compound) => {
			const [run] = await runsOf(scenarioOf(site, [{request: compoundText(compound), runtime: 1}]));
			expect(!!run).toBe(canPlace(site, compound));
		}),
		search(300),
	));

test('an alternative request takes the first that can be placed', () =>
	fc.assert(
		fc.property(smallSites, anyCompound, async (site, options) => {
			const request = options.map(option => compoundText([option])).join(' || ');
			const [run] = await runsOf(scenarioOf(site, [{request, runtime: 1}]));
			const first = options.find(option => canPlace(site, [option]));
			expect(run?.placement.tasks).toBe(first?.count);
			if (run) expect(isSound(siteAfter(site, [first], run))).toBe(true);
		}),
		search(300),
	));

const queuedJob = fc.record({
	gap: between(0, 3),
	runtime: between(1, 20),
	request: fc.oneof({weight: 3, arbitrary: fc.tuple(counted())}, {weight: 1, arbitrary: splitCompound}),
});

test.each(['easy', 'conservative'])(
	'under %s with exact limits, backfill never delays the first reservation',
	async policy => {
		let overtaken = 0;
		await fc.assert(
			fc.property(smallSites, fc.array(queuedJob, {minLength: 12, maxLength: 24}), async (site, queue) => {
				let submit = 0;
				const jobs = queue.map(({gap, runtime, request}) => {
					submit += gap;
					return {submit, runtime, limit: runtime, request: compoundText(request)};
				});
				const all = await runsOf(scenarioOf(site, jobs, {policy}));
				const runs = all.filter(Boolean);
				const siteAt = (time, among) =>
					among
						.filter(({start, end}) => start <= time && time < end)
						.reduce((left, run) => siteAfter(left, queue[run.job].request, run), site);
				expect(all.map(Boolean)).toEqual(queue.map(({request}) => canPlace(site, request)));
				for (const {job, start} of runs) {
					expect(isSound(siteAt(start, runs))).toBe(true);
					// From when it is first in the queue, only what has started by then may keep it waiting.
					const first = Math.max(jobs[job].submit, ...runs.filter(run => run.job < job).map(run => run.start));
					if (start < first) continue;
					const before = runs.filter(run => run.job < job || (run.job > job && run.start < first));
					const times = [first, ...before.map(run => run.end).filter(end => end > first)].sort((a, b) => a - b);
					expect(start).toBe(times.find(time => canPlace(siteAt(time, before), queue[job].request)));
					if (runs.some(run => run.job > job && run.start >= first && run.start < start)) overtaken++;
				}
			}),
			search(100),
		);
		expect(overtaken).toBeGreaterThan(20);
	},
);

test.each([
	['GPUs', 'rusage[gpu=2]'],
	['one big-memory host', 'rusage[mem=400G]'],
])('a job that waits for %s is not delayed, and idles no host that it cannot use', async (_, request) => {
	const hosts = [
		{name: 'big', slots: 4, mem: '512G', resources: {gpu: 2}},
		{name: 'small[1-2]', slots: 4, mem: '8G'},
	];
	const jobs = [
		{tasks: 1, request, runtime: 100, limit: 100},
		{tasks: 4, request: `${request} span[hosts=1]`, runtime: 10, limit: 10},
		{tasks: 8, runtime: 900, limit: 900},
		{tasks: 1, runtime: 900, limit: 900},
	];
	expect((await runsOf({policy: 'easy', hosts, jobs})).map(run => run.start)).toEqual([0, 100, 0, 110]);
});
