import {Phase} from '../../engine/eligibility.js';
import type {Engine} from '../../engine/engine.js';
import type {Observer} from '../../engine/observer.js';
import type {Ending} from '../../model/jobs.js';
import type {MainReason} from '../../model/reason.js';
import type {Refusal, Run, Verdict, Watcher} from '../../scheduler/index.js';
import {obstaclesOf} from '../obstacles.js';

/** `INTERVAL` is a wait for the next round and nothing else; `REQUEUED` is a run that was cut short and lost. */
export type WaitReason = MainReason | 'INTERVAL' | 'REQUEUED';

export interface Stretch {
	readonly from: number;
	to: number;
	readonly reason: WaitReason;
	/** The first round that gave it this reason. */
	readonly round: number;
	/** The first few of the jobs in its way, in the order in which they got there. */
	readonly blockers: number[];
}

export interface Overtaking {
	/** When a job submitted after it first started, and which. */
	readonly at: number;
	readonly first: number;
	count: number;
}

const MOST_BLOCKERS = 50;

/** Follows one job from its submission until its wait is over, and keeps the reason of every moment. */
export class WaitWatcher implements Observer, Watcher {
	readonly watcher: Watcher = this;
	readonly stretches: Stretch[] = [];
	overtaking?: Overtaking;
	/** Of its last run. */
	start?: number;
	cancelledAt?: number;
	/** Called at each turn at which it does not start. */
	onPend?: (refusal: Refusal) => void;
	private isRunning = false;
	private hasEnded = false;
	private inTheWay: readonly number[] = [];

	constructor(
		private readonly engine: Engine,
		readonly job: number,
	) {}

	/** Whether nothing can make it wait again. */
	get isOver(): boolean {
		return this.hasEnded || (this.isRunning && !this.engine.mayRequeue);
	}

	round(starts: readonly Run[]): void {
		const {job, engine} = this;
		if (engine.state.phases[job] === Phase.Pending) {
			for (const run of starts)
				if (engine.state.jobs.submit[run.job] > engine.state.jobs.submit[job]) this.overtakenBy(run.job);
		} else if (!this.isRunning && starts.some(run => run.job === job)) {
			this.isRunning = true;
			this.start = engine.now;
			this.close(engine.now);
		}
	}

	requeued({job, start}: Run): void {
		if (job !== this.job) return;
		const {now, round} = this.engine;
		if (now > start) this.stretches.push({from: start, to: now, reason: 'REQUEUED', round, blockers: []});
		this.isRunning = false;
		this.start = undefined;
	}

	ended(job: number, _ending: Ending, run?: Run): void {
		if (job !== this.job) return;
		this.hasEnded = true;
		if (run) return;
		this.cancelledAt = this.engine.now;
		this.close(this.engine.now);
	}

	/** The wait ends at this time. */
	close(time: number): void {
		const {stretches, engine, job} = this;
		const last = stretches.at(-1);
		const from = last?.to ?? engine.state.jobs.submit[job];
		if (last && last.reason !== 'REQUEUED') last.to = time;
		else if (time > from) stretches.push({from, to: time, reason: 'INTERVAL', round: engine.round, blockers: []});
		if (last?.from === time && this.isRunning) stretches.pop();
	}

	private overtakenBy(job: number): void {
		this.overtaking ??= {at: this.engine.now, first: job, count: 0};
		this.overtaking.count++;
	}

	wantsCause(reason: MainReason): boolean {
		return reason === 'RESERVED' && this.needsBlockers(reason);
	}

	turn(verdict: Verdict): void {
		if (verdict.kind === 'starts') return;
		const needsBlockers = this.needsBlockers(verdict.reason);
		const {blockers} = this.stretchOf(verdict.reason);
		this.onPend?.(verdict);
		if (!needsBlockers) return;
		this.inTheWay = this.blockersIn(verdict);
		for (const other of this.inTheWay)
			if (blockers.length < MOST_BLOCKERS && !blockers.includes(other)) blockers.push(other);
	}

	/** Within a stretch, others are in its way only once those that were have gone. */
	private needsBlockers(reason: MainReason): boolean {
		const last = this.stretches.at(-1);
		if (last?.reason !== reason) return true;
		const {phases} = this.engine.state;
		const isAhead = reason === 'RESERVED' || reason === 'PRIORITY';
		const hasGone = (other: number) => (isAhead ? phases[other] !== Phase.Pending : phases[other] === Phase.Ended);
		if (last.blockers.length >= MOST_BLOCKERS) return false;
		return this.inTheWay.length > 0 ? this.inTheWay.every(hasGone) : reason === 'NO_RESOURCE';
	}

	private blockersIn(refusal: Refusal): readonly number[] {
		const {reason, reservation, by = []} = refusal;
		const {state} = this.engine;
		if (reason === 'NO_RESOURCE') return state.scheduler.roomMakers(this.job, refusal.queue);
		if (reason === 'RESERVED') return reservation && reservation.job !== this.job ? [reservation.job] : [];
		return reason === 'PRIORITY' || reason === 'OTHER_PART' ? [...by] : obstaclesOf(state, this.job, refusal).awaited;
	}

	/** A reason that lasted no time, between two rounds of one instant, leaves no stretch. */
	private stretchOf(reason: MainReason): Stretch {
		const {stretches, engine, job} = this;
		let last = stretches.at(-1);
		if (last?.reason === reason) return last;
		const {now} = engine;
		if (last?.from === now) {
			stretches.pop();
			last = stretches.at(-1);
			if (last?.reason === reason) return last;
		}
		const from = !last ? engine.state.jobs.submit[job] : last.reason === 'REQUEUED' ? last.to : now;
		if (last) last.to = from;
		return stretches[stretches.push({from, to: now, reason, round: engine.round + 1, blockers: []}) - 1];
	}
}
