// Stops replays at random, by snapshot and by killing the process, and goes on from what was left.
// `npm run soak` runs it long; XCE_SIM_SEED makes another search.

import {spawn} from 'node:child_process';
import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import {readFileSync, rmSync, statSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {verify} from '../../source/analysis/verify/verify.js';
import {loadWorkload} from '../../source/workload/load.js';
import {program} from '../support/program.js';
import {debugged, recordingOf, roundLines} from '../support/recording.js';
import {replay} from '../support/replay.js';
import {scratchFolder} from '../support/scratch.js';
import {namesIn} from '../support/shares.js';
import {scenarioText, swfText} from '../support/site-text.js';
import {logSites} from '../support/sites.js';
import {anySite} from '../support/slurm-sites.js';

const isLong = process.env.MODE === 'long';
const seed = Number(process.env.XCE_SIM_SEED ?? 1);
const timeout = isLong ? 1_800_000 : 120_000;
const {path, write} = scratchFolder();
const sites = anySite;
const share = fc.noBias(fc.nat(999)).map(thousandths => thousandths / 1000);
const load = (name, text) => loadWorkload({path: write(name, text)});

/** From the file's own lines: each job was pushed once, and started again only after a host had failed or it was preempted. */
function expectNoneLostOrDoubled(text, site) {
	const lines = text
		.trimEnd()
		.split('\n')
		.map(line => JSON.parse(line));
	const pushed = lines.filter(({event}) => event === 'JOB_PUSH').map(({job}) => Number.parseInt(job, 10));
	expect(pushed.toSorted((a, b) => a - b)).toEqual(site.jobs.map(({id}) => id));
	const failures = site.events.filter(({action}) => action === 'fail').map(({at}) => at);
	const lastStart = new Map();
	for (const {at, decisions = []} of lines) {
		for (const victim of decisions.flatMap(({victims = []}) => victims).flatMap(namesIn)) lastStart.delete(victim);
		for (const {job} of decisions.filter(({kind}) => kind === 'DISPATCH')) {
			const before = lastStart.get(job);
			if (before !== undefined)
				expect(
					failures.some(time => time >= before && time <= at),
					`${job} twice`,
				).toBe(true);
			lastStart.set(job, at);
		}
	}
	expect(lines.at(-1).end).toBe(true);
}

/** The site's jobs as a log that says when each started: late, at random, whether or not there was room. */
async function loadRecord(site) {
	const waits = site.jobs.map(({id, runtime}) => (id * 7 + runtime) % 23);
	return loadWorkload({path: write('site.swf', swfText(site, waits))});
}

/** The same, branched into a simulation after a few rounds. */
async function loadBranch(site) {
	const {debug} = debugged(await loadRecord(site), `step ${1 + (site.jobs.length % 5)}`, `set policy=${site.policy}`);
	return debug.engine.workload;
}

/** The same, branched into Slurm's scheduler. */
async function loadSlurmBranch(site) {
	const moves = [`step ${1 + (site.jobs.length % 5)}`, 'set policy=site SchedulerType=sched/backfill'];
	const {workload, state} = debugged(await loadRecord(site), ...moves).debug.engine;
	expect(state.site).toMatchObject({policy: 'site', scheduler: {policy: 'slurm'}});
	return workload;
}

const courses = [
	['a simulation', sites, site => load('site.yaml', scenarioText(site))],
	['a record', logSites.map(site => ({...site, events: []})), loadRecord],
	['a branch off a record', logSites.map(site => ({...site, events: []})), loadBranch],
	["a branch off a record to Slurm's scheduler", logSites.map(site => ({...site, events: []})), loadSlurmBranch],
];

test.for(courses)('going on from snapshots of %s gives the decisions of never having stopped', {timeout}, course => {
	const [, sites, loadOriginal] = course;
	const stops = fc.array(fc.tuple(share, fc.nat(3)), {minLength: 1, maxLength: 3});
	const property = fc.property(sites, stops, async (site, places) => {
		const original = await loadOriginal(site);
		const whole = replay(original);
		let workload = original;
		for (const [part, events] of places) {
			// Each has a new name, since what has been read is never written over.
			const snapshot = path(`stop-${randomUUID()}.replay`);
			const round = Math.ceil(part * whole.summary.rounds);
			const moves = [`goto round ${round}`, ...Array(events).fill('next')];
			const {debug} = debugged(workload, ...moves, `save ${snapshot}`);
			workload = await loadWorkload({path: snapshot});
			expect(debugged(workload).debug.place).toBe(debug.place);
			expect(verify(workload, true).first).toBeUndefined();
		}
		expect(replay(workload)).toEqual(whole);
		const resumed = recordingOf(workload);
		expect(roundLines(resumed)).toEqual(roundLines(recordingOf(original)));
		expectNoneLostOrDoubled(resumed, site);
		expect(verify(await load('whole.replay', resumed), true).first).toBeUndefined();
	});
	return fc.assert(property, {seed, numRuns: isLong ? 1000 : 40});
});

/** The site's jobs again and again, so that recording it takes long enough to be interrupted. */
function repeated(site, total = 6000) {
	const jobs = Array.from({length: total}, (_, index) => {
		const job = site.jobs[index % site.jobs.length];
		return {...job, id: index + 1, submit: job.submit + 30 * site.jobs.length * Math.floor(index / site.jobs.length)};
	});
	return {...site, policy: 'easy', priority: site.priority && {...site.priority, period: 300}, jobs};
}

/** Kills it once it has written this much, or at once for 0. Returns what it left, if anything. */
async function recordAndKill(input, bytes) {
	const output = path('killed.replay');
	rmSync(output, {force: true});
	const child = spawn(process.execPath, [program, 'run', input, '--record', output], {stdio: 'ignore'});
	const exited = once(child, 'exit');
	const size = () => statSync(output, {throwIfNoEntry: false})?.size ?? 0;
	while (child.exitCode === null && size() < bytes) await sleep(1);
	child.kill('SIGKILL');
	await exited;
	return size() > 0 ? readFileSync(output, 'utf8') : undefined;
}

test('a recording whose process is killed resumes to the decisions of the uninterrupted run', {timeout}, async () => {
	let interrupted = 0;
	for (const [small, part] of await fc.sample(fc.tuple(sites, share), {seed, numRuns: isLong ? 30 : 3})) {
		const site = repeated(small);
		const input = write('long.yaml', scenarioText(site));
		const whole = recordingOf(await loadWorkload({path: input}));
		const left = await recordAndKill(input, Math.ceil(part * whole.length));
		if (left === undefined) continue;
		if (left.length < whole.length) interrupted++;
		expect(whole.startsWith(left)).toBe(true);
		const workload = await load('left.replay', left);
		expect(verify(workload).first).toBeUndefined();
		const resumed = recordingOf(workload);
		expect(roundLines(resumed)).toEqual(roundLines(whole));
		expectNoneLostOrDoubled(resumed, site);
	}
	expect(interrupted).toBeGreaterThan(0);
});
