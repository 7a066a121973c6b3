// With every speed-up off, the scheduler is the specification. `npm run test:speed-ups` makes this a long search.
import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {speedUpNames, timesUsed} from '../../source/scheduler/speed-ups/switches.js';
import {forEvery} from '../support/fuzz.js';
import {scenarioDriver} from '../support/scenario-driver.js';
import {scenarioText} from '../support/site-text.js';
import {everyFeature, sitesWith} from '../support/sites.js';
import {slurmSitesWith} from '../support/slurm-sites.js';
import {differenceOf, roundsOf} from '../support/verdicts.js';

const {load} = scenarioDriver();
const isLong = process.env.MODE === 'long';
const seed = Number(process.env.XCE_SIM_SEED ?? (isLong ? Date.now() % 2 ** 31 : 14));
/** Sites in all. Each kind below has so many in a hundred. */
const total = Number(process.env.XCE_SIM_RUNS ?? (isLong ? 20_000 : 400));
const MOST_WATCHED = 12;

const withAll = {without: [], name: 'all on'};
const buildsOn = {gapSearch: 'hostTimelines', resumedSearch: 'likeJobs', forecastCache: 'talliedForecast'};
const alone = speedUpNames.map(name => ({
	name,
	without: speedUpNames.filter(other => other !== name && other !== buildsOn[name]),
}));
/** How often each was used while it was the only one on. */
const usedAlone = Object.fromEntries(speedUpNames.map(name => [name, 0]));

/** The same jobs as a log, in which each started late, whether or not there was room. */
function asRecord(workload) {
	const {site, jobs} = workload;
	const recordedStart = jobs.submit.map((submit, job) => submit + ((job * 7 + jobs.runtime[job]) % 23));
	return {
		...workload,
		site: {...site, policy: 'recorded'},
		jobs: {...jobs, recordedStart, recordedTasks: jobs.minTasks},
	};
}

/** Slurm's plain scheduler takes seconds on a large site, so only the long search has the other speed-ups alone there. */
const ofSlurm = ['hostTimelines', 'gapSearch', 'lazyBackfill', 'capMargin'];

function expectSameWithEach(workload) {
	const {count} = workload.jobs;
	const watched = [...Array(count).keys()].filter(job => job % Math.ceil(count / MOST_WATCHED) === 0);
	const heard = {watched, tracks: true};
	const usedBefore = JSON.stringify(timesUsed);
	const plain = roundsOf({...workload, without: ['all']}, heard);
	const counted = roundsOf({...workload, without: ['all']}, {withHosts: false});
	expect(JSON.stringify(timesUsed), 'none is used once all are off').toBe(usedBefore);
	const isSlow = !isLong && workload.site.policy === 'site' && count >= 300;
	for (const {name, without} of [withAll, ...alone.filter(each => !isSlow || ofSlurm.includes(each.name))]) {
		const before = timesUsed[name];
		const compare = (expected, options, ...parts) =>
			expect(differenceOf(expected, roundsOf({...workload, without}, options), parts), name).toBeUndefined();
		compare(plain, heard, 'moves', 'reasons', 'verdicts');
		if (name === withAll.name) compare(plain, {}, 'moves');
		if (name === withAll.name || name === 'slotCounting') compare(counted, {withHosts: false}, 'moves');
		if (name !== withAll.name) usedAlone[name] += timesUsed[name] - before;
	}
}

const unusual = {hasUnusualRequests: true};
const large = {isLarge: true};
const deep = site => ({...site, policy: 'conservative', reservations: site.jobs.length % 3 ? undefined : 40});
const onHosts = ['arrays', 'usage', 'select', 'spans', 'events', 'queues'];
const common = ['arrays', 'usage', 'queues', 'owners', 'order', 'wholeHosts'];

test.each([
	['every feature', 41.5, sitesWith(everyFeature)],
	['every feature and unusual requests', 25, sitesWith(everyFeature, unusual)],
	['every feature, on the record', 8, sitesWith(everyFeature, unusual), asRecord],
	['many reservations for hosts', 15, sitesWith([...onHosts, 'wholeHosts', 'windows', 'owners'], unusual).map(deep)],
	['slots only', 9, sitesWith(['arrays', 'ranges', 'interval', 'owners', 'order', 'eligibility'])],
	['large sites with every feature', 0.5, sitesWith(everyFeature, {...large, ...unusual})],
	['large sites with many reservations for hosts', 0.25, sitesWith(onHosts, large).map(deep)],
	['large sites with slots only', 0.75, sitesWith(['arrays'], large)],
	["Slurm's scheduler with every feature", 10, slurmSitesWith(everyFeature)],
	["Slurm's scheduler with unusual requests", 4, slurmSitesWith(everyFeature, unusual)],
	["Slurm's scheduler with common jobs", 8, slurmSitesWith(common)],
	["Slurm's scheduler on large sites with every feature", 0.25, slurmSitesWith(everyFeature, large)],
	["Slurm's scheduler on large sites with common jobs", 0.25, slurmSitesWith(common, large)],
])(
	'%s: all off, all on and each alone give the same starts, hosts and verdicts',
	async (_, share, sites, change = workload => workload) => {
		await forEvery(
			fc.noBias(sites),
			async site => expectSameWithEach(change(await load(scenarioText(site)))),
			{seed, numRuns: Math.ceil((total * share) / 100), endOnFailure: isLong || share < 2},
			site => `with XCE_SIM_SEED=${seed}, on:\n${scenarioText(site)}`,
		);
	},
	isLong ? 36_000_000 : 300_000,
);

test('each speed-up was really used', () => {
	expect(speedUpNames.filter(name => usedAlone[name] === 0)).toEqual([]);
});

test('a speed-up that does not exist is refused', async () => {
	const workload = await load({hosts: [{name: 'a', slots: 1}], jobs: [{runtime: 1}]});
	expect(() => roundsOf({...workload, without: ['ladder']})).toThrow('no speed-up "ladder"; there are likeJobs');
});
