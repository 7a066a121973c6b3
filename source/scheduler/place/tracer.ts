import type {Excess} from '../../model/caps.js';
import type {Placement} from '../../model/placement.js';
import type {Part, PoolNeed} from './demand.js';
import type {View} from './view.js';

/** What the deciding code says as it works. A tracer only listens. */
export interface Tracer {
	/** An alternative is tried. */
	option(index: number): void;
	/** A count of a task range is probed. */
	taskCount(count: number, role?: 'minimum' | 'maximum'): void;
	/** A part of a compound request is placed. */
	part(index: number, tasks: number): void;
	overLimit(excess: Excess): void;
	sharedShort(need: PoolNeed, asked: number, view: View): void;
	/** `hosts` is the size of the plan that fitted, or −1 if the tasks were packed. */
	placed(part: Part, tasks: number, view: View, hosts: number, placement: Placement): void;
	notPlaced(part: Part, tasks: number, view: View): void;
	/** Slurm's scheduler has chosen these hosts, or found none. */
	chose(part: Part, tasks: number, view: View, placement: Placement | undefined): void;
	/** The hosts have room, but a count of slots is reserved. */
	countShort(tasks: number): void;
	/** A probe of a task range fitted. */
	released(placement: Placement): void;
}
