import {getOrInsert} from '../../base/maps.js';
import {Accounts} from '../../model/accounts.js';
import {type Cap, isPerHost} from '../../model/caps.js';
import {type JobProfile, queuesOf} from '../../model/jobs.js';
import {type Closure, closureOf} from '../../model/queue-access.js';
import {followsRecord, type Queue, type Site, slurmSchedulerOf, type Window} from '../../model/site.js';
import type {Bitset} from '../cluster/bitset.js';
import type {Demand, Demands} from '../place/demand.js';
import type {HostsLeft} from '../rules/host-users.js';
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
	/** The advance reservations that it must start in, if it names any. Its demand is for their hosts alone. */
	readonly ownWindows: readonly Window[] | undefined;
	/** Where some users share no host with others. */
	readonly hostsLeft: HostsLeft | undefined;
	/** Its queue and QOS, if either preempts others. */
	readonly preemptor: string | undefined;
	/** Its queue, where Slurm's scheduler decides. Elsewhere queues are not told apart. */
	readonly queue: Queue | undefined;
	/** There too: a profile with its user, account, QOS, reservation and other parts. */
	readonly profile: JobProfile;
	readonly closure: Closure | undefined;
	/** If it may start in several queues: its kind in each, the highest first. Its own demand is then for any of them. */
	readonly inEachQueue: readonly Kind[] | undefined;
}

/** What follows from a job's user, account, queue, QOS and reservation alone. */
interface Standing extends Pick<Kind, 'windows' | 'ownWindows' | 'preemptor' | 'closure'> {
	readonly caps: readonly Cap[];
	/** Equal for those that differ at most in their caps; 0 if there is nothing else to it. */
	readonly id: number;
}

const ofEveryJob = new Set(['slots', 'jobs', 'time', 'hosts', 'billing']);

function countsAgainst({options}: Demand, {resource}: Cap): boolean {
	if (ofEveryJob.has(resource)) return true;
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
	private readonly standings = new Map<string, Standing>();
	private readonly standingIds = new Map<string, number>();
	private readonly confined = new Map<string, Demand>();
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

	private standingOf(profile: JobProfile): Standing {
		const {user, account, queue: name, qos, reservation, together} = profile;
		const owners = `${user}\n${account}\n${name}\n${qos}\n${reservation}\n${together}`;
		return getOrInsert(this.standings, owners, () => {
			const queue = this.queues.get(name);
			const closure = queue && closureOf(queue, profile, this.accounts.lineOf(profile));
			const caps = this.limits.on(profile);
			const windows = this.windows.blocking(profile);
			const ownWindows = this.windows.confining(profile);
			const byQos = this.preemptingQos.has(qos);
			const preemptor = byQos || queue?.preempts?.length ? `${name} ${byQos ? qos : ''}` : undefined;
			const marks = [
				windows?.key,
				ownWindows && reservation,
				preemptor,
				closure,
				caps.find(({rates}) => rates)?.rates,
				// Slurm's passes count their turns by user, account and queue.
				slurmSchedulerOf(this.site) && owners,
			];
			const id = marks.some(Boolean)
				? getOrInsert(this.standingIds, JSON.stringify(marks), () => this.standingIds.size + 1)
				: 0;
			return {caps, windows, ownWindows, preemptor, closure, id};
		});
	}

	private confine(demand: Demand, windows: readonly Window[]): Demand {
		return getOrInsert(this.confined, `${demand.index} ${windows[0].name}`, () => {
			const sets = windows.map(({hosts = ''}) => this.demands.hostsIn(hosts));
			const inside = (hosts: Bitset) => hosts.map((bits, word) => bits & sets.reduce((all, set) => all | set[word], 0));
			const options = demand.options.map(option => ({
				...option,
				parts: option.parts.map(part => ({...part, inQueue: inside(part.inQueue), eligible: inside(part.eligible)})),
			}));
			return this.demands.anyOf([{...demand, options}]);
		});
	}

	private inQueue(profile: JobProfile, orderKey: string | number): Kind {
		const queue = this.queues.get(profile.queue);
		const {caps, windows, ownWindows, preemptor, closure, id} = this.standingOf(profile);
		const asked = this.demands.of(queue?.exclusive ? {...profile, exclusive: true} : profile, queue);
		const demand = ownWindows ? this.confine(asked, ownWindows) : asked;
		const all = caps.filter(cap => countsAgainst(demand, cap));
		const {throttle} = profile;
		const {hostUsers} = this.limits;
		// A log may have a hundred thousand profiles, and most need no key to be spelled.
		const key =
			all.length + throttle + id > 0 || hostUsers
				? `${id} ${throttle} ${all.map(cap => cap.index)} ${hostUsers?.keyOf(profile)} ${orderKey}`
				: orderKey;
		this.kindsOf[demand.index] ??= new Map();
		let kind = this.kindsOf[demand.index].get(key);
		if (!kind) {
			const isTaskwise = ({resource}: {resource: string}) =>
				resource !== 'hosts' &&
				demand.options[0].needs.every(part => part.every(need => need.resource !== resource || need.per !== 'host'));
			const shapes = (cap: Cap) =>
				isPerHost(cap) ||
				!(cap.rates ?? [cap]).every(isTaskwise) ||
				(demand.options.length > 1 && cap.resource !== 'time');
			const shapingCaps = all.filter(shapes);
			const isLimited = all.length > 0 || throttle > 0;
			const features = featuresOfJob(this.site, demand, {isLimited, throttle, shapingCaps, ownWindows});
			kind = {
				index: this.count++,
				demand: shapingCaps.length > 0 || hostUsers ? {...demand, plain: false} : demand,
				caps: all.filter(cap => !isPerHost(cap)),
				shapingCaps,
				throttle,
				isLimited,
				speedUps: supporting(this.speedUps, features),
				windows,
				ownWindows,
				hostsLeft: hostUsers?.leftTo(profile),
				preemptor,
				queue: slurmSchedulerOf(this.site) ? (queue ?? {name: profile.queue, priority: 0}) : undefined,
				profile,
				closure,
				inEachQueue: undefined,
			};
			this.kindsOf[demand.index].set(key, kind);
		}
		return kind;
	}
}
