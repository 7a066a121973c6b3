// An unobserved round may go on from the last one's walk, or count slots and choose no hosts. A watched one does neither.
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {Engine} from '../../source/engine/engine.js';
import {seeded} from '../support/fuzz.js';
import {scenarioDriver} from '../support/scenario-driver.js';
import {scenarioText} from '../support/site-text.js';
import {sitesWith} from '../support/sites.js';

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
