import type {Bitset} from '../cluster/bitset.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import {queueOf} from './slurm-pass.js';

/** Whether an entry has room now on these hosts, or on any, if need be by preempting. The plan is left aside. */
export function fitsOn({fitter, preemption, now}: Scheduler, entry: JobClass, job: number, hosts?: Bitset): boolean {
	const fits = () => {
		const view = fitter.viewNow(entry, false);
		view.caps = entry.kind.shapingCaps;
		view.unfilled = hosts;
		return !!fitter.placeMinimum(entry, view);
	};
	return fits() || (!!entry.kind.preemptor && preemption.withoutVictims(job, now, queueOf(entry), fits));
}
