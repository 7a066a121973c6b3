import type {SiteScheduler} from '../../model/site.js';
import {parametersOf} from '../../model/slurm-settings.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import {DecidingPass, type Due} from '../slurmctld/deciding-pass.js';
import {MainPass} from '../slurmctld/main-pass.js';
import {refuse, type Start} from '../verdict.js';
import {timesUsed} from './switches.js';

const probed = refuse('notReached', 'NEXT_PASS');

/** Gives no turns to the jobs of a blocked queue, where turns are not counted. */
class PassingMainPass extends MainPass {
	/** In a probe: no fewer turns than the pass that it stands for has left. */
	mostTurnsLeft = Infinity;

	override passesOver(listed: JobClass): boolean {
		if (this.turnsLeft !== Infinity || listed.inEachQueue) return false;
		// An element has no turn if its array has had one.
		if (this.scheduler.jobs.element[listed.cursor] === 0 && this.mostTurnsLeft-- === 0) this.end = probed;
		return this.blocked.has(listed.queueName) && !listed.kind.profile.reservation;
	}
}

/** A pass that counts its turns is the first part of one that does not. So it is held only if that would start a job. */
export class ProbingPass extends DecidingPass {
	declare protected readonly rules: PassingMainPass;
	private readonly depth: number;
	private isProbe = false;
	private wouldStart = false;

	constructor(scheduler: Scheduler, settings: SiteScheduler, dueAt: (now: number) => Due) {
		super(scheduler, new PassingMainPass(scheduler, settings), dueAt);
		this.depth = parametersOf(settings).default_queue_depth + 1;
	}

	static isWanted({speedUps}: Scheduler, settings: SiteScheduler): boolean {
		return speedUps.blockedQueues && parametersOf(settings).partition_job_depth === 0;
	}

	protected override hold(isFull: boolean): void {
		timesUsed.blockedQueues++;
		this.isProbe = !isFull;
		this.wouldStart = false;
		this.rules.mostTurnsLeft = isFull ? Infinity : this.depth;
		super.hold(true);
		this.isProbe = false;
		if (this.wouldStart) super.hold(false);
	}

	protected override start(listed: JobClass, entry: JobClass, job: number, verdict: Start): void {
		if (!this.isProbe) return void super.start(listed, entry, job, verdict);
		this.wouldStart = true;
		this.rules.end = probed;
	}
}
