import type {SiteScheduler} from '../../model/site.js';
import type {Pass} from '../passes/pass.js';
import type {Scheduler} from '../scheduler.js';
import {LazyBackfillPass} from '../speed-ups/lazy-backfill.js';
import {BackfillPass} from './backfill-pass.js';
import type {Clocks} from './clocks.js';
import {DecidingPass, type Due} from './deciding-pass.js';
import {ExplainingPass} from './explaining-pass.js';
import {MainPass} from './main-pass.js';

/** The main pass and backfill, each when its clock says, and then the reasons. */
export function slurmPasses(scheduler: Scheduler, settings: SiteScheduler): Pass[] {
	const {holdsEveryPass} = scheduler;
	const clocks = scheduler.slurmClocks as Clocks;
	const main = new MainPass(scheduler, settings);
	const hasBackfill = scheduler.depth > 0;
	const Backfill = LazyBackfillPass.isWanted(scheduler, settings) ? LazyBackfillPass : BackfillPass;
	const mainDue = (now: number): Due =>
		holdsEveryPass || clocks.fullDue(now) <= now ? 'full' : clocks.mainDue(now) <= now ? 'part' : 'none';
	const backfillDue = (now: number): Due => (holdsEveryPass || clocks.backfillDue(now) <= now ? 'full' : 'none');
	return [
		new DecidingPass(scheduler, main, mainDue),
		...(hasBackfill ? [new DecidingPass(scheduler, new Backfill(scheduler, settings), backfillDue)] : []),
		hasBackfill
			? new ExplainingPass(scheduler, new BackfillPass(scheduler, settings), main)
			: new ExplainingPass(scheduler, main, undefined),
	];
}
