import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {Bins} from '../../source/analysis/findings/bins.js';
import {findingsOf} from '../../source/analysis/findings/findings.js';
import {finish} from '../../source/base/work.js';
import {explainWait, timeByReason} from '../../source/explain/why/wait.js';
import {loadWorkload} from '../../source/workload/load.js';
import {seeded} from '../support/fuzz.js';
import {scratchFolder} from '../support/scratch.js';
import {scenarioText} from '../support/site-text.js';
import {logSites} from '../support/sites.js';
import {anySite} from '../support/slurm-sites.js';

const {write} = scratchFolder();
const sum = values => values.reduce((total, value) => total + value, 0);
const integral = ({from, to, width}, means) =>
	sum(means.map((mean, bin) => mean * Math.min(width, to - from - bin * width)));

test.each([
	['every feature', anySite],
	['plain jobs', logSites],
])('with %s, the causes add up to all the waiting, and are those that why gives', (_, sites) =>
	fc.assert(
		fc.property(sites.map(scenarioText), async text => {
			const workload = await loadWorkload({path: write('input', text)});
			const {summary, waiting, groups, longest, overTime, spells} = findingsOf(workload);
			expect(waiting.seconds).toBeCloseTo(summary.meanWait * summary.started);
			expect(sum(groups.user.map(({seconds}) => seconds))).toBe(waiting.seconds);
			expect(integral(overTime, overTime.usedSlots)).toBeCloseTo(
				summary.utilization * summary.slots * summary.makespan,
			);
			const pending = spells.filter(({state}) => state !== 'RUNNING' && state !== 'REQUEUED');
			expect(sum(overTime.pending.map(([, means]) => integral(overTime, means)))).toBeCloseTo(
				sum(pending.map(({from, to}) => to - from)),
			);
			for (const {job, byCause, explanation} of longest) {
				const wait = finish(explainWait(workload, job));
				expect(Object.fromEntries(byCause)).toEqual(Object.fromEntries(timeByReason(wait.stretches)));
				if (wait.reason === byCause[0][0]) expect(explanation?.sentence).toBe(wait.sentence);
			}
		}),
		seeded(Number(process.env.XCE_SIM_RUNS ?? 20)),
	),
);

test('bins keep their integrals as they widen', () => {
	const bins = new Bins(1, 100, Infinity, 10);
	bins.add(0, 0, 110, 2);
	bins.add(0, 5000, 9000, 3);
	const means = bins.means(0, 9000);
	expect(means.length).toBeLessThanOrEqual(400);
	expect(integral({from: 100, to: 9000, width: bins.width}, means)).toBeCloseTo(12_020);
});
