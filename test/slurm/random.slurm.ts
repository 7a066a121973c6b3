import {join} from 'node:path';
import {test} from 'vitest';
import {scratchFolder} from '../support/scratch.js';
import {slurmCluster} from './cluster.js';
import {randomSite} from './random-site.js';
import {record} from './record.js';

const seeds = (process.env.SEEDS ?? '1,2,3,4,5').split(',');
const recordings = process.env.RECORDINGS ?? scratchFolder().path('recordings');

for (const seed of seeds) {
	const site = randomSite(seed);
	const slurm = slurmCluster(site.files);
	test.concurrent(`random site ${seed}`, {timeout: 600_000}, async () => {
		await record(slurm, seed, site, join(recordings, `random-${seed}`));
	});
}
