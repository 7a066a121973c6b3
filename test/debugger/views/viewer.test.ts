import {expect, onTestFinished, test, vi} from 'vitest';
import {finish} from '../../../source/base/work.js';
import {Debugger} from '../../../source/debugger/debugger.js';
import {Viewer} from '../../../source/debugger/views/viewer.js';
import {JobBuilder} from '../../../source/model/job-builder.js';
import {demoWorkload} from '../../../source/workload/demo/demo.js';

function open(line) {
	const debug = new Debugger(demoWorkload(), {showsLog: false, print() {}});
	const viewer = new Viewer(debug);
	viewer.show({pending: 3, rounds: 6});
	const run = command => {
		finish(debug.execute(command));
		viewer.invalidate();
		return structuredClone(viewer.views('playing'));
	};
	run(line);
	// A queue longer than the pane comes grouped.
	while (viewer.list.view().table.by) viewer.list.arrange('group');
	return {viewer, run, views: structuredClone(viewer.views('playing'))};
}

test('only the rows in view are sent, and they follow the selection', () => {
	const {viewer, views} = open('until 3h');
	expect(views.pending).toMatchObject({first: 0, selected: 0, table: {rows: {length: 3}}});
	viewer.move('pending', Infinity);
	const {pending, job} = viewer.views('playing');
	expect(pending).toMatchObject({first: pending.total - 3, selected: pending.total - 1});
	expect(job.id.split('[')[0]).toBe(pending.table.rows[2].job.split('[')[0]);
});

test('a selection that was moved stays with its job, to its end and back', () => {
	const {viewer, run} = open('until 3h');
	viewer.move('pending', 2);
	const {id} = viewer.views('playing').job;
	expect(run('continue')).toMatchObject({job: {id, state: expect.not.stringMatching('PEND')}, pending: {selected: -1}});
	expect(run('goto 3h')).toMatchObject({job: {id, state: 'PEND'}, pending: {selected: 2}});
});

test('a scrolled log stands still until it is sent to the end', () => {
	const {viewer, run, views} = open('until 3h');
	// The selection climbs the six rows in view before the log moves.
	viewer.move('rounds', -7);
	const {rounds} = viewer.views('playing');
	expect(rounds.rows.slice(2)).toEqual(views.rounds.rows.slice(0, 4));
	expect(run('until 4h').rounds).toEqual(rounds);
	viewer.move('rounds', Infinity);
	expect(viewer.views('playing').rounds).toEqual(open('until 4h').views.rounds);
});

test('a scrolled log is read further back as the selection climbs, even while the replay goes on', () => {
	const {viewer, run} = open('continue');
	run('goto 9h');
	viewer.move('rounds', -1);
	const look = () => viewer.views('playing').rounds;
	const selected = ({rows, scrolled}) => rows[scrolled.selected - scrolled.first];
	const before = structuredClone(look());
	run('until 10h');
	while (viewer.workInBackground(true) !== 'idle');
	expect(look().scrolled.total).toBeGreaterThan(before.scrolled.total);
	expect(look().rows).toEqual(before.rows);
	expect(selected(look())).toEqual(selected(before));
	expect(look().rows[0].round).toBeGreaterThan(1);
	do viewer.move('rounds', -Infinity);
	while (viewer.workInBackground(true) !== 'idle');
	const whole = new Debugger(demoWorkload(), {showsLog: false, print() {}});
	finish(whole.execute('goto 9h'));
	expect(look().scrolled.total).toBe(whole.timeline.logAndReasons(5000).entries.length);
	expect(look().rows[0].round).toBe(1);
});

test('the hosts add up to the total', () => {
	const {hosts} = open('until 3h').views;
	expect(hosts.totals[0].used).toBeGreaterThan(0);
	expect(hosts.used.reduce((a, b) => a + b)).toBe(hosts.totals[0].used);
});

test('while the replay runs, keys act on the last look, and a pause shows the present', () => {
	const debug = new Debugger(demoWorkload(), {showsLog: false, print() {}});
	const viewer = new Viewer(debug);
	viewer.show({pending: 3, rounds: 6});
	// A look seems to take long, and then no time passes.
	let clock = 0;
	const now = vi.spyOn(performance, 'now').mockImplementation(() => ++clock);
	onTestFinished(() => now.mockRestore());
	finish(debug.execute('until 3h'));
	viewer.views('busy');
	now.mockReturnValue(clock);
	finish(debug.execute('until 6h'));
	viewer.invalidate(true);
	const regroupedAt = (time, mode) => {
		const fresh = new Debugger(demoWorkload(), {showsLog: false, print() {}});
		const other = new Viewer(fresh);
		other.show({pending: 3, rounds: 6});
		finish(fresh.execute(`until ${time}`));
		other.list.arrange('group');
		const {pending, job, rounds} = other.views(mode);
		return {pending, job, rounds};
	};
	viewer.list.arrange('group');
	expect(viewer.views('busy')).toMatchObject(regroupedAt('3h', 'busy'));
	expect(viewer.views('paused').rounds).toEqual(regroupedAt('6h', 'paused').rounds);
});

/** No two of its jobs are alike. */
function longQueue(count) {
	const builder = new JobBuilder();
	const profile = builder.profile({user: 'ada', queue: 'normal'});
	for (let id = 1; id <= count; id++) builder.add(id, profile, 0, 600 + id, 5000 + id, 64, 64);
	const demo = demoWorkload();
	const {placement, hosts, shared, queues} = demo.site;
	return {...demo, site: {policy: 'easy', placement, hosts, shared, queues}, changes: [], jobs: builder.finish()};
}

test('with a long queue, a running replay is shown just before a round, and the last look stays until the next is ready', () => {
	const workload = longQueue(4000);
	const debug = new Debugger(workload, {showsLog: false, print() {}});
	const viewer = new Viewer(debug);
	let clock = 0;
	const now = vi.spyOn(performance, 'now').mockImplementation(() => ++clock);
	onTestFinished(() => now.mockRestore());
	const lookLater = () => {
		clock += 1e6;
		viewer.invalidate(true);
		return viewer.views('busy');
	};
	finish(debug.execute('step 5'));
	const first = lookLater();
	finish(debug.execute('step 1000'));
	const looks = [lookLater(), lookLater(), lookLater()];
	for (const {pending, job} of looks.slice(0, 2)) expect([pending, job]).toEqual([first.pending, first.job]);
	const {pending, job, rounds} = looks[2];
	const round = rounds.rows.at(-1).round + rounds.rows.at(-1).repeats - 1;
	expect(round).toBeGreaterThan(100);
	const exact = new Debugger(workload, {showsLog: false, print() {}});
	finish(exact.execute(`goto round ${round}`));
	expect(pending.jobs).toBe(exact.engine.state.waiting.size);
	finish(exact.execute('step'));
	expect(job.trace).toEqual(exact.timeline.turnOf(viewer.list.job).trace);
});

test('with a long queue, the log is short after a jump, and is filled in while the replay stands', () => {
	const debug = new Debugger(longQueue(20_000), {showsLog: false, print() {}});
	const viewer = new Viewer(debug);
	viewer.show({pending: 3, rounds: 30});
	finish(debug.execute('goto round 60'));
	viewer.invalidate();
	const entries = () => debug.timeline.quickLog(30).entries.slice(-30);
	expect(entries().length).toBeLessThan(30);
	while (viewer.workInBackground() === 'more');
	const exact = new Debugger(debug.engine.workload, {showsLog: false, print() {}});
	finish(exact.execute('goto round 60'));
	expect(entries()).toEqual(exact.timeline.logAndReasons(30).entries.slice(-30));
});

test("a round's many submissions do not hide its decisions", () => {
	const debug = new Debugger(demoWorkload(), {showsLog: false, print() {}});
	const viewer = new Viewer(debug);
	viewer.show({pending: 3, rounds: 6});
	finish(debug.execute('step'));
	const beneath = viewer.views('paused').rounds.rows.filter(({rounds}) => rounds === '');
	expect(beneath.map(({line}) => line[0][0])).toEqual(Array(5).fill('DISPATCH'));
});
