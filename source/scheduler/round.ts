import type {Audience} from './audience.js';
import {Next, type Pass, type Walker} from './passes/pass.js';
import type {JobClass} from './queue/job-class.js';
import type {Scheduler} from './scheduler.js';
import type {ShapeFilter} from './speed-ups/smallest-shapes.js';
import {type Refusal, refuse, type Start} from './verdict.js';

const outOfTurn = refuse('notReached', 'PRIORITY');

/** Runs a policy's passes. This is the one loop over the queue: a pass gives each turn's verdict, and it is acted on here. */
export class Round {
	/** Who hears the verdicts. No decision depends on it. */
	audience: Audience | undefined = undefined;
	/** The pass that is walking the queue, or that last did. */
	walker!: Walker;
	/** The job behind which no more may start; −1 while they may. */
	stoppedBy = -1;
	/** Set by a pass that has found its plan too short to decide on, and will make a longer one. */
	mustRepeat = false;
	private hasRefused = false;
	private readonly startedOutOfTurn = new Set<number>();

	constructor(private readonly scheduler: Scheduler) {}

	run(passes: readonly Pass[], now: number, audience?: Audience): void {
		const {moves, plan, walk} = this.scheduler;
		this.audience = audience;
		moves.clear();
		do {
			if (this.mustRepeat) moves.retract();
			this.mustRepeat = this.hasRefused = false;
			this.stoppedBy = -1;
			if (this.startedOutOfTurn.size > 0) this.startedOutOfTurn.clear();
			plan.reset(now);
			walk.begin();
			for (let index = 0; index < passes.length && !this.mustRepeat; index++) passes[index].run(now);
			if (!this.mustRepeat) audience?.catchUp(-1);
		} while (this.mustRepeat);
		this.audience = undefined;
	}

	/** Gives jobs their turns, from where the last pass left off, until the pass or the queue is over. */
	walk(walker: Walker, filter: ShapeFilter | undefined): void {
		const {audience, scheduler} = this;
		const {walk} = scheduler;
		this.walker = walker;
		while (this.stoppedBy < 0 && !this.mustRepeat && !audience?.hasHeardEnough) {
			// Whether any job has been refused bears on preemption, so none is filtered out until one has.
			const jobClass = walk.next(this.hasRefused ? filter : undefined);
			if (scheduler.moves.evictions.length > 0 && walker.startsJobs && this.stopsForVictims(jobClass)) return;
			if (jobClass === undefined) return;
			const job = jobClass.cursor;
			audience?.catchUpWatchers(job);
			const verdict = walker.turn(jobClass, job);
			if (this.mustRepeat) return;
			if (verdict !== undefined) audience?.hear(jobClass, job, verdict);
			let next = Next.LikeJobToo;
			if (verdict?.kind === 'starts') this.start(jobClass, job, verdict);
			else if (verdict !== undefined) {
				this.hasRefused ||= verdict.kind !== 'skipped';
				next = walker.refused(jobClass, job, verdict);
			}
			if (next === Next.LikeJobToo) walk.follow(jobClass);
			if (next === Next.Stop) this.stoppedBy = job;
			if (next === Next.NextPass) return;
		}
	}

	/** The verdict on jobs that the walk has not come to, or has passed since they cannot start. */
	refusalOf(jobClass: JobClass): Refusal {
		if (this.stoppedBy < 0) return this.walker.refusalOf(jobClass);
		const found = this.scheduler.judge.refusal(jobClass, outOfTurn);
		return found.kind === 'skipped' ? found : refuse('notReached', found.reason, {by: [this.stoppedBy]});
	}

	/** For a pass that does not go through `walk`. The job stays in the queue until the round is over. */
	startOutOfTurn(jobClass: JobClass, job: number, start: Start): void {
		this.audience?.noteStart(job, start);
		this.startedOutOfTurn.add(job);
		this.start(jobClass, job, start);
	}

	hasStarted(job: number): boolean {
		return this.startedOutOfTurn.size > 0 && this.startedOutOfTurn.has(job);
	}

	private start(jobClass: JobClass, job: number, {placement, victims}: Start): void {
		const {moves, plan, preemption, queue, now} = this.scheduler;
		if (victims.length > 0) {
			for (const run of victims) moves.evict(run, preemption.modeFor(run.job, job), job, now);
			plan.replan();
		}
		queue.recent = jobClass;
		moves.start(job, placement, now);
		plan.start(placement, jobClass.limit);
	}

	/**
	 * Room that victims leave over belongs first to the jobs ahead, and to the victims themselves. So the round stops once
	 * a job ahead has been refused or a victim's turn has come, and the engine holds another.
	 */
	private stopsForVictims(next: JobClass | undefined): boolean {
		const {moves, queue, walk} = this.scheduler;
		const {evictions} = moves;
		const isVictimsTurn = next !== undefined && evictions.some(({run}) => !queue.order.before(next.cursor, run.job));
		if (!this.hasRefused && !isVictimsTurn && walk.isInPriorityOrder) return false;
		this.stoppedBy = evictions[evictions.length - 1].forJob;
		return true;
	}
}
