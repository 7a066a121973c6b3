import {expect, test} from 'vitest';
import {slurmTime} from '../../../source/slurm/live/queries.js';
import {Sightings} from '../../../source/slurm/live/sightings.js';
import {withEarlierUsage} from '../../../source/slurm/live/usage.js';

const T = 1_700_000_000;
const at = seconds => slurmTime(T + seconds);
const cluster = {hosts: [{name: 'n1', slots: 4}]};
const pending = {JobID: '1', Submit: at(0), State: 'PENDING', AllocTRES: 'cpu=1', Timelimit: '1:00'};
const running = {...pending, State: 'RUNNING', Start: at(10), End: at(70), NodeList: 'n1'};

/** Each look is a time, squeue's rows and sacct's. */
function after(...looks) {
	const sightings = new Sightings();
	for (const [seconds, queue, history = []] of looks) sightings.note(queue, history, T + seconds);
	return sightings.log({from: T, to: T + 1000}, cluster).finish({cluster});
}

test('a job past its limit, or with none, still runs at the present', () => {
	expect(after([500, [running]]).jobs.runtime[0]).toBe(491);
	expect(after([500, [{...running, Timelimit: 'UNLIMITED'}]]).jobs.runtime[0]).toBeGreaterThan(490);
});

test('a job that vanishes ends when it was last seen, until accounting knows better', () => {
	const looks = [
		[30, [running]],
		[400, []],
	];
	const guessed = after(...looks);
	expect([guessed.jobs.runtime[0], guessed.adjusted]).toEqual([20, {'end unknown, ended when last seen': 1}]);
	const told = after(...looks, [430, [], [{...running, State: 'FAILED', End: at(45)}]]);
	expect([told.jobs.runtime[0], told.adjusted]).toEqual([35, {}]);
});

test('accounting that lags does not put started elements back in the queue', () => {
	const queue = [
		{...running, JobID: '1_1'},
		{...pending, JobID: '1_[2-3%1]'},
	];
	const {jobs, skipped} = after([20, queue, [{...pending, JobID: '1_[1-3%1]'}]]);
	expect([[...jobs.neverRan], skipped]).toEqual([[0, 1, 1], {}]);
});

test('a requeued job keeps the attempt that was seen, and pends again', () => {
	const {jobs} = after([20, [running]], [50, [{...pending, Submit: at(40)}]]);
	expect([jobs.names, [...jobs.runtime], [...jobs.neverRan]]).toEqual([['1~1'], [10, 0], [0, 1]]);
});

test("the controller tells what a script's own options were, also once the job has run", () => {
	const asked = {Nice: '50', Requeue: '0', OverSubscribe: 'USER', WantedNodes: 'n1'};
	const other = {...running, JobID: '2', Partition: 'a'};
	const {jobs} = after([5, [{...pending, ...asked, Partition: 'a,b'}]], [20, [{...running, Partition: 'b'}, other]]);
	expect(jobs.profiles[jobs.profile[0]]).toMatchObject({
		queue: 'b',
		queues: 'a,b',
		nice: 50,
		noRequeue: true,
		exclusiveUser: true,
		requiredHosts: 'n1',
	});
});

test.each([
	// A job billed at 10 has run for the whole of one half-life of 1,000 s, which leaves 10 × 1,000 / ln 2 / 2 = 7,213.
	[1000, 8213.475, 2000],
	[1000, 7000, undefined],
	[0, 10_500, 500],
])('with a half-life of %d s, usage of %d now was %s at the beginning', (halfLife, usage, expected) => {
	const site = {priority: {halfLife}, accounts: [{name: 'bio', users: {ada: {shares: 1, usage}}}]};
	const rows = [{User: 'ada', Account: 'bio', Start: at(0), AllocTRES: 'billing=10,cpu=2'}];
	expect(withEarlierUsage(site, rows, T, T + 1000).accounts[0].users.ada.usage).toBe(expected);
});
