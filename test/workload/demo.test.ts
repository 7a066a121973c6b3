import {expect, test} from 'vitest';
import {checkSite, siteSchema} from '../../source/formats/scenario/site.js';
import {demoWorkload} from '../../source/workload/demo/demo.js';
import {loadWorkload} from '../../source/workload/load.js';
import {reasonsByRound} from '../support/reasons-by-round.js';
import {replay} from '../support/replay.js';
import {drive} from '../support/scenario-driver.js';

const HOUR = 3600;
const {summary, rows} = replay(demoWorkload());

function busyAt(time) {
	const running = rows.filter(row => row.start <= time && time < row.end);
	return running.reduce((slots, row) => slots + row.tasks, 0) / summary.slots;
}

test('the demo is the same every time', () => {
	expect(demoWorkload()).toEqual(demoWorkload());
});

test('its first round leaves a busy cluster, and jobs that wait for different reasons', () => {
	const [{reasons}] = reasonsByRound(demoWorkload(), 1);
	expect(busyAt(0)).toBeGreaterThan(0.75);
	expect(Object.values(reasons)).toEqual(expect.arrayContaining(['NO_RESOURCE', 'RESERVED']));
});

test('its first hour has a run of identical rounds', () => {
	const rounds = reasonsByRound(demoWorkload(), 120).map(round => JSON.stringify(round.reasons));
	expect(rounds.some((round, index) => round === rounds[index + 9])).toBe(true);
});

test('small jobs are backfilled past a waiting job of a higher queue', () => {
	const passes = (small, wide) => wide.submit <= small.start && small.start < wide.start;
	const inQueue = name => rows.filter(row => row.queue === name);
	expect(inQueue('bulk').some(small => inQueue('mpi').some(wide => passes(small, wide)))).toBe(true);
});

test('it is busy by day and quiet before dawn, and every job runs within two days', () => {
	expect(busyAt(4 * HOUR)).toBeGreaterThan(0.8);
	expect(busyAt(22 * HOUR)).toBeLessThan(0.5);
	expect(busyAt(32 * HOUR)).toBeGreaterThan(0.7);
	expect(summary.neverStarted).toBe(0);
	expect(summary.makespan).toBeLessThan(48 * HOUR);
});

test('its site is one that a scenario could describe', () => {
	const {site} = demoWorkload();
	expect(siteSchema.parse(site)).toEqual(site);
	checkSite(site);
});

test('its first hours show a limit, a dependency, a throttle and a window', () => {
	const rounds = reasonsByRound(demoWorkload(), 360);
	const seen = new Set(rounds.flatMap(({reasons}) => Object.values(reasons)));
	expect(rounds.at(-1).time).toBeLessThanOrEqual(3 * HOUR);
	expect([...seen]).toEqual(expect.arrayContaining(['LIMIT', 'DEPENDENCY', 'ARRAY_THROTTLE', 'HOST_UNAVAILABLE']));
});

test('its first hour has stranded GPUs and a preemption', () => {
	const {debug, say} = drive(demoWorkload());
	expect(say('step', 'info idle gpu')).toMatch(/stranded/i);
	say('break preempt', 'continue');
	expect(debug.engine.now).toBeLessThan(HOUR);
});

test.each([{format: 'sacct'}, {columns: 'JobID,Submit'}])('the demo does not stand in for a forgotten file: %o', spec =>
	expect(loadWorkload(spec)).rejects.toThrow('no file to read'),
);
