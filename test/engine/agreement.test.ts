// The engine against the naive model, on seeded random sites. A failure prints the smallest file that shows it.
// XCE_SIM_RUNS and XCE_SIM_SEED make a longer or another search.

import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, describe, expect, test} from 'vitest';
import {loadWorkload} from '../../source/workload/load.js';
import {forEvery} from '../support/fuzz.js';
import {expandJobs, naiveReplay} from '../support/naive/replay.js';
import {overfullMoments} from '../support/overfull.js';
import {reasonsByRound} from '../support/reasons-by-round.js';
import {replay} from '../support/replay.js';
import {sharesIn} from '../support/shares.js';
import {scenarioText, swfText} from '../support/site-text.js';
import {allFeatures, logSites, sitesWith} from '../support/sites.js';

const search = {seed: Number(process.env.XCE_SIM_SEED ?? 1), numRuns: Number(process.env.XCE_SIM_RUNS ?? 60)};
const folder = mkdtempSync(join(tmpdir(), 'xce-sim-'));
afterAll(() => rmSync(folder, {recursive: true}));

async function forAll(sites, toText, check) {
	const path = join(folder, 'site');
	const checkLoaded = async site => {
		writeFileSync(path, toText(site));
		check(site, await loadWorkload({path, policy: toText === swfText ? site.policy : undefined}));
	};
	await forEvery(sites, checkLoaded, search, site => `under ${site.policy}, on:\n${toText(site)}`);
}

const describeRun = (name, state, start, end, shares) =>
	`${name} ${state} ${start === undefined ? 'never started' : `${start}..${end} on ${shares.join(' ')}`}`;

const mixes = [[], ...allFeatures.map(feature => [feature]), ['usage', 'ranges', 'spans'], allFeatures];

describe.each(mixes.map(features => [features.join(', ') || 'slots only', features]))('%s', (_, features) => {
	const sites = sitesWith(features);

	test("starts, hosts, states and the number of rounds equal the model's", () =>
		forAll(sites, scenarioText, (site, workload) => {
			const {rows, summary} = replay(workload);
			const model = naiveReplay(site);
			const modelShares = job => job.placement?.map(({host, tasks}) => [host.name, tasks]);
			expect(rows.map(row => describeRun(row.job_id, row.state, row.start, row.end, sharesIn(row.hosts)))).toEqual(
				model.jobs.map(job => describeRun(job.name, job.state, job.start, job.end, modelShares(job))),
			);
			expect(rows.map(row => row.tasks)).toEqual(
				model.jobs.map(job => job.placement?.reduce((total, part) => total + part.tasks, 0)),
			);
			expect(summary.rounds).toBe(model.rounds.length);
		}));

	test("every round's main pending reasons equal the model's", () =>
		forAll(sites, scenarioText, (site, workload) => {
			expect(reasonsByRound(workload)).toEqual(naiveReplay(site).rounds);
		}));
});

test("an SWF log's start times equal the model's", () =>
	forAll(logSites, swfText, (site, workload) => {
		const starts = replay(workload).rows.map(row => [row.job_id, row.start]);
		expect(starts).toEqual(naiveReplay(site).jobs.map(job => [job.name, job.start]));
	}));

describe('capacity', () => {
	test('no host or shared resource is ever overfull', () =>
		forAll(sitesWith(allFeatures), scenarioText, (site, workload) => {
			const jobs = expandJobs(site);
			const runs = replay(workload).rows.map((row, index) => ({...row, job: jobs[index], shares: sharesIn(row.hosts)}));
			const started = runs.filter(run => run.start !== undefined);
			expect(overfullMoments(site, started)).toEqual([]);
		}));

	test('the checker notices too many tasks, too much memory and too many licences', () => {
		const site = {hosts: [{name: 'a1', slots: 3, mem: 7}], shared: {licence: 1}};
		const usage = [
			{resource: 'mem', amount: 2, per: 'task'},
			{resource: 'licence', amount: 1},
		];
		const runFrom = start => ({job: {usage}, start, end: start + 10, shares: [['a1', 2]]});
		expect(overfullMoments(site, [runFrom(0), runFrom(10)])).toEqual([]);
		expect(overfullMoments(site, [runFrom(0), runFrom(9)])).toEqual([
			'at 9, a1 has 4 of 3 slots in use',
			'at 9, a1 has 8 of 7 mem in use',
			'at 9, shared has 2 of 1 licence in use',
		]);
	});
});
