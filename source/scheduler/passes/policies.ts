import {followsRecord, type Site, slurmSchedulerOf} from '../../model/site.js';
import {parametersOf} from '../../model/slurm-settings.js';
import type {Scheduler} from '../scheduler.js';
import {slurmPasses} from '../slurmctld/passes.js';
import {QuickReservingPass} from '../speed-ups/quick-reserving.js';
import {BackfillPass} from './backfill.js';
import {ClaimingPass} from './claims.js';
import {GuaranteedPass} from './guaranteed.js';
import type {Pass} from './pass.js';
import {RecordedStartsPass} from './recorded-starts.js';
import {ReservingPass} from './reserving.js';
import {ResumePass} from './resume.js';
import {StrictPass} from './strict.js';

const depths: Partial<Record<string, number>> = {easy: 1, conservative: Infinity};

const chosenBy = (site: Site) => (site.policy === 'site' && site.scheduler) || site;

/** How many jobs may reserve in a round. */
export function depthOf(site: Site): number {
	const {policy, reservations} = chosenBy(site);
	const slurm = slurmSchedulerOf(site);
	if (slurm)
		return site.reservations ?? reservations ?? (slurm.backfill === false ? 0 : parametersOf(slurm).bf_max_job_test);
	return followsRecord(site) ? 0 : (site.reservations ?? reservations ?? depths[policy] ?? 0);
}

export const guarantees = (site: Site) => !!site.guarantee && !slurmSchedulerOf(site) && depthOf(site) === Infinity;

function decidingPasses(site: Site, scheduler: Scheduler): Pass[] {
	const depth = depthOf(site);
	if (followsRecord(site)) return [new RecordedStartsPass(scheduler), new ClaimingPass(scheduler)];
	const slurm = slurmSchedulerOf(site);
	if (slurm) return slurmPasses(scheduler, slurm);
	if (guarantees(site)) return [new GuaranteedPass(scheduler)];
	if (depth === 0) return [chosenBy(site).policy === 'fcfs' ? new StrictPass(scheduler) : new BackfillPass(scheduler)];
	const reserving = QuickReservingPass.isWanted(scheduler) ? QuickReservingPass : ReservingPass;
	return depth === Infinity ? [new reserving(scheduler)] : [new reserving(scheduler), new BackfillPass(scheduler)];
}

/** A policy is a list of passes. */
export function passesOf(site: Site, scheduler: Scheduler): Pass[] {
	const maySuspend =
		scheduler.suspended.length > 0 ||
		[...site.queues, ...(site.qos ?? [])].some(({preemptMode}) => preemptMode === 'suspend');
	return [...(maySuspend ? [new ResumePass(scheduler)] : []), ...decidingPasses(site, scheduler)];
}
