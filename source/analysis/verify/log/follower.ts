import {Engine, Next} from '../../../engine/engine.js';
import type {Guide, GuidedStart} from '../../../engine/guide.js';
import {Phase} from '../../../engine/state.js';
import {type JobTable, profileOf} from '../../../model/jobs.js';
import {sharesOf, tasksOn} from '../../../model/placement.js';
import type {Workload} from '../../../model/workload.js';
import type {Run} from '../../../scheduler/index.js';
import {type Blame, blame, type Stray, Witness} from './causes.js';
import {EARLY_SECONDS} from './result.js';

/** Each turn of a round is offered to every watcher, so thousands would take time by the square. */
const MOST_WITNESSES = 1000;

export const startOf = ({recordedStart, submit}: JobTable, job: number) => Math.max(recordedStart[job], submit[job]);

/** How the policy did at one instant with real starts. */
export interface Step {
	matched: number;
	sameHosts: number;
	/** The real starts for which the log names hosts that the cluster has. */
	named: number;
	readonly misses: (Blame & {readonly job: number})[];
	readonly early: number[];
}

/** Follows a log's starts, and at those that are asked for finds what the policy would start. */
export class Follower implements Guide {
	nextRound = Infinity;
	private readonly engine: Engine;
	private readonly choosesHosts: boolean;
	/** How many of `byStart` have been taken. */
	private taken = 0;
	/** Those of the next round. */
	private due: number[] = [];
	private testedTime = Number.NaN;
	private step!: Step;
	private witnesses = new Map<number, Witness>();

	/** `byStart` has the jobs that started, by when. */
	constructor(
		workload: Workload,
		private readonly byStart: Int32Array,
	) {
		const {jobs} = workload;
		this.choosesHosts = jobs.recordedHosts.some(Boolean) || jobs.profiles.some(({request}) => request);
		this.engine = new Engine(workload, this.choosesHosts);
		this.engine.review.guide = this;
		this.takeInstant();
	}

	/** Times must rise from one call to the next. */
	stepAt(time: number): Step {
		const {engine} = this;
		this.testedTime = time;
		this.step = {matched: 0, sameHosts: 0, named: 0, misses: [], early: []};
		for (let next = engine.peek(); next !== Next.End && this.nextRound <= time; next = engine.peek())
			engine.perform(next);
		return this.step;
	}

	watchers(): Witness[] | undefined {
		if (this.nextRound !== this.testedTime) return undefined;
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
		if (this.nextRound === this.testedTime) return this.test(due, decided);
		this.takeInstant();
		return due.map(job => ({job}));
	}

	private test(due: readonly number[], decided: readonly Run[]): GuidedStart[] {
		const {step} = this;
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
			const hosts = this.noteHosts(job);
			const isSame = hosts?.length === sharesOf(run).size && hosts.every(host => tasksOn(run, host) > 0);
			step.matched++;
			if (isSame) step.sameHosts++;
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
			const hosts = this.noteHosts(job);
			const isInTheWay = (run: Run) => !hosts || hosts.some(host => tasksOn(run, host) > 0);
			step.misses.push({job, ...blame(this.witnesses.get(job), strays, isInTheWay)});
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
	}

	/** Returns the hosts that the job really got, if the log names any that the cluster has. */
	private noteHosts(job: number): readonly number[] | undefined {
		const {jobs, cluster} = this.engine.state;
		const hostList = jobs.texts[jobs.recordedHosts[job]];
		const hosts = hostList ? cluster.resources.hosts.find(hostList) : [];
		if (hosts.length === 0) return undefined;
		this.step.named++;
		return hosts;
	}

	private noteIfEarly(job: number): boolean {
		const {state, now} = this.engine;
		const {neverRan, cancelledAt} = state.jobs;
		const waitsUntil = neverRan[job] ? cancelledAt[job] || Infinity : startOf(state.jobs, job);
		const isEarly = waitsUntil > now + EARLY_SECONDS;
		if (isEarly) this.step.early.push(job);
		return isEarly;
	}
}
