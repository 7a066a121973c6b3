import type {SlurmParameters} from '../../model/slurm-settings.js';

/** Never changed, so checkpoints share it. */
export interface ClockTimes {
	/** When each pass is next wanted, but for the pause that it must keep; `Infinity` until something happens. */
	readonly mainWanted: number;
	readonly fullWanted: number;
	readonly backfillWanted: number;
	readonly lastMain: number;
	readonly lastBackfill: number;
}

/** A pass that a submission or an end asks for comes at the controller's next tick. */
const TICK = 1;

const justStarted = (now: number): ClockTimes => ({
	mainWanted: now,
	fullWanted: now,
	backfillWanted: now,
	lastMain: -Infinity,
	lastBackfill: -Infinity,
});

/** When Slurm's passes are due. A pass is held only if something has changed since the last of its kind. */
export class Clocks {
	constructor(
		private readonly parameters: SlurmParameters,
		private readonly hasBackfill: boolean,
		/** Undefined until the first event or round under this scheduler. */
		public times: ClockTimes | undefined,
	) {}

	/** The main pass that goes through the whole queue. */
	fullDue(now: number): number {
		const {sched_interval: interval} = this.parameters;
		const {fullWanted} = this.times ?? justStarted(now);
		return interval > 0 ? Math.ceil(fullWanted / interval) * interval : fullWanted;
	}

	mainDue(now: number): number {
		const {mainWanted, lastMain} = this.times ?? justStarted(now);
		return Math.min(this.fullDue(now), Math.max(mainWanted, lastMain + this.parameters.batch_sched_delay));
	}

	backfillDue(now: number): number {
		const {backfillWanted, lastBackfill} = this.times ?? justStarted(now);
		return this.hasBackfill
			? Math.max(backfillWanted, lastBackfill + Math.max(1, this.parameters.bf_interval))
			: Infinity;
	}

	/** A timer, such as a begin time, asks for no main pass. */
	noteEvent(now: number, isTimer: boolean): void {
		// With nothing in the queue the passes before this had no round, but they too set the beat.
		for (let due = this.nextDue(now); due < now; due = this.nextDue(now)) this.noteRound(due, false);
		const times = this.times ?? justStarted(Infinity);
		this.times = {
			...times,
			mainWanted: isTimer ? times.mainWanted : Math.min(times.mainWanted, now + TICK),
			fullWanted: Math.min(times.fullWanted, now + TICK),
			backfillWanted: Math.min(times.backfillWanted, now + TICK),
		};
	}

	/** The passes that were due have been held. */
	noteRound(now: number, hasStarts: boolean): void {
		const times = this.times ?? justStarted(now);
		const isMain = this.mainDue(now) <= now;
		const isFull = this.fullDue(now) <= now;
		const isBackfill = this.backfillDue(now) <= now;
		const again = hasStarts ? now + TICK : Infinity;
		this.times = {
			mainWanted: isMain ? Infinity : times.mainWanted,
			fullWanted: Math.min(again, isFull ? Infinity : times.fullWanted),
			backfillWanted: Math.min(again, isBackfill ? Infinity : times.backfillWanted),
			lastMain: isMain ? now : times.lastMain,
			lastBackfill: isBackfill ? now : times.lastBackfill,
		};
	}

	/** When each pass is due after those of this round, if nothing else happens. */
	dueAfter(now: number, hasStarts: boolean): {main: number; backfill: number} {
		const later = new Clocks(this.parameters, this.hasBackfill, this.times);
		later.noteRound(now, hasStarts);
		return {main: later.mainDue(now), backfill: later.backfillDue(now)};
	}

	nextDue(now: number): number {
		return Math.min(this.mainDue(now), this.backfillDue(now));
	}
}
