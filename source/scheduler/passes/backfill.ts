import {Next, Walker} from './pass.js';

/** Starts every job that fits around the reservations so far, and makes no more. It may have an order of its own. */
export class BackfillPass extends Walker {
	override run(now: number): void {
		const {queue, walk, round, plan, speedUps} = this.scheduler;
		const {compareForBackfill} = queue.order;
		this.filter = speedUps.shapeFilter ? plan.slots : undefined;
		if (compareForBackfill !== undefined && round.stoppedBy < 0) {
			if (walk.lastJob >= 0) round.audience?.catchUp(walk.lastJob);
			walk.reorder(compareForBackfill, this.filter);
		}
		super.run(now);
	}

	refused(): Next {
		return Next.OtherJobs;
	}

	override get keepsRoom(): boolean {
		return false;
	}
}
