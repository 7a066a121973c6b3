import {join} from 'node:path';
import {test} from 'vitest';
import {fidelityTo} from '../support/real-run.js';
import {scratchFolder} from '../support/scratch.js';
import {slurmCluster} from './cluster.js';
import {randomSite} from './random-site.js';
import {record} from './record.js';

const seeds = (process.env.XCE_SIM_SEEDS ?? '101,104,105,203,205').split(',');
const recordings = process.env.XCE_SIM_RECORDINGS ?? scratchFolder().path('recordings');

for (const seed of seeds) {
	const site = randomSite(seed);
	const slurm = slurmCluster(site.files);
	// No two real runs of a seed are alike, so the bounds are wider than for the recordings in fixtures.
	test.concurrent(`random site ${seed} is scheduled as Slurm does`, {timeout: 600_000}, async ({expect}) => {
		const folder = join(recordings, `random-${seed}`);
		await record(slurm, seed, site, folder);
		const found = await fidelityTo(folder);
		console.log(`Seed ${seed}:`, found);
		expect.soft(found.matched).toBeGreaterThanOrEqual(0.85);
		expect.soft(found.sameHosts).toBeGreaterThanOrEqual(0.65);
		expect.soft(found.samePriority).toBeGreaterThanOrEqual(0.7);
		expect.soft(found.sameSlots).toBeGreaterThanOrEqual(0.8);
		expect.soft(Math.abs(found.waitError)).toBeLessThanOrEqual(0.3);
	});
}
