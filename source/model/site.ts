import type {OwnPolicy} from './own-policy.js';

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
	/** Each job's hosts are counted, shared or not. */
	readonly hosts?: number;
	readonly mem?: number;
	readonly resources?: Readonly<Record<string, number>>;
	/** The longest time limit that a job may have. */
	readonly time?: number;
	/** Each of these narrows it to the jobs that match. An account matches its children's jobs too. */
	readonly users?: readonly string[];
	readonly accounts?: readonly string[];
	readonly queues?: readonly string[];
	readonly qos?: readonly string[];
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
}

export interface Account {
	readonly name: string;
	readonly parent?: string;
	readonly shares: number;
	/** `usage` is in slot-seconds, at the beginning of the replay. A job with no account goes to the first that lists its user. */
	readonly users?: Readonly<Record<string, {readonly shares: number; readonly usage?: number}>>;
}

export interface Qos {
	readonly name: string;
	readonly priority: number;
}

export const priorityFactors = ['age', 'fairshare', 'size', 'queue', 'qos'] as const;

export interface Multifactor {
	readonly weights: Readonly<Partial<Record<(typeof priorityFactors)[number], number>>>;
	readonly fairshare: 'fair-tree' | 'classic';
	/** 0 for no decay. */
	readonly halfLife: number;
	readonly maxAge: number;
	readonly period: number;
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
	readonly scheduler?: {
		readonly policy: PlainPolicy;
		readonly reservations?: number;
		readonly placement?: Site['placement'];
	};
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
