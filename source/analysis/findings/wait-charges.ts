import {Phase} from '../../engine/eligibility.js';
import type {Engine} from '../../engine/engine.js';
import type {Observer} from '../../engine/observer.js';
import {ReasonTracker} from '../../engine/reason-tracker.js';
import type {WaitReason} from '../../explain/why/wait-watcher.js';
import type {Ending} from '../../model/jobs.js';
import {type MainReason, mainReasons} from '../../model/reason.js';
import type {Run} from '../../scheduler/index.js';
import {Bins} from './bins.js';

export const causes: readonly WaitReason[] = ['INTERVAL', 'REQUEUED', ...mainReasons];
const INTERVAL = 0;
const REQUEUED = 1;
/** In the bins, the slots in use follow the pending jobs of each cause. */
export const USED_SLOTS = causes.length;

/** A time that a job spent waiting for one cause, or running. */
export interface Spell {
	readonly job: number;
	readonly from: number;
	readonly to: number;
	readonly state: WaitReason | 'RUNNING';
}

/** What one cause has cost each job: in all, and in its longest spell, with the round in which that began. */
class Charges {
	readonly seconds: Float64Array;
	readonly longestRound: Float64Array;
	private readonly longest: Float64Array;

	constructor(count: number) {
		this.seconds = new Float64Array(count);
		this.longestRound = new Float64Array(count);
		this.longest = new Float64Array(count);
	}

	/** `spell` is how long the spell that these seconds belong to has lasted. */
	add(job: number, seconds: number, spell: number, round: number): void {
		this.seconds[job] += seconds;
		if (spell <= this.longest[job]) return;
		this.longest[job] = spell;
		this.longestRound[job] = round;
	}
}

/** Charges every second that a job waits to one cause, as `why` does, for all jobs in one pass. */
export class WaitCharges implements Observer {
	readonly bins: Bins;
	/** By cause. Absent for one that never came up. */
	readonly charges: (Charges | undefined)[] = causes.map(() => undefined);
	/** By job: its last start, or `NaN`. */
	readonly starts: Float64Array;
	private readonly cause: Uint8Array;
	/** By job: when its present spell began, or `NaN` for at its submission; and in which round. */
	private readonly since: Float64Array;
	private readonly sinceRound: Float64Array;
	/** By job: the spell last charged. It goes on if another cause comes between for no time. */
	private readonly last: {cause: Uint8Array; seconds: Float64Array; round: Float64Array};
	private readonly engine: Engine;
	private readonly reasons: ReasonTracker;
	private readonly spells?: Spell[];
	private usedSlots = 0;
	private usedSince = 0;

	/** `count` includes the jobs that the replay will add. Every spell is put in `spells`, if given. */
	constructor(engine: Engine, count: number, spells?: Spell[]) {
		const {window, jobs} = engine.workload;
		const from = window && window.from > engine.now ? window.from : engine.now;
		const to = window?.to ?? Infinity;
		const lastSubmit = jobs.submit[jobs.rowsInOrder - 1] ?? from;
		this.bins = new Bins(USED_SLOTS + 1, from, to, Math.min(to, lastSubmit) - from);
		this.starts = new Float64Array(count).fill(Number.NaN);
		this.since = new Float64Array(count).fill(Number.NaN);
		this.sinceRound = new Float64Array(count);
		this.cause = new Uint8Array(count);
		this.last = {cause: new Uint8Array(count), seconds: new Float64Array(count), round: new Float64Array(count)};
		this.engine = engine;
		this.spells = spells;
		this.reasons = new ReasonTracker(engine);
		engine.observe(this.reasons);
		engine.observe(this);
	}

	round(starts: readonly Run[]): void {
		const {now, round, state} = this.engine;
		for (let index = 0; index < starts.length; index++) {
			const {job} = starts[index];
			this.settle(job);
			this.starts[job] = now;
		}
		for (const [from, to] of this.reasons.changed) {
			for (let job = from; job < to; job++) {
				const cause = causes.indexOf(this.reasons.reasonOf(job) as MainReason);
				if (state.phases[job] !== Phase.Pending || cause < 0 || cause === this.cause[job]) continue;
				// The first reason that a job is given goes back to when it began to wait.
				if (this.cause[job] !== INTERVAL) this.settle(job);
				this.cause[job] = cause;
				this.sinceRound[job] = round;
			}
		}
		this.noteUse();
	}

	requeued({job}: Run): void {
		this.cause[job] = REQUEUED;
		this.settle(job);
		this.cause[job] = INTERVAL;
		this.starts[job] = Number.NaN;
		this.noteUse();
	}

	ended(job: number, _ending: Ending, run?: Run): void {
		if (run) this.noteRun(job);
		else this.settle(job);
		this.noteUse();
	}

	/** At the end of the replay. */
	close(): void {
		const {phases} = this.engine.state;
		for (let job = 0; job < phases.length; job++) {
			if (phases[job] === Phase.Pending) this.settle(job);
			else if (phases[job] === Phase.Running) this.noteRun(job);
		}
		this.noteUse();
	}

	/** The round that began the job's longest spell for this cause; 0 if no round gives that cause. */
	longestRound(job: number, cause: WaitReason): number {
		const index = causes.indexOf(cause);
		return index === INTERVAL || index === REQUEUED ? 0 : (this.charges[index]?.longestRound[job] ?? 0);
	}

	private noteRun(job: number): void {
		this.spells?.push({job, from: this.starts[job], to: this.engine.now, state: 'RUNNING'});
	}

	private noteUse(): void {
		const {now, state} = this.engine;
		this.bins.add(USED_SLOTS, this.usedSince, now, this.usedSlots);
		this.usedSince = now;
		this.usedSlots = state.usedSlots;
	}

	private settle(job: number): void {
		const {now, state} = this.engine;
		const from = Number.isNaN(this.since[job]) ? state.jobs.submit[job] : this.since[job];
		if (now <= from) return;
		this.since[job] = now;
		const cause = this.cause[job];
		this.charges[cause] ??= new Charges(this.starts.length);
		const {last} = this;
		if (last.cause[job] !== cause) {
			last.cause[job] = cause;
			last.seconds[job] = 0;
			last.round[job] = this.sinceRound[job];
		}
		last.seconds[job] += now - from;
		this.charges[cause].add(job, now - from, last.seconds[job], last.round[job]);
		this.spells?.push({job, from, to: now, state: causes[cause]});
		if (cause !== REQUEUED) this.bins.add(cause, from, now, 1);
	}
}
