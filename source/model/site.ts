import type {OwnPolicy} from './own-policy.js';
import type {SlurmSettings} from './slurm-settings.js';

export const plainPolicies = ['fcfs', 'first-fit', 'easy', 'conservative'] as const;
export type PlainPolicy = (typeof plainPolicies)[number];
export const policyNames = [...plainPolicies, 'site', 'recorded'] as const;
export type PolicyName = (typeof policyNames)[number];

export type AttributeValue = string | number | boolean;

/** Identical hosts. Sizes are in MB here and everywhere else in the model. */
export interface HostGroup {
	/** A host list, such as `node[01-64]`. */
	readonly name: string;
	readonly slots: number;
	readonly mem?: number;
	readonly resources?: Readonly<Record<string, number>>;
	readonly attributes?: Readonly<Record<string, AttributeValue>>;
	/** Slurm's scheduler takes the lightest hosts first. Default: 1. */
	readonly weight?: number;
}

export interface Queue {
	readonly name: string;
	readonly priority: number;
	/** A host list; every host when absent. */
	readonly hosts?: string;
	/** Its weight in the multifactor `queue` factor, as a share of the largest. Default: its priority. */
	readonly factor?: number;
	/** The queues whose running jobs make way for its own. */
	readonly preempts?: readonly string[];
	/** What becomes of its jobs when they are preempted; if it does not say, what the preempting queue says; else `requeue`. */
	readonly preemptMode?: PreemptMode;
	/** Whether every job in it takes its hosts whole, or shares them only with jobs of its own user. */
	readonly exclusive?: boolean;
	readonly exclusiveUser?: boolean;
	/** In Slurm, the QOS whose limits its jobs are under. They are in `limits`; this lets a change to the QOS reach them. */
	readonly partitionQos?: string;
	/** Whether it starts no job. */
	readonly down?: boolean;
	/** It starts only the jobs of the accounts and QOS that are allowed, if any are listed, and not denied. */
	readonly allowAccounts?: readonly string[];
	readonly denyAccounts?: readonly string[];
	readonly allowQos?: readonly string[];
	readonly denyQos?: readonly string[];
	/** Under Slurm's scheduler: whether its jobs go to the least loaded hosts. */
	readonly leastLoaded?: boolean;
	/** What a unit of `slots`, `mem` (1 MB), `hosts` or any other resource is billed at. Default: 1 for each slot. */
	readonly billing?: Readonly<Record<string, number>>;
}

export const preemptModes = ['requeue', 'cancel', 'suspend'] as const;
export type PreemptMode = (typeof preemptModes)[number];

export const limitScopes = ['user', 'account', 'queue', 'qos', 'host', 'cluster', 'job'] as const;

/** Caps on what the running jobs of each holder have between them; with `per: job`, on what any one job may ask. */
export interface Limit {
	readonly name: string;
	/** An account's use includes its children's. */
	readonly per: (typeof limitScopes)[number];
	readonly slots?: number;
	readonly jobs?: number;
	/** Each job's hosts are counted, shared or not, unless `distinctHosts`. */
	readonly hosts?: number;
	readonly distinctHosts?: boolean;
	readonly billing?: number;
	/** By resource, `slots`, `hosts` or `billing`: the most that amount × minutes left to the limit may add up to. */
	readonly runMinutes?: Readonly<Record<string, number>>;
	readonly mem?: number;
	readonly resources?: Readonly<Record<string, number>>;
	/** The longest time limit that a job may have. */
	readonly time?: number;
	/** Each of these narrows it to the jobs that match. An account matches its children's jobs too. */
	readonly users?: readonly string[];
	readonly accounts?: readonly string[];
	readonly queues?: readonly string[];
	readonly qos?: readonly string[];
	/** Of a job's limits in one group, only those of the lowest `rank` that cap a resource hold for that resource. */
	readonly group?: string;
	readonly rank?: number;
}

/** Keeps out any job whose limit would run into it, but for those of `users` or `accounts`. */
export interface Window {
	readonly name?: string;
	readonly from: number;
	readonly to: number;
	/** A host list; every host when absent. */
	readonly hosts?: string;
	readonly users?: readonly string[];
	readonly accounts?: readonly string[];
	/**
	 * Who may run in it, as in Slurm. With `named`, only jobs that name it, which run nowhere else and not before it.
	 * With `flex` they may also run elsewhere. With `magnetic` its users' other jobs may run in it too.
	 */
	readonly entry?: (typeof windowEntries)[number];
}

export const windowEntries = ['named', 'flex', 'magnetic'] as const;

export interface Member {
	readonly shares: number;
	/** Billing-seconds, at the beginning of the replay. */
	readonly usage?: number;
	/** `Fairshare=parent`. */
	readonly sharesParent?: boolean;
	/** Its `association` factor is this over the highest. */
	readonly priority?: number;
}

export interface Account {
	readonly name: string;
	readonly parent?: string;
	readonly shares: number;
	/** `Fairshare=parent`: those below it compete as if they were below its parent. */
	readonly sharesParent?: boolean;
	/** A job with no account goes to the first that lists its user. */
	readonly users?: Readonly<Record<string, Member>>;
}

export interface Qos {
	readonly name: string;
	readonly priority: number;
	/** What its jobs' usage is multiplied by. Default: 1. */
	readonly usageFactor?: number;
	/** The QOS whose running jobs make way for its own. With its own name, those of lower priority do. */
	readonly preempts?: readonly string[];
	/** What becomes of its jobs when they are preempted, and how long they run before they may be. */
	readonly preemptMode?: PreemptMode;
	readonly preemptExemptTime?: number;
	/** Under Slurm's scheduler: whether its jobs reserve nothing. */
	readonly noReserve?: boolean;
}

export const priorityFactors = ['age', 'fairshare', 'size', 'queue', 'qos', 'association'] as const;

/** Slurm's `PriorityFlags` that have an effect here, and `FAVOR_SMALL` for its `PriorityFavorSmall`. */
export const priorityFlags = [
	'ACCRUE_ALWAYS',
	'FAVOR_SMALL',
	'MAX_TRES',
	'MAX_TRES_GRES',
	'NO_NORMAL_ASSOC',
	'NO_NORMAL_PART',
	'NO_NORMAL_QOS',
	'NO_NORMAL_TRES',
	'SMALL_RELATIVE_TO_TIME',
] as const;

export interface Multifactor {
	readonly weights: Readonly<Partial<Record<(typeof priorityFactors)[number], number>>>;
	readonly fairshare: 'fair-tree' | 'classic';
	/** 0 for no decay. */
	readonly halfLife: number;
	readonly maxAge: number;
	readonly period: number;
	/** How long after a multiple of `period` each one begins. Default: 0, or under Slurm's rules, as the first submission is. */
	readonly phase?: number;
	/** With `slurm` a priority is a whole number, and its factors and usage are worked out as Slurm does. */
	readonly rules?: 'slurm';
	/** By `slots`, `mem`, `hosts` or any other resource: what it is worth to ask for all that the job's queue has. */
	readonly resourceWeights?: Readonly<Record<string, number>>;
	/** Divides the exponent of the classic factor. Default: 1. */
	readonly dampening?: number;
	readonly flags?: readonly (typeof priorityFlags)[number][];
}

/** The scheduler that a cluster is configured with. Only `slurm` reads the settings of Slurm. */
export interface SiteScheduler extends SlurmSettings {
	readonly policy: PlainPolicy | 'slurm';
	/** For `slurm` it stands for `bf_max_job_test`. */
	readonly reservations?: number;
	readonly placement?: Site['placement'];
}

/**
 * A cluster and its settings: a scenario without its jobs and events, checked and with times in seconds.
 * It is plain data, and valid as scenario text again, so recordings and `--set` need no second form.
 */
export interface Site {
	readonly policy: PolicyName;
	/** Overrides the policy's own number of reservations a round. */
	readonly reservations?: number;
	/** What the `site` policy stands for: the scheduler that the cluster is configured with. */
	readonly scheduler?: SiteScheduler;
	readonly interval?: number;
	/** How a request without `span[]` is placed: `balanced` falls back on packing when no balanced plan fits. */
	readonly placement: 'balanced' | 'pack';
	readonly hosts: readonly HostGroup[];
	readonly shared: Readonly<Record<string, number>>;
	/** A queue that a job names but this list does not has priority 0 and every host. */
	readonly queues: readonly Queue[];
	/** Under `conservative`: a job keeps the reservation that it got on arrival, and only ever moves earlier. */
	readonly guarantee?: boolean;
	readonly priority?: Multifactor;
	/** Expressions, highest first: one in place of all other priority, one for the jobs behind the reservations. */
	readonly order?: string;
	readonly backfillOrder?: string;
	readonly accounts?: readonly Account[];
	readonly qos?: readonly Qos[];
	readonly limits?: readonly Limit[];
	readonly maintenance?: readonly Window[];
	/** The one key that is not data: the library adds it for a replay, and it is never written or sent to a worker. */
	readonly own?: OwnPolicy;
}

export const followsRecord = ({policy}: Pick<Site, 'policy'>) => policy === 'recorded';

/** The settings of Slurm's scheduler, if that is what decides. */
export function slurmSchedulerOf({policy, scheduler}: Pick<Site, 'policy' | 'scheduler'>): SiteScheduler | undefined {
	return policy === 'site' && scheduler?.policy === 'slurm' ? scheduler : undefined;
}
