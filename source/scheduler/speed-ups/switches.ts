import {InputError} from '../../base/errors.js';
import {quoted} from '../../base/text.js';
import type {Feature} from './features.js';

/** The features of sites under the textbook policies. A new feature is not here until each user of this list suits it. */
const textbook: readonly Feature[] = [
	'oneReservation',
	'manyReservations',
	'guarantee',
	'record',
	'interval',
	'computedPriority',
	'backfillOrder',
	'limits',
	'hostLimits',
	'windows',
	'preemption',
	'queueHosts',
	'requests',
	'throttles',
	'hostsMatter',
];
const textbookBut = (...left: Feature[]) => textbook.filter(feature => !left.includes(feature));

/** A job with only these that does not fit will not fit with less room either. */
const monotone: readonly Feature[] = [
	'alternatives',
	'sharedResource',
	'resourceOnFirstHost',
	'throttledArray',
	'limitThatPreemptionFrees',
];

const onePart: readonly Feature[] = [
	...monotone.filter(feature => feature !== 'alternatives'),
	'wholeHosts',
	'sharedResourceOnEachHost',
	'limitThatShapesPlacement',
];

/** The features that each speed-up supports. It is off for a site that has any other, and passes over such a job. */
const supported = {
	likeJobs: [
		...textbook,
		'exclusiveUsers',
		'slurm',
		'alternatives',
		'sharedResource',
		'resourceOnFirstHost',
		'ownWindow',
	],
	rowOrder: [...textbook, 'exclusiveUsers', 'slurm'],
	shapeFilter: textbook,
	earlyEnd: [...textbook, ...monotone],
	resumedSearch: [...textbook, ...monotone],
	horizon: [...textbookBut('oneReservation', 'preemption'), ...monotone],
	loneReservation: textbookBut('manyReservations', 'guarantee'),
	talliedForecast: textbook,
	forecastCache: [...textbook, 'alternatives', 'throttledArray', 'limitThatPreemptionFrees'],
	roomCache: [...textbook, 'exclusiveUsers', 'slurm', ...onePart, 'limitOnDistinctHosts', 'ownWindow'],
	reservationCache: [...textbookBut('oneReservation', 'guarantee'), 'throttledArray', 'limitThatPreemptionFrees'],
	ladders: [...textbook, 'exclusiveUsers', 'slurm'],
	shortHostSearch: textbook,
	idleFitCache: [
		...textbook,
		'exclusiveUsers',
		'slurm',
		...onePart,
		'alternatives',
		'compoundRequest',
		'limitOnDistinctHosts',
		'ownWindow',
	],
	slotCounting: textbookBut('hostLimits', 'windows', 'preemption', 'queueHosts', 'requests', 'hostsMatter'),
	hostTimelines: [...textbook, 'slurm', 'exclusiveUsers'],
	gapSearch: [...textbook, 'slurm', 'exclusiveUsers', ...onePart],
	lazyBackfill: [
		...textbook,
		'slurm',
		'exclusiveUsers',
		'throttledArray',
		'wholeHosts',
		'ownWindow',
		'resourceOnFirstHost',
	],
	capMargin: [...textbook, 'slurm', 'exclusiveUsers', ...onePart, 'ownWindow'],
	idleRounds: textbook,
} satisfies Record<string, readonly Feature[]>;

export type SpeedUp = keyof typeof supported;
export const speedUpNames = Object.keys(supported) as SpeedUp[];

function each<Value>(of: (name: SpeedUp) => Value) {
	return Object.fromEntries(speedUpNames.map(name => [name, of(name)])) as Record<SpeedUp, Value>;
}

/** In this thread, for tests to see that each is reached. */
export const timesUsed = each(() => 0);

/** Which are on, for a site or a job. With none, the scheduler is its own specification. */
export type SpeedUps = Readonly<Record<SpeedUp, boolean>>;

/** `without` names those that are switched off, or is `['all']`. */
export function switchedOn(without: readonly string[] = []): SpeedUps {
	const unknown = without.find(name => name !== 'all' && !Object.hasOwn(supported, name));
	if (unknown) throw new InputError(`no speed-up ${quoted(unknown)}; there are ${speedUpNames.join(', ')} and all`);
	return each(name => !without.includes('all') && !without.includes(name));
}

/** Those of them that support all of a site's features, or of a job's. */
export function supporting(speedUps: SpeedUps, features: readonly Feature[]): SpeedUps {
	if (features.length === 0) return speedUps;
	return each(
		name => speedUps[name] && features.every(feature => (supported[name] as readonly Feature[]).includes(feature)),
	);
}
