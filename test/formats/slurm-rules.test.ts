// Each folder is a short run of a real Slurm 22.05, made to show a few of its rules.
import {readdirSync, readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {expandHostList} from '../../source/base/hostlist.js';
import {loadWorkload} from '../../source/workload/load.js';
import {replay} from '../support/replay.js';
import {sharesIn} from '../support/shares.js';

const root = 'fixtures/slurm/rules';
const MOST_SECONDS_OFF = 10;

test.each(readdirSync(root))("%s: under site, each job has Slurm's nodes and nearly its start", async run => {
	const path = `${root}/${run}/sacct-x.txt`;
	const clusters = readdirSync(`${root}/${run}`)
		.map(name => `${root}/${run}/${name}`)
		.filter(other => other !== path);
	const {rows} = replay(await loadWorkload({path, clusters, settings: ['policy=site']}));
	const [header, ...real] = readFileSync(path, 'utf8')
		.trimEnd()
		.split('\n')
		.map(line => line.split('|'));
	expect(real.length).toBeGreaterThan(5);
	const lastAttempts = new Map(real.map(cells => [cells[0], cells]));
	for (const cells of lastAttempts.values()) {
		const [id, start, nodes] = ['JobID', 'Start', 'NodeList'].map(name => cells[header.indexOf(name)]);
		const ours = rows.find(row => row.job_id === id);
		expect(
			sharesIn(ours.hosts)
				.map(([name]) => name)
				.sort(),
			id,
		).toEqual(expandHostList(nodes));
		expect(Math.abs(ours.start - Date.parse(`${start}Z`) / 1000), id).toBeLessThanOrEqual(MOST_SECONDS_OFF);
	}
});
