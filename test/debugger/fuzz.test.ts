import * as fc from 'fast-check';
import {expect, test} from 'vitest';
import {InputError} from '../../source/base/errors.js';
import {commands} from '../../source/debugger/commands/list.js';
import {damaged, fuzz} from '../support/fuzz.js';
import {drive, scenarioDriver} from '../support/scenario-driver.js';

const {load} = scenarioDriver();

const scenario = `
policy: easy
hosts: [{name: "n[1-3]", slots: 2, mem: 4G, attributes: {rack: a}}]
shared: {matlab: 2}
queues: [{name: normal}, {name: urgent, priority: 9, preempts: normal}]
priority: {weights: {age: 10, fairshare: 10}, period: 1d}
limits: [{per: user, slots: 5}]
jobs:
  - {id: 1, user: ada, tasks: 5, runtime: 100, limit: 100, launch: mpi}
  - {id: 2, user: bo, submit: 10, tasks: 4, runtime: 50, limit: 50, request: "rusage[matlab=1]"}
  - {id: 3, user: cy, submit: 20, array: 1-4%2, runtime: 30, depends: done(1)}
  - {id: 4, user: cy, submit: 40, queue: urgent, tasks: 2..4, runtime: 30}
`;

const sound = `step 2|next 3|continue|until +30s|back 1|reverse-continue|goto round 3|goto 00:00:45|break dispatch
break finish if user == ada|break job 2|watch pending > 1|watch job(2).state|delete 1|disable 1|enable 1|info jobs 2
info job 3[1]|info hosts|info host n1|info queues|info idle mem|info limits|info shares|info reservations|info launch 1
info breakpoints|why|why 2|why 4|trace 2|trace on|print job(2).wait / 1|expect running >= 1|update 2 limit=80 tasks=1
submit tasks=2 runtime=1m array=1-2 depends=done(2)|submit runtime=5 queue=urgent request="rusage[mem=1G]"|kill 3[1-2]|hold 2
release 2|close n[1-2]|open n1|fail n1|set policy=conservative|set hosts.0.slots=1|set queues.normal.priority=20|set limits.per-user.slots=1
set order=-limit|set shared.matlab=0|set interval=10|undo|diff|help step`.split(/[|\n]/);
// These touch files, or end the conversation.
const leftOut = ['save', 'source', 'quit'];
const pieces = [...'0-=.,[]()"*/^% ', '1', '2147483648', '9'.repeat(30), '1e999', 'NaN', '__proto__', 'constructor'];

test('every command is among those that are fuzzed', () => {
	const missing = commands.filter(({name}) => !sound.some(line => line.startsWith(name)));
	expect(missing.map(({name}) => name).sort()).toEqual([...leftOut].sort());
});

test('why follows a job from before it was submitted, under fair share', async () => {
	const {say} = drive(await load(scenario));
	say('submit runtime=5 queue=urgent request="rusage[mem=1G]"');
	say('submit tasks=2 runtime=1m array=1-2 depends=done(2)');
	expect(say('why') + say('step 2')).toContain('DEPENDENCY');
});

test('damaged commands, in any order, are carried out or refused', async () => {
	const workload = await load(scenario);
	const line = fc.constantFrom(...sound).chain(text => fc.oneof(fc.constant(text), damaged(text, pieces)));
	const safe = line.filter(text => !/^\s*(s[ao]|q)/.test(text));
	const check = lines => {
		const {debug, say} = drive(workload);
		const refusals = [];
		for (const text of lines) {
			debug.complete(text);
			try {
				const printed = say(text);
				if (!lines.join().includes('NaN')) expect(printed).not.toMatch(/NaN|undefined|\[object/);
			} catch (error) {
				if (!(error instanceof InputError)) throw error;
				refusals.push(error);
			}
		}
		if (refusals.length > 0) throw refusals[0];
	};
	await fuzz(fc.array(safe, {minLength: 1, maxLength: 12, size: 'max'}), check, 300);
});
