import {JobLabels} from '../../../model/job-labels.js';
import {slurmSchedulerOf} from '../../../model/site.js';
import type {Workload} from '../../../model/workload.js';
import {Follower, type Step, startOf} from './follower.js';
import type {Fidelity, MissGroup} from './result.js';
import {withPassesFirst} from './same-second.js';

/** Its multiples fall evenly, and in step with no rhythm that a log may have. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Adds up the steps of a log. */
class Tally {
	private readonly counts = {starts: 0, matched: 0, sameHosts: 0, earlyNeverStarted: 0};
	private namesHosts = false;
	private readonly early = new Set<number>();
	private readonly groups = new Map<string, MissGroup>();
	private firstMiss: Fidelity['firstMiss'] = null;
	private firstEarly: Fidelity['firstEarly'] = null;

	constructor(private readonly workload: Workload) {}

	add(time: number, {matched, sameHosts, named, misses, early}: Step): void {
		const {counts, workload} = this;
		const {jobs} = workload;
		const label = (job: number) => JobLabels.of(jobs).label(job);
		counts.starts += matched + misses.length;
		counts.matched += matched;
		counts.sameHosts += sameHosts;
		this.namesHosts ||= named > 0;
		for (const job of early) {
			if (jobs.neverRan[job] && !this.early.has(job)) counts.earlyNeverStarted++;
			this.early.add(job);
			this.firstEarly ??= {job: label(job), time, realStart: jobs.neverRan[job] ? null : startOf(jobs, job)};
		}
		for (const {job, cause, name, other} of misses) {
			const key = `${cause} ${name}`;
			const {count = 0, example = {job: label(job), time, other: other === undefined ? undefined : label(other)}} =
				this.groups.get(key) ?? {};
			this.groups.set(key, {cause, name, count: count + 1, example});
			this.firstMiss ??= example;
		}
	}

	result(startsInLog: number): Fidelity {
		const {counts} = this;
		return {
			policy: this.workload.site.policy,
			starts: counts.starts,
			matched: counts.matched,
			sameHosts: this.namesHosts ? counts.sameHosts : null,
			early: this.early.size,
			earlyNeverStarted: counts.earlyNeverStarted,
			startsInLog,
			groups: [...this.groups.values()].sort((a, b) => b.count - a.count),
			firstMiss: this.firstMiss,
			firstEarly: this.firstEarly,
		};
	}
}

const isExact = ({misses, sameHosts, named}: Step) => misses.length === 0 && sameHosts === named;
const isBetter = (step: Step, other: Step) => (step.matched - other.matched || step.sameHosts - other.sameHosts) > 0;

/** How many of a log's starts the policy of its `guidedWorkload` makes too. With `mostInstants`, of a sample of about that many. */
export function stepTest(guided: Workload, mostInstants = Infinity): Fidelity {
	const {jobs, site, window = {from: -Infinity, to: Infinity}} = guided;
	const byStart = Int32Array.from(jobs.id.keys())
		.filter(job => startOf(jobs, job) < window.to)
		.sort((a, b) => startOf(jobs, a) - startOf(jobs, b) || a - b);
	const starts = Float64Array.from(byStart, job => startOf(jobs, job)).filter(time => time >= window.from);
	const instants = starts.filter((time, at) => time !== starts[at - 1]);
	// Other schedulers hold a round after every event, so for them the order within a second is known.
	const keepsOwnClock = slurmSchedulerOf(site) !== undefined;
	const eventsFirst = new Follower(guided, byStart);
	let passesFirst: Follower | undefined;
	const tally = new Tally(guided);
	for (const [index, time] of instants.entries()) {
		if ((index * GOLDEN_RATIO) % 1 >= mostInstants / instants.length) continue;
		let step = eventsFirst.stepAt(time);
		if (keepsOwnClock && !isExact(step)) {
			passesFirst ??= new Follower({...guided, jobs: withPassesFirst(jobs, byStart)}, byStart);
			const other = passesFirst.stepAt(time);
			if (isBetter(other, step)) step = other;
		}
		tally.add(time, step);
	}
	return tally.result(starts.length);
}
