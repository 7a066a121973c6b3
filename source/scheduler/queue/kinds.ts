import {getOrInsert} from '../../base/maps.js';
import {Accounts} from '../../model/accounts.js';
import {type Cap, isPerHost} from '../../model/caps.js';
import {type JobProfile, queuesOf} from '../../model/jobs.js';
import {type Closure, closureOf} from '../../model/queue-access.js';
import {followsRecord, type Queue, type Site, slurmSchedulerOf} from '../../model/site.js';
import type {Demand, Demands} from '../place/demand.js';
import type {Limits} from '../rules/limits.js';
import {type BlockingWindows, Windows} from '../rules/windows.js';
import {featuresOfJob} from '../speed-ups/features.js';
import {type SpeedUps, supporting} from '../speed-ups/switches.js';

/** What the scheduler reads of a job's profile. Profiles that it cannot tell apart have one kind. */
export interface Kind {
	readonly index: number;
	readonly demand: Demand;
	/** The caps on what it has in all. */
	readonly caps: readonly Cap[];
	/** The caps that placement must heed, since how much counts against them depends on the hosts. */
	readonly shapingCaps: readonly Cap[];
	readonly throttle: number;
	/** Whether it has any of those three. */
	readonly isLimited: boolean;
	/** Those that support its jobs. */
	readonly speedUps: SpeedUps;
	readonly windows: BlockingWindows | undefined;
	/** Its queue and QOS, if either preempts others. */
	readonly preemptor: string | undefined;
	/** Its queue, where Slurm's scheduler decides. Elsewhere queues are not told apart. */
	readonly queue: Queue | undefined;
	readonly closure: Closure | undefined;
	/** If it may start in several queues: its kind in each, the highest first. Its own demand is then for any of them. */
	readonly inEachQueue: readonly Kind[] | undefined;
}

function countsAgainst({options}: Demand, {resource}: Cap): boolean {
	if (resource === 'slots' || resource === 'jobs' || resource === 'time' || resource === 'hosts') return true;
	return options.some(({needs}) => needs.some(part => part.some(need => need.resource === resource)));
}

export class Kinds {
	private readonly demands: Demands;
	private readonly limits: Limits;
	private readonly windows: Windows;
	private readonly queues: Map<string, Queue>;
	private readonly preemptingQos: ReadonlySet<string>;
	/** By demand. */
	private readonly kindsOf: Map<string | number, Kind>[] = [];
	private readonly site: Site;
	private readonly speedUps: SpeedUps;
	private readonly accounts: Accounts;
	private readonly joint = new Map<string, Kind>();
	private count = 0;

	constructor(site: Site, demands: Demands, limits: Limits, speedUps: SpeedUps) {
		this.site = site;
		this.speedUps = speedUps;
		this.accounts = new Accounts(site.accounts);
		this.preemptingQos = new Set(site.qos?.flatMap(({name, preempts}) => (preempts?.length ? name : [])));
		this.demands = demands;
		this.limits = limits;
		this.windows = new Windows(site, hostList => demands.hostsIn(hostList));
		this.queues = new Map(site.queues.map(queue => [queue.name, queue]));
	}

	/** `orderKey` is equal for profiles that priority order does not tell apart. */
	of(profile: JobProfile, orderKey: string | number): Kind {
		if (!profile.queues || !(slurmSchedulerOf(this.site) || followsRecord(this.site)))
			return this.inQueue(profile, orderKey);
		const kinds = queuesOf(profile).map(queue => this.inQueue({...profile, queue}, orderKey));
		const open = kinds.filter(({closure}) => !closure);
		if (open.length === 0) return this.inQueue(profile, orderKey);
		return getOrInsert(this.joint, open.map(({index}) => index).join(), () => this.inAnyOf(open));
	}

	/** Only the caps that it has in every queue hold for such a job as a whole. */
	private inAnyOf(kinds: Kind[]): Kind {
		const [first] = kinds.sort((a, b) => (b.queue?.priority ?? 0) - (a.queue?.priority ?? 0));
		const demand = this.demands.anyOf(kinds.map(kind => kind.demand));
		const common = (key: 'caps' | 'shapingCaps') =>
			first[key].filter(cap => kinds.every(kind => kind[key].includes(cap)));
		const kind = {...first, demand, caps: common('caps'), shapingCaps: common('shapingCaps')};
		const speedUps = supporting(first.speedUps, featuresOfJob(this.site, demand, kind));
		return {...kind, index: this.count++, speedUps, inEachQueue: kinds};
	}

	private inQueue(profile: JobProfile, orderKey: string | number): Kind {
		const queue = this.queues.get(profile.queue);
		const demand = this.demands.of(queue?.exclusive ? {...profile, exclusive: true} : profile, queue);
		const closure = queue && closureOf(queue, profile, this.accounts.lineOf(profile));
		const isSlurm = !!slurmSchedulerOf(this.site);
		// Slurm's passes count their turns by user, account and queue.
		const owners = isSlurm && [profile.queue, profile.user, profile.account, profile.qos, profile.reservation];
		const all = this.limits.on(profile).filter(cap => countsAgainst(demand, cap));
		const windows = this.windows.blocking(profile);
		const byQos = this.preemptingQos.has(profile.qos);
		const preemptor = byQos || queue?.preempts?.length ? `${profile.queue} ${byQos ? profile.qos : ''}` : undefined;
		const {throttle} = profile;
		// A log may have a hundred thousand profiles, and most need no key to be spelled.
		const key =
			all.length > 0 || throttle > 0 || windows || preemptor || closure || owners
				? JSON.stringify([all.map(cap => cap.index), throttle, windows?.key, preemptor, closure, owners, orderKey])
				: orderKey;
		this.kindsOf[demand.index] ??= new Map();
		let kind = this.kindsOf[demand.index].get(key);
		if (!kind) {
			const isTaskwise = ({resource}: Cap) =>
				demand.options[0].needs.every(part => part.every(need => need.resource !== resource || need.per !== 'host'));
			const shapes = (cap: Cap) =>
				isPerHost(cap) ||
				cap.resource === 'hosts' ||
				!isTaskwise(cap) ||
				(demand.options.length > 1 && cap.resource !== 'time');
			const shapingCaps = all.filter(shapes);
			const isLimited = all.length > 0 || throttle > 0;
			const features = featuresOfJob(this.site, demand, {isLimited, throttle, shapingCaps});
			kind = {
				index: this.count++,
				demand: shapingCaps.length > 0 ? {...demand, plain: false} : demand,
				caps: all.filter(cap => !isPerHost(cap)),
				shapingCaps,
				throttle,
				isLimited,
				speedUps: supporting(this.speedUps, features),
				windows,
				preemptor,
				queue: isSlurm ? (queue ?? {name: profile.queue, priority: 0}) : undefined,
				closure,
				inEachQueue: undefined,
			};
			this.kindsOf[demand.index].set(key, kind);
		}
		return kind;
	}
}
