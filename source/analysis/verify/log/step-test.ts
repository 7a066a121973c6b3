import {Engine, Next} from '../../../engine/engine.js';
import type {Guide, GuidedStart} from '../../../engine/guide.js';
import {Phase} from '../../../engine/state.js';
import {JobLabels} from '../../../model/job-labels.js';
import {type JobTable, profileOf} from '../../../model/jobs.js';
import {sharesOf, tasksOn} from '../../../model/placement.js';
import type {Workload} from '../../../model/workload.js';
import type {Run} from '../../../scheduler/index.js';
import {type Blame, blame, type Stray, Witness} from './causes.js';
import {EARLY_SECONDS, type Fidelity, type MissGroup} from './result.js';

/** Each turn of a round is offered to every watcher, so thousands would take time by the square. */
const MOST_WITNESSES = 1000;
/** Its multiples fall evenly, and in step with no rhythm that a log may have. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

const startOf = ({recordedStart, submit}: JobTable, job: number) => Math.max(recordedStart[job], submit[job]);

/** Follows a log's starts, and at each asks the policy what it would start. */
class StepTest implements Guide {
	nextRound = Infinity;
	private readonly engine: Engine;
	private readonly choosesHosts: boolean;
	private readonly window: {readonly from: number; readonly to: number};
	/** The jobs that started, by when, and how many of them have been taken. */
	private readonly byStart: Int32Array;
	private taken = 0;
	/** Those of the next round. */
	private due: number[] = [];
	private instants = 0;
	private isTested = false;
	private readonly testedShare: number;
	private witnesses = new Map<number, Witness>();
	private readonly counts = {starts: 0, matched: 0, sameHosts: 0, earlyNeverStarted: 0, startsInLog: 0};
	private namesHosts = false;
	private readonly early = new Set<number>();
	private readonly groups = new Map<string, MissGroup>();
	private firstMiss: Fidelity['firstMiss'] = null;
	private firstEarly: Fidelity['firstEarly'] = null;

	constructor(workload: Workload, mostInstants: number) {
		const {jobs, window = {from: -Infinity, to: Infinity}} = workload;
		this.choosesHosts = jobs.recordedHosts.some(Boolean) || jobs.profiles.some(({request}) => request);
		this.engine = new Engine(workload, this.choosesHosts);
		this.engine.review.guide = this;
		this.window = window;
		this.byStart = Int32Array.from(jobs.id.keys())
			.filter(job => startOf(jobs, job) < window.to)
			.sort((a, b) => startOf(jobs, a) - startOf(jobs, b) || a - b);
		let [instants, last] = [0, Number.NaN];
		for (const job of this.byStart) {
			const start = startOf(jobs, job);
			if (start >= window.from) this.counts.startsInLog++;
			if (start >= window.from && start !== last) instants++;
			last = start;
		}
		this.testedShare = mostInstants / instants;
		this.takeInstant();
	}

	run(): Fidelity {
		const {engine, counts} = this;
		for (let next = engine.peek(); next !== Next.End && this.nextRound < Infinity; next = engine.peek())
			engine.perform(next);
		return {
			policy: engine.workload.site.policy,
			starts: counts.starts,
			matched: counts.matched,
			sameHosts: this.namesHosts ? counts.sameHosts : null,
			early: this.early.size,
			earlyNeverStarted: counts.earlyNeverStarted,
			startsInLog: counts.startsInLog,
			groups: [...this.groups.values()].sort((a, b) => b.count - a.count),
			firstMiss: this.firstMiss,
			firstEarly: this.firstEarly,
		};
	}

	watchers(): Witness[] | undefined {
		if (!this.isTested) return undefined;
		const {scheduler} = this.engine.state;
		this.witnesses = new Map(
			this.due.slice(0, MOST_WITNESSES).map(job => [job, new Witness(job, scheduler, this.choosesHosts)]),
		);
		return [...this.witnesses.values()];
	}

	starts(decided: readonly Run[]): GuidedStart[] {
		const {phases} = this.engine.state;
		// A scenario's own events may have killed a job before its recorded start.
		const due = this.due.filter(job => phases[job] === Phase.Pending);
		if (this.isTested) return this.test(due, decided);
		this.takeInstant();
		return due.map(job => ({job}));
	}

	private test(due: readonly number[], decided: readonly Run[]): GuidedStart[] {
		const {jobs} = this.engine.state;
		const missed = new Set(due);
		const starts: GuidedStart[] = [];
		const strays: Stray[] = [];
		let isRoomFreed = false;
		for (const [index, run] of decided.entries()) {
			const {job} = run;
			if (!missed.delete(job)) {
				strays.push({run, index, cause: this.noteIfEarly(job) ? 'ROOM_TAKEN_EARLY' : 'ROOM_TAKEN_SOON'});
				continue;
			}
			const hosts = this.noteStart(job);
			const isSame = hosts?.length === sharesOf(run).size && hosts.every(host => tasksOn(run, host) > 0);
			this.counts.matched++;
			if (isSame) this.counts.sameHosts++;
			else if (hosts) strays.push({run, index, cause: 'ROOM_TAKEN_ELSEWHERE'});
			const isSized = run.tasks === jobs.recordedTasks[job] || run.placement.tasks === jobs.recordedTasks[job];
			const isInQueue = run.queue === undefined || run.queue === profileOf(jobs, job).queue;
			starts.push({job, run: isSized && isInQueue && (isSame || !hosts) ? run : undefined});
			isRoomFreed ||= run.end === run.start;
		}
		// A job that takes no time ends within the instant, and the policy has another round after any end.
		if (isRoomFreed && missed.size > 0) {
			this.due = [...missed];
			return starts;
		}
		for (const job of missed) {
			const hosts = this.noteStart(job);
			const isInTheWay = (run: Run) => !hosts || hosts.some(host => tasksOn(run, host) > 0);
			this.noteMiss(job, blame(this.witnesses.get(job), strays, isInTheWay));
			starts.push({job});
		}
		this.takeInstant();
		return starts;
	}

	private takeInstant(): void {
		const {byStart, engine} = this;
		const {jobs} = engine.workload;
		const time = this.taken < byStart.length ? startOf(jobs, byStart[this.taken]) : Infinity;
		this.due = [];
		while (this.taken < byStart.length && startOf(jobs, byStart[this.taken]) === time)
			this.due.push(byStart[this.taken++]);
		this.nextRound = time;
		this.isTested = time >= this.window.from && (this.instants++ * GOLDEN_RATIO) % 1 < this.testedShare;
	}

	/** Returns the hosts that the job really got, if the log names any that the cluster has. */
	private noteStart(job: number): readonly number[] | undefined {
		const {jobs, cluster} = this.engine.state;
		const hostList = jobs.texts[jobs.recordedHosts[job]];
		const hosts = hostList ? cluster.resources.hosts.find(hostList) : [];
		this.counts.starts++;
		this.namesHosts ||= hosts.length > 0;
		return hosts.length > 0 ? hosts : undefined;
	}

	private noteIfEarly(job: number): boolean {
		const {state, now: time} = this.engine;
		const {neverRan, cancelledAt} = state.jobs;
		const realStart = neverRan[job] ? null : startOf(state.jobs, job);
		if ((realStart ?? (cancelledAt[job] || Infinity)) <= time + EARLY_SECONDS) return false;
		if (realStart === null && !this.early.has(job)) this.counts.earlyNeverStarted++;
		this.early.add(job);
		this.firstEarly ??= {job: JobLabels.of(state.jobs).label(job), time, realStart};
		return true;
	}

	private noteMiss(job: number, {cause, name, other}: Blame): void {
		const {state, now: time} = this.engine;
		const labels = JobLabels.of(state.jobs);
		const key = `${cause} ${name}`;
		const {
			count = 0,
			example = {job: labels.label(job), time, other: other === undefined ? undefined : labels.label(other)},
		} = this.groups.get(key) ?? {};
		this.groups.set(key, {cause, name, count: count + 1, example});
		this.firstMiss ??= example;
	}
}

/** How many of a log's starts the policy of its `guidedWorkload` makes too. With `mostInstants`, of a sample of about that many. */
export function stepTest(guided: Workload, mostInstants = Infinity): Fidelity {
	return new StepTest(guided, mostInstants).run();
}
