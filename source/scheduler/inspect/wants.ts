import type {Bitset} from '../cluster/bitset.js';
import {type Part, takenBy} from '../place/demand.js';
import {smallestShare} from '../place/task-counts.js';
import type {Scheduler} from '../scheduler.js';
import type {PoolView} from './views.js';

/** Pending jobs that ask for the resource in the same way. */
export interface Want {
	readonly eligible: Bitset;
	/** The least that they take of a host, and of shared resources. */
	readonly takes: readonly {readonly pool: PoolView; readonly amount: number}[];
	/** The fewest tasks that a host must have room for. */
	readonly share: number;
	/** Whether there is room for them now, reservations aside. */
	readonly fits: boolean;
	/** Whether a limit or their array's throttle stops them. */
	readonly isLimited: boolean;
	/** The hosts that no window keeps them from, and a key that is equal where those are. */
	readonly allowed: Bitset;
	readonly windowKey: string;
	/** The first job of each class. */
	readonly jobs: number[];
}

export function wantsOf({queue, fitter, cluster, now}: Scheduler, pool: PoolView): Want[] {
	const {everyHost, slots} = cluster.resources;
	const wants = new Map<Part, Want[]>();
	const asksForIt = ({hostNeeds, leadNeeds, sharedNeeds}: Part) =>
		pool === slots || [...hostNeeds, ...leadNeeds, ...sharedNeeds].some(need => need.pool === pool);
	for (const jobClass of queue.classes.toArray()) {
		const reason = fitter.skip(jobClass)?.reason;
		if (fitter.skipWhenIdle(jobClass)?.reason === 'NEVER_FITS') continue;
		const isLimited = reason === 'LIMIT' || reason === 'ARRAY_THROTTLE';
		const {windows} = jobClass.kind;
		const allowed = windows?.allowed(everyHost, now, now + jobClass.limit) ?? everyHost;
		const windowKey = allowed === everyHost ? '' : allowed.join();
		for (const {option, counts} of jobClass.choices) {
			for (const part of option.parts.filter(asksForIt)) {
				const tasks = part.count || counts.least;
				const share = Math.min(tasks, smallestShare(part, tasks));
				const fits = fitter.hasRoom(jobClass);
				const alike = wants.get(part) ?? [];
				wants.set(part, alike);
				const want = alike.find(
					other =>
						other.share === share &&
						other.fits === fits &&
						other.isLimited === isLimited &&
						other.windowKey === windowKey,
				);
				if (want) want.jobs.push(jobClass.head);
				else
					alike.push({
						eligible: part.eligible,
						takes: takenBy(slots, share, [...part.hostNeeds, ...part.sharedNeeds]),
						share,
						fits,
						isLimited,
						allowed,
						windowKey,
						jobs: [jobClass.head],
					});
			}
		}
	}
	return [...wants.values()].flat();
}
