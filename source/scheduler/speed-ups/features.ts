// What a site or a job may have that could make a speed-up wrong.
import type {JobProfile} from '../../model/jobs.js';
import {followsRecord, type Site, slurmSchedulerOf} from '../../model/site.js';
import type {Demand} from '../place/demand.js';
import type {Kind} from '../queue/kinds.js';
import {mayPreempt} from '../rules/preemption.js';

export type Feature =
	| 'oneReservation'
	| 'manyReservations'
	| 'guarantee'
	| 'record'
	| 'slurm'
	| 'interval'
	| 'computedPriority'
	| 'backfillOrder'
	| 'limits'
	| 'hostLimits'
	| 'windows'
	| 'preemption'
	| 'queueHosts'
	| 'exclusiveUsers'
	| 'requests'
	| 'throttles'
	/** Someone will ask which hosts a job got, or the hosts will change. */
	| 'hostsMatter'
	// Of single jobs:
	| 'alternatives'
	| 'compoundRequest'
	| 'wholeHosts'
	| 'sharedResource'
	| 'sharedResourceOnEachHost'
	| 'resourceOnFirstHost'
	| 'throttledArray'
	| 'limitThatShapesPlacement'
	| 'limitOnDistinctHosts'
	| 'ownWindow'
	| 'limitThatPreemptionFrees';

/** The feature that each setting brings, if it is set. A new setting does not compile until it has a line here. */
const ofSetting: Record<keyof Site, Feature | undefined> = {
	policy: undefined,
	reservations: undefined,
	scheduler: undefined,
	guarantee: undefined,
	placement: undefined,
	hosts: undefined,
	shared: undefined,
	queues: undefined,
	accounts: undefined,
	qos: undefined,
	interval: 'interval',
	priority: 'computedPriority',
	order: 'computedPriority',
	own: 'computedPriority',
	backfillOrder: 'backfillOrder',
	limits: 'limits',
	maintenance: 'windows',
};

/** Likewise for what a job may be given. Those with none are dealt with before it joins the queue, or in its rank. */
const ofJobField: Record<keyof JobProfile, Feature | undefined> = {
	user: undefined,
	account: undefined,
	queue: undefined,
	qos: undefined,
	priority: undefined,
	launch: undefined,
	command: undefined,
	depends: undefined,
	hold: undefined,
	nice: undefined,
	noRequeue: undefined,
	askedTasks: undefined,
	askedHosts: undefined,
	together: undefined,
	requiredHosts: undefined,
	exclusiveUser: 'exclusiveUsers',
	queues: 'requests',
	reservation: 'windows',
	loggedReason: undefined,
	request: 'requests',
	exclusive: 'requests',
	minHosts: 'requests',
	maxHosts: 'requests',
	throttle: 'throttles',
};

const present = (features: Partial<Record<Feature, unknown>>) =>
	Object.keys(features).filter(name => features[name as Feature]) as Feature[];

function brought<Key extends string>(table: Record<Key, Feature | undefined>, isSet: (key: Key) => unknown): Feature[] {
	return (Object.keys(table) as Key[]).flatMap(key => (table[key] && isSet(key) ? table[key] : []));
}

const byProfiles = new WeakMap<readonly JobProfile[], Feature[]>();

export function featuresOfSite(site: Site, profiles: readonly JobProfile[], depth: number): Feature[] {
	const ofJobs = byProfiles.get(profiles) ?? brought(ofJobField, key => profiles.some(profile => profile[key]));
	byProfiles.set(profiles, ofJobs);
	return [
		...ofJobs,
		...brought(ofSetting, key => (Array.isArray(site[key]) ? site[key].length : site[key])),
		...present({
			oneReservation: depth === 1,
			manyReservations: depth > 1,
			guarantee: site.guarantee && depth === Infinity,
			record: followsRecord(site),
			slurm: slurmSchedulerOf(site),
			hostLimits: site.limits?.some(
				({per, hosts, billing, runMinutes}) => per === 'host' || (hosts ?? billing ?? runMinutes) !== undefined,
			),
			exclusiveUsers: site.queues.some(({exclusiveUser}) => exclusiveUser),
			preemption: mayPreempt(site),
			queueHosts: site.queues.some(({hosts, exclusive}) => hosts || exclusive),
		}),
	];
}

export function featuresOfJob(
	site: Site,
	{options}: Demand,
	kind: Pick<Kind, 'isLimited' | 'throttle' | 'shapingCaps' | 'ownWindows'>,
): Feature[] {
	const parts = options.flatMap(option => option.parts);
	const shared = parts.flatMap(part => part.sharedNeeds);
	return present({
		alternatives: options.length > 1,
		compoundRequest: parts.length > options.length,
		wholeHosts: parts[0].isExclusive,
		sharedResource: shared.length > 0,
		sharedResourceOnEachHost: shared.some(need => need.per === 'host'),
		resourceOnFirstHost: parts.some(part => part.leadNeeds.length > 0),
		throttledArray: kind.throttle > 0,
		limitThatShapesPlacement: kind.shapingCaps.length > 0,
		limitOnDistinctHosts: kind.shapingCaps.some(({sharers}) => sharers),
		ownWindow: kind.ownWindows,
		limitThatPreemptionFrees: kind.isLimited && mayPreempt(site),
	});
}
