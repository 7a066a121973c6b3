import * as fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {jobRows} from '../../source/analysis/job-rows.js';
import {expandHostList} from '../../source/base/hostlist.js';
import {Viewer} from '../../source/debugger/views/viewer.js';
import {Engine, Next} from '../../source/engine/engine.js';
import {Outcomes} from '../../source/engine/outcomes.js';
import {inspectTurn} from '../../source/explain/turn.js';
import {jobName} from '../../source/model/job-ids.js';
import {seeded} from '../support/fuzz.js';
import {reasonsByRound} from '../support/reasons-by-round.js';
import {replay} from '../support/replay.js';
import {scenarioDriver} from '../support/scenario-driver.js';
import {scenarioText} from '../support/site-text.js';
import {allFeatures, sitesWith} from '../support/sites.js';

const {load, open} = scenarioDriver();

test(
	'tracing changes no decision, a trace ends as the round does, and host reasons add up to the cluster',
	{timeout: 120_000},
	() =>
		fc.assert(
			fc.property(sitesWith(allFeatures), async site => {
				const workload = await load(scenarioText(site));
				const untraced = reasonsByRound(workload);
				const engine = new Engine(workload);
				const outcomes = new Outcomes(engine);
				engine.observe(outcomes);
				for (let next = engine.peek(); next !== Next.End; next = engine.peek()) {
					const turns = next === Next.Round ? Array.from(workload.jobs.id, (_, job) => inspectTurn(engine, job)) : [];
					engine.perform(next);
					for (const [job, turn] of turns.entries()) {
						if (!turn) continue;
						const reason = untraced[engine.round - 1].reasons[jobName(workload.jobs, job)];
						expect(turn.trace.join('\n')).toContain(`outcome: ${reason ? `PEND  ${reason}` : 'DISPATCH'}`);
						expect(turn.placement?.ranges).toEqual(engine.state.runOf(job)?.placement.ranges);
						if (!reason) continue;
						const {hosts} = turn.diagnosis.reason;
						expect(hosts.flatMap(({host}) => expandHostList(host)).sort()).toEqual(site.hosts.map(({name}) => name));
						expect(hosts.reduce((total, {count}) => total + count, 0)).toBe(site.hosts.length);
						expect(turn.sentence).toMatch(/^[A-Z](?!.*(undefined|NaN|Infinity| -\d)).*[.?]$/);
					}
				}
				expect([...jobRows(engine, outcomes)]).toEqual(replay(workload).rows);
			}),
			seeded(Number(process.env.XCE_SIM_RUNS ?? 40)),
		),
);

test('an engine that only counts slots refuses to explain, rather than find every host idle', async () => {
	const workload = await load('hosts: [{name: a, slots: 2}]\njobs: [{tasks: 2, runtime: 9}, {tasks: 2, runtime: 9}]');
	const explain = needsHosts => {
		const engine = new Engine(workload, needsHosts);
		while (engine.peek() !== Next.Round) engine.perform(engine.peek());
		return inspectTurn(engine, 1).sentence;
	};
	expect(explain(true)).toContain('none is free');
	expect(() => explain(false)).toThrow('needs an engine that chooses hosts');
});

test('on 10,000 unlike hosts, a trace and a reason stay short, and count what they leave out', async () => {
	const hosts = Array.from({length: 500}, (_, group) => ({name: `r${group}n[1-20]`, slots: 2, mem: 1000 + group}));
	const {say, debug} = await open({
		hosts,
		jobs: [
			{id: 1, tasks: '9000..20000', request: 'rusage[mem=1400]', runtime: 1},
			{id: 2, request: 'rusage[mem=2G]', runtime: 1},
		],
	});
	const trace = say('step', 'trace 1');
	expect(trace.split('\n').length).toBeLessThan(40);
	expect(trace.length).toBeLessThan(4000);
	expect(trace).toMatch(/\+9,920 more[\s\S]*8,997 more plans failed[\s\S]*in all: resource mem/);
	expect(say('trace 2')).toMatch(/\n +9,920 more rejected\n/);
	expect(say('info job 1').length).toBeLessThan(500);
	expect(debug.timeline.turnOf(0).diagnosis.reason.hosts).toMatchObject([
		{reason: 'NO_RESOURCE', count: 8000},
		{reason: 'USABLE', count: 2000},
	]);
});

describe('a pending job says what it lacks', () => {
	const withJob = (tasks, request) => ({
		policy: 'easy',
		hosts: [
			{name: 'n[1-3]', slots: 4, mem: '8G', attributes: {rack: 'a'}},
			{name: 'g[1-2]', slots: 4, mem: '32G', resources: {gpu: 2}, attributes: {rack: 'b'}},
		],
		shared: {matlab: 3},
		events: [{at: 0, close: 'n3'}],
		jobs: [
			{id: 1, tasks: 12, request: 'rusage[mem=4G:matlab=2] span[ptile=3]', runtime: 60, limit: 60},
			{id: 2, tasks, request, runtime: 1},
		],
	});

	test.each([
		[1, 'rusage[matlab=2]', 'Needs 2 matlab; 1 is free. Starts by 00:01, when job 1 ends.'],
		[1, 'rusage[mem=29G]', 'Needs 29G of memory on one host; the best host has 28G free.'],
		[2, 'rusage[mem=20G/task:gpu=1] span[hosts=1]', 'Needs 40G of memory on one host; the largest host has 32G.'],
		[5, 'rusage[gpu=1/task]', 'Needs room for 5 tasks, with 1 GPU for each task; only 4 fit on the empty cluster.'],
		[13, 'same[rack]', 'Needs 13 slots; the cluster has 20, but not on hosts that its same[] lets it mix.'],
		[18, 'span[block=3]', 'Needs 18 slots; the cluster has 20, but not in the shape that its span[] asks for.'],
		[5, 'span[block=2]', 'Its span[] allows none of its task counts.'],
		[6, 'span[hosts=6]', 'Needs 6 hosts with 1 slot each; only 5 have that.'],
		[1, 'select[mem>1T]', 'Needs a host that passes its select[]; its queue has none.'],
		[1, 'rusage[gpus=1]', 'No host has "gpus"; did you mean "gpu"?'],
		[1, '8*{select[rack==b]} + 1*{rusage[gpu=1]}', 'each part fits alone, but not all at once.'],
		[1, '1*{select[rack==a]} + 4*{rusage[gpu=1]}', 'Part 2 needs '],
		[1, '{rusage[mem=64G]} || {rusage[matlab=3]}', 'No alternative fits. Alternative 2 needs 3 matlab; 1 is free.'],
		[20, 'span[pack]', 'It cannot start while n3 is out of service.'],
		[3, 'span[hosts=1]', 'It would fit now if n3 were back in service.'],
	])('%i tasks with %s', async (tasks, request, sentence) => {
		const {say} = await open(withJob(tasks, request));
		expect(say('step', 'info job 2')).toContain(sentence);
	});

	test.each([
		[4, 'span[ptile=1] rusage[matlab=1/host]', 'shared matlab is enough for 1 host'],
		[3, 'rusage[mem=40G/job]', 'the first host must also have 40G of memory'],
		[3, 'same[rack]', 'same[] keeps a plan within one of 2 groups of hosts'],
		[5, 'span[block=2]', 'not tried: span[] allows none of its task counts'],
	])('a trace of %i tasks with %s tells the rule that no single host shows', async (tasks, request, line) => {
		const {say} = await open(withJob(tasks, request));
		expect(say('step', 'trace 2')).toContain(line);
	});

	test.each([
		[9, 'span[pack]', 'NO_RESOURCE slots'],
		[1, 'rusage[mem=29G]', 'NO_RESOURCE mem'],
		[1, 'rusage[matlab=2]', 'NO_RESOURCE matlab'],
	])('the pending list names the short resource of %i tasks with %s', async (tasks, request, reason) => {
		const {say, debug} = await open(withJob(tasks, request));
		say('step');
		const viewer = new Viewer(debug);
		viewer.show({pending: 3, rounds: 3});
		expect(viewer.views('paused').pending.table.rows).toMatchObject([{job: '2', reason}]);
	});
});
