import {nearest} from '../../base/nearest.js';
import type {Diagnosis, NearMiss, Outlook, Shortfall} from '../../model/diagnosis.js';
import {shareAHost} from '../../model/placement.js';
import {hostListOf} from '../../model/placement-text.js';
import {hostChecks, type MainReason, type PendingReason, type ResourceReason} from '../../model/reason.js';
import {followsRecord} from '../../model/site.js';
import {smallestShare} from '../place/task-counts.js';
import type {JobClass} from '../queue/job-class.js';
import type {Scheduler} from '../scheduler.js';
import {ExplainingPass} from '../slurmctld/explaining-pass.js';
import {NodePlan} from '../slurmctld/node-plan.js';
import type {Refusal} from '../verdict.js';
import {type HostsAlike, takeCensus} from './census.js';
import {choiceToExplain} from './shortfall.js';

const NEAR_MISSES = 3;
const noPasses = {main: Infinity, backfill: Infinity};

/** The numbers behind a verdict that has its cause. Call it at the job's turn in a rehearsal. */
export function diagnose(scheduler: Scheduler, job: number, refusal: Refusal): Omit<Diagnosis, 'obstacles'> {
	const {fitter, cluster, demands, site} = scheduler;
	const {reason: main, shortfall} = refusal;
	const jobClass = scheduler.queue.classIn(job, refusal.queue);
	const {demand} = jobClass;
	const choice = choiceToExplain(scheduler, jobClass);
	const option = choice?.option ?? demand.options[0];
	const part = option.parts[shortfall?.part ?? 0];
	const tasks = part.count || (choice?.counts.least ?? jobClass.minTasks);
	const view = main === 'NEVER_FITS' ? fitter.viewEmpty(cluster.resources.everyHost) : fitter.viewNow(jobClass, true);
	const census = takeCensus(cluster, part, tasks, Math.min(tasks, smallestShare(part, tasks)), view);
	const isCountReserved = main === 'RESERVED' && !scheduler.plan.slots.admits(jobClass.tasks, jobClass.limit);
	const meetsWindow =
		main === 'HOST_UNAVAILABLE' && jobClass.kind.windows?.touches(scheduler.now, scheduler.now + jobClass.limit);
	const hasOutlook = !followsRecord(site) && (main === 'NO_RESOURCE' || main === 'RESERVED' || meetsWindow);
	return {
		job,
		reason: reasonFrom(scheduler, main, census, isCountReserved, shortfall),
		shortfall,
		awaitsNextRound: scheduler.moves.evictions.length > 0,
		alternative: demand.options.length > 1 ? demand.options.indexOf(option) + 1 : 0,
		part: option.parts.length > 1 && shortfall?.scope !== 'parts' ? option.parts.indexOf(part) + 1 : 0,
		needsClosedHosts: refusal.kind === 'skipped' && main === 'HOST_UNAVAILABLE',
		nearMisses: nearMissesIn(scheduler, census),
		unknownNames: demand.unknownNames.map(name => ({name, nearest: nearest(name, demands.knownNames)})),
		reservation: refusal.reservation,
		ahead: main === 'PRIORITY' || main === 'OTHER_PART' ? (refusal.by ?? []) : [],
		setting: refusal.setting,
		queue: refusal.queue,
		...ofBackfill(scheduler, job, refusal),
		nextPasses: scheduler.slurmClocks?.dueAfter(scheduler.now, scheduler.moves.starts.length > 0) ?? noPasses,
		isRecorded: followsRecord(site),
		recordedStart: scheduler.jobs.recordedStart[job],
		outlook: hasOutlook && refusal.kind !== 'skipped' ? outlookOf(scheduler, job, jobClass, refusal) : undefined,
	};
}

function ofBackfill(
	{plan, depth, round: {walker}, cluster}: Scheduler,
	job: number,
	{reservation}: Refusal,
): Pick<Diagnosis, 'backfill' | 'kept'> {
	if (!(plan instanceof NodePlan && walker instanceof ExplainingPass) || depth === 0) return {};
	return {
		backfill: {window: plan.windowEnd - plan.now, hasParts: !!walker.rules.parts.partsOf(job)},
		kept: reservation?.placement && {
			hosts: hostListOf(reservation.placement, cluster.resources.hosts),
			from: plan.heldFrom(reservation.from),
		},
	};
}

function reasonFrom(
	{cluster}: Scheduler,
	main: MainReason,
	census: HostsAlike[],
	isCountReserved: boolean,
	shortfall?: Shortfall,
): PendingReason {
	const listed = (groups: HostsAlike[]) => {
		const hosts = groups.flatMap(group => group.hosts).sort((a, b) => a - b);
		return {host: cluster.resources.hosts.format(hosts), count: hosts.length};
	};
	const verdictOf = ({verdict}: HostsAlike) => (verdict === 'USABLE' && isCountReserved ? 'RESERVED' : verdict);
	const hosts = [...hostChecks, 'USABLE' as const].map(reason => ({
		...listed(census.filter(group => verdictOf(group) === reason)),
		reason,
	}));
	const shortInAll = shortfall && shortfall.scope !== 'shared' && !shortfall.shape ? shortfall.resource : undefined;
	const resources: ResourceReason[] = [];
	if (shortfall?.scope === 'shared') resources.push({resource: shortfall.resource, count: 1, reason: 'NO_RESOURCE'});
	for (const pool of cluster.resources.declaredPools.concat(
		...new Set(census.flatMap(({lack}) => (lack && !lack.pool.declared ? lack.pool : []))),
	)) {
		for (const reason of ['NO_RESOURCE', 'RESERVED'] as const) {
			const groups = census.filter(
				({verdict, lack}) => lack?.pool === pool && (verdict === 'RESERVED') === (reason === 'RESERVED'),
			);
			// Hosts that pass every check, but have too little between them, are short too.
			if (reason === 'NO_RESOURCE' && pool.name === shortInAll)
				groups.push(...census.filter(({verdict}) => verdict === 'USABLE'));
			if (groups.length > 0) resources.push({resource: pool.name, ...listed(groups), reason});
		}
	}
	return {main, hosts: hosts.filter(({count}) => count > 0), resources};
}

function nearMissesIn({cluster}: Scheduler, census: HostsAlike[]): NearMiss[] {
	const misses = census.flatMap(({verdict, lack, hosts}) =>
		lack && (lack.available > 0 || verdict !== 'NO_SLOTS') ? {verdict, lack, hosts} : [],
	);
	misses.sort((a, b) => b.lack.available / b.lack.asked - a.lack.available / a.lack.asked);
	return misses.slice(0, NEAR_MISSES).map(({verdict, lack, hosts}) => ({
		hosts: cluster.resources.hosts.formatBriefly(hosts),
		count: hosts.length,
		resource: lack.pool.name,
		asked: lack.asked,
		available: Math.max(0, lack.available),
		isReserved: verdict === 'RESERVED',
	}));
}

function outlookOf(scheduler: Scheduler, job: number, jobClass: JobClass, {kind}: Refusal): Outlook | undefined {
	const {plan, cluster, round, promises, leastReservations} = scheduler;
	const {walker} = round;
	const {from: time, placement} =
		walker instanceof ExplainingPass
			? walker.rules.reservationFor(jobClass, job, scheduler.depth > 0 ? (plan as NodePlan).windowEnd : Infinity)
			: (!promises.mayMove && promises.byJob.get(job)) || plan.find(job, jobClass);
	if (time === Infinity) return undefined;
	const ending = cluster.allocations.toArray().filter(({plannedEnd, serial}) => plannedEnd === time && serial === 0);
	const freedBy = ending.find(allocation => !placement || shareAHost(allocation, placement)) ?? ending[0];
	const isReserved = kind !== 'notReached' && walker.keepsRoom && plan.reservations.length < leastReservations;
	return {time, isReserved, freedBy: freedBy?.job};
}
