// An unobserved round may go on from the last one's walk, or count slots and choose no hosts. A watched one does neither.
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {Engine} from '../../source/engine/engine.js';
import {seeded} from '../support/fuzz.js';
import {scenarioDriver} from '../support/scenario-driver.js';
import {scenarioText} from '../support/site-text.js';
import {everyFeature, sitesWith} from '../support/sites.js';

const {load} = scenarioDriver();

/** One or two jobs arrive between one end and the next, which is when a walk can go on. */
const trickling = site => ({
	...site,
	policy: site.policy === 'first-fit' ? site.policy : 'easy',
	jobs: site.jobs.map((job, index) => ({
		...job,
		submit: index,
		runtime: 3 * job.runtime,
		limit: job.limit && 3 * job.limit,
	})),
});

function startsOf(engine, describe, observer = {}) {
	const starts = [];
	engine.observe({...observer, round: runs => starts.push(...runs.map(describe))});
	engine.run();
	return starts;
}

function roundsOf(workload, observer) {
	const engine = new Engine(workload);
	return startsOf(engine, ({job, ranges}) => `${job} in round ${engine.round} on ${ranges}`, observer);
}

test.each([
	[['arrays', 'ranges']],
	[['usage', 'select', 'spans']],
	[['usage', 'wholeHosts']],
	[['queues']],
	[['events', 'interval']],
	[['owners', 'limits']],
	[['arrays', 'eligibility']],
	[['owners', 'windows']],
])('with %j, short cuts change no start', features =>
	fc.assert(
		fc.asyncProperty(sitesWith(features).map(trickling), async site => {
			const workload = await load(scenarioText(site));
			const withHosts = ({job, start, ranges}) => `${job} at ${start} on ${ranges}`;
			const withCount = ({job, start, tasks}) => `${job} at ${start} with ${tasks}`;
			const watched = describe => startsOf(new Engine(workload), describe, {afterWalk() {}});
			expect(startsOf(new Engine(workload), withHosts)).toEqual(watched(withHosts));
			expect(startsOf(new Engine(workload, false), withCount)).toEqual(watched(withCount));
		}),
		seeded(Number(process.env.XCE_SIM_RUNS ?? 150)),
	),
);

test.each([
	['any policy', {}],
	['guarantee', {policy: 'conservative', reservations: undefined, guarantee: true}],
])('with every feature, under %s, watching changes no round', (_, policy) =>
	fc.assert(
		fc.asyncProperty(sitesWith(everyFeature), async site => {
			const workload = await load(scenarioText({...site, ...policy}));
			const unwatched = roundsOf(workload);
			expect(roundsOf(workload, {afterWalk() {}})).toEqual(unwatched);
			expect(roundsOf(workload, {afterWalk() {}, wantsReservation: () => true})).toEqual(unwatched);
		}),
		seeded(Number(process.env.XCE_SIM_RUNS ?? 100)),
	),
);

test('a standing promise ahead stops the walk after a preemption, whether or not it is watched', async () => {
	const workload = await load({
		policy: 'conservative',
		guarantee: true,
		hosts: [{name: 'a', slots: 4}],
		queues: [{name: 'high', priority: 2, preempts: 'low'}, {name: 'middle', priority: 1}, {name: 'low'}],
		jobs: [
			{queue: 'middle', runtime: 50, limit: 50},
			{queue: 'low', tasks: 3, runtime: 50, limit: 50},
			{queue: 'high', priority: 1, submit: 1, tasks: 4, runtime: 10, limit: 10},
			{queue: 'high', submit: 5, array: '1-2', runtime: 10, limit: 10},
		],
	});
	expect(roundsOf(workload)).toEqual(roundsOf(workload, {afterWalk() {}}));
});
